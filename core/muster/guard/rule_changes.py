"""Changing the rules, and noticing the changes that someone else made.

Each edit is made twice: to the file, and to the copy of that entry that the person has seen.
Whatever differs between the two did not come through Muster, and an edit never hides it.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from datetime import datetime
from typing import Any

from muster.base import json_text
from muster.base.change import Change
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.typed_file import line_of, plain_key
from muster.decisions.record import Answer, answers, decide, latest
from muster.guard.rule import Mode, Pattern, Rule
from muster.guard.rule_file import (
    Entry,
    entries_of,
    listed,
    load_rules,
    note_good_rules,
    read_rules_file,
    rules_list,
    rules_of,
    rules_path,
    shipped_entries,
    spelling,
)

_SEEN = "guard-rule"


@dataclass(frozen=True, slots=True)
class RuleEdit:
    """Look at `change`, then `save`."""

    summary: str
    change: Change
    seen: Answer
    rule: Rule | None
    """As it will be. None when it is removed."""

    def save(self, home: Home, *answers: Answer) -> None:
        decide(home, self.summary, *answers, self.seen, changes=[self.change])
        note_good_rules(home)

    def save_unseen(self, home: Home) -> None:
        """For a change that no person was there to make: the next review shows it."""
        decide(home, self.summary, changes=[self.change], by_person=False)
        note_good_rules(home)


@dataclass(frozen=True, slots=True)
class OutsideChange:
    rule: str
    before: Entry
    after: Entry
    """Either is empty where the file has no entry for the rule."""

    @property
    def summary(self) -> str:
        shipped = shipped_entries().get(self.rule)
        if not shipped and not (self.before and self.after):
            return f"{self.rule} was {'added' if self.after else 'removed'}"
        usual = {"mode": "shadow"} | (shipped or {})
        old, new = usual | self.before, usual | self.after
        keys = [key for key in old | new if old.get(key) != new.get(key)]
        if keys == ["mode"]:
            return f"{self.rule} went from {old['mode']} to {new['mode']}"
        return f"{self.rule} changed: {', '.join(keys) or 'its entry'}"

    def diff(self) -> list[str]:
        """A line for each key that went or came."""
        return [
            f"{sign} {key}: {json.dumps(one[key], ensure_ascii=False)}"
            for key in self.before | self.after
            for sign, one, other in (("-", self.before, self.after), ("+", self.after, self.before))
            if key != "id" and key in one and one[key] != other.get(key)
        ]


def set_mode(home: Home, rule: Rule, mode: Mode, *, scripted: bool = False) -> RuleEdit:
    keys: Entry = {"mode": mode.value} | ({"scripted": True} if scripted else {})
    return _edit(home, rule.id, f"Set guard rule {rule.id} to {mode}", lambda entry: entry | keys)


def added_at(home: Home, rule: Rule) -> datetime | None:
    """When the person made or first saw it. One that was removed and made again starts afresh."""
    since = None
    for answer in answers(home, _SEEN, rule.id):
        since = (since or answer.at) if answer.detail else None
    return since


def add_exception(home: Home, rule: Rule, exception: Pattern) -> RuleEdit:
    def extended(entry: Entry) -> Entry:
        return entry | {"exceptions": [*listed(entry.get("exceptions", [])), written(exception)]}

    return _edit(home, rule.id, f"Added an exception to guard rule {rule.id}", extended)


def add_rule(home: Home, rule: Rule) -> RuleEdit:
    if any(other.id == rule.id for other in load_rules(home)):
        raise MusterError(f"There is already a rule {rule.id}", hint="Give it another name.")
    return _edit(home, rule.id, f"Added guard rule {rule.id}", lambda _: written(rule))


def remove_rule(home: Home, rule: Rule) -> RuleEdit:
    if rule.id in shipped_entries():
        raise MusterError(
            f"{rule.id} ships with Muster, so it cannot be removed",
            hint=f"Turn it off: muster guard off {rule.id}",
        )
    return _edit(home, rule.id, f"Removed guard rule {rule.id}", lambda _: {})


def outside_changes(home: Home) -> list[OutsideChange]:
    entries = entries_of(read_rules_file(rules_path(home)))
    now = {id: _plain(id, entry) for id, (_, entry) in entries.items()}
    seen = {id: dict(answer.detail) for id, answer in latest(home, _SEEN).items()}
    changes = [OutsideChange(id, seen.get(id, {}), now.get(id, {})) for id in now | seen]
    return [change for change in changes if change.before != change.after]


def accept(home: Home, change: OutsideChange) -> None:
    seen = Answer(_SEEN, change.rule, "seen", change.after)
    decide(home, f"Kept the change to guard rule {change.rule}", seen)


def put_back(home: Home, change: OutsideChange) -> RuleEdit:
    return _edit(home, change.rule, f"Put guard rule {change.rule} back", lambda _: change.before)


def line_of_rule(home: Home, id: str) -> int:
    document = read_rules_file(rules_path(home))
    entries = entries_of(document)
    return line_of(document, entries[id][0]) if id in entries else 1


def written(value: object) -> Any:
    """A rule or pattern as a person would write it, without the keys that say nothing."""
    if is_dataclass(value):
        pairs = ((field.name, getattr(value, field.name)) for field in fields(value))
        return {key: written(inner) for key, inner in pairs if inner}
    if not isinstance(value, tuple):
        return value
    return value[0] if len(value) == 1 and isinstance(value[0], str) else [*map(written, value)]


def _plain(id: str, entry: Entry) -> Entry:
    return {plain_key(key): value for key, value in entry.items()} | {"id": id}


def _edit(home: Home, id: str, summary: str, edited: Callable[[Entry], Entry]) -> RuleEdit:
    document = read_rules_file(rules_path(home))
    entries, seen = entries_of(document), latest(home, _SEEN).get(id)
    before = _plain(id, entries[id][1] if id in entries else {})
    change = document.edited(_text_with(document, id, edited(before)))
    rules = rules_of(Document.of(document.path, change.after))
    now_seen = edited({"id": id} | dict(seen.detail if seen else {}))
    rule = next((rule for rule in rules if rule.id == id), None)
    return RuleEdit(summary, change, Answer(_SEEN, id, "seen", now_seen), rule)


def _text_with(document: Document, id: str, wanted: Entry) -> str:
    """The file's text with this entry, touching only the values that differ."""
    entries = entries_of(document)
    text = document.text if document.text.strip() else "{}\n"
    if id not in entries:
        if text.strip(" \t\n{}") == "":
            text = json_text.appended(text, (), [], "rules")
        return json_text.appended(text, (rules_list(document)[0],), wanted) if wanted else text
    trail, entry = entries[id]
    if not wanted:
        return json_text.removed(text, trail)
    for key in entry:
        if plain_key(key) not in wanted:
            text = json_text.removed(text, (*trail, key))
    for name, value in wanted.items():
        key = spelling(entry, name)
        if key not in entry:
            text = json_text.appended(text, trail, value, key)
        elif isinstance(value, list) and entry[key] == value[:-1]:
            text = json_text.appended(text, (*trail, key), value[-1])
        elif entry[key] != value and name != "id":
            text = json_text.replaced(text, (*trail, key), value)
    return text
