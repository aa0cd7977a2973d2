"""`muster lint --project`."""

from pathlib import Path

import click

from muster.base.home import Home
from muster.base.text import count, one_line
from muster.cli.output import note, say_json, say_table, say_wrapped
from muster.instructions.project_instructions import ProjectInstructions
from muster.instructions.stale_line import PROJECT_RULES, ProjectCheck

_KEYS = ("file", "line", "rule", "message", "fix", "target", "severity")


def lint_project(home: Home, folder: Path, *, as_json: bool) -> None:
    check = ProjectInstructions(home, folder).check()
    if as_json:
        findings = [{key: getattr(one, key) for key in _KEYS} for one in check.findings]
        say_json({"findings": findings, "limits": check.limits})
    else:
        _show(check)
    if any(one.severity == "error" for one in check.findings):
        raise click.exceptions.Exit(1)


def list_project_rules(*, as_json: bool) -> None:
    keys = ("rule", "severity", "finds")
    rows = [(name, *rule) for name, rule in PROJECT_RULES.items()]
    if as_json:
        say_json({"rules": [dict(zip(keys, row, strict=True)) for row in rows]})
    else:
        say_table(keys, rows)


def _show(check: ProjectCheck) -> None:
    for one in check.findings:
        line = f"{one.file}:{one.line}: {one.severity} {one.rule}: {one.message}. {one.fix}"
        say_wrapped(one_line(line, 2_000))
    if not check.files:
        note(f"No instruction files were found in {check.folder}.")
    else:
        stale = len({(one.file, one.line) for one in check.findings})
        found = count(stale, "stale line") if stale else "No stale line found"
        note(f"{found} in {count(len(check.files), 'instruction file')}.")
    for limit in check.limits:
        note(limit)
