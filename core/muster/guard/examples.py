"""Whether the rules do what their own examples say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from muster.base.shells.splitting import UnreadableCommand
from muster.guard.evaluator import Evaluator
from muster.guard.rule import Rule

POWERSHELL_PROMPT = "PS> "


@dataclass(frozen=True, slots=True)
class FailedExample:
    rule: str
    command: str
    problem: str

    def __str__(self) -> str:
        return f"{self.problem}: {self.command}"


def example(command: str, shell: str) -> str:
    return POWERSHELL_PROMPT + command if shell == "powershell" else command


def command_and_shell(written: str) -> tuple[str, str]:
    command = written.removeprefix(POWERSHELL_PROMPT)
    return command, "bash" if command == written else "powershell"


def failures(rule: Rule, others: Sequence[Rule] = ()) -> list[FailedExample]:
    """Its failed examples, and any command in its advice that would itself be denied."""
    found, alone = [], Evaluator([rule])
    for examples, wanted in ((rule.must_match, True), (rule.must_not_match, False)):
        for command in examples:
            try:
                if bool(_matching(alone, command)) != wanted:
                    problem = "should match, and does not" if wanted else "should not match"
                    found.append(FailedExample(rule.id, command, problem))
            except UnreadableCommand as error:
                found.append(FailedExample(rule.id, command, f"cannot be read ({error})"))
    denying = Evaluator([rule, *(other for other in others if other.blocks and not other.requires)])
    for command in re.findall(r"`([^`]+)`", rule.instead):
        try:
            denied = _matching(denying, command)
        except UnreadableCommand:
            continue
        found += [FailedExample(rule.id, command, f"advises what {id} denies") for id in denied[:1]]
    return found


def _matching(evaluator: Evaluator, written: str) -> list[str]:
    return [match.rule.id for match in evaluator.matches(*command_and_shell(written))]
