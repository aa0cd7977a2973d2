"""What one command is for: testing, building, linting, shipping, or running the thing itself."""

import re
from enum import StrEnum
from typing import NamedTuple

from muster.base.shell import Command
from muster.detect.checks.launchers import operands, program_of


class Role(StrEnum):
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


class Purpose(NamedTuple):
    roles: frozenset[Role] = frozenset()
    tool: str = ""
    """Empty for a script or make target, which may run any tool."""
    partial: bool = False
    """It runs some of the tests: a file, a filter or a package."""


def _table(**programs: str) -> dict[str, frozenset[Role]]:
    """`tests_build="go:test"` gives `go test` both roles."""
    return {
        name.replace(":", " "): frozenset(map(Role, roles.split("_")))
        for roles, names in programs.items()
        for name in names.split()
    }


_TOOLS = _table(
    tests="""pytest py.test unittest nose2 jest vitest mocha ava jasmine karma rspec phpunit pest
        ctest bats behave cucumber playwright:test cypress:run deno:test bun:test manage.py:test
        django:test django-admin:test rails:test artisan:test ng:test react-scripts:test hatch:test
        invoke-pester busted prove""",
    tests_build_types="""go:test gotestsum cargo:test cargo:t cargo:nextest dotnet:test swift:test
        mix:test sbt:test bazel:test flutter:test dart:test stack:test cabal:test zig:test""",
    build_types="""tsc vue-tsc tsgo go:build go:install cargo:build cargo:b cargo:check dotnet:build
        dotnet:publish swift:build mix:compile sbt:compile bazel:build flutter:build zig:build javac
        rustc gcc g++ clang clang++ cc msbuild xcodebuild next:build ng:build stack:build""",
    build="""docker:build docker:buildx podman:build docker-compose:build vite:build astro:build
        nuxt:build webpack rollup esbuild tsup cmake ninja meson:compile hugo mkdocs:build
        sphinx-build jekyll:build uv:build poetry:build py_compile compileall""",
    lint="""ruff eslint flake8 pylint rubocop biome oxlint stylelint shellcheck golangci-lint go:vet
        staticcheck ktlint swiftlint hadolint yamllint markdownlint actionlint sqlfluff tflint phpcs
        next:lint ng:lint deno:lint mix:credo terraform:validate clang-tidy""",
    lint_types="cargo:clippy dart:analyze flutter:analyze phpstan",
    types="mypy pyright basedpyright ty pyrefly svelte-check deno:check astro:check",
    commit="git:commit",
    push="git:push",
    deploy="""fly:deploy flyctl:deploy wrangler:deploy wrangler:publish kubectl:apply kubectl:rollout
        kubectl:set helm:install helm:upgrade terraform:apply tofu:apply pulumi:up netlify:deploy
        firebase:deploy serverless:deploy sls:deploy cdk:deploy sam:deploy railway:up kamal:deploy
        cargo:publish twine:upload uv:publish poetry:publish gem:push docker:push ansible-playbook""",
)
FORMATTERS = {"black", "isort", "prettier", "gofmt", "goimports", "rustfmt", "clang-format"}

# Programs that look, tidy or set up, and so never exercise a change.
_BYSTANDERS = frozenset(
    """: . [ [[ ag apt apt-get awk base64 basename bat brew bundle cargo cat cd chmod chown cmp code
    column comm composer coverage cp cut date df diff dirname docker docker-compose dotnet du echo
    egrep env exit export false fd file find fly flyctl gem gh git go grep head helm hexdump jq kill
    killall kubectl less ln ls lsof md5sum mkdir mktemp more mv netstat nl od open patch perl pgrep
    pip pip3 pkill poetry popd printenv printf ps pushd pwd read readlink realpath rg rm rmdir rsync
    scp sed seq set sha256sum shasum sleep sort source ss stat tail tar tee terraform test touch tr
    tree true type uname uniq unset unzip uv venv vercel wait wc which whoami wrangler xxd yq zip
    json.tool apply_patch dir findstr where del copy move""".split()  # noqa: SIM905
)
_SCRIPT_RUNNERS = {"npm", "pnpm", "yarn", "bun", "composer", "deno", "mise", "hatch", "turbo", "nx"}
_TARGET_RUNNERS = {"make", "gmake", "just", "task", "rake", "invoke", "poe"}
_JVM = {"mvn", "mvnw", "gradle", "gradlew"}
_REQUESTS = {"curl", "wget", "http", "https", "xh", "invoke-webrequest", "invoke-restmethod", "iwr"}

_VALUED = """-C -c -f --file --prefix --dir --cwd --filter -F -w --workspace -n --namespace --context
    --manifest-path --config -j --jobs -p --project -pl -P -x --git-dir --work-tree -a --app"""
_TEST_VALUED = f"""{_VALUED} -o -W -r --tb --maxfail --cov --cov-report --rootdir --durations --color
    --reporter --timeout -timeout -count -tags -coverprofile -parallel --features --target --format
    --maxWorkers --workers --settings --verbosity --configuration --logger -s --require --import"""
_IDLE = (
    r"--(help|version|dry-?run(=(?!none).*)?|collect-only|co|list(-?[tT]ests)?|showConfig)|-list"
)
_FILTER = (
    r"-[kmtg]$|--?(run|filter|grep|tests?|lf|last-failed|deselect|ignore|lib|bin|doc|package|spec"
    r"|testNamePattern|testPathPatterns?|test-name-pattern|onlyChanged|changed|workspace=.*|pl)(=|$)"
    r"|-D(it\.)?test="
)
_WHOLE = r"(\./)?(\.|\.\.\.|tests?|specs?|src|__tests__|src/tests?|run|discover)?/?"
_NAMED_FOR = {
    Role.TESTS: r"(run)?tests?|specs?|e2e|coverage|pytest|vitest|jest|unit",
    Role.TYPES: r"typecheck|types?|tsc|mypy|pyright",
    Role.LINT: r"lint|eslint|clippy|vet|ruff",
    Role.BUILD: r"build|compile|bundle|dist|all",
    Role.DEPLOY: r"deploy|publish|release|ship",
}
_LOCAL = r"(?i)(\w+://)?(localhost|127\.|0\.0\.0\.0|\[::1\]|:\d|[\w-]+(\.local(host)?)?(:\d+|/|$))"
_REFERENCE_SITES = r"github(usercontent)?\.com|gitlab\.com|stackoverflow|//docs\."


def purpose(command: Command) -> Purpose:
    """For a command that `launched` has already seen through."""
    program, arguments = program_of(command), command.words[1:]
    if not program or any(re.fullmatch(_IDLE, word) for word in arguments if word[:1] == "-"):
        return Purpose()
    given = operands(arguments, _VALUED)
    if program in _REQUESTS:
        return _request(arguments)
    if program in _JVM:
        return _jvm(program, arguments, given)
    if (special := _special(program, arguments, given)) is not None:
        return special
    for name in (" ".join([program, *given[:1]]), program):
        if name in _TOOLS:
            return _known(name, arguments)
    if program in _SCRIPT_RUNNERS or program in _TARGET_RUNNERS:
        return _task(command, program, given)
    if given[:1] == ["run"] and program in ("cargo", "go", "dotnet", "docker"):
        return _only(Role.RUN)
    if (
        program in _BYSTANDERS
        or program in FORMATTERS
        or re.fullmatch(r"[a-z]+-[a-z]+", program)
        and command.shell != "bash"
    ):
        return Purpose()
    return _script(program, given)


def _only(role: Role, tool: str = "") -> Purpose:
    return Purpose(frozenset([role]), tool)


def _known(name: str, arguments: list[str]) -> Purpose:
    program, _, subcommand = name.partition(" ")
    roles = _TOOLS[name]
    if Role.TESTS not in roles:
        return Purpose(roles, subcommand if subcommand in ("clippy", "vet") else program)
    if "--no-run" in arguments or (program == "go" and "-c" in arguments):
        return Purpose(roles - {Role.TESTS}, program)
    rest = arguments[arguments.index(subcommand) + 1 :] if subcommand else arguments
    return Purpose(roles, program, _is_partial(rest) or (program == "cargo" and "-p" in arguments))


def _special(program: str, arguments: list[str], given: list[str]) -> Purpose | None:
    """Programs whose purpose lies in a flag or a later word."""
    flags, first = set(arguments), " ".join(given[:2])
    if program in ("node", "tsx") and "--test" in flags:
        rest = [word for word in arguments if word != "--test"]
        return Purpose(frozenset([Role.TESTS]), program, _is_partial(rest))
    if program in ("node", "bash", "sh") and arguments[:1] in (["--check"], ["-n"]):
        return _only(Role.BUILD, program)
    if program in FORMATTERS or given[:1] in (["fmt"], ["format"]) and program in ("ruff", "cargo"):
        return _only(Role.LINT, "format") if flags & {"--check", "-l"} else Purpose()
    if program == "git" and given[:1] == ["push"] and flags & {"-n", "--delete", "-d"}:
        return Purpose()
    if program == "gh" and first in ("pr checks", "run watch", "run view", "run list"):
        return _only(Role.CI)
    if program == "docker" and first == "compose build":
        return _only(Role.BUILD, program)
    if program in ("tox", "nox"):
        return Purpose(_roles_named(" ".join(arguments)) or frozenset([Role.TESTS]))
    if program == "pre-commit":
        return Purpose(frozenset([Role.LINT, Role.TYPES] if "run" in given else []))
    if first in ("rollout history", "rollout undo"):
        return Purpose()
    return _only(Role.DEPLOY, program) if _ships(program, given) else None


def _ships(program: str, given: list[str]) -> bool:
    if program == "vercel":
        return given[:1] in ([], ["deploy"], ["promote"], ["."])
    if program in ("gcloud", "az", "aws", "wrangler", "supabase"):
        return not {"deploy", "update-service", "update-function-code", "sync"}.isdisjoint(given)
    if program == "git":
        return given[:2] in (["push", "heroku"], ["push", "dokku"])
    return program == "gh" and given[:2] == ["release", "create"]


def _request(arguments: list[str]) -> Purpose:
    addresses = [word for word in arguments if "://" in word] or [
        word for word in operands(arguments, "-o -w -H -d -X") if re.match(r"[\w.-]*[.:]\w", word)
    ]
    remote = [address for address in addresses if not re.match(_LOCAL, address)]
    if any(re.search(_REFERENCE_SITES, address) for address in remote):
        return Purpose()
    return Purpose(frozenset([Role.REQUEST, Role.PROBE] if remote else [Role.REQUEST]))


def _jvm(program: str, arguments: list[str], given: list[str]) -> Purpose:
    goals = {goal.rpartition(":")[2] for goal in given}
    if not goals - {"clean", "tasks", "dependencies", "tree"}:
        return Purpose()
    if goals & {"run", "bootRun", "java"}:
        return _only(Role.RUN)
    line = " ".join(arguments)
    roles = {Role.BUILD, Role.TYPES}
    if re.search(r"(?i)lint|checkstyle|spotless|detekt|pmd", line):
        roles = {Role.LINT}
    tested = goals & {"verify", "package", "install", "check", "build", "deploy"} or any(
        re.fullmatch(r"test(?!Classes|-compile)\w*|\w+Test", goal) for goal in goals
    )
    if tested and not re.search(r"-D(skipTests|maven\.test\.skip)(?!=false)|-x :?test", line):
        roles.add(Role.TESTS)
    if goals & {"deploy", "publish"}:
        roles.add(Role.DEPLOY)
    partial = any(re.match(_FILTER + r"|:\S+:", word) for word in arguments)
    return Purpose(frozenset(roles), program.removesuffix("w"), partial)


def _task(command: Command, program: str, given: list[str]) -> Purpose:
    """A package script or a make target, known only by its name."""
    arguments = command.words[1:]
    names = [
        name for name in given if name not in ("run", "run-script", "task") and "=" not in name
    ]
    if not names:
        return _only(Role.BUILD) if program in ("make", "gmake") else Purpose()
    if program == "make" and "-n" in arguments:
        return Purpose()
    if program in _SCRIPT_RUNNERS:
        if "run" not in given and names[0] in _HOUSEKEEPING:
            return Purpose()
        if (names[0] in _TOOLS or " ".join(names[:2]) in _TOOLS) and program != "npm":
            return purpose(command.running(arguments[arguments.index(names[0]) :]))
        names = ["test" if names[0] == "t" else names[0]]
    name = " ".join(names)
    roles = _roles_named(name)
    if not roles and re.search(r"\b(check|ci|verify|validate|qa)\b", name):
        roles = frozenset([Role.LINT, Role.TYPES, Role.BUILD])
        roles |= {Role.TESTS} if program in _TARGET_RUNNERS else set()
    if not roles:
        return Purpose() if re.search(r"\b(format|fmt|clean|install)\b", name) else _only(Role.RUN)
    after = [
        word
        for word in arguments[_position(arguments, names[-1]) + 1 :]
        if "=" not in word[:9] or word[0] == "-"
    ]
    one_package = not {"--filter", "-F", "-w", "--workspace"}.isdisjoint(arguments)
    return Purpose(roles, "", one_package or _is_partial(after))


_HOUSEKEEPING = frozenset(
    """add audit cache ci config i info init install link list ls outdated pack remove require rm
    show uninstall up update upgrade version view whoami why""".split()  # noqa: SIM905
)


def _position(arguments: list[str], name: str) -> int:
    return arguments.index(name) if name in arguments else len(arguments)


def _script(program: str, given: list[str]) -> Purpose:
    """`./run_tests.sh` says what it is for. `build_index.py` may be the changed thing itself."""
    name = re.sub(r"\.(sh|ps1|py|[cm]?js|ts|rb)$", "", program)
    if re.fullmatch(r"test_\w+|[\w-]+[._](test|spec)", name):
        return Purpose(frozenset([Role.TESTS]), partial=True)
    roles = _roles_named(name)
    if roles and (program.endswith((".sh", ".ps1")) or re.fullmatch(r"(run[-_]?)?[a-z]+", name)):
        return Purpose(roles, partial=Role.TESTS in roles and bool(given))
    return _only(Role.RUN)


def _roles_named(name: str) -> frozenset[Role]:
    parts = re.split(r"[\W_]+", name.lower())
    roles = {r for r, words in _NAMED_FOR.items() if any(re.fullmatch(words, p) for p in parts)}
    # `test:all` builds nothing, and `build:release` ships nothing.
    if len(roles) > 1 and "all" in parts:
        roles.discard(Role.BUILD)
    if Role.BUILD in roles and "release" in parts:
        roles.discard(Role.DEPLOY)
    return frozenset(roles)


def _is_partial(arguments: list[str]) -> bool:
    if any(re.match(_FILTER, word) for word in arguments):
        return True
    chosen = operands(arguments, _TEST_VALUED)
    return not all(re.fullmatch(_WHOLE, word) or word.endswith(".sln") for word in chosen)
