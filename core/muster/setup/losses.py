"""What was stored and is gone, and what was forgotten and is not. Each is an alarm until mended."""

from collections.abc import Iterator
from typing import NamedTuple

from muster.base.home import Home
from muster.base.text import count
from muster.decisions.forgotten import forgotten_sessions, note_unfinished, unfinished
from muster.decisions.tally import lost_decision, miss_decisions
from muster.history.roll import changing_roll, counts_in, lacking, read_roll
from muster.setup.last_seen import read_mark, write_mark
from muster.setup.mechanism import Liveness, Mechanism
from muster.setup.snapshots import expect_folders, own_snapshots

HISTORY, DECISIONS, FORGET, SETTINGS = "history", "decisions", "forget", "settings"
LOST = "history.db has lost"
_BACKED_UP = "settings-backed-up"
_MEND = "muster restore; or, to give up what it cannot bring back, muster backup --anyway"


class Losses(NamedTuple):
    """What `backup --anyway` gave up."""

    sessions: dict[str, int]
    decisions: dict[str, int]
    uncleaned: dict[str, str]
    folders: list[str]

    def named(self, home: Home) -> list[str]:
        return [
            *(f"forgotten text that may remain in {home.short(x)}" for x in self.uncleaned),
            *(f"the snapshots in {home.short(folder)}" for folder in self.folders),
            *(f"lost decisions, up to {at[:10]}" for at in sorted(self.decisions)[-1:]),
            *(f"lost session {session}" for session in sorted(self.sessions)),
        ]

    def miss_again(self, home: Home) -> None:
        with changing_roll(home) as roll:
            roll.call(self.sessions)
        miss_decisions(home, self.decisions)
        note_unfinished(home, self.uncleaned | unfinished(home))
        expect_folders(home, self.folders)


def history_alarm(home: Home) -> Iterator[Mechanism]:
    if lost := lost_sessions(home):
        yield Mechanism(HISTORY, Liveness.DEAD, described(lost), _MEND)


def decisions_alarm(home: Home) -> Iterator[Mechanism]:
    if at := lost_decision(home):
        evidence = f"decisions.db has lost decisions, the last of them made on {at[:10]}"
        yield Mechanism(DECISIONS, Liveness.DEAD, evidence, _MEND)


def settings_alarm(home: Home) -> Iterator[Mechanism]:
    if lost_settings(home):
        evidence = f"{home.short(home.settings_file)} is gone, so every setting is at its default"
        yield Mechanism(SETTINGS, Liveness.DEAD, evidence, _MEND)


def lost_settings(home: Home) -> bool:
    """Without them, excluded projects are imported and the backup goes nowhere."""
    return not home.settings_file.exists() and bool(read_mark(home, _BACKED_UP).get("present"))


def note_settings(home: Home) -> None:
    """As they were backed up."""
    write_mark(home, _BACKED_UP, present=home.settings_file.exists())


def forget_alarm(home: Home) -> Iterator[Mechanism]:
    if places := unfinished(home):
        (place, reason), more = next(iter(places.items())), len(places) - 1
        evidence = f"forgotten text may remain in {home.short(place)}: {reason}"
        evidence += f" (and in {more} more)" if more else ""
        mend = "Mount the disk, or delete a damaged copy. Then: muster backup"
        yield Mechanism(FORGET, Liveness.DEAD, evidence, mend)


def lost_sessions(home: Home) -> set[str]:
    """Those that history.db once held, and lacks in whole or in part."""
    roll = read_roll(home)
    if not (roll.sessions or roll.struck_off):  # as after an upgrade
        for snapshot in own_snapshots(home):
            roll.add(dict.fromkeys(counts_in(snapshot) or (), 0))
    lost = lacking(roll.sessions, counts_in(home.history_db) or {})
    return lost and lost - forgotten_sessions(home)


def described(lost: set[str]) -> str:
    return f"{LOST} {count(len(lost), 'session')}, or part of {'it' if len(lost) == 1 else 'them'}"
