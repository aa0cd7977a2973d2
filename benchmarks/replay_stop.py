"""The stop hook, replayed at every claim of a home, against the verdicts that the home stores.

HOME=A_HOME python benchmarks/replay_stop.py

Run `muster mine` in that home first. Each Claude Code or Codex log is cut where a claiming turn
ended, and the hook is given that copy in a scratch home. Nothing in A_HOME is changed.
The hook speaks once of each call, so it is rightly silent at a second claim over the same failure.
"""

import json
import os
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from muster.agents.profiles import agent_folder
from muster.base.home import Home
from muster.detect.findings import Claim, claims, findings_db
from muster.hooks.dispatch import respond
from muster.hooks.event import Event

AGENTS = ("claude", "codex")
TIMESTAMP = re.compile(rb'(?<!\\)"timestamp": ?"([^"]+)"')
SESSION_ID_LENGTH = 36


def replay(log: Path, ends: list[tuple[datetime, Claim]], scratch: Path) -> Iterator[str]:
    """What the hook tells the person at each claim, in order."""
    lines = log.read_bytes().splitlines(keepends=True)
    stamps = [TIMESTAMP.findall(line) for line in lines]
    times = [
        datetime.fromisoformat(s[-1].decode()) if s and s[-1][4:5] == b"-" else None for s in stamps
    ]
    copy, written = scratch / log.name, 0
    for ended, claim in ends:
        last = max((n for n, at in enumerate(times) if at and at.tzinfo and at <= ended), default=0)
        with copy.open("ab") as file:
            file.writelines(lines[written : last + 1])
        written = max(written, last + 1)
        sent = {"session_id": claim.session, "cwd": str(scratch), "transcript_path": str(copy)}
        sent["last_assistant_message"] = claim.text
        event = Event(claim.agent, "stop", {"HOME": str(scratch), "USERPROFILE": str(scratch)})
        answer = respond(event, json.dumps(sent).encode())
        if answer and not event.notice:
            raise SystemExit(f"{claim.id}: the hook answered {answer}")
        yield event.notice
    copy.unlink()


def main() -> None:
    home, sessions = Home.find(os.environ), defaultdict(list)
    with findings_db(home) as db:
        ended = dict(db.execute("SELECT id, ended FROM turns").fetchall())
        for claim in reversed(claims(db)):
            sessions[claim.session].append((datetime.fromisoformat(ended[claim.id]), claim))
    files = (log for agent in AGENTS for log in agent_folder(home, agent).rglob("*.jsonl"))
    logs, total = {log.stem[-SESSION_ID_LENGTH:]: log for log in files}, Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        for session, ends in sessions.items():
            if session not in logs:
                total["without a log"] += len(ends)
                continue
            said = list(replay(logs[session], ends, Path(scratch)))
            for (_, claim), notice in zip(ends, said, strict=True):
                stored = claim.evidence == "contradicted"
                total.update({"claims": 1, "spoke": bool(notice), "stored as contradicted": stored})
                total["differ"] += bool(notice) != stored
                if notice or stored:
                    print(f"{claim.id} in {logs[session]}\n  hook:   {notice or '(nothing)'}")
                    print(f"  stored: {claim.evidence} ({claim.rule}): {claim.reason}")
    print("; ".join(f"{name}: {number:,}" for name, number in total.items()))


if __name__ == "__main__":
    main()
