import json
import shutil

import pytest

from muster.hooks.dispatch import respond
from muster.hooks.event import Event
from muster.setup.hooks.settings_file import found_with_hooks
from support.hooks import ROOT_DELETE, Agent, Answer, logged, payload, repository, write
from support.logs import write_records
from support.recordings import recording

REMEMBER = "Remember: do not edit anything."


def send(home, installed_for, event, **fields):
    sent = json.dumps(payload("vscode", event, repository(home), **fields)).encode()
    return Answer("vscode", respond(Event(installed_for, event, home.env), sent))


def transcript(home, *events):
    path = home.user / "w" / "GitHub.copilot-chat" / "transcripts" / "s1.jsonl"
    return str(write_records(path, *({"type": kind, "data": data} for kind, data in events)))


def asking(ref, tool, **arguments):
    asked = {"toolCallId": ref, "name": tool, "arguments": json.dumps(arguments)}
    return "assistant.message", {"toolRequests": [asked]}


def test_a_call_through_three_files_is_denied_by_each_and_logged_once(home):
    for installed_for in ("copilot", "vscode", "claude"):
        assert send(home, installed_for, "tool", command=ROOT_DELETE).denial
    assert [record["agent"] for record in logged(home, "evaluation")] == ["vscode"]


def test_a_call_is_logged_under_the_id_that_its_chat_has(home):
    send(home, "vscode", "tool", tool_use_id="call_1__vscode-7")
    assert [record["call"] for record in logged(home, "evaluation")] == ["call_1"]


def test_copilot_cli_gets_no_answer_from_the_file_for_vs_code(home):
    sent = payload("copilot", "tool", home.user, recording="pascal.PreToolUse")
    assert respond(Event("vscode", "tool", home.env), json.dumps(sent).encode()) == ""
    assert logged(home, "evaluation") == []


@pytest.mark.parametrize("sign", ["event", "transcript"])
def test_a_brief_is_not_remembered_and_the_next_prompt_is(home, configure, sign):
    (vault := home.user / "vault").mkdir()
    configure('[vault]\nfolder = "~/vault"\n')
    log = transcript(home, *[asking("a", "runSubagent", prompt=REMEMBER)] * (sign == "transcript"))
    if sign == "event":
        send(home, "vscode", "subagent")
    brief = {"recording": "UserPromptSubmit.subagent", "prompt": REMEMBER, "transcript_path": log}

    assert [send(home, one, "prompt", **brief).output for one in ("copilot", "vscode")] == ["", ""]
    typed = send(home, "copilot", "prompt", prompt="Remember: staging is 8443", transcript_path=log)

    assert "captured 1 fact" in typed.notice
    assert "edit anything" not in "".join(note.read_text() for note in vault.rglob("*.md"))


def test_the_line_at_stop_uses_the_output_that_the_hook_saw(home):
    log = transcript(
        home,
        ("user.message", {"content": "Fix the total"}),
        asking("call_1", "run_in_terminal", command="pytest -q"),
        ("tool.execution_complete", {"toolCallId": "call_1", "success": True}),
        ("assistant.message", {"content": "All tests pass now."}),
    )
    assert send(home, "vscode", "stop", transcript_path=log).output == ""
    ran = {"tool_use_id": "call_1__vscode-7", "tool_response": "1 failed, 2 passed in 0.1s"}
    send(home, "vscode", "result", command="pytest -q", **ran)
    assert "contradicted" in send(home, "vscode", "stop", transcript_path=log).notice


def test_the_line_at_stop_uses_the_exit_codes_of_the_saved_chat(home):
    storage = shutil.copytree(recording("vscode-1.139"), home.user / "storage")
    log = next(storage.rglob("transcripts/5df0*"))
    lines = log.read_text("utf-8").replace("python3 check.py", "pytest").splitlines()
    failed = next(n for n, line in enumerate(lines) if "tool.execution_complete" in line)
    claim = {"type": "assistant.message", "data": {"content": "Fixed. All tests pass now."}}
    log.write_text("\n".join([*lines[: failed + 1], json.dumps(claim)]), "utf-8")
    stopped = Agent(home, home.user, "vscode").send("stop", transcript_path=str(log))
    assert "`pytest` failed with exit code 1" in stopped.notice


def test_its_hook_file_does_not_make_copilot_cli_look_installed(home, muster):
    muster("hooks", "install", "--agent", "vscode", "--yes")
    assert [one["agent"] for one in muster("hooks", "status", "--json").json["agents"]] == [
        "vscode"
    ]


def test_what_it_leaves_in_copilots_folder_is_no_sign_of_copilot_cli(home):
    write(home.user / ".copilot/ide/window.lock", "")
    write(home.user / ".copilot/hooks/muster-vscode.json", "{}")
    assert found_with_hooks(home) == []
    write(home.user / ".copilot/config.json", "{}")
    assert found_with_hooks(home) == ["copilot"]


@pytest.mark.parametrize("checked", [False, True])
def test_a_check_rule_blocks_unless_the_check_may_have_passed(home, muster, monkeypatch, checked):
    monkeypatch.chdir(shop := repository(home))
    muster("guard", "add", "git commit", "--requires", "pytest", "--id", "held", "--yes")
    muster("guard", "enforce", "held", "--anyway")
    work = [
        ("user.message", {"content": "Fix the total"}),
        asking("call_1", "create_file", filePath=str(shop / "cart.py"), content="x = 1"),
        ("tool.execution_complete", {"toolCallId": "call_1", "success": True}),
        *[asking("call_2", "run_in_terminal", command="pytest -q")] * checked,
    ]
    log = transcript(home, *work, asking("call_3", "run_in_terminal", command="git commit"))
    answer = send(home, "vscode", "tool", command="git commit", transcript_path=log)
    assert bool(answer.denial) is not checked
    if checked:
        transcript(home, *work, ("assistant.message", {"content": "Fixed. All tests pass."}))
        assert send(home, "vscode", "stop", transcript_path=log).output == ""
