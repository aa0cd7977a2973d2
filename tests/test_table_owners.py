"""The tables of turns, findings, hook runs and firings are queried only by their own package."""

import ast
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import muster
from muster.detect import findings
from muster.guard import firings
from muster.history import hook_runs, store

SOURCE = Path(muster.__file__).parent
SCHEMAS = [
    ("history", store.SCHEMA),
    ("history", hook_runs.SCHEMA),
    ("detect", findings.SCHEMA),
    ("guard", firings.SCHEMA),
]


def tables_of(schema):
    """Not its views, which are there for other packages to read."""
    with closing(sqlite3.connect(":memory:")) as db:
        # As in history.db, where another package's migration may read history's view.
        under = set() if schema is store.SCHEMA else migrated(db, store.SCHEMA)
        return migrated(db, schema) - under


def migrated(db, schema):
    for step in schema.steps.values():
        step(db)
    return {n for (n,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def tables_named(source):
    nodes = ast.walk(ast.parse(source))
    texts = (n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str))
    return {
        name for text in texts for name in re.findall(r'(?:FROM|JOIN|INTO|UPDATE)\s+"?(\w+)', text)
    }


@pytest.mark.parametrize(("owner", "schema"), SCHEMAS)
def test_only_its_owner_queries_a_table(owner, schema):
    tables, users = tables_of(schema), {}
    for path in SOURCE.rglob("*.py"):
        if tables & tables_named(path.read_text("utf-8")):
            users.setdefault(path.relative_to(SOURCE).parts[0], []).append(path.name)
    users.pop("agents", None)  # an agent's own database may have tables of the same names
    assert users.pop(owner)
    assert users == {}
