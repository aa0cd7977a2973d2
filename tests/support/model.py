"""A fake model: a real command, which records each prompt and prints prepared replies."""

import json
import sys

_PROGRAM = """
import json, os, sys, time
here = os.path.dirname(__file__)
calls = os.path.join(here, "calls.jsonl")
number = len(open(calls).readlines())
with open(calls, "a") as log:
    call = {"prompt": sys.stdin.read(), "env": dict(os.environ), "files": os.listdir(".")}
    print(json.dumps(call), file=log)
replies = json.load(open(os.path.join(here, "replies.json")))
reply = replies[min(number, len(replies) - 1)]
if isinstance(reply, dict) and "$run" in reply:
    exec(reply["$run"])
else:
    print(reply if isinstance(reply, str) else json.dumps(reply))
"""


def runs(code):
    """A reply that is Python code for the command to run: to exit, hang or touch a file."""
    return {"$run": code}


class FakeModel:
    """Adds [model] to the settings. Replies are dicts or raw text, and the last one repeats."""

    def __init__(self, home, *replies, **settings):
        self.folder = home.user / "fake-model"
        self.folder.mkdir(exist_ok=True)
        (self.folder / "model.py").write_text(_PROGRAM)
        self.will_reply(*replies)
        command = [sys.executable, "-I", "-S", "-X", "utf8", str(self.folder / "model.py")]
        keys = {"command": command, "name": "fake", **settings}
        home.config.mkdir(parents=True, exist_ok=True)
        with home.settings_file.open("a", encoding="utf-8") as file:
            file.write("\n[model]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in keys.items()))

    def will_reply(self, *replies):
        (self.folder / "replies.json").write_text(json.dumps(replies))
        (self.folder / "calls.jsonl").write_text("")

    @property
    def calls(self):
        return [json.loads(line) for line in (self.folder / "calls.jsonl").read_text().splitlines()]

    @property
    def prompts(self):
        return [call["prompt"] for call in self.calls]
