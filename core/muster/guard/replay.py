"""Running rules over stored history: the agents' logs, and what the hook saw live."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from muster.base.ids import text_id
from muster.base.project import project_key
from muster.base.shells.splitting import UnreadableCommand
from muster.guard.evaluator import Evaluator, spelled
from muster.guard.rule import Rule
from muster.guard.scope import applies
from muster.history.lookups import agent_and_project, commands_run, session_ids
from muster.history.store import project_keys

LOGGED_LENGTH = 4_000
"""The hook log keeps this much of a command, and so does a firing."""


@dataclass(frozen=True, slots=True)
class Firing:
    """One tool call that a rule matches, whether a log, the hook or both saw it."""

    rule: str
    key: str
    """The same for identical commands under one rule. A label belongs to this."""
    gist: str
    """The simple command that matched."""
    command: str
    shell: str
    at: str
    agent: str
    session: str
    project: str
    call: str = ""
    """Empty until the agent's log has been imported."""
    live: bool = False
    blocked: bool = False
    why: str = ""
    """The evidence, for a rule that needs any."""


Logged = dict[tuple[str, str, str], Firing]
"""By the agent's own name for the call, the rule, and the call's id."""


class Replayed(NamedTuple):
    """One session."""

    project: str
    commands: int
    firings: list[Firing]


class Replay:
    """Runs rules over what is stored, and stores nothing."""

    def __init__(self, db: sqlite3.Connection, rules: Sequence[Rule]) -> None:
        self._db = db
        self._rules = {rule.id: rule for rule in rules}
        self._evaluator = Evaluator(rules)
        self._evaluated = lru_cache(maxsize=2_000)(self._evaluate)

    def everything(self, without: Iterable[str] = ()) -> Iterator[Firing]:
        replayed = (session for (session,) in self._db.execute("SELECT session FROM replayed"))
        for session in sorted(session_ids(self._db).union(replayed).difference(without)):
            yield from self.session(session).firings

    def session(self, session: str) -> Replayed:
        calls = commands_run(self._db, session)
        live = self._db.execute(
            "SELECT * FROM evaluations WHERE session = ? ORDER BY at", [session]
        ).fetchall()
        own = agent_and_project(self._db, session)
        if not own and not live:
            return Replayed("", 0, [])
        agent, project = own or (live[0]["agent"], project_key(live[0]["folder"]))
        blank = Firing("", "", "", "", "", "", agent, session, project)
        keys = tuple(project_keys(self._db, project))
        logged = self._logged(blank, calls, keys)
        firings = self._joined(logged, live, {call["ref"] for call in calls} - {""}, blank, keys)
        within = [firing for firing in firings if applies(self._rules[firing.rule], *keys)]
        return Replayed(project, max(len(calls), sum(bool(row["shell"]) for row in live)), within)

    def _logged(self, blank: Firing, calls: list[sqlite3.Row], keys: tuple[str, ...]) -> Logged:
        return {
            (call["ref"], rule, call["id"]): firing_of(blank, call, rule, gist, call=call["id"])
            for call in calls
            for rule, gist in self._gists(call, keys).items()
        }

    def _joined(
        self,
        logged: Logged,
        live: list[sqlite3.Row],
        logged_refs: set[str],
        blank: Firing,
        keys: tuple[str, ...],
    ) -> list[Firing]:
        """A call seen both ways counts once: by its id or, lacking one, by its command."""
        firings = list(logged.values())
        by_ref = {(ref, rule): n for n, (ref, rule, _) in enumerate(logged) if ref}
        unpaired: dict[str, list[int]] = {}
        for place, firing in sorted(enumerate(firings), key=lambda numbered: numbered[1].at):
            unpaired.setdefault(firing.key, []).append(place)
        # Some agents give their hooks ids that their logs do not have.
        shares_ids = any(row["ref"] in logged_refs for row in live)
        for row in live:
            for rule in filter(self._rules.__contains__, row["rules"].split()):
                twin = by_ref.get((row["ref"], rule))
                if twin is None:
                    stored = row["ref"] in logged_refs
                    if not (seen := self._seen_live(blank, row, rule, keys, stored=stored)):
                        continue  # an exception has covered it since
                    if not (row["ref"] and shares_ids) and unpaired.get(seen.key):
                        twin = unpaired[seen.key].pop()
                    else:
                        twin = len(firings)
                        firings.append(seen)
                    if row["ref"]:
                        by_ref[row["ref"], rule] = twin
                blocked = firings[twin].blocked or row["denied"] == rule
                firings[twin] = replace(firings[twin], live=True, blocked=blocked)
        return firings

    def _seen_live(
        self, blank: Firing, row: sqlite3.Row, rule: str, keys: tuple[str, ...], *, stored: bool
    ) -> Firing | None:
        gist = "" if stored else self._live_gist(row, rule, keys)
        return firing_of(blank, row, rule, gist) if gist else None

    def _live_gist(self, row: sqlite3.Row, rule: str, keys: tuple[str, ...]) -> str:
        """The hook log may have cut off the part that matched. Its start then stands for it."""
        cut = len(row["command"]) >= LOGGED_LENGTH - 1
        return self._gists(row, keys).get(rule, row["command"][:200] if cut else "")

    def _gists(self, row: sqlite3.Row, keys: tuple[str, ...]) -> dict[str, str]:
        return self._evaluated(row["command"], row["shell"], row["folder"] or "", keys)

    def _evaluate(
        self, command: str, shell: str, folder: str, keys: tuple[str, ...]
    ) -> dict[str, str]:
        with suppress(UnreadableCommand):
            found = self._evaluator.matches(command, shell, lambda one: applies(one, *keys), folder)
            return {match.rule.id: spelled(match.command) for match in found}
        return {}


def firing_of(
    blank: Firing, row: sqlite3.Row | Mapping[str, str], rule: str, gist: str, call: str = ""
) -> Firing:
    """`blank` has the session's fields, and `row` the `command`, `shell` and `at`."""
    return Firing(
        rule,
        f"{rule}:{text_id(gist)}",
        gist[:LOGGED_LENGTH],
        row["command"][:LOGGED_LENGTH],
        row["shell"],
        row["at"],
        blank.agent,
        blank.session,
        blank.project,
        call,
    )
