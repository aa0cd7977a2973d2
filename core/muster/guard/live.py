"""The guard's answer about one command, for the pre-tool hook.

Checking the rules file takes libraries that the hook cannot afford, so the checked rules are
cached beside the bytes they came from, and the file is checked again only when it differs.
"""

import marshal
import os

from muster.base.shells.splitting import UnreadableCommand
from muster.guard import FILE_NAME, MAX_BYTES, SHIPPED_NAME
from muster.guard.evaluator import BYPASS, Evaluator, RuleMatch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from muster.guard.rule import Pattern, Rule

    Stored = list[dict[str, Any]]
    Findings = dict[str, tuple[str, str]]
    """By rule, for each check that is unmet: the gist of the firing, and the evidence."""

SHIPPED = os.path.join(os.path.dirname(__file__), SHIPPED_NAME)
_FORM = 2
"""Of the cache. It rises when a rule gains a key."""


class GuardAnswer:
    def __init__(
        self,
        matches: list[RuleMatch],
        findings: "Findings | None" = None,
        *,
        unparsed: bool = False,
        error: str = "",
    ) -> None:
        self.matches = matches
        self.findings = findings or {}
        self.rules = [match.rule for match in matches]
        blocking = [match for match in matches if match.rule.mode == "enforce"]
        self.denied = next((match.rule for match in blocking if not match.bypassed), None)
        self.bypassed = bool(blocking) and self.denied is None
        self.unparsed = unparsed
        self.error = error
        """What is wrong with the rules file. The last good rules were used in its place."""

    @property
    def denial(self) -> str:
        """What the agent is told."""
        if (rule := self.denied) is None:
            return ""
        why = f" Here, {self.findings[rule.id][1]}." if rule.id in self.findings else ""
        return (
            f"Blocked by Muster's guard rule {rule.id}. {rule.reason}{why} Instead: {rule.instead}"
            f" Only if the person asked for exactly this, end the command with `# {BYPASS}`;"
            " they will be shown that you did."
        )


def judge(
    config: str,
    cache: str,
    command: str,
    shell: str,
    folder: str,
    unmet: "Callable[[list[RuleMatch]], Findings] | None" = None,
    data: str = "",
) -> GuardAnswer:
    """`unmet` is asked only about the matches of rules that require a check.

    The folder `data` has the last good rules, for when the file is broken.
    """
    stored, error = _current_rules(os.path.join(config, FILE_NAME), cache, data)
    rules = [_revived(fields) for fields in stored if fields["mode"] != "off"]

    def within(rule: "Rule | Pattern") -> bool:
        from muster.guard.scope import applies_in_folder

        return applies_in_folder(rule, config, folder)

    try:
        matches = Evaluator(rules).matches(command, shell, within, folder)
    except UnreadableCommand:
        return GuardAnswer([], unparsed=True, error=error)
    asking = [match for match in matches if match.rule.requires]
    findings = unmet(asking) if asking and unmet else {}
    fired = [match for match in matches if not match.rule.requires or match.rule.id in findings]
    return GuardAnswer(fired, findings, error=error)


def sending_back(config: str, cache: str, folder: str, data: str = "") -> "list[Rule]":
    """The rules about claims that block in this folder."""
    path = os.path.join(config, FILE_NAME)
    stored = _current_rules(path, cache, data)[0] if os.path.exists(path) else []  # none is shipped
    if not (rules := [_revived(r) for r in stored if r["claim"] and r["mode"] == "enforce"]):
        return []
    from muster.guard.scope import applies_in_folder

    return [rule for rule in rules if applies_in_folder(rule, config, folder)]


class _Fields:
    """Reads like the dataclass whose fields these were."""

    def __init__(self, fields: "dict[str, Any]") -> None:
        self.__dict__.update(fields)


def _revived(fields: "dict[str, Any]") -> "Rule":
    rule: Any = _Fields(fields)
    rule.match, rule.exceptions = [*map(_Fields, rule.match)], [*map(_Fields, rule.exceptions)]
    return rule  # type: ignore[no-any-return]


def _current_rules(path: str, cache: str, data: str) -> "tuple[Stored, str]":
    shipped = os.stat(SHIPPED)
    release, source = (_FORM, shipped.st_mtime_ns, shipped.st_size), _content(path)
    cache_file = os.path.join(cache, "guard-rules.marshal")
    try:
        its_release, its_source, rules, error = marshal.loads(_content(cache_file, -1) or b"")
    except (EOFError, TypeError, ValueError):
        its_release = None
    if its_release != release:
        rules = None
    elif its_source == source and source is not None:
        return rules, error
    rules, error = _checked(path, rules, data)
    if _content(path) == source:  # or the cache would pair these bytes with other rules
        _keep(cache_file, marshal.dumps((release, source, rules, error)))
    return rules, error


def _content(path: str, most: int = MAX_BYTES + 1) -> bytes | None:
    """Empty when there is no such file; None when it cannot be read."""
    if not os.path.isfile(path):
        return None if os.path.exists(path) else b""
    try:
        with open(path, "rb") as file:
            return file.read(most)
    except OSError:
        return None


def _checked(path: str, cached: "Stored | None", data: str) -> "tuple[Stored, str]":
    import json
    from dataclasses import asdict
    from pathlib import Path

    from muster.base.errors import MusterError
    from muster.guard.rule_file import (
        keep_last_good,
        last_good,
        read_rules_file,
        rules_of,
        shipped_rules,
    )

    try:
        rules, error = rules_of(document := read_rules_file(Path(path))), ""
        if data:
            keep_last_good(Path(data), document)
    except MusterError as failure:
        kept, error = last_good(Path(data)) if data else None, failure.message
        if kept is None and cached is not None:
            return cached, error
        rules = kept or list(shipped_rules())
    return json.loads(json.dumps([asdict(rule) for rule in rules])), error


def _keep(cache_file: str, content: bytes) -> None:
    draft = f"{cache_file}.{os.getpid()}"
    try:
        os.makedirs(os.path.dirname(cache_file), mode=0o700, exist_ok=True)
        with open(draft, "wb") as file:
            file.write(content)
        os.replace(draft, cache_file)
    except OSError:  # without a cache the next call is slower, and just as right
        if os.path.isfile(draft):
            os.unlink(draft)
