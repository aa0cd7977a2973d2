"""config.toml. Each package describes its own section as a dataclass with defaults."""

from typing import Any, TypeVar

from muster.base.change import Change
from muster.base.document import Document
from muster.base.home import Home
from muster.base.typed_file import convert, parse_toml, plain_key, problem, suggestion

T = TypeVar("T")

SECTIONS = [
    "history", "review", "ledger", "hooks", "context", "vault", "model", "golden", "night", "backup"
]  # fmt: skip


def section(home: Home, name: str, shape: type[T]) -> T:
    """One `[name]` table. The file, the table and every key are optional."""
    document = Document.read(home.settings_file)
    tables = parse_toml(document)
    for key in tables:
        if plain_key(key) not in SECTIONS:
            raise problem(document, (key,), f"unknown section {key!r}", suggestion(key, SECTIONS))
    key = _spelling(tables, name)
    return convert(tables.get(key, {}), shape, document, (key,))


def change_settings(home: Home, name: str, /, **values: object) -> Change:
    """Set keys of one section (None removes a key), keeping comments and layout."""
    import tomlkit

    document = Document.read(home.settings_file)
    parse_toml(document)  # its errors name the line
    tables = tomlkit.parse(document.text)
    table = tables.setdefault(_spelling(tables, name), tomlkit.table())
    for key, value in values.items():
        if value is None:
            table.pop(_spelling(table, key), None)
        else:
            table[_spelling(table, key)] = value
    return document.edited(tomlkit.dumps(tables))


def _spelling(table: dict[str, Any], name: str) -> str:
    return next((key for key in table if plain_key(key) == name), name)
