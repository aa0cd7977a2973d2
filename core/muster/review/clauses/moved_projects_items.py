"""Projects whose clauses reach no agent, because the project has moved or changed its remote."""

from functools import partial
from pathlib import Path

from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import count
from muster.decisions.record import Answer, decide, latest
from muster.ledger.lost_projects import LostProject, lost_projects, moved_to
from muster.review.item import (
    Choice,
    Confirm,
    Done,
    Field,
    Form,
    Item,
    Kind,
    Section,
    Urgency,
    diff_section,
    section,
)
from muster.review.marks import Mark

_ANSWER = "moved project"


def _items(home: Home) -> list[Item]:
    gone = {key for key, said in latest(home, _ANSWER).items() if said.answer == "gone"}
    return [_item(home, lost) for lost in lost_projects(home) if lost.key not in gone]


def _item(home: Home, lost: LostProject) -> Item:
    name, likely = project_name(lost.key), lost.candidates[:1]
    return Item(
        lost.key,
        f"{name} cannot be found, so {count(len(lost.clauses), 'clause')} cannot be carried",
        f"Is {name} now {home.short(likely[0])}?" if likely else f"Where is {name} now?",
        partial(_detail, home, lost),
        (
            *(
                Choice("y", "Yes", partial(_join, home, lost, x), "Carry them there.")
                for x in likely
            ),
            Choice("e", "Edit", partial(_ask, home, lost), "Type the project's folder."),
            Choice("n", "Gone", partial(_gone, home, lost), "Stop asking. The clauses are kept."),
        ),
        Urgency.HIGH,
        project=name,
        can_wait=True,
    )


def _detail(home: Home, lost: LostProject) -> list[Section]:
    why = f"No folder that Muster knows is {lost.key}. It has moved, or its remote has changed."
    places = [section("IT MAY BE", *map(home.short, lost.candidates))] if lost.candidates else []
    clauses = (f"{one.label} When {one.lesson.when}" for one in lost.clauses)
    return [section("", why), *places, section("ITS CLAUSES", *clauses)]


def _ask(home: Home, lost: LostProject) -> Form:
    return Form(
        f"Where is {project_name(lost.key)} now?",
        (Field("folder", "Folder", "~/"),),
        lambda values: _join(home, lost, home.expand(values["folder"].strip())),
    )


def _join(home: Home, lost: LostProject, folder: Path) -> Confirm:
    change = moved_to(home, lost.key, folder)

    def join() -> Done:
        said = f"{project_name(lost.key)} is now {home.short(folder)}"
        decide(home, said, Answer(_ANSWER, lost.key, "moved"), changes=[change])
        return Done(f"{said}.")

    return Confirm("Carry its clauses there?", (diff_section(home, change),), join)


def _gone(home: Home, lost: LostProject) -> Done:
    decide(home, f"Marked {project_name(lost.key)} as gone", Answer(_ANSWER, lost.key, "gone"))
    return Done("Its clauses are kept.", Mark.DROPPED)


KIND = Kind(
    "moved projects",
    ("project has lost its lessons", "projects have lost their lessons"),
    "Find",
    _items,
)
