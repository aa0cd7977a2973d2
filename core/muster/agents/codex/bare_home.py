"""A Codex folder for one model call, with the person's sign-in and provider and nothing else.

No flag keeps Codex from sending the AGENTS.md in its folder.
"""

import json
import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomlkit

from muster.agents.spec import Seclusion
from muster.base.change import write_atomically
from muster.base.document import Document

_KEPT = ("model", "model_provider", "model_providers", "oss_provider", "analytics", "feedback")
_KEPT_STARTS, _KEPT_ENDS = ("forced_", "cli_auth_"), ("_base_url",)
_SIGN_IN = ("auth.json", ".env")


@contextmanager
def bare_home(own: Path) -> Iterator[Seclusion]:
    config = _config(own)
    with TemporaryDirectory(prefix="muster-codex-", ignore_cleanup_errors=True) as name:
        bare = Path(name)
        # A keyring holds the sign-in under the folder's path, so there the folder must stay.
        in_file = config.get("cli_auth_credentials_store", "file") == "file"
        if not in_file or not all(_link(own / file, bare / file) for file in _SIGN_IN):
            servers = (f"{json.dumps(x)}={{enabled=false}}" for x in config.get("mcp_servers", ()))
            yield Seclusion(("-c", f"mcp_servers={{{','.join(servers)}}}"), {})
            return
        profiles = config.get("profiles", {})
        chosen = config | profiles.get(config.get("profile"), {})
        kept = {key: value for key, value in chosen.items() if _is_kept(key)}
        (bare / "config.toml").write_text(tomlkit.dumps(kept), encoding="utf-8")
        try:
            yield Seclusion((), {"CODEX_HOME": name})
        finally:
            _return_sign_in(bare / "auth.json", own / "auth.json")


def _is_kept(key: str) -> bool:
    return key in _KEPT or key.startswith(_KEPT_STARTS) or key.endswith(_KEPT_ENDS)


def _config(own: Path) -> dict[str, Any]:
    """Never guessed at: it says which provider may have the prompt."""
    try:
        return tomllib.loads(Document.read(own / "config.toml").text)
    except tomllib.TOMLDecodeError as error:
        raise OSError(f"{own / 'config.toml'}: {error}") from None


def _link(real: Path, link: Path) -> bool:
    """A link, since Codex renews its sign-in there and the old one then stops working."""
    if not real.exists():
        return True
    for make in (os.symlink, os.link):
        with suppress(OSError):
            make(real.absolute(), link)
            return True
    return False


def _return_sign_in(link: Path, real: Path) -> None:
    """In case Codex replaced the link with a renewed file."""
    replaced = link.is_file() and real.exists() and not link.samefile(real)
    if replaced and link.stat().st_mtime >= real.stat().st_mtime:
        write_atomically(real, link.read_bytes(), private=True)
