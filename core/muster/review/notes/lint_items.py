"""What the linter found: an item for each rule that has errors, and one for all the warnings."""

import zlib
from collections import Counter
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import count, one_line
from muster.decisions.record import Answer, decide, latest
from muster.review.item import (
    Choice,
    Confirm,
    Done,
    Edit,
    Item,
    Kind,
    Line,
    Option,
    Pick,
    Section,
    Step,
    Tone,
    Urgency,
    diff_section,
    section,
)
from muster.review.vault_look import catalogs
from muster.vault.folder import Vault
from muster.vault.lint_rules import RULES
from muster.vault.note_checks.finding import ERROR, LintFinding
from muster.vault.stores import MemoryStore

if TYPE_CHECKING:
    from muster.vault.catalog import Catalog

SHOWN, LISTED = 8, 300
WARNINGS = "warnings"
# Stale blocks have items of their own, and the night regenerates the indexes.
_HANDLED_ELSEWHERE = ("now-stale", "index-outdated")


def items(home: Home) -> list[Item]:
    return [item for store, catalog in catalogs(home) for item in _of_store(store, catalog)]


def _of_store(store: MemoryStore, catalog: "Catalog") -> list[Item]:
    from muster.vault.linting import recent_findings

    errors: dict[str, list[LintFinding]] = {}
    warnings, quiet = list[LintFinding](), list[LintFinding]()
    for finding in recent_findings(catalog):
        if finding.severity == ERROR:
            errors.setdefault(finding.rule, []).append(finding)
        elif finding.rule not in _HANDLED_ELSEWHERE:
            (quiet if finding.quiet else warnings).append(finding)
    found = [_errors(store, rule, findings) for rule, findings in errors.items()]
    found += [_warnings(store, warnings)] if warnings else []
    found += [_unresolved(store, quiet)] if quiet else []
    if store.is_vault:
        return found
    name = project_name(store.project) if store.project else store.kind
    return [replace(item, title=f"{name}: {item.title}") for item in found]


def _unresolved(store: MemoryStore, links: list[LintFinding]) -> Item:
    def detail() -> list[Section]:
        wanted = Counter(link.target for link in links).most_common(LISTED)
        return [
            section("Most wanted", *(Line(f"{n:>6,}  {name}", clip=True) for name, n in wanted))
        ]

    return Item(
        store.shown("unresolved"),
        f"{count(len(links), 'link')} to notes not written yet",
        "Ordinary in Obsidian: nothing to do",
        detail,
        (_open_choice(store.vault, links),),
        Urgency.NONE,
    )


def _errors(store: MemoryStore, rule: str, findings: list[LintFinding]) -> Item:
    vault = store.vault
    choices = [_open_choice(vault, findings)]
    if rule == "decision-rewritten":
        choices.append(
            Choice("y", "Meant it", partial(_accept, vault, findings), "Keep the change.")
        )
    if rule == "index-edited":
        meaning = "Generate it afresh, dropping the hand edit."
        choices.append(Choice("y", "Regenerate", partial(_regenerate, vault), meaning))
    where = findings[0].file if len(findings) == 1 else count(len(findings), "error")
    return Item(
        store.shown(rule),
        f"{rule} · {one_line(where, 80)}",
        f"Mend {RULES[rule].finds}",
        partial(_described, findings),
        tuple(choices),
        can_wait=True,
    )


def _warnings(store: MemoryStore, findings: list[LintFinding]) -> Item:
    """Once seen, they leave Today, until a new one appears."""
    vault, name = store.vault, store.shown(WARNINGS)
    answer = latest(vault.home, KIND.name).get(name)
    seen = set(answer.detail["seen"]) if answer else set()
    new = [finding for finding in findings if _mark(finding) not in seen]
    ordered = new + [finding for finding in findings if _mark(finding) in seen]

    def detail() -> list[Section]:
        counts = Counter(finding.rule for finding in findings).most_common()
        rows = [Line(f"{n:>6,}  {rule}: {RULES[rule].finds}", clip=True) for rule, n in counts]
        return [section("By rule", *rows), *_described(ordered)]

    def acknowledge() -> Step:
        marks = {"seen": sorted(set(map(_mark, findings)))}
        message = f"Left {count(len(findings), 'warning')}: only new ones will come back"
        return Done(decide(vault.home, message, Answer(KIND.name, name, "seen", marks)).summary)

    seen_key = Choice("n", "Leave", acknowledge, "Leave these as they are, and show only new ones.")
    choices = (_open_choice(vault, ordered),)
    return Item(
        name,
        (f"{len(new):,} new · " if new and seen else "") + _gist(findings),
        "Are these warnings worth mending?",
        detail,
        (seen_key, *choices) if new else choices,
        Urgency.LOW if new else Urgency.NONE,
        can_wait=bool(new),
    )


def _gist(warnings: list[LintFinding]) -> str:
    if len(warnings) == 1:
        return f"{warnings[0].rule} · {one_line(warnings[0].file, 80)}"
    rules = [rule for rule, _ in Counter(warning.rule for warning in warnings).most_common()]
    return f"{len(warnings):,} warnings: {', '.join(rules[:3])}{', …' if rules[3:] else ''}"


def _mark(finding: LintFinding) -> int:
    return zlib.crc32(f"{finding.file} {finding.rule} {finding.message}".encode())


def _described(findings: list[LintFinding]) -> list[Section]:
    """One wrong name in twenty links is told once."""
    alike: dict[tuple[str, str], list[LintFinding]] = {}
    for finding in findings:
        alike.setdefault((finding.message, finding.target or finding.file), []).append(finding)
    groups = list(alike.values())
    sections = [_section(group[0], len(group) - 1) for group in groups[:SHOWN]]
    if rest := sum(map(len, groups[SHOWN:])):
        sections.append(section(f"{rest:,} more", "`muster lint --all` lists them."))
    return sections


def _section(finding: LintFinding, others: int = 0) -> Section:
    place = f"{finding.file}:{finding.line}" + (f" and {others:,} more" if others else "")
    return section(place, finding.message, Line(finding.fix, Tone.QUIET))


def _open_choice(vault: Vault, findings: list[LintFinding]) -> Choice:
    def pick() -> Step:
        options = tuple(
            Option(
                one_line(f"{finding.file}:{finding.line}  {finding.message}"),
                partial(_edit, vault, finding),
                (_section(finding),),
            )
            for finding in findings[:LISTED]
        )
        return options[0].run() if len(options) == 1 else Pick("Open which?", options)

    return Choice("o", "Open", pick, "Open the note in your editor, at that line.")


def _edit(vault: Vault, finding: LintFinding) -> Step:
    """A hand edit in an index is mended in its owner note."""
    if finding.rule == "index-edited" and finding.target:
        return Edit(vault.root / finding.target)
    return Edit(vault.root / finding.file, finding.line)


def _accept(vault: Vault, findings: list[LintFinding]) -> Step:
    from muster.vault.linting import accept_rewrites

    message = f"Kept {count(len(findings), 'rewritten decision')}"
    answer = Answer(KIND.name, findings[0].rule, "accepted")
    decide(vault.home, message, answer, changes=[accept_rewrites(vault, findings)])
    return Done(message)


def _regenerate(vault: Vault) -> Step:
    from muster.vault.indexing import plan_indexes

    changes = plan_indexes(vault, overwrite=True).changes

    def accept() -> Step:
        answer = Answer(KIND.name, "index-edited", "dropped")
        return Done(decide(vault.home, "Regenerated the indexes", answer, changes=changes).summary)

    diffs = tuple(diff_section(vault.home, change) for change in changes[:SHOWN])
    return Confirm("Drop the hand edit?", diffs, accept, verb="Regenerate")


KIND = Kind("lint", ("fault in your notes", "faults in your notes"), "Mend", items, seconds=20)
