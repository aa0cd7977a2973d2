"""The night's report: a dated Markdown file, assembled by code from diffs and stage results.

It holds no text from logs, so that `forget` has nothing to find here.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from muster.base import clock
from muster.base.change import write_atomically
from muster.base.document import Document, diff_of
from muster.base.errors import MusterError
from muster.base.home import private_folder
from muster.base.text import at_most, markdown_text
from muster.night.stage import Night, StageResult, Status
from muster.review.agenda import Agenda, agenda
from muster.review.today import night_report_items
from muster.triage.no_echo import no_echoes
from muster.vault.folder import Vault, configured_vault
from muster.vault.routing.journal import Filed, departures

MOST_FINDINGS = 20
WIDTH = 1000


def report(night: Night) -> str:
    path = night_report_items.reports_folder(night.home) / f"{clock.today()}.md"
    night.unless_dry(f"write {night.home.short(path)}")
    today, unlisted = Agenda(), None
    try:
        today = agenda(night.home)
        night.urgent = today.urgent
    except Exception as error:  # the failures above still need their report
        unlisted = error
    parts = {
        "NO ECHO": [_no_echo(filed) for filed in _unproved(night)],
        "Failed": _failures(night.outcomes),
        "Needs a decision": ["Could not look."] if unlisted else _decisions(today),
        "Routed facts": [_routed(filed) for filed in _filed(night)],
        "Files changed": _changed(night),
        "Stages": [line for outcome in night.outcomes for line in _stage(outcome)],
    }
    sections = (f"## {title}\n\n" + "\n".join(lines) for title, lines in parts.items() if lines)
    text = "\n\n".join([f"# Night of {clock.today()}", *sections]) + "\n"
    private_folder(path.parent)
    write_atomically(path, text.encode(), private=True)
    if unlisted:
        raise unlisted
    return night.home.short(path)


def _unproved(night: Night) -> list[Filed]:
    """Until the person answers, so that a second run's report never hides the first one's."""
    with suppress(MusterError):  # the route stage has reported it
        if vault := configured_vault(night.home):
            return [filed for _, filed in no_echoes(vault).values()]
    return night.routing.no_echo


def _no_echo(filed: Filed) -> str:
    where = f" in {_text(filed.file)}" if filed.file else ""
    nearest = f" Nearest: {_text(filed.closest)}" if filed.closest else ""
    return f"- “{_text(filed.fact)}” left the inbox, and no line{where} carries it.{nearest}"


def _failures(outcomes: Sequence[StageResult]) -> list[str]:
    """One mistyped setting stops many stages, and is said once."""
    stages: dict[str, list[str]] = {}
    for failed in (outcome for outcome in outcomes if outcome.error is not None):
        hint = f"\n  {_text(failed.hint)}" if failed.hint else ""
        stages.setdefault(_text(failed.error or "") + hint, []).append(failed.name)
    return [f"- {', '.join(names)}: {error}" for error, names in stages.items()]


def _decisions(today: Agenda) -> list[str]:
    groups = [group for group in today.groups if group.kind is not night_report_items.KIND]
    lines = [f"- {len(group.entries)} {group.headline}" for group in groups]
    if today.later:
        lines.append(f"- {today.later} more can wait")
    return lines or ["Nothing."]


def _filed(night: Night) -> list[Filed]:
    """From the journal, which also knows what a killed or earlier run filed."""
    with suppress(MusterError):  # the route stage has reported it
        if vault := configured_vault(night.home):
            facts, since = departures(vault, echoed=True), night.since.replace(microsecond=0)
            return [_located(vault, f) for at, f in facts if since <= at <= clock.horizon()]
    return night.routing.filed


def _located(vault: Vault, filed: Filed) -> Filed:
    """A later edit, such as a regenerated list above it, may have moved the line."""
    lines = Document.read(vault.root / filed.file).text.split("\n")
    found = [n for n, line in enumerate(lines, start=1) if filed.written and filed.written in line]
    return replace(filed, line=min(found, key=lambda n: abs(n - filed.line), default=filed.line))


def _routed(filed: Filed) -> str:
    replaced = f" (in place of “{_text(filed.replaced)}”)" if filed.replaced else ""
    by = f" (chosen by {_text(filed.by)})" if filed.by else ""
    return f"- {_text(filed.file)}:{filed.line}: {_text(filed.fact)}{replaced}{by}"


def _changed(night: Night) -> list[str]:
    signs: dict[str, Counter[str]] = {}
    for change in night.changes:
        counted = signs.setdefault(night.home.short(change.path), Counter())
        counted.update(line[:1] for line in diff_of(change, context=0))
    return [f"- {_text(path)}: +{lines['+']} -{lines['-']}" for path, lines in signs.items()]


def _stage(outcome: StageResult) -> list[str]:
    took = "" if outcome.status is Status.SKIPPED else f" in {outcome.seconds:.1f} s"
    detail = f": {_text(outcome.detail)}" if outcome.detail else ""
    findings = [f"  - {_text(finding)}" for finding in at_most(outcome.findings, MOST_FINDINGS)]
    return [f"- {outcome.name}, {outcome.status}{took}{detail}", *findings]


def _text(text: str) -> str:
    return markdown_text(text, WIDTH)
