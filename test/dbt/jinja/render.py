"""Renders each template with Jinja2, set up as dbt sets it up. A template that fails gives null."""
import datetime
import itertools
import json
import re
import sys
import warnings

import pytz
from jinja2.sandbox import SandboxedEnvironment

warnings.simplefilter("ignore")
environment = SandboxedEnvironment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])
environment.globals.update(datetime=datetime, itertools=itertools, pytz=pytz, re=re, set=set)


def render(template):
    try:
        return environment.from_string(template).render()
    except Exception:
        return None


json.dump([render(template) for template in json.load(sys.stdin)], sys.stdout)
