"""Writes the invented sessions as Claude Code and Codex logs, for the real importer to read."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from muster.base import clock
from muster.base.home import Home
from muster.demo.story_dates import Calendar

Record = dict[str, Any]


@dataclass
class StoryLine:
    verb: str
    text: str
    id: str
    at: datetime
    output: list[str] = field(default_factory=list)

    @property
    def is_command(self) -> bool:
        return self.verb in ("run", "fail")


@dataclass
class StorySession:
    id: str
    agent: str
    folder: Path
    events: list[StoryLine] = field(default_factory=list)


def project_folder(home: Home, name: str) -> Path:
    return home.user / "src" / name


def write_repositories(sessions: list[StorySession]) -> None:
    """As much of each as it takes to know the project."""
    for folder in {session.folder for session in sessions}:
        (folder / ".git").mkdir(parents=True)
        remote = f'[remote "origin"]\n\turl = https://example.com/shop/{folder.name}.git\n'
        (folder / ".git" / "config").write_text(remote, encoding="utf-8")


def write_logs(home: Home, sessions: list[StorySession]) -> None:
    for session in sessions:
        if session.agent == "claude":
            path = home.user / ".claude" / "projects" / session.folder.name / f"{session.id}.jsonl"
            records = _claude(session)
        else:
            path = home.user / ".codex" / "sessions" / f"rollout-{session.id}.jsonl"
            records = _codex(session)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{json.dumps(record)}\n" for record in records), encoding="utf-8")


def read_script(home: Home, when: Calendar) -> list[StorySession]:
    sessions: list[StorySession] = []
    script, at = Path(__file__).with_name("sessions.txt").read_text(encoding="utf-8"), clock.now()
    for number, line in enumerate(script.splitlines()):
        verb, _, text = line.partition(" ")
        name = str(uuid5(NAMESPACE_URL, f"demo {number}"))
        if verb == "==":
            project, agent, days, hour = text.split(", ")
            at = when.at(int(days), hour)
            sessions.append(StorySession(name, agent, project_folder(home, project)))
        elif verb == "|":
            sessions[-1].events[-1].output.append(text)
        elif verb not in ("", "#"):
            at += timedelta(seconds=190 if verb == ">" else 25)
            sessions[-1].events.append(StoryLine(verb, text, name, at))
    return sessions


def _claude(session: StorySession) -> Iterator[Record]:
    for event in session.events:
        for number, (role, block) in enumerate(_claude_blocks(session, event)):
            message = {"id": event.id, "role": role, "model": "demo-large", "content": [block]}
            yield {
                "type": role,
                "uuid": f"{event.id}-{number}",
                "sessionId": session.id,
                "timestamp": clock.stamp(event.at),
                "cwd": str(session.folder),
                "message": message,
            }


def _claude_blocks(session: StorySession, event: StoryLine) -> list[tuple[str, Record]]:
    if event.verb in "><":
        return [
            ("user" if event.verb == ">" else "assistant", {"type": "text", "text": event.text})
        ]
    name, given = "Bash", {"command": event.text}
    if event.verb == "edit":
        name, given = "Edit", {"file_path": str(session.folder / event.text)}
    failed = event.verb == "fail"
    output = "\n".join(["Exit code 1"] * failed + event.output)
    result = {"tool_use_id": event.id, "content": output, "is_error": failed}
    return [
        ("assistant", {"type": "tool_use", "id": event.id, "name": name, "input": given}),
        ("user", {"type": "tool_result", **result}),
    ]


def _codex(session: StorySession) -> Iterator[Record]:
    start, folder = clock.stamp(session.events[0].at), str(session.folder)
    meta = {"id": session.id, "cwd": folder, "source": "cli"}
    yield {"timestamp": start, "type": "session_meta", "payload": meta}
    yield {
        "timestamp": start,
        "type": "turn_context",
        "payload": {"cwd": folder, "model": "demo-fast"},
    }
    for event in session.events:
        for kind, payload in _codex_payloads(event):
            yield {"timestamp": clock.stamp(event.at), "type": kind, "payload": payload}


def _codex_payloads(event: StoryLine) -> list[tuple[str, Record]]:
    if event.verb in "><":
        kind = "user_message" if event.verb == ">" else "agent_message"
        return [("event_msg", {"type": kind, "message": event.text})]
    call = {
        "type": "function_call",
        "name": "shell_command",
        "arguments": json.dumps({"command": event.text}),
    }
    if event.verb == "edit":
        patch = f"*** Begin Patch\n*** Update File: {event.text}\n*** End Patch"
        call = {"type": "custom_tool_call", "name": "apply_patch", "input": patch}
    output = "\n".join(
        [
            f"Exit code: {int(event.verb == 'fail')}",
            "Wall time: 1 seconds",
            "Output:",
            *event.output,
        ]
    )
    return [
        ("response_item", {**call, "call_id": event.id}),
        (
            "response_item",
            {"type": f"{call['type']}_output", "call_id": event.id, "output": output},
        ),
    ]
