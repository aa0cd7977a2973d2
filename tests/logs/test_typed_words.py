"""The person's words, and only those."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from muster.agents.tail import last_turns
from muster.detect.findings import findings_db
from muster.logs.turn import Origin, Outcome
from muster.logs.typed_words import typed_part
from support.logs import Log, imported, write_records

REFUSED = "The user doesn't want to proceed with this tool use. To proceed, the user said:\n"
WORDS = "no, it is still broken. And always use pnpm"
QUESTIONS = [{"options": [{"label": "Still broken"}, {"label": "Yes, all (Recommended)"}]}]


def spoken(turns):
    return [(turn.prompt, turn.prose) for turn in turns]


def test_a_reason_for_refusing_is_a_turn_that_is_searched_and_judged(home, muster):
    log = Log(home).user("fix it").edit("src/cart.py").say("Fixed. The total is right.")
    note = "\n\nNote: The user's next message may contain a correction."
    log.call("Bash", {"command": "npm publish"}, REFUSED + WORDS + note, error=True)
    first, second = log.run("pnpm test").say("Done.").mine()
    assert spoken([first, second]) == [("fix it", "Fixed. The total is right."), (WORDS, "Done.")]
    assert [call.outcome for call in first.calls] == [Outcome.OK, Outcome.DENIED]
    assert (second.origin, second.previous, len(second.calls)) == (Origin.PERSON, first.id, 1)
    assert spoken(last_turns(log.path, "claude")) == spoken([first, second])
    assert "always use pnpm" in muster("history", "search", "always").stdout
    with findings_db(home) as db:
        found = db.execute("SELECT detector FROM hits WHERE turn = ?", [first.id])
        assert "refuted" in {name for (name,) in found}


def test_a_divided_turn_is_the_same_however_often_the_growing_log_was_read(home):
    log = Log(home).user("start").say("Started.").user("fix it").run("ls")
    for words in ("not that", "nor that"):
        log.store()
        log.call("Bash", {"command": "make"}, REFUSED + words, error=True).store()
    grown = log.run("pwd").say("Done.").user("thanks").store()
    for stored in home.data.glob("history.db*"):
        stored.unlink()
    assert grown == log.store()
    assert [len(turn.calls) for turn in grown] == [0, 2, 1, 1, 0]


@pytest.mark.parametrize(
    ("answer", "notes", "typed"),
    [
        ("Still broken", "", []),
        ("Yes, all (Recommended), Still broken", "", []),
        ("Yes, all (Recommended), and the footer", "", ["and the footer"]),
        ("Still broken", "on Safari", ["on Safari"]),
        ("Still broken on Safari", "", ["Still broken on Safari"]),
    ],
)
def test_an_answer_is_theirs_unless_the_agent_wrote_it(home, answer, notes, typed):
    result = {"questions": QUESTIONS, "answers": {"?": answer}}
    result["annotations"] = {"?": {"notes": notes, "preview": "the agent's sketch"}}
    turns = Log(home).user("go").call("AskUserQuestion", {}, "", toolUseResult=result).store()
    assert [turn.prompt for turn in turns] == ["go", *typed]


@pytest.mark.parametrize(
    ("output", "fields"),
    [
        (REFUSED + "The user wants to clarify these questions.", {"error": True}),
        (REFUSED + WORDS, {}),
        (f"Exit code 1\n{REFUSED}{WORDS}", {"error": True}),
    ],
)
def test_the_clients_words_and_a_commands_output_are_not_theirs(home, output, fields):
    assert len(Log(home).user("go").call("Bash", {}, output, **fields).store()) == 1


@pytest.mark.parametrize(
    ("beside", "typed"), [("and test it", ["and test it"]), ("Tool loaded.", [])]
)
def test_a_comment_on_allowing_a_tool_is_theirs(home, beside, typed):
    log = Log(home).user("go").call("Edit", {}, None)
    log.user([{"type": "tool_result", "tool_use_id": log.ref}, {"type": "text", "text": beside}])
    assert [turn.prompt for turn in log.store()] == ["go", *typed]


@pytest.mark.parametrize(
    ("text", "origin"),
    [
        ("Implement the following plan:\n\n# Never round twice", Origin.SCRIPT),
        (
            "<command-name>/debug</command-name><command-args>it is still off</command-args>",
            "person",
        ),
        ("<command-name>/review</command-name><command-args>12</command-args>", Origin.MACHINE),
    ],
)
def test_who_is_behind_a_prompt_that_the_client_wrote(home, text, origin):
    assert [turn.origin for turn in Log(home).user(text).say("Done.").store()] == [origin]


@pytest.mark.parametrize(
    ("message", "typed"),
    [
        ("<system-instruction>\nNever push.\n</system-instruction>\n\nfix it", "fix it"),
        ('fix it\n<memory_context age="2">Never push.</memory_context>', "fix it"),
        ("<additional_context>a</additional_context>\n<user_query>fix it</user_query>", "fix it"),
        ('<skill-context name="debug">\nIf it is still broken', ""),
        ("<context>the cart</context>\nfix it", None),
        ("<error_log>boom</error_log>\nfix it", None),
        ("<SessionProvider>a</SessionProvider>\nfails", None),
        ("why is\n```\n<system-note>a</system-note>\n```\nshown", None),
        ("drop the <system-note>a</system-note> tag", None),
    ],
)
def test_harness_blocks_go_and_the_persons_own_markup_stays(message, typed):
    assert typed_part(message) == (message if typed is None else typed)


@settings(max_examples=100, derandomize=True)
@given(st.lists(st.sampled_from(["<hook_a>", "</hook_a>", "<b>", "</b>", "<", "\n", "```", "x"])))
def test_words_before_any_markup_always_stay(pieces):
    assert typed_part("fix it\n" + "".join(pieces)).startswith("fix it")


def copilot(home, *events):
    records = ({"type": kind, "id": str(n), "data": data} for n, (kind, data) in enumerate(events))
    write_records(home.user / ".copilot/session-state/s1/events.jsonl", *records)
    return imported(home)[1]


def test_a_skills_text_answers_nothing(home):
    first, second = copilot(
        home,
        ("user.message", {"content": "fix it"}),
        ("assistant.message", {"content": "Fixed."}),
        ("user.message", {"content": '<skill-context name="a">still broken</skill-context>'}),
        ("user.message", {"content": "thanks"}),
    )
    assert (second.prompt, second.previous) == ("thanks", first.id)


@pytest.mark.parametrize(
    ("ending", "typed"),
    [
        ({"result": {"content": "User responded: use pnpm"}}, ["use pnpm"]),
        ({"result": {"content": "User selected: Use pnpm"}}, []),
        ({"result": {"content": "User responded: The user is not available to respond"}}, []),
        (
            {"success": False, "error": {"message": "The user rejected it. User feedback: no"}},
            ["no"],
        ),
    ],
)
def test_copilots_answers_and_refusals(home, ending, typed):
    turns = copilot(
        home,
        ("user.message", {"content": "go"}),
        ("tool.execution_start", {"toolCallId": "c", "toolName": "ask_user"}),
        ("tool.execution_complete", {"toolCallId": "c", **ending}),
    )
    assert [turn.prompt for turn in turns] == ["go", *typed]


def test_codex_keeps_the_request_the_typed_answer_and_the_commentary(home):
    context = "# Context from my IDE setup:\n// still broken\n\n## My request:\nexplain this"
    asked = {"name": "request_user_input", "arguments": json.dumps({"questions": QUESTIONS})}
    answer = json.dumps({"answers": {"a": {"answers": ["Still broken", "user_note: on Safari"]}}})
    payloads = [
        ("session_meta", {"id": "s1"}),
        ("event_msg", {"type": "user_message", "message": context}),
        ("response_item", {"type": "function_call", "call_id": "c", **asked}),
        ("response_item", {"type": "function_call_output", "call_id": "c", "output": answer}),
        ("event_msg", {"type": "agent_message", "message": "I see.", "phase": "commentary"}),
    ]
    records = ({"type": kind, "payload": payload} for kind, payload in payloads)
    write_records(home.user / ".codex/sessions/rollout-1.jsonl", *records)
    turns = imported(home)[1]
    assert spoken(turns) == [("explain this", ""), ("on Safari", "")]
    assert turns[0].calls[0].remark == "I see."


def test_gemini_keeps_a_typed_answer(home):
    output = json.dumps({"answers": {"0": "Still broken", "1": "on Safari"}})
    call = {"id": "c", "name": "ask_user", "args": {"questions": QUESTIONS}, "status": "success"}
    call["result"] = [{"functionResponse": {"response": {"output": output}}}]
    write_records(
        home.user / ".gemini/tmp/hashed/chats/session-1.jsonl",
        {"sessionId": "s1", "projectHash": "0"},
        {"id": "m1", "type": "user", "content": "go"},
        {"id": "m2", "type": "gemini", "content": "", "toolCalls": [call]},
    )
    assert [turn.prompt for turn in imported(home)[1]] == ["go", "on Safari"]


def test_gemini_keeps_a_slash_command_and_not_its_expansion(home):
    write_records(
        home.user / ".gemini/tmp/hashed/chats/session-1.jsonl",
        {"sessionId": "s1", "projectHash": "0"},
        {"id": "m1", "type": "user", "content": "Never guess.", "displayContent": "/debug cart"},
    )
    assert [turn.prompt for turn in imported(home)[1]] == ["/debug cart"]


@pytest.mark.parametrize(
    "echo",
    [
        "<command-name>/compact</command-name>",
        "This session is being continued from a previous conversation",
    ],
)
def test_an_echo_that_went_through_the_queue_is_not_theirs(home, echo):
    log = Log(home).user("go").run("ls")
    log.record("attachment", attachment={"type": "queued_command", "prompt": echo})
    assert [turn.origin for turn in log.say("Done.").store()] == [Origin.PERSON, Origin.MACHINE]


def test_a_long_turn_is_divided_in_the_right_place(home):
    log = Log(home).user("start").say("Started.").user("fix it").call("Bash", {}, None)
    for _ in range(30):  # enough to be saved in several batches
        log.record("progress", data="x" * 100_000)
    refusal = {"type": "tool_result", "tool_use_id": log.ref, "is_error": True}
    turns = log.user([refusal | {"content": REFUSED + WORDS}]).say("Done.").store()
    assert [turn.previous for turn in turns] == [None, turns[0].id, turns[1].id]
    assert turns[1].at < turns[1].calls[0].at < turns[2].at
