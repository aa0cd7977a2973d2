"""All that Muster knows about an agent is in that agent's folder."""

import ast
import re
from pathlib import Path

import pytest

import muster
from muster.agents.profiles import profile
from muster.agents.registry import NAMES

CORE = Path(muster.__file__).parent

MAY_NAME_AGENTS = {
    "agents/registry.py",
    "agents/unsupported.py",
    # Patterns over anybody's paths and words, which list many tools that Muster does not read:
    "base/project.py",  # where worktrees are made
    "history/checkouts.py",  # the same
    "detect/evidence/checks/reach.py",  # settings folders, which no check covers
    "logs/tool_actions.py",  # MCP servers whose "command" is no shell command
    "lessons/rule_remarks.py",  # what people call an instruction file
    "base/secrets/secret_values.py",  # commands that are fed text, not a password
}


def naming(source, names=NAMES):
    """The lines whose strings or imports name an agent. Docstrings and comments may."""
    named = re.compile(rf"(?i)(?<![^\W_])({'|'.join(names)})(?![^\W\d_])")
    mentions = any(map(source.lower().__contains__, names))
    nodes = list(ast.walk(ast.parse(source))) if mentions else []
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.Constant) and node not in docstrings:
            text = str(node.value)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            text = ast.unparse(node) if "muster.agents" in ast.unparse(node) else ""
        else:
            continue
        if named.search(text):
            yield node.lineno


def test_no_code_outside_an_agents_folder_names_it():
    homes = [CORE / "demo", *(CORE / "agents" / agent for agent in NAMES)]
    found = [
        f"{path}:{line}"
        for path in CORE.rglob("*.py")
        if path.relative_to(CORE).as_posix() not in MAY_NAME_AGENTS
        and not any(path.is_relative_to(home) for home in homes)
        for line in naming(path.read_text("utf-8"))
    ]
    assert found == [], "put the fact in the agent's profile, reader or wire"


def test_a_condition_a_list_and_an_import_are_seen_and_a_docstring_is_not():
    source = '"""Codex."""\nif a == "codex": b = {"CODEX_HOME": 1}\nfrom muster.agents import codex'
    assert sorted(naming(source)) == [2, 2, 3]


@pytest.mark.parametrize("agent", NAMES)
def test_a_profile_says_all_that_its_other_fields_need(home, agent):
    one = profile(agent)
    assert list(one.logs(home)) or one.project_logs
    assert one.folder or not (one.instructions or one.skills)


@pytest.mark.parametrize("agent", NAMES)
def test_a_profile_lists_the_variables_that_move_its_logs(home, agent):
    """Or the scheduled night, which is given only those, would look in another place."""
    asked = set()

    class Watched(dict):
        def get(self, name, default=None):
            asked.add(name)
            return super().get(name, default)

    list(profile(agent).logs(home._replace(env=Watched(home.env))))
    assert asked <= set(profile(agent).variables)
