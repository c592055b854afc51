"""Asks real dbt for a project's graph, config, relations and SQL, with no warehouse.

Usage: oracle.py PROJECT PROFILES_DIR OUTPUT SAMPLE

No connection is ever opened. The one question that is answered in the warehouse's place is whether
the model's own table exists, which selects the first run or an incremental one. A model that asks
anything else is recorded as refused.
"""
import copy
import json
import random
import sys
import tempfile

from dbt import tracking
from dbt.adapters.factory import get_adapter
from dbt.cli.main import dbtRunner
from dbt.compilation import Compiler
from dbt.flags import get_flags
from dbt.task.compile import CompileTask
from dbt_common.invocation import get_invocation_id

project, profiles, output, sample = sys.argv[1:]


def refuse(*_args, **_kwargs):
    raise RuntimeError("It needs a warehouse.")


def compile_run(compiler, adapter, manifest, node, exists):
    def get_relation(database, schema, identifier):
        if (schema, identifier) != (node.schema, node.alias):
            refuse()
        return adapter.Relation.create_from(compiler.config, node, type="table") if exists else None

    adapter.get_relation = get_relation
    try:
        return {"sql": compiler.compile_node(copy.deepcopy(node), manifest, {}, write=False).compiled_code}
    except Exception as error:
        return {"refused": str(error)[:300]}


def survey(task):
    object.__setattr__(get_flags(), "WHICH", "run")
    # Our clock has no microseconds.
    tracking.active_user.run_started_at = tracking.active_user.run_started_at.replace(microsecond=0)
    manifest = task.manifest
    manifest.build_flat_graph()
    adapter = get_adapter(task.config)
    type(adapter.connections).open = refuse
    adapter.acquire_connection("survey")
    nodes = {
        key: {
            "parents": sorted(set(node.depends_on_nodes)),
            "relation": getattr(node, "relation_name", None),
            "config": node.config.to_dict(omit_none=True),
        }
        for key, node in {**manifest.nodes, **manifest.exposures}.items()
        if node.resource_type != "operation"
    }
    models = sorted(key for key in nodes if key.startswith("model.") and manifest.nodes[key].language == "sql")
    compiler = Compiler(task.config)
    # Copied first, since compiling a model changes its ephemeral parents.
    chosen = random.Random(0).sample(models, min(int(sample), len(models)))
    for key, node in [(key, copy.deepcopy(manifest.nodes[key])) for key in chosen]:
        runs = ["first", "incremental"] if node.config.materialized == "incremental" else ["first"]
        nodes[key]["runs"] = {run: compile_run(compiler, adapter, manifest, node, run == "incremental") for run in runs}
    answer = {"nodes": nodes, "now": tracking.active_user.run_started_at, "invocationId": get_invocation_id()}
    with open(output, "w") as file:
        json.dump(answer, file, default=str)
    # dbt would open the connection in order to close it.
    adapter.connections.clear_thread_connection()


CompileTask.run = survey
CompileTask.interpret_results = lambda _task, _results: True
with tempfile.TemporaryDirectory() as logs:
    result = dbtRunner().invoke(
        ["compile", "--project-dir", project, "--profiles-dir", profiles, "--target-path", f"{output}.target"]
        + ["--log-path", logs, "--log-level-file", "none", "--quiet", "--no-send-anonymous-usage-stats"]
    )
sys.exit(0 if result.success else 1)
