"""Reads [{"dialect", "before", "after"}], and prints for each pair whether sqlglot reads the two texts alike."""

import json
import logging
import sys

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

logging.disable(logging.CRITICAL)
sys.setrecursionlimit(20_000)

# A script of no known dialect is read with the first of these that parses it.
GUESSES = ["", "tsql", "hive", "oracle", "postgres"]


def tokens_of(sql, dialect):
    """With the words of the comments. sqlglot takes the rest of a statement that it does not know as one string."""
    tokenizer = sqlglot.Dialect.get_or_raise(dialect).tokenizer()
    tokens = tokenizer.tokenize(sql)
    described = []
    for index, token in enumerate(tokens):
        is_rest = index > 0 and tokens[index - 1].token_type in tokenizer.COMMANDS
        described.append((token.token_type, "".join(token.text.split()) if is_rest else token.text))
    return described, [comment.strip() for token in tokens for comment in token.comments]


def trees_of(sql, dialect):
    """None unless every statement is parsed in full."""
    try:
        parsed = sqlglot.parse(sql, read=dialect)
    except Exception:
        return None
    trees = [tree for tree in parsed if tree and not isinstance(tree, exp.Semicolon)]
    return None if any(tree.find(exp.Command) for tree in trees) else trees


def verdict_on(dialect, before, after):
    candidates = [dialect] if dialect else GUESSES
    parses = ((each, trees_of(before, each)) for each in candidates)
    dialect, trees = next((parse for parse in parses if parse[1] is not None), (candidates[0], None))
    try:
        tokens = tokens_of(before, dialect)
    except SqlglotError:
        return "not read"
    try:
        if tokens != tokens_of(after, dialect):
            return "differs"
    except SqlglotError:
        return "differs"
    if trees is None:
        return "same tokens"
    return "same tree" if trees == trees_of(after, dialect) else "differs"


json.dump([verdict_on(**pair) for pair in json.load(sys.stdin)], sys.stdout)
