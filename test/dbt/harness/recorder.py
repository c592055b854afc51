"""Runs dbt with a real warehouse adapter, whose connection only records what it is sent.

Reads {"adapter", "columns", "runs": [{"folder", "args", "tablesExist"}]}, and prints for each run what each node sent
and the error that stopped it. The catalog is answered here: every relation has the given columns.
"""
import datetime
import importlib
import json
import logging
import os
import re
import sys
from collections import defaultdict
from types import SimpleNamespace


def forbid_network(event, _args):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        # dbt would catch an exception, and report it as one model's failure.
        print(f"The recorder was about to use the network ({event}).", file=sys.stderr, flush=True)
        os._exit(1)


sys.addaudithook(forbid_network)
os.environ.update(DO_NOT_TRACK="1", TZ="UTC")

# It warns that a library for reading results is missing.
logging.getLogger("databricks.sql.client").disabled = True

import agate
from dbt.adapters.contracts.connection import AdapterResponse, ConnectionState
from dbt.cli.main import dbtRunner
from dbt.task.runnable import GraphRunnableTask
from dbt_common.events.contextvars import get_node_info

request = json.load(sys.stdin)
replies = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)

Adapter = importlib.import_module(f"dbt.adapters.{request['adapter']}").Plugin.adapter
Connections = Adapter.ConnectionManager
SNAPSHOT_COLUMNS = ["dbt_updated_at", "dbt_valid_from", "dbt_valid_to", "dbt_scd_id"]

sent = defaultdict(list)
nodes = {}
stored_nodes = []


def record(sql):
    sent[get_node_info().get("unique_id")].append(sql)


def as_stored(name):
    return name.upper() if request["adapter"] == "snowflake" else name


def open_connection(_cls, connection):
    connection.handle = SimpleNamespace(close=lambda: None, rollback=lambda: None)
    connection.state = ConnectionState.OPEN
    return connection


def execute(connections, sql, auto_begin=False, *_args, **_kwargs):
    if auto_begin and not connections.get_thread_connection().transaction_open:
        connections.begin()
    record(sql)
    if "__dbt_sbq" in sql:
        checked = re.search(r"select ([\w, ]+) from \(", sql)
        names = checked[1].split(", ") if checked else request["columns"]
        table = agate.Table([], [as_stored(name) for name in names])
    elif sql.strip().startswith("select distinct") or "partition_literal" in sql:
        table = agate.Table([[datetime.date(2024, 5, 6)]], ["partition"])
    else:
        table = agate.Table([], ["nothing"])
    return AdapterResponse(_message="OK"), table


def add_query(connections, sql, *_args, **_kwargs):
    record(sql)
    return connections.get_thread_connection(), None


def columns_named(adapter, names):
    return [adapter.Column(as_stored(name), "timestamp" if name.endswith("_time") else "int") for name in names]


def columns_of_query(adapter, *_args, **_kwargs):
    return columns_named(adapter, request["columns"])


def columns_of_relation(adapter, _relation):
    node = nodes[get_node_info()["unique_id"]]
    names = request["columns"] + (SNAPSHOT_COLUMNS if node.resource_type == "snapshot" else [])
    partition_by = node.config.get("partition_by")
    if isinstance(partition_by, dict) and partition_by.get("time_ingestion_partitioning"):
        names.remove(partition_by["field"])
    return columns_named(adapter, names)


def stored_relation(adapter, node):
    facts = {}
    if request["adapter"] == "snowflake":
        facts = {"table_format": node.config.get("table_format", "default").upper()}
    if request["adapter"] == "databricks":
        file_format = node.config.get("file_format", "delta")
        facts = {"is_delta": file_format == "delta", "metadata": {"Provider": file_format}}
    return adapter.Relation.create(
        *map(as_stored, (node.database, node.schema, node.alias)),
        type="view" if node.config.materialized == "view" else "table",
        quote_policy=adapter.config.quoting,
        **facts,
    )


def list_relations(adapter, _schema):
    return [stored_relation(adapter, node) for node in stored_nodes]


def find_relation(adapter, database, schema, identifier, **_kwargs):
    named = (node for node in stored_nodes if node.alias.lower() == identifier.lower())
    return next((stored_relation(adapter, node) for node in named), None)


def replace(owner, **methods):
    """A method that templates may call has to stay marked as such."""
    for name, method in methods.items():
        getattr(method, "__dict__", {}).update(getattr(getattr(owner, name), "__dict__", {}))
        setattr(owner, name, method)


Connections.open = classmethod(open_connection)
replace(Connections, execute=execute)
replace(
    Adapter,
    list_schemas=lambda *_: ["main"],
    list_relations_without_caching=list_relations,
    get_relation=find_relation,
    get_columns_in_relation=columns_of_relation,
    get_column_schema_from_query=columns_of_query,
)
if request["adapter"] == "bigquery":
    # These go through BigQuery's API, and are recorded as the statement that does the same.
    replace(
        Adapter,
        drop_relation=lambda _adapter, relation: record(f"drop table if exists {relation}"),
        copy_table=lambda *_: record("-- A partition is copied."),
        alter_table_add_columns=lambda *_: "",
        is_replaceable=lambda *_: True,
        get_columns_in_select_sql=columns_of_query,
    )
else:
    replace(Connections, add_query=add_query)
if request["adapter"] == "redshift":
    replace(Adapter, _link_cached_relations=lambda *_: None)
if request["adapter"] == "databricks":
    replace(Connections, _query_dbr_version=classmethod(lambda *_: (18, 0)))
    # The stored table has the model's own settings, so there is none to alter.
    replace(Adapter, get_relation_config=lambda _adapter, _relation, model_config: model_config)


def run(folder, args, tablesExist):
    def note_stored_nodes(task):
        initialize(task)
        nodes.update(task.manifest.nodes)
        stored_nodes[:] = task.manifest.nodes.values() if tablesExist else []

    def note_error(event):
        if event.info.name == "GenericExceptionOnRun":
            batch_errors[event.data.unique_id] = event.data.exc

    sent.clear()
    batch_errors = {}
    GraphRunnableTask._runtime_initialize = note_stored_nodes
    quiet = ["--log-level", "none", "--log-level-file", "none", "--no-send-anonymous-usage-stats", "--no-write-json"]
    os.chdir(folder)
    outcome = dbtRunner(callbacks=[note_error]).invoke([*args, "--profiles-dir", ".", *quiet])
    if outcome.exception:
        raise outcome.exception
    return {
        result.node.name: {
            "statements": sent[result.node.unique_id],
            "error": None if result.status == "success" else batch_errors.get(result.node.unique_id, result.message),
        }
        for result in outcome.result
    }


initialize = GraphRunnableTask._runtime_initialize
json.dump([run(**each) for each in request["runs"]], replies)
replies.flush()
