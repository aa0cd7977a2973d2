"""The plugin file, and what its own code does under Node when Muster fails."""

import json
import re
import shutil
import subprocess

import pytest

from muster.agents.hook_setup import hook_setups
from muster.setup.hooks.hook_status import status
from muster.setup.hooks.settings_file import hook_path
from support.hooks import ROOT_DELETE, install, logged, write

CALLS = {
    "pi": """const on = {}; plugin({on: (name, handler) => (on[name] = handler)})
        const sessionManager = {getSessionId: () => "s1", getSessionFile: () => "log"}
        const call = (input) => on.tool_call({toolName: "bash", input}, {cwd, sessionManager})
            .then((answer) => answer?.reason)""",
    "cline": """const call = (input) => plugin.hooks
        .beforeTool({toolCall: {toolName: "run_commands"}, input})
        .then((answer) => answer?.reason)""",
    "opencode": """const hooks = await plugin.server({directory: cwd})
        const call = (args) => hooks["tool.execute.before"]({sessionID: "s1", tool: "bash"}, {args})
            .catch((error) => error.message)""",
}
"""How each agent calls a plugin before a tool. `call` gives the reason for a denial."""
every_plugin = pytest.mark.parametrize("agent", [a for a, s in hook_setups().items() if s.plugin])
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")


def denials(home, agent, *programs):
    """Of one forbidden command, for each program in Muster's place. None is Muster itself."""
    install(home, agent)
    text = re.sub(r"\b(10000|2700)\b", "globalThis.deadline", hook_path(home, agent).read_text())
    write(home.user / "plugin.mjs", text.replace("const MUSTER", "globalThis.MUSTER"))
    script = f"""globalThis.deadline = {500 if any(programs) else 60_000}
        const cwd = process.cwd(), plugin = (await import("./plugin.mjs")).default, said = []
        {CALLS[agent]}
        for (const run of {json.dumps(programs)}) {{
            MUSTER.run = run ?? MUSTER.run
            said.push(await call({{command: "{ROOT_DELETE}", padding: "x".repeat(200000)}}))
        }}
        console.log(JSON.stringify(said))"""
    command = [shutil.which("node"), write(home.user / "host.mjs", script)]
    done = subprocess.run(command, cwd=home.user, env=home.env, capture_output=True, timeout=50)
    assert (done.returncode, done.stderr) == (0, b"")
    return json.loads(done.stdout)


@needs_node
@every_plugin
def test_the_plugin_passes_on_a_denial(home, agent):
    [reason] = denials(home, agent, None)
    assert "Instead:" in reason
    assert logged(home, "evaluation")[0]["agent"] == agent


@needs_node
@every_plugin
def test_a_muster_that_is_gone_broken_or_hung_blocks_nothing(home, agent):
    scripts = "exit 2", "kill -9 $$", "echo noise", "echo null", "trap '' TERM; exec sleep 100"
    programs = [["/gone/python"], [""], [str(home.user)], *(["sh", "-c", one] for one in scripts)]
    assert denials(home, agent, *programs) == [None] * len(programs)


def test_a_file_of_the_same_name_that_is_not_musters_is_left_alone(home, muster):
    theirs = write(hook_path(home, "pi"), "// runs my own run.py\n")
    assert "is not Muster's" in muster("hooks", "install", "--yes", code=1).stderr
    muster("hooks", "uninstall", "--yes")
    assert theirs.read_text() == "// runs my own run.py\n"


@pytest.mark.parametrize(
    ("edit", "evidence"),
    [
        (lambda text: "", "no longer in"),
        (lambda text: text.replace('{"run"', "{run"), "is damaged"),
        (lambda text: text[: len(text) // 2], "is cut short"),
        (lambda text: text.replace("/muster/hooks/", "/old/muster/hooks/"), "which is gone"),
    ],
)
def test_a_plugin_that_cannot_work_is_dead_until_installed_again(home, edit, evidence):
    install(home, "pi")
    path = hook_path(home, "pi")
    path.write_text(edit(path.read_text()))
    found = status(home)["pi"]
    assert (found.state, evidence in found.evidence) == ("dead", True)

    install(home, "pi")
    assert status(home)["pi"].state == "alive"
