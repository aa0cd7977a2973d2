"""Whether an agent gets its hooks from Muster's plugin or extension."""

from pathlib import Path

from muster.agents.hook_setup import hook_setups
from muster.agents.profiles import agent_folder
from muster.base.home import Home


def package_record(home: Home, agent: str) -> Path | None:
    """The agent's own record of the install, while the package is on."""
    record = hook_setups()[agent].package_record(agent_folder(home, agent))
    return record if record and record.exists() else None
