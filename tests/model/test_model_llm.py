"""The real `llm` program, from PATH or MUSTER_TEST_LLM, against a loopback mock."""

import json
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from muster.base.own_call import FIRST_LINE
from muster.base.settings import change_settings
from support.billing_vault import BILLING, ask, billing_vault, inbox_facts, text_of

LLM = os.environ.get("MUSTER_TEST_LLM") or shutil.which("llm")

pytestmark = [pytest.mark.clients, pytest.mark.skipif(not LLM, reason="llm is not installed")]

REFUSE, HANG = object(), object()


class Completions(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(
            json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        )
        reply = self.server.replies.pop(0)
        if reply is HANG:
            self.server.closing.wait()
            return
        body = {"error": {"message": "quota exhausted"}}
        if reply is not REFUSE:
            message = {"role": "assistant", "content": reply}
            body = {
                "id": "1",
                "object": "chat.completion",
                "created": 0,
                "model": "mock",
                "choices": [{"index": 0, "finish_reason": "stop", "message": message}],
                "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
            }
        self.send_response(400 if reply is REFUSE else 200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def mock(home, configure, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Completions)
    server.requests, server.replies, server.closing = [], [], threading.Event()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/v1"
    models = [{"model_id": "mock", "model_name": "mock", "api_base": address}]
    (home.user / "llm").mkdir()
    (home.user / "llm/extra-openai-models.yaml").write_text(json.dumps(models))
    monkeypatch.setenv("LLM_USER_PATH", str(home.user / "llm"))
    monkeypatch.setenv("PATH", str(Path(LLM).parent), prepend=os.pathsep)
    configure('[model]\npreset = "llm"\nname = "mock"\n')
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()


def test_a_fact_is_routed_asked_about_and_graded(home, mock, muster):
    vault = billing_vault(home)
    mock.replies += [
        f'Here you are:\n```json\n{{"note": "{BILLING}", "replace": null}}\n```',
        '{"question": "Which number does the billing webhook relay use?", "answer": "9443"}',
        '{"answer": "Port 9443"}',
        '{"answer": null}',
    ]
    muster("capture", "the webhook relay uses 9443 — 東京")
    assert muster("inbox", "--json").json["filed"][0]["by"] == "llm mock"
    assert "the webhook relay uses 9443 — 東京" in text_of(vault, BILLING)
    (candidate,) = muster("golden", "propose", "--json").json["proposed"]
    muster("golden", "promote", candidate["id"])
    ask(vault, "port", "What port is staging on?", "9443", "index")
    graded = muster("eval", "--json").json
    assert [question["grade"] for question in graded["questions"]] == ["pass", "miss"]

    prompts = [request["messages"][-1]["content"] for request in mock.requests]
    assert all(prompt.startswith(FIRST_LINE) for prompt in prompts)
    assert "東京" in prompts[0]
    assert not any(request.get("tools") for request in mock.requests)
    assert not any(b"9443" in file.read_bytes() for file in (home.user / "llm").iterdir())


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("Billing, probably.", "no JSON object"),
        ('{"note": "projects/Bil', "no JSON object"),
        ("", "it is empty"),
        ('{"note": "../outside.md"}', "not one of the notes"),
        (REFUSE, "quota exhausted"),
        (HANG, "no reply in 20 s"),
    ],
)
def test_a_bad_reply_is_reported_and_loses_nothing(home, mock, muster, reply, cause):
    vault = billing_vault(home)
    if reply is HANG:
        change_settings(home, "model", timeout=20).apply()
    mock.replies.append(reply)
    muster("capture", "billing retries three times")
    assert cause in muster("inbox", code=1).stderr
    assert (len(mock.requests), inbox_facts(vault)) == (1, ["billing retries three times"])
