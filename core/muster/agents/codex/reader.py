"""Codex CLI rollouts, in their three generations: bare, legacy and paginated."""

import re
from contextlib import suppress
from pathlib import Path

from muster.agents.codex.calls import Calls
from muster.base.project import remote_key
from muster.logs.fields import joined, number, table, tagged, text
from muster.logs.log import Log, Shape, UnreadableLog
from muster.logs.reader import LogReader
from muster.logs.salvage import Record
from muster.logs.transcript import Transcript
from muster.logs.turn import Origin

BOOKKEEPING = ("update_plan",)
_SHAPE: Shape = (
    *("type", "timestamp", "ordinal"),
    (
        "payload",
        (
            *("type", "id", "cwd", "model", "turn_id", "item", "message", "phase", "num_turns"),
            *("last_agent_message", "name", "call_id", "arguments", "input", "action", "output"),
            *("status", "exit_code", "aggregated_output", "source"),
        ),
    ),
)
_INJECTED = (
    *("# AGENTS.md instructions", "<environment_context>", "<user_instructions>", "<hook_prompt"),
    *("<user_shell_command>", "<recommended_plugins>", "<turn_aborted>", "<user_action>"),
    *("<subagent_notification>", "<skill>", "<heartbeat>", "<goal_context>", "<codex_internal"),
    "Another language model started to solve this problem",
    "You were originally given instructions from a user over one or more turns",
)
_REQUEST = "## My request for Codex:"


def recognises(record: Record) -> bool:
    if record.get("type") in ("session_meta", "response_item", "event_msg", "turn_context"):
        return isinstance(record.get("payload"), dict)
    return record.get("record_type") == "state"


def read(talk: Transcript) -> None:
    talk.bookkeeping = BOOKKEEPING
    first = next(Log(talk.log.path, brief=True).records(), {})
    meta = table(first.get("payload")) if first.get("type") == "session_meta" else {}
    bare = "payload" not in first
    reading = _Reading(talk, first if bare else meta)
    reviewer = "guardian" in str(table(meta.get("source")).get("subagent"))
    if reviewer or _imported_from_another_agent(talk.log.path, reading.thread):
        talk.messages += 1  # a copy of other history, and no sign of a format gone unread
    elif bare:
        talk.log.feed(reading.take_bare)
    else:
        talk.log.feed(reading.take, _SHAPE)


class _Reading:
    def __init__(self, talk: Transcript, meta: Record) -> None:
        self.talk, self.meta = talk, meta
        named = re.search(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", talk.log.path.name)
        self.thread = text(meta.get("id")) or (named[0] if named else talk.log.path.stem)
        spawn = table(table(table(meta.get("source")).get("subagent")).get("thread_spawn"))
        parent = text(meta.get("parent_thread_id") or spawn.get("parent_thread_id"))
        root = text(meta.get("session_id"))
        self.subagent = self.thread if parent or "subagent" in table(meta.get("source")) else ""
        talk.session = root if parent and root not in ("", self.thread) else parent or self.thread
        talk.folder = talk.folder or text(meta.get("cwd"))
        talk.remote = remote_key(text(table(meta.get("git")).get("repository_url")))
        talk.time = meta.get("timestamp")
        self.paginated = meta.get("history_mode") == "paginated"
        # A legacy fork or subagent replays its source, and must arrive at the same ids.
        replayed = "" if self.paginated else text(meta.get("forked_from_id")) or parent
        talk.notes.setdefault("root", replayed or self.thread)
        self.calls = Calls(talk, self.subagent)
        self.inherited = number(meta.get("subagent_history_start_ordinal")) or 0
        self.branch = table(meta.get("history_base")) if not talk.log.offset else {}
        self.asked: list[str] = []
        self.asked_in = ""

    def take(self, record: Record) -> None:
        talk, payload = self.talk, table(record.get("payload"))
        ordinal = number(record.get("ordinal"))
        if ordinal is not None and ordinal < self.inherited:
            return
        talk.time = record.get("timestamp")
        match record.get("type"):
            case "response_item":
                self.calls.take(payload)
            case "event_msg":
                self._event(payload, ordinal)
            case "turn_context":
                talk.folder = text(payload.get("cwd")) or talk.folder
                talk.model = text(payload.get("model")) or talk.model
            case "session_meta" if not (self.paginated or self.asked):
                if text(payload.get("id")) not in ("", self.thread):
                    talk.notes["root"] = payload["id"]

    def take_bare(self, item: Record) -> None:
        if item.get("type") != "message":
            self.calls.take(item)
        elif item.get("role") == "assistant":
            self._say(joined(item.get("content")))
        elif item.get("role") == "user":
            said = joined(item.get("content"))
            if said.startswith("<environment_context>"):
                folder = said.partition("Current working directory: ")[2].partition("\n")[0]
                self.talk.folder = tagged(said, "cwd") or folder or self.talk.folder
            self._ask(said, None)

    def _event(self, event: Record, ordinal: int | None) -> None:
        talk, item = self.talk, table(event.get("item"))
        kind = item.get("type") if event.get("type") == "item_completed" else event.get("type")
        match kind:
            case "task_started" | "turn_started":
                talk.notes["turn"] = text(event.get("turn_id"))
                talk.wake(f"{talk.notes['root']} {talk.notes['turn'] or talk.previous}")
            case "UserMessage" if self.paginated or not self.meta:
                talk.notes["turn"] = text(event.get("turn_id"))
                self._ask(joined(item.get("content")), ordinal)
            case "user_message" if not self.paginated:
                self._ask(text(event.get("message")), ordinal)
            case "AgentMessage":
                self._say(joined(item.get("content")), item.get("phase"))
            case "agent_message":
                self._say(text(event.get("message")), event.get("phase"))
            case "task_complete" | "turn_complete":
                self._say(text(event.get("last_agent_message")))
            case "CommandExecution" | "FileChange":
                self.calls.finish(item)
            case "exec_command_end":
                self.calls.end(event)
            case "thread_rolled_back":
                del self.asked[max(len(self.asked) - (number(event.get("num_turns")) or 0), 0) :]
                talk.previous = self.asked[-1] if self.asked else None

    def _ask(self, said: str, ordinal: int | None) -> None:
        talk, turn_id = self.talk, self.talk.notes.get("turn", "")
        if self.subagent or said.lstrip().startswith(_INJECTED):
            return
        typed = said
        if said.lstrip().startswith("#"):  # the context that an editor added
            typed = re.split(r"(?m)^## My request(?: for \w+)?:", said)[-1]
            said = said.partition(_REQUEST)[2] if _REQUEST in said else said  # ids rest on this
        mid_turn = bool(turn_id) and turn_id == self.asked_in
        # Only a turn's first message has an id to go by. Any other goes by what it follows.
        anchor = turn_id if len(turn_id) > 8 and not mid_turn else talk.previous
        scheduled = self.meta.get("thread_source") == "automation" and talk.previous is None
        scheduled |= said.startswith("Automation: ") and "\nAutomation ID: " in said
        turn = talk.ask(
            f"{talk.notes['root']} {anchor} {said.strip()}",
            typed.strip() or "[image]",
            origin=Origin.SCRIPT if scheduled else Origin.PERSON,
            mid_turn=mid_turn,
        )
        turn.ordinal, self.asked_in = ordinal, turn_id
        if end := number(self.branch.get("end_ordinal_exclusive")):
            turn.branches, self.branch = (text(self.branch.get("thread_id")), end), {}
        self.asked.append(turn.id)

    def _say(self, prose: str, phase: object = None) -> None:
        if not self.subagent:
            (self.talk.remark if phase == "commentary" else self.talk.say)(prose)


def _imported_from_another_agent(rollout: Path, thread: str) -> bool:
    """The desktop app rewrites Claude Code's sessions as rollouts, and lists them."""
    for folder in rollout.parents:
        if folder.name in ("sessions", "archived_sessions"):
            with suppress(OSError, UnreadableLog):
                listed = Log(folder.with_name("external_agent_session_imports.json")).text()
                return f'"{thread}"' in listed
    return False


READER = LogReader(
    read, named=r"/rollout-[^/]*\.jsonl(\.zst)?$", knows_record=recognises, resumes=True
)
