"""sqlglot's column lineage. Reads a list of models as JSON, and prints for each a map from column to `table.column`s.

A column that sqlglot cannot trace to the end is null, and so is a model that it cannot read.
"""

import json
import logging
import sys

import sqlglot
from sqlglot import exp
from sqlglot.lineage import lineage
from sqlglot.optimizer.scope import traverse_scope

logging.disable()


def with_plain_table_names(query):
    """Gives each table a one-part name, since sqlglot's schema needs all names to have the same number of parts."""
    stand_ins = {}
    for scope in traverse_scope(query):
        for table in scope.tables:
            is_cte = not table.db and table.name.lower() in {name.lower() for name in scope.cte_sources}
            if is_cte or not table.name:
                continue
            name = ".".join(part.name for part in table.parts).lower()
            if name in stand_ins.values():
                continue
            if not table.alias:
                table.set("alias", exp.TableAlias(this=table.this.copy()))
            table.set("this", exp.to_identifier(stand_ins.setdefault(name, f"table_{len(stand_ins)}")))
            table.set("db", None)
            table.set("catalog", None)
    return stand_ins


def ends_of(root, names):
    ends, seen, waiting = set(), set(), [root]
    while waiting:
        node = waiting.pop()
        if id(node) in seen:
            continue
        seen.add(id(node))
        waiting.extend(node.downstream)
        if isinstance(node.expression, (exp.Placeholder, exp.Star)) or node.name.endswith("*"):
            return None
        if isinstance(node.expression, exp.Table):
            table = names.get(node.expression.name.lower())
            if table is None:
                return None
            ends.add(f"{table}.{node.name.rsplit('.', 1)[-1].strip(chr(34) + '`[]').lower()}")
        elif isinstance(node.expression, exp.Query):
            if not node.downstream:
                return None
    return sorted(ends)


def trace(model):
    dialect = model["dialect"]
    query = sqlglot.parse_one(model["sql"], dialect=dialect)
    stand_ins = with_plain_table_names(query)
    schema = {
        stand_in: dict.fromkeys(model["columns"][name], "unknown")
        for name, stand_in in stand_ins.items()
        if model["columns"].get(name)
    }
    names = {stand_in: name for name, stand_in in stand_ins.items()}
    roots = lineage(None, query, schema=schema, dialect=dialect, trim_selects=False, copy=False)
    return {column.lower(): ends_of(root, names) for column, root in roots.items()}


def attempt(model):
    try:
        return trace(model)
    except Exception:
        return None


json.dump([attempt(model) for model in json.load(sys.stdin)], sys.stdout)
