import sys

import pytest

from muster.base.errors import MusterError
from muster.ledger.changing import pending
from muster.mcp_server.agent_tools import REFERENCE, AgentTools
from support.hooks import confirm_clause, repository, write
from support.logs import Log

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "a1B2c3"
LESSON = {
    "when": "a migration has already been applied",
    "dont": "edit the old migration file",
    "instead": "add a new migration on top",
}


@pytest.fixture
def shop(home):
    return repository(home)


@pytest.fixture
def tools(home, shop):
    return AgentTools(home, shop)


@pytest.fixture
def vault(home, configure):
    configure('[vault]\nfolder = "~/vault"\n')
    vault, note = home.user / "vault", "---\ntype: project\nrepo: ~/{}\n---\n- {}\n"
    write(vault / "Shop.md", note.format("shop", f"The staging token is {TOKEN}"))
    write(vault / "Bank.md", note.format("bank", "The staging token is kept in the HERON safe"))
    write(vault / "Diary.md", "The dentist appointment is on Friday.\n")
    return vault


def test_notes_are_this_projects_redacted_and_quoted(home, shop, tools, vault):
    answer = tools.search_notes("what is the staging token")
    assert answer.startswith(f"Found.\n{REFERENCE}\n> Shop.md:5: The staging token is [redacted]")
    assert "HERON" not in answer
    assert tools.search_notes("when is the dentist appointment").startswith("Nothing")

    wide = AgentTools(home, shop, all_projects=True)
    assert "HERON" in wide.search_notes("what is the staging token")
    assert "Friday" in wide.search_notes("when is the dentist appointment")


def test_only_this_projects_inbox_lines_are_given(home, shop, tools, vault, muster, monkeypatch):
    for folder, port in ((repository(home, "bank"), 9001), (shop, 8443)):
        monkeypatch.chdir(folder)
        muster("capture", f"The preview server listens on port {port}")
    answer = tools.search_notes("which port does the preview server listen on")
    assert "8443" in answer
    assert "9001" not in answer


def test_a_projects_memory_is_searched_but_not_through_a_link(home, shop, tools):
    write(shop / "docs/agent-memory/issues.md", "- The checkout test is flaky on Mondays.\n")
    outside = write(home.user / "private.md", "- The salary review is in March.\n")
    (shop / "docs/agent-memory/link.md").symlink_to(outside)
    assert "Mondays" in tools.search_notes("is the checkout test flaky")
    assert tools.search_notes("when is the salary review").startswith("Nothing")


def test_an_error_is_found_in_any_shells_words_with_what_worked(home, shop, tools):
    assert tools.search_errors("python: command not found").startswith("Unknown")
    for session in ("a", "b"):
        log = Log(home, session, shop).user("run it")
        log.run("python app.py", "bash: python: command not found", 127).run("python3 app.py", "ok")
    bank = Log(home, "c", repository(home, "bank")).user("build")
    bank.run("cargo build", "bash: cargo: command not found", 127).mine()

    answer = tools.search_errors("Exit code 127\nzsh: command not found: python")
    assert "> In 2 sessions of shop" in answer
    assert "> - Worked in several sessions: python3 app.py" in answer
    assert tools.search_errors("bash: cargo: command not found").startswith("No:")
    wide = AgentTools(home, shop, all_projects=True)
    assert "of bank" in wide.search_errors("bash: cargo: command not found")


def test_a_clients_tags_hide_no_error_and_another_missing_file_is_not_this_one(home, shop, tools):
    unknown = "<tool_use_error>Unknown skill: commit</tool_use_error>"
    log = Log(home, "a", shop).user("go").call("Skill", {"skill": "commit"}, unknown, error=True)
    log.call("Read", {"file_path": f"{shop}/cart.py"}, "File does not exist.", error=True).mine()

    assert "> In 1 session of shop" in tools.search_errors(unknown)
    assert "Read cart.py" in tools.search_errors("File does not exist: cart.py")
    assert tools.search_errors("File does not exist: price.py").startswith("No:")


def test_an_error_of_a_red_test_is_found_word_for_word_only(home, shop, tools):
    log = Log(home, "a", shop).user("test it")
    log.run("pytest", "E KeyError: 'unit price'\n1 failed in 0.1s", 1)
    log.say("The fixture lacks a price.").edit("conftest.py").say("Done.").mine()

    pasted = "Traceback (most recent call last):\n  File 'x.py', line 3\nKeyError: 'unit price'"
    assert "> - The agent then said: The fixture lacks a price." in tools.search_errors(pasted)
    assert tools.search_errors("KeyError: 'price unit'").startswith("No:")


@pytest.mark.parametrize("error", ["", " \n?", "x" * 20_001], ids=["empty", "no word", "long"])
def test_no_error_or_a_huge_one_is_refused(tools, error):
    with pytest.raises(MusterError):
        tools.search_errors(error)


def test_clauses_are_the_confirmed_ones_of_this_project(home, shop, tools):
    confirm_clause(home, repository(home, "bank"), 1, "Paying", "Guess", "Ask the HERON")
    tools.propose_lesson(**LESSON)
    assert "no clause" in tools.list_clauses()
    confirm_clause(home, shop, 1, "Releasing", "Guess", "Ask the EGRET")
    assert tools.list_clauses().endswith("> [L1] INSTEAD: Ask the EGRET")


def test_a_lesson_only_waits_and_only_once(home, shop, tools):
    assert tools.propose_lesson(**LESSON) == tools.propose_lesson(**LESSON)
    assert [one.ledger_id.path for one in pending(home)] == [shop / "Atlas.md"]
    assert not (shop / "Atlas.md").exists()


def test_without_the_sdk_the_command_says_what_to_install(muster, monkeypatch):
    monkeypatch.delitem(sys.modules, "muster.mcp_server.stdio", raising=False)
    monkeypatch.setitem(sys.modules, "mcp.server", None)
    assert "'.[mcp]'" in muster("mcp", code=1).stderr


async def test_a_real_client_lists_and_calls_the_tools_over_stdio(home, shop, vault):
    mcp = pytest.importorskip("mcp")
    server = mcp.StdioServerParameters(
        command=sys.executable, args=["-m", "muster", "mcp"], env=dict(home.env), cwd=shop
    )
    async with mcp.Client(server) as client:
        listed = (await client.list_tools()).tools
        found = await client.call_tool("search_notes", {"question": "the staging token"})
        vague = await client.call_tool("propose_lesson", LESSON | {"instead": "be careful"})
        await client.call_tool("propose_lesson", LESSON)

    assert {
        tool.name: (list(tool.input_schema["properties"]), tool.annotations.read_only_hint)
        for tool in listed
    } == {
        "search_notes": (["question"], True),
        "search_errors": (["error"], True),
        "list_clauses": ([], True),
        "propose_lesson": (["when", "dont", "instead"], False),
    }
    assert "> Shop.md:5" in found.content[0].text
    assert vague.is_error
    assert "INSTEAD is vague" in vague.content[0].text
    assert len(pending(home)) == 1
