"""A clause drafted from a recurring failure. It is stored, so it takes only names from the log."""

import re
from collections import Counter
from itertools import groupby
from pathlib import PurePosixPath

from muster.base.home import Home
from muster.base.shells.splitting import UnreadableCommand, split
from muster.base.text import count
from muster.detect.failed_calls import error_kinds as kinds
from muster.detect.findings import findings_db
from muster.history.store import get_call
from muster.ledger.changing import ClauseProposal
from muster.ledger.entry import Cues, Lesson
from muster.ledger.ledger_places import for_all_projects, project_ledger
from muster.lessons.drafts import ClauseDraft, lesson_holders, require_unused
from muster.lessons.recurring_failures import RecurringFailure

_BARE_NAME = re.compile(r"[\w.@~/+:-]{1,120}(?: [\w:-]{1,24}){0,2}")
_OPTION = re.compile(r"--?[A-Za-z][a-z-]{0,30}")
_MISTAKES = {
    "folder": ("run a command with a relative path", "assume that the shell is at the root"),
    "large": ("read a long file", "ask for all of it at once, which is refused"),
    "ignored": ("run git add", "name a file that git ignores"),
    "glob": ("run a shell command", "leave a pattern unquoted: zsh stops if no file matches"),
    "equals": ("run a shell command", "write a bare `===`: zsh takes it for a program's name"),
    "read-only": ("run a shell command", "assign to `{}`, which zsh keeps for itself"),
    "sleep": ("wait for something slow", "use `sleep`, which is blocked"),
}
"""For each kind of error that has advice: the occasion, and the mistake."""


def draft_from(home: Home, failure: RecurringFailure) -> ClauseDraft:
    require_unused(home, *(one for one in lesson_holders(home) if failure.is_source_of(one)))
    with findings_db(home) as db:
        call = get_call(db, failure.example.call)
    ledger = (
        for_all_projects(home)
        if failure.of_the_machine
        else project_ledger(home, failure.project, call.folder if call else "")
    )
    lesson, cues = _lesson(failure, call.tool if call and not call.command else "")
    source = f"recurring failure in {count(len(failure.sessions), 'session')}"
    proposal = ClauseProposal(ledger, lesson, source, failure.sightings, cues)
    return ClauseDraft(proposal, failure.facts)


def _lesson(failure: RecurringFailure, tool: str) -> tuple[Lesson, Cues]:
    """`tool` names a failed call that was no command."""
    kind, one = failure.kind, failure.example
    subject, program, is_command = _bare(one.subject), _bare(tool or one.program), not tool
    where = "on this machine" if failure.of_the_machine else "in this project"
    if kind is kinds.MISSING_PATH and subject:
        when = f"about to look for `{PurePosixPath(subject).name or subject}` {where}"
        meant = "" if is_command else _bare(failure.fix)
        instead = f"use `{meant}`" if meant else "search for the file by its name first"
        dont = f"expect it at `{subject}`, which does not exist"
        return Lesson(when, dont, instead), Cues(paths=(subject,))
    if kind.advice:
        doing, dont = _MISTAKES[kind.name]
        lesson = Lesson(f"about to {doing} {where}", dont.format(subject), kind.advice)
        return lesson, _cues(failure)
    if kind.name in ("skill", "tool") and subject:
        when, dont = f"about to use `{subject}` {where}", "call it: there is none of that name"
        return Lesson(when, dont, "choose from those that are listed, or do without"), Cues()
    if kind is kinds.MISSING_PROGRAM:
        program = subject
    when = f"about to {'run' if is_command else 'use'} {program or 'a command'} {where}"
    worked = _outline(failure.fix, one.change, program) if is_command else ""
    instead = f"run it as `{worked}`" if worked else ""
    if kind in (kinds.UNKNOWN_OPTION, kinds.UNKNOWN_TASK) and subject:
        dont = f"give it `{subject}`, which it does not know"
        instead = instead if worked else f"look up what it takes, and leave `{subject}` out"
    elif kind is kinds.MISSING_MODULE and subject:
        dont = f"count on `{subject}` being installed"
        instead = instead or "use the project's own environment, and ask if it is missing there too"
    elif kind is kinds.MISSING_PROGRAM and subject:
        dont = f"count on `{subject}` being installed"
        instead = instead if worked else f"do without `{subject}`, or ask the user to install it"
    else:
        # Only the error's own words say what is wrong, and those stay out of a ledger.
        when, dont = (when, "run it in the usual way, which fails") if worked else ("", "")
    return Lesson(when, dont, instead), Cues(commands=(program,) if program and is_command else ())


def _cues(failure: RecurringFailure) -> Cues:
    """For an error that almost any call may meet. Only a project's clause can be carried always."""
    if not failure.of_the_machine and failure.kind is not kinds.IGNORED_PATH:
        return Cues(always=True)
    programs = Counter(_bare(one.program) for one in failure.calls if _bare(one.program))
    return Cues(commands=tuple(name for name, _ in programs.most_common(3)))


def _bare(text: str) -> str:
    return text if _BARE_NAME.fullmatch(text) else ""


def _outline(worked: str, change: str, program: str) -> str:
    """The program, its subcommands and what was added; `…` stands for what belongs to one case."""
    added = {word[1:] for word in change.split() if word[0] == "+"}
    names = added | set(program.split())
    try:
        commands = [one.words for one in split(worked, "bash") if names & set(one.words)]
    except UnreadableCommand:
        return ""
    steps = []
    for program_word, *words in commands[:2]:
        known = (x if x in names or _OPTION.fullmatch(x) else "" for x in words)
        kept = (_bare(word) or "…" for word in (program_word, *known))
        steps.append(" ".join(word for word, _ in groupby(kept)))
    settings = [f"{word.partition('=')[0]}=…" for word in added if re.match("[A-Z_]+=", word)]
    return " ".join([*sorted(settings), " && ".join(steps)]) if steps else ""
