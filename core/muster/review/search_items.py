"""One box that searches the notes and the history. Its items ask for nothing."""

from functools import partial
from pathlib import Path

from muster.base import clock
from muster.base.document import Document
from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import count
from muster.context.sources import Sources
from muster.detect.findings import findings_db
from muster.history.turn_search import Found, search
from muster.review.conversation import conversation_page, exchange_sections
from muster.review.item import Choice, Edit, Item, Kind, Line, Section, Tone, Urgency, section
from muster.setup.memory_folders import home_stores
from muster.vault.folder import Vault
from muster.vault.search import ask
from muster.vault.search.across import merged

TURNS = 30
LINES_AROUND = 6


def find(home: Home, text: str) -> tuple[list[Item], str]:
    with findings_db(home) as db:
        turns = [_turn_item(home, found) for found in search(db, text, limit=TURNS)]
    said = f"{len(turns)}{'+' * (len(turns) == TURNS)} in history"
    if not (stores := home_stores(home)):
        return turns, said
    answer = merged(text, [(store, ask.search(store.vault, text, close=True)) for store in stores])
    cited = [] if answer.outcome is ask.Confidence.NOTHING else answer.lines
    notes = [_note_item(stores[0].vault, answer, line) for line in cited]
    return _recall_items(home, text) + notes + turns, f"{len(notes)} in notes, {said}"


def _recall_items(home: Home, prompt: str) -> list[Item]:
    """With recall on: what the prompt hook would add to this prompt."""
    if not (pieces := Sources(home, Path.cwd()).recalled(prompt)):
        return []
    given = [section(one.source, one.text, Line(f"{one.heading}.", Tone.QUIET)) for one in pieces]
    about = Line("Recall adds these lines of your notes to the prompt, as reference.", Tone.QUIET)
    title, question = f"recall  {pieces[0].text}", "If you asked your agent this, it would be given"
    return [Item("recall", title, question, lambda: [*given, section("", about)], (), Urgency.NONE)]


def _turn_item(home: Home, found: Found) -> Item:
    def detail() -> list[Section]:
        with findings_db(home) as db:
            return [section("", found.excerpt), *exchange_sections(db, found.id, ())]

    place = f"{project_name(found.project)} · {found.agent} · {clock.when(found.at)}"
    read = Choice("o", "Open", partial(conversation_page, home, found.id), "Read the conversation.")
    return Item(found.id, f"turn  {found.excerpt}", place, detail, (read,), Urgency.NONE)


def _note_item(vault: Vault, answer: ask.SearchResult, cited: ask.Cited) -> Item:
    # Outside the vault, a file is cited by its whole path.
    path, place = vault.root / cited.file, f"{cited.file}:{cited.line}"

    def detail() -> list[Section]:
        numbered = list(enumerate(Document.read(path).text.split("\n"), start=1))
        near = numbered[max(cited.line - 1 - LINES_AROUND, 0) : cited.line + LINES_AROUND]
        lines = [
            Line(text, marks=((0, len(text)),)) if number == cited.line else Line(text, Tone.QUIET)
            for number, text in near
        ]
        doubts = ["! A weak match."] if answer.outcome is ask.Confidence.WEAK else []
        doubts += [f"! No note has: {', '.join(answer.missing)}"] if answer.missing else []
        doubts += (
            [f"! Could not look at {count(len(answer.unseen), 'note')}."] if answer.unseen else []
        )
        return [section("", *(Line(doubt, Tone.WARN) for doubt in doubts), *lines)]

    edit = Choice("o", "Open", partial(Edit, path, cited.line), "Open the note in your editor.")
    return Item(place, f"note  {cited.text}", place, detail, (edit,), Urgency.NONE)


KIND = Kind(
    "search",
    ("result", "results"),
    "Read",
    items=lambda home: [],
    empty=lambda home: (
        "Type words or a question. Notes and every stored conversation are searched."
    ),
    find=find,
)
