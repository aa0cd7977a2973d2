"""Running every rule over a vault."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from muster.base import clock
from muster.base.change import read_bytes
from muster.base.errors import MusterError
from muster.vault.banner import current_banner
from muster.vault.cache import cached
from muster.vault.catalog import Catalog, read_catalog
from muster.vault.folder import Vault, is_history
from muster.vault.generated import REGISTRY
from muster.vault.indexes import has_indexes, plan_from
from muster.vault.lint.agent_folders import data_findings, memory_findings
from muster.vault.lint.decisions import accepted_file, decision_findings
from muster.vault.lint.targets import LinkChecker, trigger_findings
from muster.vault.lint_rules import RULES
from muster.vault.note_brief import NoteBrief
from muster.vault.note_checks.finding import LintFinding
from muster.vault.settings import HouseRules, Level


def lint(vault: Vault, files: Collection[str] | None = None) -> list[LintFinding]:
    """Findings in order of file and line. With `files`, only what is wrong within those."""
    return _findings(read_catalog(vault), files)


def recent_findings(catalog: Catalog) -> list[LintFinding]:
    """The same, reusing the last result while the files, the settings and the day are unchanged."""
    vault = catalog.vault
    state = (catalog.listing, vault.house, clock.today(), read_bytes(accepted_file(vault)))
    return cached(vault, "findings", state, list[LintFinding], lambda: _findings(catalog, None))


def _findings(catalog: Catalog, files: Collection[str] | None) -> list[LintFinding]:
    today, links = clock.today(), LinkChecker(catalog)
    contents = {
        file: entry.contents
        for file, entry in catalog.entries.items()
        if not is_history(file) and (files is None or file in files)
    }
    found = [*_file_findings(catalog), *decision_findings(catalog, contents, today)]
    for file, inside in contents.items():
        found += inside.findings
        found += links.check(file, inside.links)
        found += _freshness(catalog, catalog.entries[file], today)
    if files is None:
        found += _index_findings(catalog)
        found += [*memory_findings(catalog), *data_findings(catalog), *trigger_findings(catalog)]
    if not any(entry.has_now for entry in catalog.managed):  # nobody here uses Muster's fields
        found = [f for f in found if f.rule != "bad-field" or not catalog.entries[f.file].type]
    found = [finding for finding in found if files is None or finding.file in files]
    found.sort(key=lambda finding: (finding.file, finding.line, finding.rule, finding.message))
    return list(_with_levels(found, catalog.vault.house))


def _with_levels(findings: list[LintFinding], house: HouseRules) -> Iterator[LintFinding]:
    levels = {rule: house.level(rule) for rule in RULES}
    for finding in findings:
        if (level := levels[finding.rule]) == finding.severity:
            yield finding
        elif level is not Level.OFF:
            yield replace(finding, severity=level.value, quiet=False)


def _file_findings(catalog: Catalog) -> Iterator[LintFinding]:
    for lost in catalog.unseen:
        fix = "Download it or make it readable, or list it under `ignore` in _muster.toml."
        yield LintFinding(lost.file, 1, "could-not-look", f"Could not look: {lost.cause}", fix)
    for file in catalog.conflicts:
        if not catalog.vault.ignores(file):
            fix = "Merge it into the original and delete it. Until then, indexes leave it out."
            yield LintFinding(file, 1, "sync-conflict", "This looks like a conflict copy", fix)


def _freshness(catalog: Catalog, entry: NoteBrief, today: date) -> Iterator[LintFinding]:
    found = catalog.freshness(entry, today)
    # It may already be tomorrow where the line was written.
    if entry.as_of and entry.as_of > today + timedelta(days=1):
        message = f"As of {entry.as_of} is in the future"
        fix = "Write the day on which the line was last checked."
        yield LintFinding(entry.file, entry.now_line, "future-date", message, fix)
    elif found.stale:
        line, why = found.deadline.line if found.deadline else entry.now_line, found.why
        if not entry.own:
            lacks = "no date that can be read" if entry.date_problem else "no “as of” date"
            why = f"Now is as of {entry.as_of}" if entry.as_of else f"Now has {lacks}"
        fix = "Check it, then run `muster now confirm`, `edit` or `park` on the note."
        yield LintFinding(entry.file, line, "now-stale", f"Stale: {why}", fix)


def _index_findings(catalog: Catalog) -> Iterator[LintFinding]:
    plan, vault = plan_from(catalog), catalog.vault
    for edit in plan.edited:
        yield LintFinding(edit.file, edit.line, "index-edited", edit.message, edit.fix, edit.owner)
    # Indexes that nobody has asked for yet are not behind.
    for change in plan.changes if has_indexes(catalog) else ():
        old, new = (change.before or b"").splitlines(), set((change.after or b"").splitlines())
        rows = (n for n, line in enumerate(old, 1) if line.startswith(b"- ") and line not in new)
        file, message = change.path.relative_to(vault.root).as_posix(), "It is behind its notes"
        yield LintFinding(file, next(rows, 1), "index-outdated", message, "Run `muster index`.")
    with suppress(MusterError):  # already reported with the index
        size, cap = len(current_banner(vault).split()), vault.house.caps.banner_words
        if size > cap:
            message = f"The banner has {size} words, and its cap is {cap}"
            yield LintFinding(REGISTRY, 2, "banner-too-long", message, "Shorten it.")
