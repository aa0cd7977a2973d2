"""Reading the rules: the shipped ones, and the person's `guard-rules.json` laid over them.

An entry with a shipped rule's id holds only what differs, so later releases still improve the rest.
"""

import json
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from muster.base.change import read_bytes, write_atomically
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.home import Home, private_folder
from muster.base.typed_file import Trail, convert, parse_json, plain_key, problem, suggestion
from muster.guard import FILE_NAME, LAST_GOOD_NAME, MAX_BYTES, SHIPPED_NAME
from muster.guard.rule import Rule

Entry = dict[str, Any]
"""A rule as it is written in a file."""

_SHIPPED = Path(__file__).with_name(SHIPPED_NAME)

ADDED_TO = ("exceptions", "must_match", "must_not_match")
"""The person's values for these add to a shipped rule's. Other keys replace."""


def rules_path(home: Home) -> Path:
    return home.config / FILE_NAME


def read_rules_file(path: Path) -> Document:
    return Document.read(path, limit=MAX_BYTES)


def load_rules(home: Home) -> list[Rule]:
    return rules_of(read_rules_file(rules_path(home)))


def keep_last_good(data: Path, document: Document) -> None:
    """In the data folder, for the hook to go on with: a cache may be cleared at any time."""
    copy, text = data / LAST_GOOD_NAME, document.text.encode()
    with suppress(MusterError, OSError):
        if (read_bytes(copy) or b"") != text:
            private_folder(data)
            write_atomically(copy, text, private=True)


def last_good(data: Path) -> list[Rule] | None:
    with suppress(MusterError):
        if (copy := data / LAST_GOOD_NAME).is_file():
            return rules_of(read_rules_file(copy))
    return None


def note_good_rules(home: Home) -> None:
    """For rules that changed while no hook ran."""
    with suppress(MusterError):
        rules_of(document := read_rules_file(rules_path(home)))
        keep_last_good(home.data, document)


def rules_of(document: Document) -> list[Rule]:
    """The file's rules in its order, then the shipped rules that it does not mention."""
    written = entries_of(document)
    rules = [_rule(id, entry, document, trail) for id, (trail, entry) in written.items()]
    return rules + [rule for rule in shipped_rules() if rule.id not in written]


def named(rules: list[Rule], id: str) -> Rule:
    for rule in rules:
        if rule.id == id.strip().lower():
            return rule
    close = get_close_matches(id, [rule.id for rule in rules], n=1)
    hint = f"Did you mean {close[0]}?" if close else "`muster guard` lists the rules."
    raise MusterError(f"There is no guard rule {id!r}", hint=hint)


@cache
def shipped_entries() -> dict[str, Entry]:
    return {entry["id"]: entry for entry in json.loads(_SHIPPED.read_bytes())["rules"]}


@cache
def shipped_rules() -> tuple[Rule, ...]:
    document = Document.read(_SHIPPED)
    return tuple(convert(entry, Rule, document) for entry in shipped_entries().values())


def entries_of(document: Document) -> dict[str, tuple[Trail, Entry]]:
    """Each entry by id, with where it stands in the file."""
    key, written = rules_list(document)
    entries: dict[str, tuple[Trail, Entry]] = {}
    for place, entry in enumerate(written):
        trail = (key, place)
        id = entry.get(spelling(entry, "id")) if isinstance(entry, dict) else None
        if not isinstance(id, str):
            raise problem(document, trail, "a rule has no id", 'Write {"id": "its-name", …}.')
        if (id := id.strip().lower()) in entries:
            raise problem(document, trail, f"rule {id} is there twice", "Keep one.")
        entries[id] = (trail, entry)
    return entries


def rules_list(document: Document) -> tuple[str, list[Any]]:
    """The `rules` key as the file spells it, and its value."""
    whole = parse_json(document) if document.text.strip() else {}
    shape = 'Write {"rules": [{"id": …}, …]}.'
    if not isinstance(whole, dict):
        raise problem(document, (), "the file must be one object", shape)
    key = spelling(whole, "rules")
    for other in whole.keys() - {key}:
        raise problem(document, (other,), f"unknown key {other!r}", suggestion(other, ["rules"]))
    if not isinstance(written := whole.get(key, []), list):
        raise problem(document, (key,), "rules must be a list", shape)
    return key, written


def spelling(entry: Entry, key: str) -> str:
    return next((written for written in entry if plain_key(written) == key), key)


def listed(value: object) -> list[Any]:
    """Wherever a list is expected, one value may stand alone."""
    return value if isinstance(value, list) else [value]


def _rule(id: str, entry: Entry, document: Document, trail: Trail) -> Rule:
    merged = entry | {spelling(entry, "id"): id}
    if id not in shipped_entries() and {"match", "claim"}.isdisjoint(map(plain_key, entry)):
        for close in get_close_matches(id, shipped_entries(), n=1, cutoff=0.75):
            raise problem(document, trail, f"{id} is not a shipped rule", f"Did you mean {close}?")
    for key, value in shipped_entries().get(id, {}).items():
        if (written := spelling(entry, key)) not in entry:
            merged[key] = value
        elif key in ADDED_TO:
            own = listed(entry[written])
            merged[written] = own + [one for one in value if one not in own]
    return convert(merged, Rule, document, trail)
