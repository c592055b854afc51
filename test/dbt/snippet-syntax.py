"""Reads {"dialect": ..., "scripts": {name: sql}}, and prints the names of those that sqlglot does not read whole."""

import json
import logging
import sys

import sqlglot

logging.disable(logging.WARNING)


def is_read(sql, dialect):
    try:
        statements = sqlglot.parse(sql, read=dialect)
    except sqlglot.errors.SqlglotError:
        return False
    return not any(statement and statement.find(sqlglot.exp.Command) for statement in statements)


request = json.load(sys.stdin)
json.dump([name for name, sql in request["scripts"].items() if not is_read(sql, request["dialect"])], sys.stdout)
