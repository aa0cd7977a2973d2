"""What every reader writes to: it turns a stream of messages and tool calls into turns."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from hashlib import blake2b

from muster.base import hook_results, own_call
from muster.base.redact import REDACTED
from muster.base.text import printable
from muster.logs import trimming
from muster.logs.log import Log
from muster.logs.open_turns import Batch, Bookmark, DraftCall, DraftTurn
from muster.logs.salvage import Record
from muster.logs.turn import Action, Origin, Outcome
from muster.logs.typed_words import PLAN_HANDOVERS, typed_part

_PATIENCE = 20
"""A call that has had no outcome for this many turns is no longer waited for."""

MAX_REMARK = 2_000
"""Characters kept of what was said between two calls. The middle of more goes."""

SHORTEST_UNIQUE_ID = 12
_UNSETTLED = (Outcome.NO_RESULT, Outcome.BACKGROUND)


def digest(*parts: str) -> str:
    spelled = "\0".join(parts).encode("utf-8", "surrogatepass")
    return blake2b(spelled, digest_size=7).hexdigest()


class Transcript:
    """A reader keeps the public attributes current, and calls a method for each thing said."""

    def __init__(self, log: Log, agent: str, bookmark: Bookmark | None = None) -> None:
        self.log, self.agent = log, agent
        self.bookmark = start = bookmark or Bookmark(0, 1, "", "", "", None, {})
        self.session, self.folder, self.model = start.session, start.folder, start.model
        self.previous = start.previous
        """The id of the turn that the next prompt follows."""
        self.notes = dict(start.notes)
        """The reader's own state, saved with the bookmark."""
        self.time: object = None
        """The timestamp of the record being read, as it was written."""
        self.began: object = None
        """When this session was made, if its log would not open with that. A fork is the later."""
        self.opening = ""
        """The key for work that is logged before any prompt."""
        self.bookkeeping: tuple[str, ...] = ()
        """Tools, such as a to-do list, that may follow the closing words and leave them so."""
        self.remote = ""
        self.lossy = False
        self.rank = 0
        """Of several lossy logs of one session, only that with the highest is stored."""
        self.cache = ""
        """Muster's cache folder, for `hook_results`."""
        self.turn: DraftTurn | None = None
        self.messages = 0
        self.awaited: dict[str, DraftCall] = {}
        """Calls whose outcome may yet come, by the client's id."""
        self._awaited_since: dict[str, int] = {}
        self._woken: tuple[str, str, Origin] | None = None
        self._repeats: Counter[str] = Counter()
        self._stamp = ""
        self._last_call: DraftCall | None = None
        self._lead_in = ""
        """What the agent said right before its last calls."""
        self._parts = 0
        self._broken_into: DraftCall | None = None
        self._passed_over: dict[str, str | None] = {}
        """For each harness message that led to nothing, the turn before it."""
        self._own_calls: set[str] = set()
        self._credentials: set[tuple[str, str]] = set()
        self._turns: dict[str, DraftTurn] = {}
        self._calls: dict[str, DraftCall] = {}

    def ask(
        self, key: str, prompt: str, *, origin: Origin = Origin.PERSON, mid_turn: bool = False
    ) -> DraftTurn:
        """A prompt starts a turn. `key` must be the same wherever this message is copied.

        One that holds nothing typed starts a turn only if the agent acts on it.
        """
        typed = "" if origin is Origin.MACHINE else typed_part(prompt)
        if any(text.lstrip().startswith(own_call.FIRST_LINE) for text in (prompt, typed)):
            self._own_calls.add(self.session)
        self.messages += 1
        self._stop_waiting()
        if mid_turn and self.turn and self.turn.prose:
            self.previous = None  # it was typed before those closing words could be read
        if not mid_turn:
            self._last_call = None
        if not self.awaited and not mid_turn:
            place = (self.log.offset, self.log.line, self.session, self.folder, self.model)
            self.bookmark = Bookmark(*place, self.previous, dict(self.notes))
        if typed.startswith(PLAN_HANDOVERS):
            origin = Origin.SCRIPT
        if typed or not prompt:
            return self._begin(key, typed, origin)
        turn = self._begin(key, "", Origin.MACHINE)
        turn.idle, self._passed_over[turn.id] = True, turn.previous
        return turn

    def break_in(self, words: str) -> None:
        """The person typed into a tool's dialog. What came before becomes a turn of its own."""
        if not (turn := self.turn) or not (words := self._message(typed_part(words))):
            return
        if self._parts and self._broken_into is self._last_call:  # about calls made together
            if words not in turn.prompt:
                turn.prompt = trimming.ends(f"{turn.prompt}\n\n{words}")
                self._turns[turn.id] = turn
            return
        self._parts, self._broken_into = self._parts + 1, self._last_call
        opening = (turn.origin, turn.prompt, turn.at, turn.previous, turn.folder, turn.model)
        part = DraftTurn("t" + digest(turn.id, str(self._parts)), turn.session, *opening)
        part.prose, part.ended = turn.prose or self._lead_in, max(self._now(), turn.ended)
        # A new draft, since a batch that is not saved yet may hold the undivided one.
        opening = (Origin.PERSON, words, part.ended, part.id, turn.folder, turn.model)
        self.turn = part.rest = rest = DraftTurn(turn.id, turn.session, *opening)
        part.ordinal, rest.ordinal, part.branches = turn.ordinal, turn.ordinal, turn.branches
        for call in (*self._calls.values(), *self.awaited.values()):
            if call.turn == turn.id:
                call.turn = part.id
        self._lead_in = ""
        self._turns.pop(turn.id, None)
        self._turns |= {part.id: part, turn.id: rest}

    def wake(self, key: str, label: str = "", origin: Origin = Origin.MACHINE) -> None:
        """Something that need not set the agent working. If it had finished, a new turn follows."""
        if label or self.turn is None or self.turn.prose:
            self._woken = key, label, origin

    def say(self, prose: str, *, more: bool = False) -> None:
        """The main agent's words. They close the turn, unless a call or other words follow."""
        if prose := prose.strip():
            turn = self._working()
            if not more and prose != turn.prose:
                self.remark(turn.prose)
            whole = f"{turn.prose}\n\n{prose}" if more and turn.prose else prose
            turn.prose = trimming.rough(whole)

    def remark(self, words: str) -> None:
        """The main agent's words on the way, which close nothing."""
        if words and (call := self._last_call):
            words = self._message(words)
            if not call.remark.endswith(words[-MAX_REMARK // 2 :]):
                call.remark = trimming.ends(f"{call.remark}\n\n{words}".lstrip(), MAX_REMARK)
                self._calls[call.id] = call

    def go_on(self) -> None:
        """What was said so far was not the end of this turn."""
        if self.turn and not self._woken:
            self.remark(self.turn.prose)
            self._working().prose = ""

    def call(
        self,
        ref: str,
        tool: str,
        action: Action,
        *,
        command: str = "",
        paths: Sequence[str] = (),
        shell: str = "bash",
        folder: str = "",
        subagent: str = "",
        scope: str = "",
    ) -> DraftCall:
        """`ref` need only be unique within `scope`, which is the turn unless given."""
        turn = self.turn if subagent else self._working()
        goes_on = not subagent and tool not in self.bookkeeping
        if turn and goes_on:
            self.remark(turn.prose)
            if turn.prose or not self._last_call or self._last_call.outcome != Outcome.NO_RESULT:
                self._lead_in = turn.prose
            turn.prose = ""
        owner, repeat = turn.id if turn else self.session + subagent, ""
        if len(ref) < SHORTEST_UNIQUE_ID:  # "call_0", or what a scrubbing tool left of an id
            self._repeats[ref] += 1
            scope, repeat = "", str(self._repeats[ref])
        call = DraftCall(
            "c" + digest(scope or owner, ref, repeat),
            ref,
            turn.id if turn else None,
            turn.session if turn else self.session,
            subagent,
            turn.ended if turn and not subagent else self._now(),
            tool[:200],
            action,
            shell,
            folder or self.folder,
            self._message("\n".join(paths)) if paths else "",
            self._message(command) if command else "",
        )
        self._calls[call.id] = self.awaited[ref] = call
        self._awaited_since[ref] = self.messages
        if goes_on:
            self._last_call = call
        return call

    def settle(
        self, call: DraftCall, outcome: Outcome, output: str = "", exit_code: int | None = None
    ) -> None:
        """An exit code outranks the outcome that the log gives."""
        if exit_code is not None and abs(exit_code) < 2**32:
            call.exit_code = exit_code
            if exit_code and outcome is Outcome.OK:
                outcome = Outcome.FAILED
        call.outcome = outcome
        file_content = call.action in (Action.READ, Action.EDIT) and outcome is Outcome.OK
        if output and not file_content:
            call.output, call.cut = trimming.output(output, summaries=call.action is Action.RUN)
            if REDACTED in call.output:
                self._note_credentials(output, call.session)
        self._calls[call.id] = call
        if outcome not in _UNSETTLED:
            self.awaited.pop(call.ref, None)
            self._awaited_since.pop(call.ref, None)

    def hook_results(self, session: str = "") -> list[Record]:
        """How calls ended, as Muster's after-tool hook saw it: see `hooks/results.py`."""
        return hook_results.of_session(self.cache, session or self.session)

    def begin_session(self, session: str, folder: str) -> None:
        """For a source that holds one conversation after another."""
        self.session, self.folder = session, folder
        self.turn = self.previous = self._woken = self._last_call = None

    def batch(self) -> Batch:
        for turn in self._turns.values():
            turn.prose = self._message(turn.prose, turn.session)
        turns = [turn for turn in self._turns.values() if turn.session not in self._own_calls]
        calls = [call for call in self._calls.values() if call.session not in self._own_calls]
        self._turns, self._calls = {}, {}
        credentials, self._credentials = frozenset(self._credentials), set()
        began = stamp(self.began)
        batch = Batch(
            self.agent, self.lossy, self.remote, turns, calls, began, self.rank, credentials
        )
        if not str(self.log.path).isprintable():  # these may come from a name that is not UTF-8
            for draft in batch.drafts():
                draft.session, draft.folder = printable(draft.session), printable(draft.folder)
        return batch

    def _message(self, text: str, session: str = "") -> str:
        if REDACTED in (kept := trimming.message(text)):
            self._note_credentials(text, session or self.session)
        return kept

    def _note_credentials(self, text: str, session: str) -> None:
        """Only here are the values still seen, which tell a real secret from a test's."""
        from muster.base.worth_changing import names_of_real_secrets

        names = names_of_real_secrets(trimming.rough(text))
        self._credentials.update((session, name) for name in names)

    def _begin(self, key: str, prompt: str, origin: Origin) -> DraftTurn:
        # The letter keeps a spreadsheet from reading an id as a number.
        turn_id, at = "t" + digest(key), self._now()
        previous = self._passed_over.get(self.previous or "", self.previous)
        previous = None if previous == turn_id else previous
        prompt = self._message(prompt)
        self.turn = self._turns[turn_id] = DraftTurn(
            turn_id, self.session, origin, prompt, at, previous, self.folder, self.model
        )
        self.previous, self._woken = turn_id, None
        self._repeats.clear()
        self._parts, self._lead_in = 0, ""
        return self.turn

    def _working(self) -> DraftTurn:
        """The turn in which the agent is acting now."""
        turn = self.turn
        if turn is None or self._woken:
            key, label, origin = self._woken or (self.opening or self.session, "", Origin.MACHINE)
            turn = self._begin(f"{key} unprompted", label, origin)
        if turn.idle:
            turn.idle = False
            self._passed_over.pop(turn.id, None)
        if (now := self._now()) > turn.ended:
            turn.ended = now
        turn.model = self.model
        self._turns[turn.id] = turn
        return turn

    def _stop_waiting(self) -> None:
        for ref, since in list(self._awaited_since.items()):
            if self.messages - since > _PATIENCE:
                del self._awaited_since[ref], self.awaited[ref]

    def _now(self) -> str:
        """The record's time, or else the last that was known, or else the file's."""
        self._stamp = stamp(self.time) or self._stamp or stamp(self.log.path.stat().st_mtime)
        return self._stamp or "2000-01-01T00:00:00.000+00:00"


def stamp(time: object) -> str:
    try:
        # Nearly all are spelled 2026-01-31T09:00:00.000Z, and need only be checked.
        if isinstance(time, str) and time[23:] == "Z" and time[0] + time[4:20:3] == "2--T::.":
            datetime.fromisoformat(time)
            return f"{time[:-1]}+00:00"
        if isinstance(time, int | float):
            moment = datetime.fromtimestamp(time / 1000 if time > 1e11 else time, UTC)
        elif isinstance(time, str):
            moment = datetime.fromisoformat(time)
            moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        else:
            return ""
    except (ValueError, OverflowError, OSError):
        return ""
    return moment.isoformat(timespec="milliseconds") if 1990 < moment.year < 3000 else ""
