"""Reads .env and .dbtignore texts with the libraries that dbt reads them with."""
import io
import json
import logging
import os
import sys
import warnings

import pathspec
from dotenv import load_dotenv

logging.disable()
warnings.simplefilter("ignore")


def environment(text, shell):
    os.environ.clear()
    os.environ.update(shell)
    load_dotenv(stream=io.StringIO(text, newline=None), override=False)
    return dict(os.environ)


def ignored(text, paths):
    spec = pathspec.PathSpec.from_lines(pathspec.patterns.GitWildMatchPattern, io.StringIO(text, newline=None))
    return [path for path in paths if spec.match_file(path)]


json.dump([ignored(**each) if "paths" in each else environment(**each) for each in json.load(sys.stdin)], sys.stdout)
