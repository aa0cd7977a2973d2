"""A release that adds a migration has a higher format, so that an older one refuses its data."""

import json
import tomllib
from importlib import import_module
from pathlib import Path

from tests.support.released import DATA

from muster.base import database

PACKAGE = Path(database.__file__).parents[1]
RELEASED = json.loads((DATA / "migrations.json").read_text(encoding="utf-8"))


def steps():
    owners = [path for path in PACKAGE.rglob("*.py") if b"Schema(" in path.read_bytes()]
    names = (".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts) for path in owners)
    values = [value for name in names for value in vars(import_module(name)).values()]
    schemas = [value for value in values if isinstance(value, database.Schema)]
    return {f"{schema.name} {step}" for schema in schemas for step in schema.steps}


def test_released_migrations_stay_and_a_new_one_raises_the_format():
    assert steps() >= set(RELEASED["steps"])
    assert RELEASED["format"] + (steps() != set(RELEASED["steps"])) == database.FORMAT


def test_the_record_is_of_the_latest_release():
    project = tomllib.loads((DATA.parents[2] / "pyproject.toml").read_text(encoding="utf-8"))
    release = project["project"]["version"]
    record = {"release": release, "format": database.FORMAT, "steps": sorted(steps())}
    assert release == RELEASED["release"], f"put this in migrations.json: {json.dumps(record)}"
