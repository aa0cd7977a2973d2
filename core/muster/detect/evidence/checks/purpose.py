"""What a command can be for, and whether a test command runs only some of the tests."""

from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from muster.detect.evidence.checks.launchers import operands, options


class CheckRole(StrEnum):
    TESTS = "tests"
    BUILD = "build"
    LINT = "lint"
    TYPES = "types"
    COMMIT = "commit"
    PUSH = "push"
    DEPLOY = "deploy"
    RUN = "run"
    """A script or program that may be the changed thing."""
    REQUEST = "request"
    PROBE = "probe"
    """A request to an address that is not this machine's."""
    CI = "ci"


STATIC = frozenset({CheckRole.TESTS, CheckRole.BUILD, CheckRole.LINT, CheckRole.TYPES})
"""Checks of the code itself, as against running or shipping it."""


class Purpose(NamedTuple):
    roles: frozenset[CheckRole] = frozenset()
    tool: str = ""
    """Empty for a script or make target, which may run any tool."""
    partial: bool = False
    """It runs some of the tests: a file, a filter or a package."""

    @property
    def chief_role(self) -> CheckRole | None:
        return next((role for role in CheckRole if role in self.roles), None)


def serving(*roles: CheckRole, tool: str = "", partial: bool = False) -> Purpose:
    return Purpose(frozenset(roles), tool, partial)


VALUED = """-C -c -f --file --prefix --dir --cwd --filter -F -w --workspace -n --namespace --context
    --manifest-path --config -j --jobs -p --project -pl -P -x --git-dir --work-tree -a --app"""
"""Options whose value could be mistaken for a subcommand."""

_TEST_VALUED = f"""{VALUED.replace(" -x ", " ")} -o -W -r --tb --maxfail --cov --cov-report
    --durations --color --reporter --timeout -timeout -count -tags -coverprofile -parallel
    --rootdir --features --target --format --maxWorkers --workers --settings --verbosity
    --configuration --logger --require --import --junitxml --pool --profile --test-threads
    --test-dir --dist --order --formatter --output --browser --browsers --env --framework
    --build-config --preset --log-level --log-cli-level --import-mode --coverage-reporters"""
_FILTERS = frozenset(
    """-k -m -t -g -Dtest -Dit.test -run --run --filter -filter --grep --test --tests --lf
    --last-failed --deselect --ignore --lib --bin --doc --package --spec --testNamePattern
    --testPathPattern --testPathPatterns --test-name-pattern --onlyChanged --changed
    -pl""".split()
)
_EVERYTHING = {
    *("", ".", "...", "test", "tests", "spec", "specs", "src", "__tests__", "src/test"),
    *("src/tests", "run", "discover", "//...", "//...:all", "all", "t"),
}
_VERBOSITIES = ("q", "quiet", "minimal", "normal", "detailed")
"""What follows dotnet's `-v`, which takes no value elsewhere."""


def is_partial(arguments: list[str]) -> bool:
    if "discover" in arguments:  # unittest's `-t` is the top folder, not a filter
        pairs = pairwise(["", *arguments])
        arguments = [word for before, word in pairs if "-t" not in (before, word)]
    # Vitest's `--run` turns watching off. Go's `-run` is a filter.
    if any(is_filter(word) for word in options(arguments) if word != "--run"):
        return True
    places = (word.removeprefix("./").rstrip("/") for word in operands(arguments, _TEST_VALUED))
    return any(map(_names_some_tests, places))


def _names_some_tests(word: str) -> bool:
    """A number is the value of an option that is not listed: a seed, say."""
    is_a_value = word.isdigit() or word in _VERBOSITIES
    return not (is_a_value or word in _EVERYTHING or word.endswith(".sln"))


def is_filter(word: str) -> bool:
    return word.partition("=")[0] in _FILTERS
