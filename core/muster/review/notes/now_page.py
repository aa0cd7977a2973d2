"""One Now block in the Notes pane, beside what is newer than it, and the keys that act on it."""

from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import count, one_line
from muster.base.words import overlap
from muster.history import store
from muster.logs.turn import Origin
from muster.review.item import (
    Choice,
    Confirm,
    Done,
    Edit,
    Field,
    Form,
    Item,
    Line,
    Option,
    Pick,
    Section,
    Step,
    Tone,
    Urgency,
    Values,
    diff_section,
    section,
)
from muster.review.marks import Mark
from muster.triage import now_answers
from muster.vault.dates import undated
from muster.vault.folder import Vault
from muster.vault.note import NOW, Note, read_note, without_bullet
from muster.vault.now_blocks import newer_facts, now_date, now_text, restructure, status_section

if TYPE_CHECKING:
    from muster.triage.watched_notes import WatchedNote
    from muster.vault.catalog import NoteBrief

FACTS_SHOWN, SESSIONS_SHOWN, MAX_FACTS, LINES_SHOWN = 5, 3, 50, 8


def age(as_of: date | None) -> str:
    if as_of is None:
        return "no date"
    days = (clock.today() - as_of).days
    if days < -1:
        return "dated in the future"
    return f"{count(days, 'day')} old" if days > 0 else "from today"


@dataclass(slots=True)
class NowPage:
    vault: Vault
    entry: "NoteBrief"
    since: date | None = None
    """Facts after this day are shown. By default, those after the block's own date."""
    watched: "WatchedNote | None" = None
    _shown: Note | None = None

    def item(self, title: str, question: str, urgency: Urgency) -> Item:
        entry = self.entry
        choices = [
            Choice("e", "Edit", self._edit, "Rewrite the Now block here."),
            Choice("o", "Open", self._open, "Open the note in your editor."),
            Choice("p", "Park", self._park, "Set the status to parked: it no longer goes stale."),
        ]
        if entry.has_now and (entry.newer_facts or self.since):
            meaning = "Move a newer fact up, in place of a Now line."
            choices.insert(0, Choice("m", "Move up", self._pick_fact, meaning))
        if entry.has_now or entry.own:
            choices.insert(0, Choice("y", "Still true", self._confirm, "Date it today."))
        if entry.own and entry.own.has_section:
            meaning = "Turn the status into a Now block, with a date on each line."
            choices.append(Choice("r", "Restructure", self._restructure, meaning))
        name = self.watched.file if self.watched else entry.file
        return Item(name, title, question, self._detail, tuple(choices), urgency, can_wait=True)

    @property
    def _note(self) -> Note:
        """As the person saw it, so that an edit is refused if the file has changed since."""
        return self._shown or read_note(self.vault, self.entry.file)

    def _detail(self) -> list[Section]:
        self._shown = note = read_note(self.vault, self.entry.file)
        sections = self._own_status(note) if self.entry.own else [self._now(note)]
        if facts := newer_facts(note, self.since):
            shown = [Line(f"{fact.day}  {fact.fact}") for fact in facts[:FACTS_SHOWN]]
            if len(facts) > FACTS_SHOWN:
                shown.append(Line(f"and {len(facts) - FACTS_SHOWN:,} more", Tone.QUIET))
            sections.append(section("Logged since", *shown))
        project = self.watched.store.project if self.watched else ""
        if project or self.entry.type:
            sections.append(
                section("Newest sessions", *_sessions(self.vault.home, self.entry, project))
            )
        return sections

    def _now(self, note: Note) -> Section:
        lines = [Line(f"- {line.text}") for line in note.section_lines(NOW)]
        if self.entry.date_problem:
            lines.append(Line(f"! {self.entry.date_problem}", Tone.WARN))
        empty = Line("There is no Now block yet. Press e to write one.", Tone.QUIET)
        return section(f"Now · {note.file} · {age(now_date(note))}", *(lines or [empty]))

    def _own_status(self, note: Note) -> list[Section]:
        why = []
        if self.watched:
            found = self.watched.freshness
            verdict = "Stale" if found.stale else "Could not judge"
            idle = " Its project has had no commit or session since." if self.watched.idle else ""
            why = [Line(f"! {verdict}: {found.why}.{idle}", Tone.WARN)]
            why += [Line(found.deadline.text)] if found.deadline else []
        status = status_section(note)
        # With no section, from the line that made it a status.
        lines = (
            status.lines
            if status and status.lines
            else note.body(self.entry.now_line) or note.body()
        )
        shown = [Line(one_line(note.lines[one.number - 1], 300)) for one in lines[:LINES_SHOWN]]
        if len(lines) > LINES_SHOWN:
            shown.append(Line(f"and {count(len(lines) - LINES_SHOWN, 'more line')}", Tone.QUIET))
        place = self.vault.home.short(self.vault.root / note.file)
        return [
            section("", Line(place, Tone.QUIET), *why),
            section(status.heading.text if status else "It says", *shown),
        ]

    def _restructure(self) -> Step:
        note, home = self._note, self.vault.home
        changes = restructure(self.vault, note, clock.today())
        return Confirm(
            "Make this a Now block?",
            tuple(diff_section(home, change) for change in reversed(changes)),
            lambda: Done(now_answers.restructure(self.vault, note, changes)),
            verb="Restructure",
        )

    def _confirm(self) -> Step:
        return Done(now_answers.still_true(self.vault, self._note))

    def _park(self) -> Step:
        return Done(now_answers.park(self.vault, self._note), mark=Mark.DROPPED)

    def _open(self) -> Step:
        return Edit(self.vault.root / self.entry.file, self.entry.now_line)

    def _edit(self) -> Step:
        note = self._note
        began = now_text(note)

        def save(values: Values) -> Step:
            """Into the note as it is by then: the night may have filed a fact meanwhile."""
            nonlocal began
            present = read_note(self.vault, note.file)
            if now_text(present) != began:
                began = now_text(present)
                hint = "Save again to replace it. The other text goes to the history file."
                raise MusterError(f"{note.file} was given another status meanwhile", hint=hint)
            return Done(now_answers.rewrite(self.vault, present, values["now"]))

        hint = "Changed lines are dated today; old ones go to history."
        field = Field("now", "Now", began, hint, multiline=True)
        return Form(f"{note.title}: what is true now?", (field,), save)

    def _pick_fact(self) -> Step:
        note = self._note
        options = tuple(
            Option(
                f"{fact.day}  {one_line(fact.fact)}", partial(self._pick_line, note, fact.number)
            )
            for fact in newer_facts(note, self.since)[:MAX_FACTS]
        )
        if not options:
            return Done("No logged fact is newer than the block", mark="")
        return options[0].run() if len(options) == 1 else Pick("Move which fact up?", options)

    def _pick_line(self, note: Note, fact: int) -> Step:
        vault, logged = self.vault, without_bullet(note.lines[fact - 1])

        def option(number: int, text: str) -> Option:
            change = now_answers.move_up_changes(vault, note, fact, number)[-1]
            return Option(
                one_line(text),
                lambda: Done(now_answers.move_up(vault, note, fact, number, self.since)),
                (diff_section(vault.home, change),),
            )

        # The line that the fact most resembles is the likeliest to be the one that it replaces.
        lines = sorted(
            note.section_lines(NOW), key=lambda line: -overlap(undated(line.text), logged)
        )
        options = tuple(option(line.number, line.text) for line in lines[:MAX_FACTS])
        return Pick("In place of which line?", options, (section("The fact", logged),))


def _sessions(home: Home, entry: "NoteBrief", project: str) -> list[Line]:
    """What each was asked to do, and what the agent said last."""
    tied = entry.tie
    if not (tied or project):
        return [Line("Add `repo:` to the frontmatter to see agent sessions here.", Tone.QUIET)]
    if not home.history_db.exists():
        return [Line("No logs have been read yet. `muster mine` reads them.", Tone.QUIET)]
    lines = []
    with store.history_db(home) as db:
        keys = [
            key
            for key in store.projects(db)
            if key == project or (tied and tied.holds(home.user, key))
        ]
        sessions = [session for key in keys for session in store.sessions(db, key)]
        for session in sorted(sessions, key=lambda one: one.ended, reverse=True)[:SESSIONS_SHOWN]:
            turns = store.session_turns(db, session.session)
            asked = next((turn.prompt for turn in turns if turn.origin is Origin.PERSON), "")
            lines.append(Line(f"{clock.when(session.ended)}  {one_line(asked)}", clip=True))
            if said := next((turn.prose for turn in reversed(turns) if turn.prose), ""):
                lines.append(Line(f"  {session.agent}: {one_line(said, 160)}", Tone.QUIET))
    return lines or [Line("None on this project.", Tone.QUIET)]
