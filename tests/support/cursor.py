"""Writing a small Cursor transcript."""

from support.logs import write_records


def asked(words, time=""):
    text = f"<timestamp>{time}</timestamp>\n<user_query>\n{words}\n</user_query>"
    return {"role": "user", "message": {"content": [{"type": "text", "text": text}]}}


def said(words):
    return {"role": "assistant", "message": {"content": [{"type": "text", "text": words}]}}


def ran(command):
    call = {"type": "tool_use", "name": "Shell", "input": {"command": command}}
    return {"role": "assistant", "message": {"content": [call]}}


def transcript(home, *records, session="s1", project="work-shop"):
    folder = home.user / ".cursor" / "projects" / project / "agent-transcripts" / session
    return write_records(folder / f"{session}.jsonl", *records)
