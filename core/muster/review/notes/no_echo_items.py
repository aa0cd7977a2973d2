"""NO ECHO: a line left the inbox, and no note can be shown to carry it."""

from datetime import datetime

from muster.base import clock
from muster.base.home import Home
from muster.base.text import one_line
from muster.review.item import Choice, Done, Edit, Item, Kind, Line, Section, Tone, Urgency, section
from muster.review.marks import Mark
from muster.review.vault_look import catalogs
from muster.triage.inboxes import with_inbox
from muster.triage.no_echo import let_go, no_echoes, put_back
from muster.vault.folder import Vault
from muster.vault.routing.journal import Filed


def _items(home: Home) -> list[Item]:
    return [
        _item(vault, name, at, lost)
        for vault in with_inbox([store for store, _ in catalogs(home)])
        for name, (at, lost) in no_echoes(vault).items()
    ]


def _item(vault: Vault, name: str, at: datetime, lost: Filed) -> Item:
    choices = [
        Choice("y", "Put back", lambda: Done(put_back(vault, name)), "Return it to the inbox."),
        Choice(
            "n",
            "Let go",
            lambda: Done(let_go(vault, name), Mark.DROPPED),
            "You changed it on purpose.",
        ),
    ]
    if lost.file:
        choices.append(Choice("o", "Open", lambda: Edit(vault.root / lost.file)))
    return Item(
        name,
        f"NO ECHO: {one_line(lost.fact)}",
        "This fact is in no note. Put it back in the inbox?",
        lambda: _detail(at, lost),
        tuple(choices),
        Urgency.ALARM,
    )


def _detail(at: datetime, lost: Filed) -> list[Section]:
    story = "It vanished from the inbox while facts were being filed, and was not filed."
    if lost.file:
        story = (
            f"It was filed in {lost.file}, which no longer carries it. "
            "An editor or a sync may have saved an older copy over that note."
        )
    return [
        section(f"Left the inbox {clock.when(at)}", lost.fact),
        section("What happened", Line(f"✗ {story}", Tone.BAD)),
        section("Closest added line", lost.closest or "None has any of its words."),
    ]


KIND = Kind(
    "no echo", ("captured fact is in no note", "captured facts are in no note"), "Put back", _items
)
