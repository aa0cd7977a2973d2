"""The edit that makes stale lines true."""

import posixpath
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from muster.base.change import Change, FileMovedOn
from muster.base.document import Document
from muster.base.inside import read_inside, work_root
from muster.instructions.stale_line import StaleLine


def mended(findings: Sequence[StaleLine]) -> str | None:
    """One line, with all these findings in it put right. Empty when the line should go.

    None when it takes a person: nothing replaces the thing, and the line says more besides.
    """
    text = findings[0].text
    new = {one.written: one.replacement for one in findings if one.replacement}
    for old, path in list(new.items()):  # a link's words often repeat its path, or its name
        for words in (str, posixpath.basename):
            new[f"[{words(old)}]"] = f"[{words(path)}]"
    if new:
        either = "|".join(map(re.escape, sorted(new, key=len, reverse=True)))
        whole = rf"(?<![\w./-])(?:{either})(?![\w/-]|\.\d|\.[a-z]+\b(?<!\.x))"
        # A script's name is often a word of the sentence too.
        in_code = "`" in text and all(one.rule == "dead-command" for one in findings)
        changed = "`".join(
            re.sub(whole, lambda old: new[old[0]], part) if n % 2 or not in_code else part
            for n, part in enumerate(text.split("`") if in_code else [text])
        )
        return None if changed == text else changed
    return "" if len(findings) == 1 and _is_only_about(findings[0]) else None


def _is_only_about(finding: StaleLine) -> bool:
    """A list item or table row that starts with the deleted thing, and names nothing else."""
    if not (finding.cause and finding.written) or "moved" in finding.message.split():
        return False
    written = re.escape(finding.written)
    start = rf"\s*[-*|]\s+[`*]*(?:(?:npm|pnpm|yarn|bun|make|just)(?: run)? )?{written}[`*]*"
    return bool(re.fullmatch(rf"{start}(?:\s*[-–—:|(][^`]*)?", finding.text))


def plan_mending(
    folder: Path,
    findings: Sequence[StaleLine],
    new_text: Callable[[Sequence[StaleLine]], str | None] = mended,
) -> list[Change]:
    """Only their own lines change. A line is found again by its text if others moved it."""
    changes = []
    for file in dict.fromkeys(one.file for one in findings):
        path = folder / file
        private = Path(file).is_absolute()
        document = Document.read(path) if private else read_inside(work_root(folder), path)
        lines = document.text.split("\n")
        edited: list[str | None] = list(lines)
        for number in {one.line for one in findings if one.file == file}:
            here = [one for one in findings if (one.file, one.line) == (file, number)]
            if (new := new_text(here)) is None:
                continue
            places = [at for at, line in enumerate(lines) if line == here[0].text]
            if not places:
                raise FileMovedOn(path)
            at = min(places, key=lambda at: abs(at + 1 - number))
            if new or not _continues(lines, at):
                edited[at] = new or None
        changes.append(document.edited("\n".join(line for line in edited if line is not None)))
    return [change for change in changes if change]


def _continues(lines: list[str], at: int) -> bool:
    """Whether more deeply indented lines hang from this one."""
    this, following = [*lines[at : at + 2], ""][:2]
    return len(following) - len(following.lstrip()) > len(this) - len(this.lstrip())
