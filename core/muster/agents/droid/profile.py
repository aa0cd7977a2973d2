"""Where Factory Droid keeps things."""

from pathlib import Path

from muster.agents.spec import Profile
from muster.base.home import Home


def folder(home: Home) -> Path:
    """Its variable names the folder above."""
    return home.expand(home.env.get("FACTORY_HOME_OVERRIDE") or "~") / ".factory"


PROFILE = Profile(
    title="Factory Droid",
    folder=folder,
    variables=("FACTORY_HOME_OVERRIDE",),
    logs=lambda home: [folder(home) / "sessions"],
)
