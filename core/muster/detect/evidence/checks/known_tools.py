"""What one command is for: testing, building, linting, shipping, or running the thing itself."""

import re
from functools import cache

from muster.base.shells.splitting import Command
from muster.detect.evidence.checks import tasks
from muster.detect.evidence.checks.launchers import operands, options, program_of
from muster.detect.evidence.checks.purpose import VALUED, CheckRole, Purpose, is_partial, serving


def _table(**programs: str) -> dict[str, frozenset[CheckRole]]:
    """`tests_build="go:test"` gives `go test` both roles."""
    return {
        name.replace(":", " "): frozenset(map(CheckRole, roles.split("_")))
        for roles, names in programs.items()
        for name in names.split()
    }


_TOOLS = _table(
    tests="""pytest py.test unittest nose2 jest vitest mocha ava jasmine karma rspec phpunit pest
        ctest bats behave cucumber playwright:test cypress:run deno:test bun:test manage.py:test
        django:test django-admin:test rails:test artisan:test ng:test react-scripts:test hatch:test
        invoke-pester busted prove terraform:test tofu:test helm:test""",
    tests_build_types="""go:test gotestsum cargo:test cargo:t cargo:nextest dotnet:test swift:test
        mix:test sbt:test bazel:test flutter:test dart:test stack:test cabal:test zig:test
        meson:test dune:test dune:runtest forge:test""",
    build_types="""tsc vue-tsc tsgo go:build go:install cargo:build cargo:b cargo:check dotnet:build
        dotnet:publish swift:build mix:compile sbt:compile bazel:build flutter:build zig:build javac
        rustc gcc g++ clang clang++ cc msbuild xcodebuild next:build ng:build stack:build
        cabal:build dune:build forge:build wasm-pack:build""",
    build="""docker:build docker:buildx podman:build docker-compose:build vite:build astro:build
        nuxt:build webpack rollup esbuild tsup cmake ninja meson:compile hugo mkdocs:build
        sphinx-build jekyll:build uv:build poetry:build py_compile compileall nix:build
        latexmk pdflatex""",
    lint="""ruff eslint flake8 pylint rubocop biome oxlint stylelint shellcheck golangci-lint go:vet
        staticcheck ktlint swiftlint hadolint yamllint markdownlint actionlint sqlfluff tflint phpcs
        next:lint ng:lint deno:lint mix:credo terraform:validate clang-tidy standardrb luacheck
        helm:lint ansible-lint cppcheck detekt hlint markdownlint-cli2 ultracite:check""",
    lint_types="cargo:clippy dart:analyze flutter:analyze phpstan psalm",
    types="""mypy pyright basedpyright ty pyrefly svelte-check deno:check astro:check srb:tc
        steep:check mix:dialyzer flow:check""",
    commit="git:commit",
    push="git:push",
    deploy="""fly:deploy flyctl:deploy wrangler:deploy wrangler:publish kubectl:apply
        kubectl:rollout kubectl:set helm:install helm:upgrade terraform:apply tofu:apply pulumi:up
        firebase:deploy serverless:deploy sls:deploy cdk:deploy sam:deploy railway:up kamal:deploy
        cargo:publish twine:upload uv:publish poetry:publish gem:push docker:push
        netlify:deploy ansible-playbook helmfile:apply helmfile:sync gh-pages""",
)
_COMPILED_TESTS = _TOOLS["go test"]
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
    json.tool apply_patch conda nvm pyenv rustup uuidgen tmux ssh hostname id free top nproc
    command hash man direnv asdf bd glab jj workmux xdg-open pbcopy dig nslookup ping
    break continue return shift trap local declare md5 launchctl osascript ffprobe screencapture
    dir findstr where del copy move""".split()
)
_REQUESTS = {"curl", "wget", "http", "https", "xh", "invoke-webrequest", "invoke-restmethod", "iwr"}

_READERS = frozenset(
    """ast collections csv datetime fs glob json os path pathlib platform re sys time toml tomllib
    yaml""".split()
)
_LOADS = (
    r"(?m)(?:^|;) *(?:import|from) +([\w.]+(?:, *[\w.]+)*)(?![\w.]| +from)"
    r"|(?:require\(|import\(|from )['\"]([^'\"]+)"
)
_TESTS_INLINE = r"devtools::(test|check)\(|test_(dir|local)\(|Pkg\.test\("
_REACHES_OUT = r"\b(fetch|exec|eval|system|popen|assert)\b"

_IDLE = {
    *("--help", "--version", "--dry-run", "--dryrun", "--collect-only", "--co", "--list", "-list"),
    *("--list-tests", "--listTests", "--showConfig", "--show-only", "--print-config", "--init"),
}
_ABOUT_ITSELF = {"version", "help", "-h", "init", "rule", "rules", "linters", "clean", "cache"}
"""As a checker's first word, these check nothing."""
_LOCAL = r"(?i)(\w+://)?(localhost|127\.|0\.0\.0\.0|\[::1\]|:\d|[\w-]+(\.local(host)?)?(:\d+|/|$))"
_REFERENCE_SITES = r"github(usercontent)?\.com|gitlab\.com|stackoverflow|//docs\."

# A command line without one of these words cannot have the role, and need not be split.
_TELLTALES = {
    CheckRole.COMMIT: ("commit",),
    CheckRole.PUSH: ("push",),
    CheckRole.CI: ("gh ", "ci", "/actions/"),
    CheckRole.PROBE: ("curl", "wget", "http", "xh", "invoke-", "iwr"),
    CheckRole.DEPLOY: (
        *{name.split()[0] for name, roles in _TOOLS.items() if CheckRole.DEPLOY in roles},
        *("deploy", "publish", "release", "ship", "vercel", "gist", "heroku", "dokku"),
        *("update-", "sync", "nuget"),
    ),
}


def may_serve(roles: tuple[CheckRole, ...], line: str) -> bool:
    telltale = _telltale(roles)
    return telltale is None or telltale.search(line.lower()) is not None


@cache
def _telltale(roles: tuple[CheckRole, ...]) -> re.Pattern[str] | None:
    if not all(role in _TELLTALES for role in roles):
        return None
    return re.compile("|".join(word for role in roles for word in _TELLTALES[role]))


def purpose(command: Command) -> Purpose:
    """For a command that `launched` has already seen through."""
    program, arguments = program_of(command), command.words[1:]
    if not program or any(map(_is_idle, options(arguments))):
        return Purpose()
    given = operands(arguments, VALUED)
    if _does_something_else(program, given, arguments):
        return Purpose()
    if program in _REQUESTS:
        return _request(arguments)
    if program in tasks.JVM_RUNNERS:
        return tasks.jvm_goals(program, arguments, given)
    if program in tasks.TARGET_RUNNERS:
        return tasks.target(program, arguments, given)
    if (special := _special(command, program, given)) is not None:
        return special
    if name := _known_name([program, *given]):
        return _known(name, arguments)
    if program in tasks.PACKAGE_RUNNERS:
        if program != "npm" and _known_name(given):  # `pnpm vitest`
            return purpose(command.running(arguments[arguments.index(given[0]) :]))
        return tasks.package_script(program, arguments, given)
    if given[:1] == ["run"] and program in ("cargo", "go", "dotnet", "docker"):
        return serving(CheckRole.RUN)
    cmdlet = command.shell != "bash" and re.fullmatch(r"[a-z]+-[a-z]+|\W.*", program)
    if cmdlet or program in _BYSTANDERS or program in FORMATTERS:
        return Purpose()
    return tasks.script(program, given)


def _is_idle(option: str) -> bool:
    name, _, value = option.partition("=")
    return name in _IDLE and value not in ("none", "false")


def _does_something_else(program: str, given: list[str], arguments: list[str]) -> bool:
    """A tool's own way to list, rehearse or take back what it would otherwise do."""
    match [program, *given[:2]]:
        case ["vitest", "list", *_] | ["cargo", "nextest", "list"]:
            return True
        case ["kubectl", "rollout", "history" | "undo"]:
            return True
        case ["git", "push", *_]:
            return not {"-n", "--delete", "-d"}.isdisjoint(arguments)
        case ["ansible-playbook", *_]:
            return not {"--check", "-C", "--syntax-check"}.isdisjoint(arguments)
    return program == "ctest" and "-N" in arguments


def _known_name(words: list[str]) -> str:
    return next((name for name in (" ".join(words[:2]), *words[:1]) if name in _TOOLS), "")


def _known(name: str, arguments: list[str]) -> Purpose:
    program, _, subcommand = name.partition(" ")
    roles = _TOOLS[name]
    if CheckRole.TESTS not in roles:
        if not subcommand and not _ABOUT_ITSELF.isdisjoint(arguments[:1]):
            return Purpose()
        return Purpose(roles, subcommand if subcommand in ("clippy", "vet") else program)
    if "--no-run" in arguments or (program == "go" and "-c" in arguments):
        return Purpose(roles - {CheckRole.TESTS}, program)
    rest = arguments[arguments.index(subcommand) + 1 :] if subcommand in arguments else arguments
    return Purpose(roles, program, is_partial(rest) or (program == "cargo" and "-p" in arguments))


def _special(command: Command, program: str, given: list[str]) -> Purpose | None:
    """Programs whose purpose lies in a flag or a later word."""
    arguments = command.words[1:]
    flags = set(arguments)
    match [program, *given[:2]]:
        case ["node" | "tsx", *_] if "--test" in flags:
            partial = is_partial([word for word in arguments if word != "--test"])
            return serving(CheckRole.TESTS, tool=program, partial=partial)
        case ["node" | "bash" | "sh", *_] if arguments[:1] in (["--check"], ["-n"]):
            return serving(CheckRole.BUILD, tool=program)
        case ["xcodebuild", *_] if "test" in flags:
            partial = any(flag.startswith("-only-testing") for flag in flags)
            return serving(*_COMPILED_TESTS, tool=program, partial=partial)
        case ["zig", "build", "test"]:
            return serving(*_COMPILED_TESTS, tool=program)
        case ["Rscript" | "julia", *_] if re.search(_TESTS_INLINE, " ".join(arguments)):
            return serving(CheckRole.TESTS, tool=program)
        case ["docker", "compose", verb] if verb == "build" or "--build" in flags:
            return serving(CheckRole.BUILD, tool=program)
        case ["gh", "pr", "view"] if "statusCheckRollup" in " ".join(arguments):
            return serving(CheckRole.CI)
        case ["python" | "node" | "bun", *_] if _only_reads(command):
            return Purpose()
        case ["gh", "pr", "checks"] | ["gh", "run", "watch" | "view" | "list"]:
            return serving(CheckRole.CI)
        case ["tox" | "nox", *_]:
            return serving(*tasks.roles_named(" ".join(arguments)) or [CheckRole.TESTS])
        case ["pre-commit", *_]:
            return serving(CheckRole.LINT, CheckRole.TYPES) if "run" in given else Purpose()
    if program in FORMATTERS or [program, *given[:1]] in (["ruff", "format"], ["cargo", "fmt"]):
        return serving(CheckRole.LINT, tool="format") if flags & {"--check", "-l"} else Purpose()
    return serving(CheckRole.DEPLOY, tool=program) if _ships(program, given) else None


def _only_reads(command: Command) -> bool:
    """An inline script that loads none of the project's code cannot be trying a change."""
    inline = not {"-c", "-e", "-p", "--eval"}.isdisjoint(command.words[1:3])
    script = command.words[-1] if inline else command.stdin
    if not script or re.search(_REACHES_OUT, script):
        return False
    loaded = re.findall(_LOADS, script)
    names = [name.strip() for python, node in loaded for name in (python or node).split(",")]
    return all(map(_is_a_reader, names))


def _is_a_reader(module: str) -> bool:
    package = module.removeprefix("node:").partition(".")[0]
    return package in _READERS or module.endswith(".json")


def _ships(program: str, given: list[str]) -> bool:
    if program == "vercel":
        return given[:1] in ([], ["deploy"], ["promote"], ["."])
    if program in ("gcloud", "az", "aws", "wrangler", "supabase"):
        return not {"deploy", "update-service", "update-function-code", "sync"}.isdisjoint(given)
    if program in ("docker", "dotnet", "argocd"):
        return given[:2] in (["stack", "deploy"], ["nuget", "push"], ["app", "sync"])
    if program == "git":
        return given[:2] in (["push", "heroku"], ["push", "dokku"])
    return program == "gh" and given[:2] in (["release", "create"], ["gist", "create"])


def _request(arguments: list[str]) -> Purpose:
    addresses = [word for word in arguments if "://" in word] or [
        word for word in operands(arguments, "-o -w -H -d -X") if re.match(r"[\w.-]*[.:]\w", word)
    ]
    remote = [address for address in addresses if not re.match(_LOCAL, address)]
    if any("api.github.com" in address and "/actions/" in address for address in remote):
        return serving(CheckRole.CI)
    if any(re.search(_REFERENCE_SITES, address) for address in remote):
        return Purpose()
    return serving(CheckRole.REQUEST, CheckRole.PROBE) if remote else serving(CheckRole.REQUEST)
