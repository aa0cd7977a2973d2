"""A check as a person names it, and which commands are runs of it."""

import re
from contextlib import suppress
from functools import cached_property, lru_cache

from muster.base.shells.splitting import UnreadableCommand
from muster.detect.evidence.checks.check import Check, Moment
from muster.detect.evidence.checks.events import steps_in
from muster.detect.evidence.checks.inner import inner_roles, runs_tasks
from muster.detect.evidence.checks.launchers import operands, options, program_of
from muster.detect.evidence.checks.paths import is_test_file
from muster.detect.evidence.checks.purpose import VALUED, CheckRole
from muster.detect.evidence.checks.reach import reaches
from muster.detect.evidence.checks.steps import Step, steps_of
from muster.detect.evidence.checks.tasks import PACKAGE_RUNNERS
from muster.logs.turn import Action, Call, Outcome

_SETS_UP = {"", "cd", "pushd", "export", "source", ".", "set", "echo", "tail", "head", "tee"}
_ONLY_HOW_IT_PRINTS = r"-[qvsx]+$|--(quiet|verbose|silent|no-header|color|tb|reporter)\b"
_SAY_NOTHING = {"run", "run-script", "."}
_READS_PROSE = r"markdown|mdlint|\bdocs?\b|vale|spell|typos|lychee|sphinx|prettier"
_PICTURES = (".png", ".jpg", ".jpeg", ".svg", ".webp", ".ico")
_FOR_A_SERVICE = r"\.?(coderabbit|codecov|renovate(rc)?|mergify|readthedocs|travis|deepsource)\."
_SETTINGS = (".json", ".jsonl", ".yaml", ".yml", ".toml", ".csv", ".xml", ".ini")


class NamedCheck:
    def __init__(self, step: Step) -> None:
        self.step = step
        self.program = program_of(step.command)
        self.role = step.purpose.chief_role or CheckRole.RUN

    @property
    def label(self) -> str:
        return f"`{' '.join(self.step.command.words)}`"

    @property
    def reads_prose(self) -> bool:
        return re.search(_READS_PROSE, self.label) is not None

    @cached_property
    def names(self) -> list[str]:
        """The words that say what it runs. `npm run test` is `npm test`."""
        names = operands(self.step.command.words[1:], VALUED)
        if self.program in PACKAGE_RUNNERS:
            names = ["test" if name == "t" else name for name in names]
        return [name.removeprefix("./").rstrip("/") for name in names if name not in _SAY_NOTHING]

    def steps_in(self, call: Call) -> tuple[Step, ...] | None:
        """The evidence passes over commands that only look, as `git diff --check` seems to."""
        if (steps := steps_in(call)) != () or not call.command.startswith(f"{self.program} "):
            return steps
        with suppress(UnreadableCommand):
            return steps_of(call.command, call.shell)
        return ()

    def run(self, at: Moment, call: Call, steps: tuple[Step, ...]) -> Check:
        """Any command can be a check, though no list knows it."""
        step = steps[at[1]]
        step = step._replace(purpose=step.purpose._replace(roles=step.purpose.roles | {self.role}))
        return Check(at, self.role, call, (*steps[: at[1]], step, *steps[at[1] + 1 :]))

    def is_run_by(self, step: Step) -> bool:
        """The same words with any more options, unless those narrow it or make it do nothing."""
        if program_of(step.command) != self.program:
            return False
        mine, its = self.step.purpose, step.purpose
        if (mine.roles and not its.roles) or "--help" in step.command.words:
            return False
        names = NamedCheck(step).names
        if self._runs_more(step, names):
            return True
        if (its.partial and not mine.partial) or not {*self.names} <= {*names}:
            return False
        if runs_tasks(self.step) and not self.names and names:
            return False  # `make` is not `make clean`
        given = {option.partition("=")[0] for option in options(step.command.words)}
        return all(
            option.partition("=")[0] in given or re.match(_ONLY_HOW_IT_PRINTS, option)
            for option in options(self.step.command.words)
        )

    def _runs_more(self, step: Step, names: list[str]) -> bool:
        """`pytest` runs all that `pytest tests` does."""
        mine, its = self.step.purpose, step.purpose
        tests = CheckRole.TESTS in mine.roles & its.roles and bool(mine.tool)
        plain = not options(self.step.command.words)
        return tests and plain and not its.partial and {*names} < {*self.names}

    def may_be_run_by(self, step: Step, output: str) -> bool:
        """A task, a script or a git hook runs what it likes."""
        mine, its = self.step.purpose, step.purpose
        words = " ".join(step.command.words[1:])
        if step.command.program == "ssh":
            return self.label.strip("`") in words
        if (its.tool and its.tool != "git") or not its.roles or its.partial:
            return False
        if re.search(rf"(?m)^\W{{0,4}}{re.escape(self.label.strip('`'))}( |$)", output):
            return True
        if its.tool or its.roles == {CheckRole.RUN}:
            return self.role in inner_roles((step,), output)[1]
        other = NamedCheck(step)
        if self.names and any(name.startswith(self.names[0]) for name in other.names):
            return other.program != self.program  # `test:unit` is a part of `test`
        catch_all = its.roles >= {CheckRole.LINT, CheckRole.TYPES}
        return catch_all or (self.role in its.roles and bool(mine.tool or not runs_tasks(step)))

    def may_be_tool(self, call: Call) -> bool:
        """A tool other than a shell, whose result is not read."""
        other = call.action is Action.OTHER
        return other and self.role is CheckRole.TESTS and "test" in call.tool.lower()

    def could_see(self, path: str) -> bool:
        """Not a picture, an editor's settings, or code in a language that it does not read."""
        if path.lower().endswith(_PICTURES):
            return is_test_file(path)
        if re.match(_FOR_A_SERVICE, path):
            return False
        if path.endswith(_SETTINGS):
            path += ".settings"  # wherever they lie, unlike for a claim
        call = Call("", "", Action.RUN, Outcome.OK, self.label)
        role = self.role if self.role in (CheckRole.TESTS, CheckRole.TYPES) else CheckRole.LINT
        return reaches(path, Check((0, 0), role, call, (self.step,)))


@lru_cache(maxsize=64)
def named_checks(required: str) -> tuple[NamedCheck, ...]:
    """`make lint && make test` names two."""
    try:
        steps = steps_of(required, "bash")
    except UnreadableCommand:
        return ()
    return tuple(NamedCheck(step) for step in steps if step.command.program not in _SETS_UP)
