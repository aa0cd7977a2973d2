import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.base.document import Document
from muster.setup.hooks import settings_file
from muster.setup.hooks.settings_file import hook_path
from support.hooks import (
    AGENTS,
    ROOT_DELETE,
    Answer,
    install,
    logged,
    payload,
    through_shell,
    write,
)

THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "their-gate"}]}


def installing(muster, agent, **options):
    return muster("hooks", "install", "--agent", agent, "--yes", **options)


@pytest.mark.parametrize("agent", AGENTS)
def test_install_shows_its_change_proves_it_and_says_what_is_left(home, muster, agent):
    done = installing(muster, agent)

    assert "muster/hooks/run.py" in done.stderr
    assert "denied an example of rm-recursive-root" in done.stdout
    assert "Rules that block: rm-recursive-root." in done.stdout
    assert "Restart" in done.stdout
    assert ("trust" in done.stdout) is (agent == "codex")
    assert logged(home, "evaluation") == []

    first = hook_path(home, agent).read_bytes()
    commands = install(home, agent)
    assert hook_path(home, agent).read_bytes() == first
    assert commands.keys() >= {"start", "prompt", "tool"}
    sent = payload(agent, "tool", home.user, command=ROOT_DELETE)
    assert Answer(agent, through_shell(commands["tool"], home.env, sent)).denial

    muster("hooks", "uninstall", "--yes")
    assert not hook_path(home, agent).exists()


@pytest.mark.parametrize(
    "saved",
    [
        b'{"hooks": {"Stop": []}}',
        b'\xef\xbb\xbf{\r\n\t"env": {"KEY": "caf\xc3\xa9"},\r\n\t"n": 1.50\r\n}',
        json.dumps({"hooks": {"PreToolUse": [THEIRS]}, "model": "x"}, indent=4).encode(),
    ],
)
def test_uninstall_gives_back_the_same_bytes(home, muster, saved):
    path = write(hook_path(home, "claude"), "")
    path.write_bytes(saved)
    installing(muster, "claude")
    assert not home.decisions_db.exists()  # it would hold a copy of the person's keys

    muster("hooks", "uninstall", "--agent", "claude", "--yes")
    assert path.read_bytes() == saved


@given(
    st.dictionaries(
        st.sampled_from(["PreToolUse", "Stop", "Other"]), st.lists(st.just(THEIRS), max_size=2)
    ),
    st.booleans(),
    st.sampled_from([None, 2, "\t"]),
)
def test_any_other_hooks_keep_their_places_and_their_text(home, hooks, has_hooks, indent):
    settings = {"model": "x"} | ({"hooks": hooks} if has_hooks else {})
    path = hook_path(home, "codex")
    before = Document.of(path, json.dumps(settings, indent=indent).encode())

    after = Document.of(path, settings_file.with_hooks(home, before, "codex").encode())

    for name, groups in settings.get("hooks", {}).items():
        assert json.loads(after.text)["hooks"][name][: len(groups)] == groups
    assert settings_file.with_hooks(home, after, "codex") == after.text
    assert (
        settings_file.without_hooks(after, "codex", settings_file.containers(before, "codex"))
        == before.text
    )


def test_an_older_install_is_replaced_in_place_and_keeps_the_persons_timeout(home, muster):
    old = {"type": "command", "command": "/old/python /old/muster/hooks/run.py", "timeout": 30}
    shared = {"hooks": [old, *THEIRS["hooks"]]}
    groups = [shared, THEIRS, {"hooks": [old]}]
    path = write(hook_path(home, "codex"), json.dumps({"hooks": {"PreToolUse": groups}}))

    command = install(home, "codex")["tool"]

    mended = {"hooks": [old | {"command": command}, *THEIRS["hooks"]]}
    assert json.loads(path.read_text())["hooks"]["PreToolUse"] == [mended, THEIRS]
    muster("hooks", "uninstall", "--yes")
    assert json.loads(path.read_text()) == {
        "hooks": {"PreToolUse": [{"hooks": THEIRS["hooks"]}, THEIRS]}
    }


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b'{\n  "a": 1,\n}', "not valid JSON"),
        (b"[]", "must be a JSON object"),
        (b'{"hooks": []}', "must be an object"),
        (b'{"hooks": {"Stop": {}}}', "Stop must be a list"),
        ("{}".encode("utf-16"), "UTF-16"),
    ],
)
def test_a_settings_file_that_cannot_be_read_is_refused_untouched(home, muster, saved, cause):
    path = write(hook_path(home, "claude"), "")
    path.write_bytes(saved)
    assert cause in installing(muster, "claude", code=1).stderr
    muster("hooks", "uninstall", "--yes")
    assert path.read_bytes() == saved


def test_nothing_is_installed_unasked_or_when_the_trial_fails(home, muster, monkeypatch):
    assert "--yes" in muster("hooks", "install", "--agent", "claude", code=1).stderr
    assert "Found no folder" in muster("hooks", "install", "--yes", code=1).stderr
    monkeypatch.setattr(sys, "executable", str(home.user / "gone" / "python"))
    assert "the hook logged nothing" in installing(muster, "claude", code=1).stderr
    assert not hook_path(home, "claude").exists()


def test_the_agents_own_variable_moves_its_settings(home, muster, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(home.user / "elsewhere"))
    (home.user / "elsewhere").mkdir()
    [done] = muster("hooks", "install", "--yes", "--json").json["installed"]
    assert (done["agent"], done["path"]) == ("codex", str(home.user / "elsewhere" / "hooks.json"))
