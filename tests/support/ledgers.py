"""A repository with a ledger, and a person who walks through the app's dialogs."""

import subprocess

from muster.ledger import ledger_places
from muster.ledger.changes import adoption, lifecycle
from muster.ledger.changes.proposals import ClauseProposal
from muster.ledger.confirmations import Sighting
from muster.ledger.current import find, open_ledger
from muster.ledger.entry import Lesson

MIGRATION = Lesson(
    "a migration that needs changing has already been applied",
    "edit the old migration file",
    "add a new migration on top of it",
)
MONEY = Lesson("code calculates amounts of money", "use floating point", "use integer cents")


def repository(home, name="shop"):
    folder = home.user / name
    subprocess.run(["git", "init", "-q", str(folder)], check=True)
    return folder


def ledger_text(*lessons):
    entries = [
        f"- [L{number}] (seen 1x)\n  WHEN:    {lesson.when}\n  DON'T:   {lesson.dont}\n"
        f"  INSTEAD: {lesson.instead}\n"
        for number, lesson in enumerate(lessons, start=1)
    ]
    return (
        f"# Atlas Ledger\n\n## Confirmed Clauses\n{''.join(entries)}\n## Provisional Observations\n"
    )


class Project:
    def __init__(self, home, name="shop"):
        self.home, self.folder = home, repository(home, name)
        self.ledger_id = ledger_places.repository_ledger(home, self.folder)
        self.path, self.key = self.ledger_id.path, self.ledger_id.project

    @property
    def ledger(self):
        return open_ledger(self.home, self.ledger_id)

    def __getitem__(self, label):
        return find([self.ledger], label)

    def proposal(self, lesson=MIGRATION, session="s1", **fields):
        return ClauseProposal(
            self.ledger_id, lesson, f"audit {session}", (Sighting(session),), **fields
        )

    def add(self, lesson=MIGRATION, permanent=True, **fields):
        plan = lifecycle.add(
            self.home, self.ledger, self.proposal(lesson, permanent=permanent, **fields)
        )
        plan.apply(self.home)
        return plan.records[0]

    def adopt(self, entry_id):
        adoption.adopt(self.ledger, entry_id).apply(self.home)

    def edit(self, old, new):
        text = self.path.read_text(encoding="utf-8")
        assert old in text
        self.path.write_text(text.replace(old, new), encoding="utf-8")


def values(form, **typed):
    return {field.name: field.value for field in form.fields} | typed


def submit(form, **typed):
    return form.submit(values(form, **typed))


def pick(step, label):
    return next(option for option in step.options if option.label.startswith(label)).run()


def press(item, key):
    return next(choice for choice in item.choices if choice.key == key).run()


def shown(sections):
    return "\n".join(line.text for one in sections for line in one.lines)
