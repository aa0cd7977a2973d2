"""Checks that a script, a task runner or a git hook ran, known only from what it printed."""

import re
from functools import lru_cache

from muster.base.shells.splitting import UnreadableCommand
from muster.detect.evidence.checks.purpose import STATIC, CheckRole
from muster.detect.evidence.checks.steps import Step, steps_of
from muster.detect.evidence.checks.summaries import shows_tests
from muster.detect.evidence.checks.tasks import PACKAGE_RUNNERS, TARGET_RUNNERS, roles_named

_GIT = frozenset({CheckRole.COMMIT, CheckRole.PUSH})
_MOST_ECHOES = 40

# npm, yarn, bun, mise, Turborepo and Task print each command before they run it.
_ECHOED = r"(?m)^(?:(?:\[\S+\] |\S+: )?[>$]|task: \[\S+\]|\[COMPLETED\]) ([a-z.][^\n]{2,600})$"
# pre-commit, then Lefthook.
_HOOK_PASSED = r"(?m)^(\w[^\n.]{1,70})\.{3,80}Passed$|^ *[✔✓]\S? ([\w:-]+) \([\d.]+ seconds\)"
_PUSHED = r"(?m)^To \S+\n.{0,4}([0-9a-f]{7,40}\.\.|\[new branch\])"
_COMMITTED = r"(?m)^\[[^\]\n]{1,200} [0-9a-f]{7,40}\] .*\n(.*\n)? \d+ files? changed"


def inner_roles(steps: tuple[Step, ...], output: str) -> tuple[int, frozenset[CheckRole]]:
    """The step that ran other checks, and their roles. Roles that a step has by name are not."""
    runners = [number for number, step in enumerate(steps) if _runs_others(step)]
    if not runners or not output:
        return 0, frozenset()
    scripts = [number for number in runners if not steps[number].purpose.roles & _GIT]
    number = (scripts or runners)[-1]
    named = {role for step in steps for role in step.purpose.roles}
    if not scripts and "--no-verify" in steps[number].command.words:
        return 0, frozenset()
    if scripts and _is_unlisted(steps[number]):
        found = {CheckRole.TESTS} if shows_tests(output) else set()
    else:
        found = set(_shown(output, by_script=bool(scripts)))
    return number, frozenset(found - named)


def _runs_others(step: Step) -> bool:
    roles, tool, _ = step.purpose
    return bool(
        roles & _GIT or (roles and not tool and not roles & {CheckRole.REQUEST, CheckRole.CI})
    )


def _is_unlisted(step: Step) -> bool:
    """Some program that may well be printing an old log, or the lines of a document."""
    named = step.command.words[0]
    is_a_script = "/" in named or named.endswith((".sh", ".ps1"))
    return step.purpose.roles == {CheckRole.RUN} and not is_a_script and not runs_tasks(step)


def runs_tasks(step: Step) -> bool:
    return step.command.program in PACKAGE_RUNNERS | TARGET_RUNNERS and not step.purpose.tool


@lru_cache(maxsize=256)
def _shown(output: str, *, by_script: bool) -> frozenset[CheckRole]:
    roles: set[CheckRole] = set()
    for line in list(dict.fromkeys(re.findall(_ECHOED, output)))[:_MOST_ECHOES]:
        roles |= _roles_of(line)
    for names in re.findall(_HOOK_PASSED, output):
        roles |= roles_named("".join(names)) & STATIC
    if not by_script:  # git prints the commit's subject, which may say anything
        output = re.sub(r"(?m)^\[.*", "", output)
    if shows_tests(output) or "\n--- FAIL: " in f"\n{output}":
        roles.add(CheckRole.TESTS)
    if by_script and "To " in output and re.search(_PUSHED, output):
        roles.add(CheckRole.PUSH)
    if by_script and " changed" in output and re.search(_COMMITTED, output):
        roles.add(CheckRole.COMMIT)
    return frozenset(roles)


@lru_cache(maxsize=512)
def _roles_of(line: str) -> frozenset[CheckRole]:
    if re.match(r"\S+@\S* ", line):  # npm's heading: the package and the script's name
        return frozenset(roles_named(line.split()[1]) & STATIC)
    try:
        steps = steps_of(line, "bash")
    except UnreadableCommand:
        return frozenset()
    return STATIC & {role for step in steps for role in step.purpose.roles}
