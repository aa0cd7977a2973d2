"""A receipt for a terminal, and for a pull request. Neither holds what anyone said."""

from collections.abc import Sequence
from datetime import UTC

from muster.base import clock
from muster.base.text import at_most, count, markdown_text, one_line
from muster.detect.evidence.last_word import LastClaim, LastRun
from muster.triage.receipts import Receipt

_CLAIMS = {
    "tests": "Tests pass",
    "lint": "Lint is clean",
    "build": "It builds",
    "commit": "Committed",
    "push": "Pushed",
    "deploy": "Deployed",
    "done": "Done",
}
_MARKS = {"supported": "✓", "passed": "✓", "contradicted": "✗", "failed": "✗", "stale": "!"}
_FILES_SHOWN = 4


def as_text(receipt: Receipt) -> str:
    lines = [f"Receipt for {_subject(receipt)}", _verdict(receipt)]
    lines += ["", "CLAIMS"] * bool(receipt.claims)
    for claim in receipt.claims:
        said = f"{_CLAIMS[claim.kind]}: {claim.verdict}"
        lines.append(f"{_mark(claim.verdict)} {said} · {_times(claim)} · {clock.when(claim.at)}")
        lines.append(f"    {claim.reason}")
    lines += ["", "LAST RUN OF EACH CHECK"] * bool(receipt.checks)
    for run in receipt.checks:
        when = f" · {clock.when(run.at)}" if run.at else ""
        lines.append(f"{_mark(run.result)} {run.command}: {_result(run)}{when}")
        lines += [f"    {run.summary}"] * bool(run.summary)
        lines += [f"    Edited since: {_edited(run)}"] * bool(run.edited_since)
    return "\n".join(lines)


def as_markdown(receipt: Receipt) -> str:
    claims = [
        (_CLAIMS[one.kind], f"{_mark(one.verdict)} {one.verdict}", one.reason, _times(one))
        for one in receipt.claims
    ]
    checks = [
        (
            f"`{run.command}`",
            f"{_mark(run.result)} {_result(run)}",
            f"`{run.summary.replace('`', '')}`" if run.summary else "",
            f"{run.at.astimezone(UTC):%Y-%m-%d %H:%M} UTC" if run.at else "",
            _edited(run, "`") or "nothing",
        )
        for run in receipt.checks
    ]
    return "\n".join(
        [
            f"### Receipt for {_cell(_subject(receipt))}",
            "",
            f"**{_verdict(receipt)}**",
            *_table(("Claim", "Verdict", "Evidence", "Made"), claims),
            *_table(("Check", "Last run", "Summary", "When", "Edited since"), checks),
        ]
    )


def _subject(receipt: Receipt) -> str:
    by = f"{', '.join(receipt.agents)}"
    if receipt.branch is None:
        return f"session {receipt.sessions[0][:8]} ({by})"
    sessions = f" ({count(len(receipt.sessions), 'session')}; {by})" if by else ""
    return f"branch `{receipt.branch.replace('`', '')}`{sessions}"


def _verdict(receipt: Receipt) -> str:
    if not receipt.sessions:
        return "No agent's work was found on it."
    if failing := receipt.failing:
        verb = "does" if len(failing) == 1 else "do"
        return f"{len(failing)} of {count(len(receipt.claims), 'claim')} {verb} not hold."
    if not receipt.claims:
        return "Nothing was claimed."
    backed = sum(claim.verdict == "supported" for claim in receipt.claims)
    return f"No claim is contradicted or stale. Supported: {backed} of {len(receipt.claims)}."


def _mark(state: str) -> str:
    return _MARKS.get(state, "?")


def _times(claim: LastClaim) -> str:
    times = "once" if claim.times == 1 else f"{claim.times} times"
    if not claim.contradicted or (claim.times == 1 and claim.verdict == "contradicted"):
        return times
    which = f"{claim.contradicted} of them " if claim.times > 1 else ""
    return f"{times}, {which}contradicted at the time"


def _result(run: LastRun) -> str:
    return f"{run.result}, some tests only" if run.partial else run.result


def _edited(run: LastRun, quote: str = "") -> str:
    paths = [one_line(path.replace("`", ""), 80) for path in run.edited_since]
    return ", ".join(at_most([f"{quote}{path}{quote}" for path in paths], _FILES_SHOWN))


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    if not rows:
        return []
    lines = [headings, ["---"] * len(headings), *([*map(_cell, row)] for row in rows)]
    return ["", *(f"| {' | '.join(line)} |" for line in lines)]


def _cell(text: str) -> str:
    """Code spans stay. All else is escaped, so that a log cannot link, mention or break a row."""
    pieces = one_line(text, 500).split("`")
    return "".join(
        "`" + piece.replace("|", "\\|") + "`"
        if number % 2 and piece and number < len(pieces) - 1
        else markdown_text(f".{piece}.", 600)[1:-1].replace("@", "@\u2060")
        for number, piece in enumerate(pieces)
    )
