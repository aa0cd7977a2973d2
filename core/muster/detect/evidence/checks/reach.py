"""Whether a change to one file could alter the result of one check."""

import re

from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.checks.paths import is_test_file
from muster.detect.evidence.checks.purpose import CheckRole


def _by_word(**languages: str) -> dict[str, str]:
    return {word: language for language, words in languages.items() for word in words.split()}


_LANGUAGE_OF_ENDING = _by_word(
    go="go",
    python="py pyi",
    javascript="js jsx mjs cjs ts tsx mts cts vue svelte astro",
    rust="rs",
    ruby="rb",
    shell="sh bash zsh fish ps1",
    style="css scss sass less",
)
_LANGUAGE_OF_TOOL = _by_word(
    go="go gotestsum golangci-lint vet staticcheck",
    python="pytest py.test unittest ruff mypy pyright flake8 pylint",
    javascript="jest vitest mocha tsc vue-tsc eslint oxlint",
    rust="cargo clippy",
    ruby="rspec rubocop",
)
_GO_RAN = r"(?m)^ok  \t|\$ (go test|golangci-lint) "
_DATA_ENDINGS = ("json", "jsonl", "yaml", "yml", "toml", "csv", "xml", "ini")
_READ_BY_CODE = (
    r"(^|/)(src|lib|apps?|internal|pkg|cmd|tests?|specs?|testdata|fixtures|__\w+__|resources"
    r"|conf(ig)?s?|locales?|schemas?|migrations|data)/"
    r"|(^|/)(package|composer|deno|pyproject|cargo|pom|pubspec|tox|pytest|mypy)[.-][^/]*$"
    r"|(config|settings|schema|lock|rc|compose|openapi)[^/]*$"
)
_FOR_OTHER_PROGRAMS = (
    r"(^|/)\.(github|gitlab[^/]*|circleci|claude[^/]*|codex|cursor[^/]*|gemini|agents|vscode|idea"
    r"|devcontainer|husky|changeset|mcp[^/]*|goreleaser[^/]*|editorconfig|dockerignore)(/|$)"
)
_SOURCE = (
    r"\.(go|pyi?|[cm]?[jt]sx?|vue|svelte|astro|rs|rb|java|kts?|scala|swift|cs|fs|php|c|cc|cpp|h|hpp"
    r"|m|dart|exs?|erl|hs|ml|clj|lua|zig|sh|bash|ps1|sql|s?css|html|proto|tf|gradle|csproj)$"
    r"|(^|/)(go\.mod|pom\.xml|cargo\.toml|requirements[\w-]*\.txt|cmakelists\.txt)$"
    r"|(^|/)(testdata|fixtures|__snapshots__)/"
)
_FOR_LINTERS = r"golangci|eslint|prettier|markdownlint|^biome\.|ruff\.toml|^\.rubocop|^\.flake8"


def reaches(path: str, check: Check) -> bool:
    path = path.lower()
    name = path.rpartition("/")[2]
    ending = name.rpartition(".")[2]
    if name in check.call.command.lower() or check.role in (CheckRole.DEPLOY, CheckRole.PROBE):
        return True
    if re.search(_FOR_OTHER_PROGRAMS, path):
        return False
    if re.search(_FOR_LINTERS, name):
        return check.role is CheckRole.LINT
    if is_test_file(path) and check.role in (CheckRole.BUILD, CheckRole.RUN, CheckRole.REQUEST):
        return False
    if ending in _DATA_ENDINGS:
        return re.search(_READ_BY_CODE, path) is not None
    language, checked = _LANGUAGE_OF_ENDING.get(ending), _language_of(check)
    if language == "style" and check.role in (CheckRole.TESTS, CheckRole.TYPES):
        return False
    if language == "shell" and check.role in (CheckRole.BUILD, CheckRole.TYPES):
        return False
    return not language or not checked or language == checked


def is_source(path: str) -> bool:
    """Code, or what it is built from. Settings may be for any tool, so they are not."""
    return re.search(_SOURCE, path.lower()) is not None


def _language_of(check: Check) -> str:
    """Empty when it may check several."""
    if tool := check.step.purpose.tool:
        return _LANGUAGE_OF_TOOL.get(tool, "")
    return "go" if check.role is CheckRole.TESTS and re.search(_GO_RAN, check.call.output) else ""
