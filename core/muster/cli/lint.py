"""`muster lint`."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import click

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import count
from muster.cli.collector import seldom_collecting
from muster.cli.lint_project import lint_project, list_project_rules
from muster.cli.output import json_option, note, say_json, say_table, say_wrapped, vault_option
from muster.cli.typed_path import TypedPath
from muster.decisions.record import decide
from muster.vault.folder import Vault
from muster.vault.linting import ERROR, RULES, LintFinding, accept_rewrites
from muster.vault.linting import lint as lint_vault
from muster.vault.stores import required_stores

WARNINGS_SHOWN, QUIET_SHOWN = 10, 3


@click.command()
@click.option("--all", "show_all", is_flag=True, help="Show every warning, not ten for each rule.")
@click.option("--rules", is_flag=True, help="List the rules, with this vault's severities.")
@click.option("--accept-rewrites", "accept", is_flag=True, help="Keep rewritten decisions.")
@click.option(
    "--project",
    type=TypedPath(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Check this project's instruction files against its repository instead.",
)
@json_option
@vault_option
@seldom_collecting()
def lint(
    show_all: bool,
    rules: bool,
    accept: bool,
    project: Path | None,
    as_json: bool,
    vault_folder: Path | None,
) -> None:
    """Find broken links, bad frontmatter and stale statuses in your notes.

    With --project it finds the stale lines of an instruction file. It changes no note, and exits 1
    on an error.

    \b
    Examples:
      muster lint --vault ~/notes
      muster lint --all | grep broken-link
      muster lint --json
      muster lint --project .
    """
    if project:
        if vault_folder or accept:
            raise click.UsageError("--project goes with neither --vault nor --accept-rewrites.")
        if rules:
            return list_project_rules(as_json=as_json)
        return lint_project(Home.find(), project, as_json=as_json)
    try:
        stores = required_stores(Home.find(), Path.cwd(), vault_folder)
    except MusterError as error:
        other = "To check a project's instruction files: muster lint --project ."
        raise MusterError(error.message, hint=f"{error.hint}\n{other}".strip()) from error
    if rules:
        return _list_rules(stores[0].vault, as_json)
    findings = []
    for store in stores:
        vault = store.vault
        if accept and (change := accept_rewrites(vault, lint_vault(vault))):
            decide(vault.home, "Accepted rewritten decisions", changes=[change])
        findings += [replace(one, file=store.shown(one.file)) for one in lint_vault(vault)]
    if as_json:
        say_json({"findings": findings})
    else:
        _show(findings, show_all)
    if any(finding.severity == ERROR for finding in findings):
        raise click.exceptions.Exit(1)
    return None


def _list_rules(vault: Vault, as_json: bool) -> None:
    rows = [(name, vault.house.level(name).value, rule.finds) for name, rule in RULES.items()]
    keys = ("rule", "severity", "finds")
    if as_json:
        say_json({"rules": [dict(zip(keys, row, strict=True)) for row in rows]})
    else:
        say_table(keys, rows)


def _show(findings: list[LintFinding], show_all: bool) -> None:
    quiet = [finding for finding in findings if finding.quiet]
    if show_all or len(quiet) <= QUIET_SHOWN:
        quiet = []
    findings = [finding for finding in findings if not (quiet and finding.quiet)]
    seen, hidden = Counter[str](), Counter[str]()
    # Errors last, where the eye lands.
    for found in sorted(findings, key=lambda finding: finding.severity == ERROR):
        seen[found.rule] += 1
        if show_all or found.severity == ERROR or seen[found.rule] <= WARNINGS_SHOWN:
            place = f"{found.file}:{found.line}"
            say_wrapped(f"{place}: {found.severity} {found.rule}: {found.message}. {found.fix}")
        else:
            hidden[found.rule] += 1
    errors = sum(finding.severity == ERROR for finding in findings)
    note(f"{count(errors, 'error')}, {count(len(findings) - errors, 'warning')}.")
    if quiet:
        note(f"{len(quiet):,} links lead to notes not written yet. Add --all to see them.")
    if hidden:
        rest = ", ".join(f"{number:,} {rule}" for rule, number in hidden.most_common())
        note(f"Not shown: {rest}. Add --all to see them.")
