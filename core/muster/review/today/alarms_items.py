"""Mechanisms that are late or dead, the night first. What was never set up is no alarm."""

from collections.abc import Mapping
from functools import partial

from muster.base import clock
from muster.base.home import Home
from muster.review.item import (
    Choice,
    Confirm,
    Done,
    Item,
    Kind,
    Line,
    Section,
    Tone,
    Urgency,
    diff_section,
    section,
)
from muster.setup.health import BACKUP, HOOKS, IMPORT, Liveness, Mechanism, mechanisms
from muster.setup.heartbeat import OPENED, read_heartbeat
from muster.setup.last_seen import marked_at, read_mark
from muster.setup.losses import DECISIONS, FORGET, HISTORY, SETTINGS

_COMMANDS = {"night": "night", BACKUP: "backup", IMPORT: "mine"}
"""What one key can start again. Each is also a stage of the night, or the night itself."""
_LOSSES = {
    HISTORY: "History is not whole",
    DECISIONS: "Decisions are missing",
    FORGET: "Forgetting is not finished",
    SETTINGS: "Settings are missing",
}
_INSTALL = "muster hooks install --agent "


def items(home: Home) -> list[Item]:
    failing = [one for one in mechanisms(home) if one.failing]
    if failing and failing[0].name == "night":
        stages = read_heartbeat(home).failed
        failing[1:] = [one for one in failing[1:] if not _follows_from_night(one, stages)]
    opened, unread = marked_at(home, OPENED), read_mark(home, OPENED).get("unread")
    if unread and opened and opened >= clock.midnight():
        failing.append(Mechanism("review", Liveness.LATE, str(unread)))
    once = {one.evidence if not one.looked else one.name: one for one in reversed(failing)}
    return [_item(home, one) for one in failing if one in once.values()]


def _follows_from_night(one: Mechanism, failed_stages: Mapping[str, str]) -> bool:
    stage = _COMMANDS.get(one.name)
    return stage is not None and (one.state is Liveness.LATE or stage in failed_stages)


def _item(home: Home, one: Mechanism) -> Item:
    choices: tuple[Choice, ...] = ()
    if one.looked and (command := _COMMANDS.get(one.name)):
        meaning = f"Start `muster {command}` in the background."
        choices = (Choice("y", "Run it now", partial(_start, home, command), meaning),)
    elif one.mend.startswith(_INSTALL):
        again = partial(_install_hooks, home, one.mend.removeprefix(_INSTALL))
        choices = (Choice("y", "Install again", again, "Show the change, then install them."),)
    return Item(
        one.name,
        f"{_subject(one)}: {one.evidence}" if one.looked else one.evidence,
        f"{_subject(one)}. What mends it?",
        partial(_detail, home, one),
        choices,
        Urgency.ALARM,
        can_wait=True,
    )


def _subject(one: Mechanism) -> str:
    name = f"The {one.name}" if one.name in (*_COMMANDS, "review", "model") else one.name
    if not one.looked:
        return f"{name} could not be checked"
    if one.name in _LOSSES:
        return _LOSSES[one.name]
    verb = "are" if one.name.endswith(HOOKS) else "is"
    return f"{name} {verb} {'late' if one.state is Liveness.LATE else 'not working'}"


def _detail(home: Home, one: Mechanism) -> list[Section]:
    evidence = [Line(f"✗ {one.evidence}", Tone.BAD)]
    if one.name == "night":
        stages: dict[str, list[str]] = {}
        for name, error in read_heartbeat(home).failed.items():
            stages.setdefault(error, []).append(name)
        evidence += [Line(f"{', '.join(names)}: {error}") for error, names in stages.items()]
    mend = [section("What mends it", one.mend)] if one.mend and one.name != "review" else []
    return [section("Evidence", *evidence), *mend]


def _start(home: Home, command: str) -> Done:
    from muster.setup.background import start

    start(home, command)
    return Done(f"Started `muster {command}`. It goes on if you quit.")


def _install_hooks(home: Home, agent: str) -> Confirm:
    from muster.setup.hooks import installing

    change = installing.plan(home, agent)

    def install() -> Done:
        done = installing.install(home, agent, change)
        return Done(f"Installed. In a trial {done.proof}. {done.needs}".strip())

    unchanged = section("", "The settings are as they should be. The hook will be tried once.")
    shown = diff_section(home, change) if change else unchanged
    return Confirm(f"Install the hooks for {agent}", (shown,), install, "Install")


KIND = Kind(
    "alarms",
    ("part of Muster has stopped", "parts of Muster have stopped"),
    "Mend",
    items,
    seconds=30,
)
