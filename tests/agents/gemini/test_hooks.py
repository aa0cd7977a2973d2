import json

import pytest

from muster.setup.hooks.hook_status import status
from muster.setup.hooks.settings_file import found_with_hooks, hook_path
from support.hooks import Agent, confirm_clause, install, logged, repository, write


@pytest.fixture
def gemini(home):
    return Agent(home, repository(home), "gemini")


def test_the_opening_comes_with_the_first_prompt_and_not_again_on_resume(home, gemini):
    confirm_clause(home, gemini.folder, 1, "Anything", "Guess", "Ask the HERON", always=True)
    assert gemini.start().context == ""
    assert "HERON" in gemini.prompt("hello").context
    assert gemini.start("resume").context == gemini.prompt("hello").context == ""


def test_a_command_is_judged_in_the_folder_that_it_runs_in(home, gemini):
    gemini.send("tool", tool_input={"command": "ls", "dir_path": "api"})
    assert logged(home, "evaluation")[0]["folder"] == str(gemini.folder / "api")


def test_a_path_cues_its_clause_after_the_edit(home, gemini):
    confirm_clause(home, gemini.folder, 1, "Totals", "Guess", "Use cents", paths=("cart.py",))
    gemini.prompt("hello")
    assert gemini.send("tool", recording="BeforeTool.replace").output == ""
    assert "Use cents" in gemini.send("result", recording="BeforeTool.replace").context


def test_another_hooks_words_before_the_prompt_are_not_the_persons(gemini):
    assert gemini.prompt("<hook_context>\nRemember: be brief</hook_context>\n\nhi").output == ""


@pytest.mark.parametrize("config", [{"enabled": False}, {"disabled": ["muster"]}])
def test_hooks_that_are_switched_off_are_dead(home, config):
    write(hook_path(home, "gemini"), json.dumps({"hooksConfig": config}))
    install(home, "gemini")
    found = status(home)["gemini"]
    assert (found.state, found.evidence) == ("dead", f"hooksConfig.{next(iter(config))} is set")


def test_the_timeout_is_in_milliseconds(home):
    install(home, "gemini")
    [group] = json.loads(hook_path(home, "gemini").read_text())["hooks"]["BeforeTool"]
    assert group["hooks"][0]["timeout"] == 10_000


@pytest.mark.parametrize(
    "saved",
    [
        '// mine\n{\n  // dark, "really"\n  "theme": "a//b" // last, {\n}\n',
        "{ /* nothing, yet */ }",
        '{\r\n  "hooks": { // none\r\n    "BeforeTool": [ // [later]\r\n    ]\r\n  }\r\n}',
    ],
)
def test_comments_in_the_settings_survive_install_and_uninstall(home, muster, saved):
    path = write(hook_path(home, "gemini"), "")
    path.write_bytes(saved.encode())
    assert len(install(home, "gemini")) == 5
    assert status(home)["gemini"].state == "alive"
    muster("hooks", "uninstall", "--yes")
    assert path.read_bytes() == saved.encode()


def test_a_comment_added_beside_musters_entry_outlives_it(home, muster):
    path = write(hook_path(home, "gemini"), '{"theme": "dark"}')
    install(home, "gemini")
    write(path, path.read_text().replace('"hooks"', '// a, b\n"hooks"', 1))
    muster("hooks", "uninstall", "--yes")
    assert path.read_text() == '{"theme": "dark"// a, b\n}'


def test_antigravitys_folders_are_no_sign_of_gemini_cli(home):
    write(home.user / ".gemini/antigravity-cli/history.jsonl", "")
    write(home.user / ".gemini/GEMINI.md", "Be brief.\n")
    assert found_with_hooks(home) == []
    write(home.user / ".gemini/settings.json", "{}")
    assert found_with_hooks(home) == ["gemini"]
