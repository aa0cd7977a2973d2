"""The paragraph on top of the index: what moved and what is stale."""

import re
from dataclasses import dataclass
from pathlib import Path

from muster.base.text import markdown_text
from muster.model.client import Model, ModelFailed
from muster.night.stage import Night, Skipped
from muster.vault.folder import Vault
from muster.vault.indexing import REGISTRY, banner_change, banner_text

PROMPT = Path(__file__).with_name("write-banner.md")
MOST_LINES = 60


@dataclass(frozen=True, slots=True)
class BannerReply:
    banner: str


def banner(night: Night) -> str:
    """A model that fails leaves the banner that code wrote, and a failed stage."""
    vault = night.writable_vault()
    night.unless_dry("write the banner")
    if not (vault.root / REGISTRY).exists():
        raise Skipped("the vault has no index")
    plain = banner_text(vault)
    if night.model is None:
        return _write(night, vault, plain, "code")
    try:
        return _write(night, vault, _worded(night.model, night, vault, plain), night.model.name)
    except ModelFailed:
        _write(night, vault, plain, "code")
        raise


def _write(night: Night, vault: Vault, text: str, author: str) -> str:
    night.write(f"Wrote the banner, by {author}", [banner_change(vault, text)])
    return f"{len(text.split())} words, by {author}"


def _worded(model: Model, night: Night, vault: Vault, plain: str) -> str:
    cap = vault.house.caps.banner_words
    facts = [f"- {filed.file}: {filed.fact}" for filed in night.routing.filed[:MOST_LINES]]
    given = {"summary": plain, "facts": "\n".join(facts) or "(none)", "words": str(cap)}
    known_numbers = _numbers(" ".join(given.values()))

    def check(reply: BannerReply) -> None:
        if not 0 < (length := len(reply.banner.split())) <= cap:
            raise ValueError(f"the banner has {length} words, and may have 1 to {cap}")
        if invented := _numbers(reply.banner) - known_numbers:
            raise ValueError(f"the banner has a number that it was not given: {min(invented)}")

    return markdown_text(model.ask(PROMPT, BannerReply, check, **given).banner, width=cap * 30)


def _numbers(text: str) -> set[str]:
    return {number.lstrip("0") for number in re.findall(r"\d+", text)}
