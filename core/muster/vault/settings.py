"""`[vault]` in config.toml, which is this machine's, and `_muster.toml`, which is one vault's."""

from dataclasses import dataclass, field, fields
from enum import StrEnum
from pathlib import Path

from muster.base.document import Document
from muster.base.home import Home, machine_name
from muster.base.settings import section
from muster.base.typed_file import convert, parse_toml, plain_key, problem, suggestion
from muster.vault.lint_rules import RULES

RULES_FILE = "_muster.toml"
_RETIRED_RULES = ("restated-fact",)
"""They find nothing, but a vault's rules may still name them."""


@dataclass(frozen=True, slots=True)
class VaultSettings:
    folder: str | None = None
    writer: str | None = None
    """The one machine whose night may write to a synced vault. Unset: any machine."""
    commit_captures: bool = False
    commit_in_code: bool = False
    """Let the night pull and commit though the vault lies in a code repository."""

    @property
    def writes_here(self) -> bool:
        return not self.writer or self.writer.strip().split(".")[0].lower() == machine_name()


def vault_settings(home: Home) -> VaultSettings:
    return section(home, "vault", VaultSettings)


class Level(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    OFF = "off"


class Language(StrEnum):
    CHINESE = "zh"
    DUTCH = "nl"
    ENGLISH = "en"
    FRENCH = "fr"
    GERMAN = "de"
    ITALIAN = "it"
    JAPANESE = "ja"
    KOREAN = "ko"
    PORTUGUESE = "pt"
    RUSSIAN = "ru"
    SPANISH = "es"


@dataclass(frozen=True, slots=True)
class Caps:
    now_lines: int = 15
    never_drift_lines: int = 6
    row_words: int = 40
    stale_days: int = 30
    task_lines: int = 80
    task_words: int = 600
    banner_words: int = 80

    def __post_init__(self) -> None:
        for cap in fields(self):
            if getattr(self, cap.name) < 1:
                raise ValueError(f"{cap.name} must be 1 or more")


@dataclass(frozen=True, slots=True)
class HouseRules:
    ignore: tuple[str, ...] = ()
    """Folders or patterns that are neither searched nor linted. Links to them still resolve."""
    caps: Caps = field(default_factory=Caps)
    rules: dict[str, Level] = field(default_factory=dict)
    language: dict[str, Language] = field(default_factory=dict)
    """The language that the notes under a folder or pattern are written in."""

    def level(self, rule: str) -> Level:
        chosen = (level for name, level in self.rules.items() if _rule_name(name) == rule)
        return next(chosen, Level(RULES[rule].severity))


def house_rules(root: Path) -> HouseRules:
    document = Document.read(root / RULES_FILE)
    house = convert(parse_toml(document), HouseRules, document)
    for name in house.rules:
        if _rule_name(name) not in (*RULES, *_RETIRED_RULES):
            hint = suggestion(name, list(RULES))
            raise problem(document, ("rules", name), f"unknown rule {name!r}", hint)
    return house


def _rule_name(typed: str) -> str:
    return plain_key(typed).replace("_", "-")
