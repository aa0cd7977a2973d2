import re
from pathlib import Path

from muster.base.home import machine_name
from muster.vault.settings import Caps, VaultSettings
from support.vaults import make_vault

PAGE = (Path(__file__).parents[2] / "docs" / "vault.md").read_text(encoding="utf-8")


def test_the_manuals_example_loads_and_shows_the_default_caps(home):
    example = re.search(r"(?s)```toml\n(ignore.*?)```", PAGE)[1]
    assert make_vault(home, {"_muster.toml": example}).house.caps == Caps()


def test_only_the_named_machine_writes():
    assert VaultSettings().writes_here
    assert VaultSettings(writer=f"{machine_name().upper()}.local").writes_here
    assert not VaultSettings(writer=f"not-{machine_name()}").writes_here
