"""The folder that the Codex preset runs with."""

import os
import tomllib
from pathlib import Path

import pytest

from muster.agents.codex.bare_home import bare_home

CONFIG = """\ufeffmodel_provider = "office"
notify = ["say", "done"]
[model_providers.office]
base_url = "https://models.example.com"
[mcp_servers.docs]
command = "docs-server"
"""


@pytest.mark.parametrize("by_rename", [False, True])
def test_it_has_the_provider_and_a_sign_in_whose_renewal_is_kept(tmp_path, by_rename):
    (tmp_path / "config.toml").write_text(CONFIG, encoding="utf-8")
    (tmp_path / "AGENTS.md").write_text("Private rules")
    (tmp_path / "auth.json").write_text("old")
    with bare_home(tmp_path) as call:
        bare = Path(call.env["CODEX_HOME"])
        assert sorted(os.listdir(bare)) == ["auth.json", "config.toml"]
        kept = tomllib.loads((bare / "config.toml").read_text())
        assert set(kept) == {"model_provider", "model_providers"}
        assert (bare / "auth.json").read_text() == "old"
        if by_rename:
            (bare / "auth.json").unlink()
        (bare / "auth.json").write_text("renewed")
    assert ((tmp_path / "auth.json").read_text(), bare.exists()) == ("renewed", False)


def test_unreadable_settings_never_mean_the_default_provider(tmp_path):
    (tmp_path / "config.toml").write_text("model_provider = ")
    with pytest.raises(OSError, match=r"config\.toml"), bare_home(tmp_path):
        pass
