"""The home that the first release wrote, and running commands on it as a person would.

The release runs this too, so it knows Muster only by its `muster` program.
"""

import csv
import json
import re
import shlex
import sqlite3
import sys
import tarfile
from contextlib import closing, suppress
from functools import reduce
from importlib.metadata import entry_points
from importlib.util import find_spec
from operator import getitem
from pathlib import Path
from typing import NamedTuple

from click.testing import CliRunner

DATA = Path(__file__).parents[1] / "released" / "data"
WRITTEN_IN = "/tmp/muster-released"
CRONTAB = """#!/bin/sh
case "$1" in
  -l) cat "$HOME/crontab";;
  -) cat > "$HOME/crontab";;
esac
"""


class Ran(NamedTuple):
    code: int
    stdout: str
    stderr: str


def run(line):
    """`[yes: ]ARGUMENTS[ <<< STDIN]`. With `yes:`, a person is at the terminal and agrees."""
    line, _, stdin = line.partition(" <<< ")
    person = line.startswith("yes: ")
    (program,) = entry_points(group="console_scripts", name="muster")
    argv, code = sys.argv, 0
    with CliRunner().isolation("yes\n" if person else f"{stdin}\n") as (stdout, stderr, _):
        sys.argv = ["muster", *shlex.split(line.removeprefix("yes: "))]
        sys.stdin.isatty = sys.stderr.isatty = lambda: person
        try:
            program.load()()
        except SystemExit as stop:
            code = stop.code or 0
        finally:
            sys.argv = argv
        sys.stdout.flush()
        sys.stderr.flush()
        return Ran(code, stdout.getvalue().decode(), stderr.getvalue().decode())


def ask(line):
    ran = run(f"{line} --json")
    assert ran.code == 0, f"muster {line}: {ran}"
    return json.loads(ran.stdout)


def unpack(home):
    """As if Muster had been upgraded in place. Only the backup's git objects keep old paths."""
    with tarfile.open(DATA / "home.tar.xz") as archive:
        archive.extraction_filter = lambda member, _: member
        archive.extractall(home)
    python = Path(sys.executable)
    places = {
        f"{WRITTEN_IN}/home": str(home),
        f"{WRITTEN_IN}/venv/bin/python": str(
            plain if (plain := python.with_name("python")).exists() else python
        ),
        f"{WRITTEN_IN}/core/muster": str(Path(find_spec("muster").origin).parent),
    }
    for path in (path for path in home.rglob("*") if path.is_file()):
        if path.read_bytes().startswith(b"SQLite format"):
            _move_database(path, places)
            continue
        with suppress(UnicodeDecodeError):
            text = moved = path.read_bytes().decode()
            for old, new in places.items():
                moved = moved.replace(old, new)
            if moved != text:
                path.write_bytes(moved.encode())


def _move_database(path, places):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA synchronous=OFF")
        triggers = db.execute(
            "SELECT name, sql FROM sqlite_master WHERE type = 'trigger'"
        ).fetchall()
        for name, _ in triggers:
            db.execute(f"DROP TRIGGER {name}")
        columns = db.execute(
            "SELECT t.name, c.name FROM pragma_table_list t, pragma_table_info(t.name) c"
            " WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'"
        ).fetchall()
        for table, column in columns:
            db.executemany(
                f'UPDATE "{table}" SET "{column}" = replace("{column}", ?1, ?2)'
                f""" WHERE typeof("{column}") = 'text' AND instr("{column}", ?1)""",
                places.items(),
            )
        for _, sql in triggers:
            db.execute(sql)


def offered(command=""):
    """The flags and the choices that help lists for this command, and for each below it."""
    text = run(f"{command} --help").stdout
    usage, _, rest = text.partition("\n\n")
    options, _, below = rest.partition("Options:\n")[2].partition("\n\n")
    flags = []
    for spelt in re.findall(r"(?m)^  (-\S+(?: \S+)*)", options):
        names = re.findall(r"(?:^| )(--?[a-z][\w-]*)", spelt)
        takes_value = not spelt.endswith(names[-1])
        flags += [name + " VALUE" * takes_value for name in names]
    lists = re.findall(r"[\[{]([\w|-]+\|[\w-]+)[\]}]", usage + options)
    yield command, {"flags": flags, "choices": sorted({*"|".join(lists).split("|")} - {""})}
    for name in re.findall(r"(?m)^  ([a-z][\w-]*)  ", below):
        yield from offered(f"{command} {name}".strip())


def outcomes(lines):
    """Each line with how it ran, and the keys and types of its JSON or the columns of its export.

    `{a.0.b}` in a line stands for that part of the last JSON that was printed.
    """
    example = {"id": 1, "assistant": "Fixed.", "reply": "same error", "claim": True, "source": "a"}
    Path("labelled.jsonl").write_text(json.dumps(example), encoding="utf-8")
    printed = {}

    def part(found):
        steps = (int(step) if step.isdigit() else step for step in found[1].split("."))
        return str(reduce(getitem, steps, printed))

    for line in lines:
        ran, keys = run(re.sub(r"\{([\w.]+)\}", part, line)), set()
        if ran.stdout.startswith('{"'):
            for row in ran.stdout.splitlines():
                keys.update(_keys(printed := json.loads(row)))
        if line.startswith("export"):
            keys.update(_columns(Path(line.split()[1])))
        yield line, ran, sorted(keys)


def _columns(folder):
    for path in folder.iterdir():
        rows = path.read_text(encoding="utf-8-sig").splitlines()
        if path.suffix == ".csv":
            yield from (f"{path.name} {n} {name}" for n, name in enumerate(next(csv.reader(rows))))
        else:
            yield from (key for row in rows for key in _keys(json.loads(row), path.name))


def _keys(value, path=""):
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from {*_keys(inner, f"{path}.{name}")} or [f"{path}.{name}"]
    elif isinstance(value, list):
        for inner in value:
            yield from _keys(inner, f"{path}[]")
    elif value is not None:
        kind = {bool: "boolean", str: "text"}.get(type(value), "number")
        yield f"{path}: {kind}"


def runs():
    """runs.txt, as lists of lines that each start from a freshly unpacked home."""
    text = (DATA / "runs.txt").read_text(encoding="utf-8")
    blocks = (block.splitlines() for block in text.strip().split("\n\n"))
    return {title.removeprefix("# "): lines for title, *lines in blocks}
