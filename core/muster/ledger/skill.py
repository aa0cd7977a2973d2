"""The skill that teaches an agent to propose a clause and then stop."""

from pathlib import Path

from muster.agents.profiles import agent_folder, profile
from muster.base.change import Change
from muster.base.document import Document
from muster.base.home import Home


def skill_text() -> str:
    return Path(__file__).with_name("SKILL.md").read_text(encoding="utf-8")


def skill_change(home: Home, agent: str) -> Change:
    path = agent_folder(home, agent) / profile(agent).skills / "muster-ledger" / "SKILL.md"
    return Document.read(path).edited(skill_text())
