"""Package scripts, make targets, Maven goals and shell scripts: known only by their names."""

import re

from muster.detect.evidence.checks.launchers import options
from muster.detect.evidence.checks.purpose import CheckRole, Purpose, is_filter, is_partial, serving

PACKAGE_RUNNERS = {"npm", "pnpm", "yarn", "bun", "composer", "deno", "mise", "hatch", "turbo", "nx"}
TARGET_RUNNERS = {"make", "gmake", "just", "task", "rake", "invoke", "poe"}
JVM_RUNNERS = {"mvn", "mvnw", "gradle", "gradlew"}

_NAMES = {
    CheckRole.TESTS: "test tests runtests spec specs e2e coverage pytest vitest jest unit",
    CheckRole.TYPES: "typecheck type types tsc mypy pyright",
    CheckRole.LINT: "lint eslint clippy vet ruff flake8 pylint rubocop golangci",
    CheckRole.BUILD: "build compile bundle dist",
    CheckRole.DEPLOY: "deploy publish release ship",
}
_NAMED_FOR = {name: role for role, names in _NAMES.items() for name in names.split()}
_ONE_PACKAGE = ("-F", "-w", "--filter", "--workspace")
_SEPARATORS = str.maketrans(dict.fromkeys("-_:./,=@", " "))
_RUN_WORDS = ("run", "run-script", "task", "run-many")
_PICKS_TESTS = r"/|::|^(TESTS?|SPEC|FILTER)=."
_CHECKS_ALL = "(pre)?checks?|ci|verify|validate|qa|quality|pre-?(commit|push)"
_NPM_TASKS = ("test", "t", "start", "publish")
_HOUSEKEEPING = frozenset(
    """add audit cache ci config i info init install link list ls outdated pack remove require rm
    show uninstall up update upgrade version view whoami why""".split()
)


def roles_named(name: str) -> set[CheckRole]:
    parts = name.lower().translate(_SEPARATORS).split()
    roles = {_NAMED_FOR[part] for part in parts if part in _NAMED_FOR}
    if CheckRole.BUILD in roles and "release" in parts:
        roles.discard(CheckRole.DEPLOY)
    return roles


def package_script(program: str, arguments: list[str], given: list[str]) -> Purpose:
    name = next((word for word in given if word not in _RUN_WORDS), "")
    built_in = name in _HOUSEKEEPING or (program == "npm" and name not in _NPM_TASKS)
    if not name or (built_in and given[0] == name):
        return Purpose()
    if not re.fullmatch(r"[\w:@./-]+", name):  # `bun -e "…"`: words in a script name no task
        return serving(CheckRole.RUN)
    one_package = any(word.partition("=")[0] in _ONE_PACKAGE for word in options(arguments))
    partial = one_package or is_partial(arguments[arguments.index(name) + 1 :])
    return _task("test" if name == "t" else name, partial)


def target(program: str, arguments: list[str], given: list[str]) -> Purpose:
    names = [word for word in given if "=" not in word]
    if "-n" in arguments:
        return Purpose()
    if names in ([], ["all"], ["clean", "all"]):
        return serving(CheckRole.BUILD) if program.endswith("make") else Purpose()
    does = _task(" ".join(names), partial=any(re.search(_PICKS_TESTS, word) for word in given))
    # By long custom `make check` runs the tests, where `npm run check` seldom does.
    tests = {CheckRole.TESTS} if {"check", "ci"} & {*names} else set()
    return does._replace(roles=does.roles | tests)


def _task(name: str, partial: bool) -> Purpose:
    if roles := roles_named(name):
        return serving(*roles, partial=partial)
    if re.search(rf"(^| )({_CHECKS_ALL})([:-]\w*(all|ci|full|fast|quick|local))?( |$)", name):
        return serving(CheckRole.LINT, CheckRole.TYPES, CheckRole.BUILD)
    if re.search(rf"\b({_CHECKS_ALL})\b", name):  # `format:check` builds nothing
        return serving(CheckRole.LINT)
    tidies = re.search(r"\b(format|fmt|clean|install)\b", name)
    return Purpose() if tidies else serving(CheckRole.RUN)


def jvm_goals(program: str, arguments: list[str], given: list[str]) -> Purpose:
    goals, line = {goal.rpartition(":")[2] for goal in given}, " ".join(arguments)
    if goals <= {"clean", "tasks", "dependencies", "tree", "spotlessApply", "apply"}:
        return Purpose()
    if goals & {"run", "bootRun", "java"}:
        return serving(CheckRole.RUN)
    lints = re.search(r"(?i)lint|checkstyle|spotless|detekt|pmd", line)
    roles = [CheckRole.LINT] if lints else [CheckRole.BUILD, CheckRole.TYPES]
    tests = r"test(?!Classes|-compile)\w*|\w+Test"
    tests += "" if lints else "|verify|package|install|check|build|deploy"
    skipped = re.search(r"-D(skipTests|maven\.test\.skip)(?!=false)|(-x|-task) :?test", line)
    if not skipped and any(re.fullmatch(tests, goal) for goal in goals):
        roles.append(CheckRole.TESTS)
    if goals & {"deploy", "publish"}:
        roles.append(CheckRole.DEPLOY)
    partial = any(is_filter(word) or re.match(r":\S+:", word) for word in arguments)
    return serving(*roles, tool=program.removesuffix("w"), partial=partial)


def script(program: str, given: list[str]) -> Purpose:
    """`./run_tests.sh` says what it is for. `build_index.py` may be the changed thing itself."""
    name = re.sub(r"\.(sh|ps1|py|[cm]?js|ts|rb)$", "", program)
    if re.fullmatch(r"test_\w+|(?!run[-_])[\w-]+[._](test|spec)", name):
        return serving(CheckRole.TESTS, partial=True)
    if re.fullmatch(r"(watch|wait|poll)[-_](for[-_])?ci|ci[-_](watch|status)", name):
        return serving(CheckRole.CI)
    if re.match(r"(deploy|publish)[-_]", name) and not program.endswith((".sh", ".ps1")):
        return serving(CheckRole.DEPLOY, CheckRole.RUN)
    roles = roles_named(name)
    if roles and (program.endswith((".sh", ".ps1")) or re.fullmatch(r"(run[-_]?)?[a-z]+", name)):
        return serving(*roles, partial=CheckRole.TESTS in roles and bool(given))
    return _by_subcommand(given)


def _by_subcommand(given: list[str]) -> Purpose:
    """`lein test` and `cap staging deploy` need no entry, yet may be the changed thing too."""
    if any(word.removeprefix("hex.") in ("deploy", "publish") for word in given[:2]):
        return serving(CheckRole.DEPLOY, CheckRole.RUN)
    if given and given[0] in ("test", "build", "compile", "lint", "typecheck"):
        role = _NAMED_FOR[given[0]]
        partial = role is CheckRole.TESTS and is_partial(given[1:])
        return serving(role, CheckRole.RUN, partial=partial)
    return serving(CheckRole.RUN)
