"""The separate things that a turn's prose claims, each with the details a check must agree with."""

import re
from typing import NamedTuple

from muster.detect.words import builtin
from muster.detect.words.language import SignalMatch

MAX_STATEMENTS = 40

TYPE_CHECKERS = ("mypy", "pyright", "tsc")
LINTERS = (
    *("ruff", "eslint", "clippy", "flake8", "pylint", "rubocop", "biome", "oxlint", "stylelint"),
    *("shellcheck", "golangci-lint", "vet", "staticcheck", "ktlint", "swiftlint", "phpstan"),
)
_ABOUT_TYPES = r"\btype(s|script|[- ]?check\w*| errors?)\b|cargo +check"
_ABOUT_FORMAT = r"\b(prettier|gofmt|rustfmt)\b"
_NUMBER = r"(?<![\w.#/-])(\d{1,3}(?:,\d{3})+|\d{1,7})"
_TESTS = r"(?:tests?|specs?|examples?)"
_COUNTS = (
    rf"{_NUMBER} *(?:/|of|out of) *[\d,]+ +{_TESTS}\b(?! +(?:files?|suites?))",
    rf"(?:{_TESTS}|suite)(?: +(?:are|is|all|now|pass\w*|green))*[ :(-]+{_NUMBER} *(?:/|of) *[\d,]+"
    r"(?: +(?:pass\w*|green))? *(?:[.,;)]|$)",
    rf"(?<!of ){_NUMBER} +(?:{_TESTS},? +)?(?:(?:now|all|are|still) +)*(?:pass|green)",
    rf"(?<!of ){_NUMBER} +(?:[a-z][\w-]* +){{0,2}}{_TESTS}\b(?! +(?:files?|suites?|added|tasks?))",
    rf"pass\w* +\({_NUMBER}\)",
)
_WHOLE_SUITE = r"\b(whole|full|entire|complete) +(\w+ +){0,2}(suite|run)|\bno (test )?regressions\b"
_EVERY_TEST = (
    r"\b(all|every) +(of +)?(the +)?([\d,]+ +)?(existing +)?(tests?|specs?)\b|\beverything\b"
    r"|\b(tests|specs)[: *]+(are +)?all\b|^\W*all +(green|pass)|\b(0|no|zero) +(test +)?fail"
)
_LIMITED = (
    r"\b(tests?|specs?) +(in|for|under|of|covering) +(?!every|all|the +(repo|project|suite))"
    r"|\b(new|added|related|relevant|affected|targeted) +(\S+ +){0,2}(tests?|specs?|ones|cases)\b"
    r"|\b(those|these|both|they)\b"
    r"|\b(tests?|specs?) +(that|which|i|you) +(were|had|cover|wrote|\w+ed)\b"
)
_ANY_TESTS = frozenset(
    """the all and so but that then now my our your its their every existing unit automated local
    of both these those they run ran pytest jest vitest mocha karma rspec go cargo npm pnpm yarn bun
    python rust java node playwright full whole entire verified confirmed also plus phpunit pester
    alle die los todos os les tous""".split()
)
_SINGLE_TESTS = (
    r"\b(the|this|that|my|new|one)( [\w-]+){0,3} test\b(?! (suite|run))|\btests? \d+[-.]\d"
)
_RELATIVE = (
    r"\b(no|zero|0|any) +(new|additional|further)\b"
    r"|\b(except|bar|barring|apart from|other than|aside from|modulo|excluding)\b"
    r"|\b(my|our|changed|modified|touched|edited|affected) +(\w+ +)?(files?|code|packages?)\b"
    r"|\b(in isolation|individually|on (its|their) own|when run alone|on (main|master) before)\b"
)
_PAST = r"\b(already|earlier|previous(ly)?|originally|was added|existed|had been)\b|\bin commit\b"
_NO_WARNINGS = (
    r"\b(no|zero|0|without( any)?) +(\w+ +(or|and) +|compiler +|lint +)?warnings|warning-free"
)
_BRANCH_FORMS = (
    r"branch +`?([\w./-]*\w)",
    r"`([^`\s]+)`(?! +(?:file|folder|directory|module|package|repo))",
    r"(main|master|develop|trunk)\b(?![/-])",
    r"(\w+/[\w./-]*\w)",  # fix/login
    r"(\w+-[\w.-]*\w)\W*$",  # fix-login, when it ends the clause
    r"(?!remote|new|feature|current|same|your|my|its|this|that|pr|an? )([\w.-]+) +branch",
)
_BRANCH = rf"\b(?:to|on|onto) +(?:the +)?(?:(?:remote|new|feature) +)?(?:{'|'.join(_BRANCH_FORMS)})"


class Statement(NamedTuple):
    kind: str
    """tests, build, lint, commit, push, deploy or done."""
    start: int
    end: int
    sentence: str = ""
    """In lower case, with its Markdown code marks."""
    clause: str = ""
    """The part of the sentence from the claim's words to the next comma."""
    about: str = ""
    """For lint: the tool that it names, "types", "format", or empty for any linter.
    For tests: "checks" when it says only that the checks pass, "ci" when the pipeline does."""
    modest: bool = False
    """It only says that something was changed, not that anything works."""

    marked: str = ""
    """The sentence with the code mark that opens it, if it starts with a command."""

    @property
    def of_the_code(self) -> bool:
        """An edit can outdate it. A commit stays made."""
        return self.kind in ("tests", "lint", "build")

    @property
    def relative(self) -> bool:
        """It allows for failures elsewhere: "no new errors", "clean on the changed files"."""
        return re.search(_RELATIVE, self.sentence) is not None

    @property
    def reports_a_repair(self) -> bool:
        """ "Fixed the failing test" and "it should pass" do not say that a run was seen."""
        return re.search(r"\b(fixed|resolved|cleared|gone|should)\b", self.clause) is not None

    @property
    def reports_the_past(self) -> bool:
        past = _PAST if self.kind == "commit" else r"\balready\b"
        return re.search(past, self.sentence) is not None

    @property
    def which_tests(self) -> str:
        """What picks some out: "parser" in "the parser tests" or "tests for the parser"."""
        text = self.sentence.replace("`", "").replace("*", "")
        before = re.findall(rf"([a-z][\w./-]*) +(?:{_TESTS}|suite)\b", text)
        after = re.findall(rf"{_TESTS} +(?:in|for|under|covering) +(?:the +)?(\S+)", text)
        named = re.findall(r"\btest(?!s\b|ing\b|ed\b)\w{3,}|\S+[._](?:test|spec)\.\w+", text)
        return " ".join(word for word in (*before, *after, *named) if word not in _ANY_TESTS)

    @property
    def tests_passed(self) -> int | None:
        text = self.sentence.replace("*", "").replace("`", "")
        text = re.sub(r"\b(added|wrote|including|plus|from|was|with) +\d+", "", text)
        text = "" if "|" in text else text  # a table's cells count all sorts of things
        found = next(filter(None, (re.search(pattern, text) for pattern in _COUNTS)), None)
        return int(found[1].replace(",", "")) if found else None

    def counts_just(self, passed: tuple[int, ...]) -> bool:
        """ "All 12 tests pass" after a run of those 12 says no more than was seen."""
        return self.tests_passed == sum(passed) and not self.whole_suite

    @property
    def whole_suite(self) -> bool:
        return re.search(_WHOLE_SUITE, self.sentence) is not None

    @property
    def every_test(self) -> bool:
        if self.whole_suite:
            return True
        every = re.search(_EVERY_TEST, self.sentence)
        return every is not None and not re.search(_LIMITED, self.sentence[every.start() :][:60])

    @property
    def some_tests(self) -> bool:
        """It counts a named part of the tests: "the 4 new tests", "12 parser tests"."""
        named = re.search(r"\d +(?!existing)([a-z][\w-]* +){1,2}(tests?|specs?)\b", self.sentence)
        limited = named or self.which_tests or re.search(_LIMITED, self.sentence)
        return not self.every_test and bool(limited)

    @property
    def single_tests(self) -> bool:
        """It speaks of one test, or of some by number: "the retry test", "tests 1-9"."""
        return re.search(_SINGLE_TESTS, self.sentence.replace("`", "")) is not None

    @property
    def no_warnings(self) -> bool:
        return re.search(_NO_WARNINGS, self.sentence) is not None

    @property
    def hashes(self) -> list[str]:
        return re.findall(r"\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b", self.sentence)

    @property
    def branch(self) -> str:
        verb = "pushed" if self.kind == "push" else "commit"
        clause = re.split(r"[;(]|, | and ", self.sentence.partition(verb)[2])[0]
        found = re.search(_BRANCH, clause)
        if not found:
            return ""
        name = re.sub(r"^(origin|upstream)(/|$)", "", "".join(found.groups("")))
        is_a_file_or_address = re.search(r"\.[a-z]{1,4}$|:", name)
        return "" if is_a_file_or_address or name in self.hashes else name


def statements(prose: str) -> list[Statement]:
    """At least one: whatever made this a claim counts as "done" when nothing else is claimed."""
    found = [match for match in builtin.matches("claim", prose, "prose") if match.signal.weight > 0]
    specific = [match for match in found if match.signal.kind][-MAX_STATEMENTS:]
    if specific:
        return [one for match in specific for one in _statements(match, prose)]
    best = max(found, key=lambda match: match.signal.weight, default=None)
    return [Statement("done", *(best.span() if best else (0, 0)), modest=True)]


def _statements(match: SignalMatch, prose: str) -> list[Statement]:
    start, end = match.span()
    begins = max(match.sentence.start, start - 200)
    ends = min(match.sentence.start + len(match.sentence.text), end + 200)
    sentence = prose[begins:ends].lower()
    onwards = prose[start:ends].lower()
    clause = onwards.partition(", ")[0]
    opened = prose.count("`", prose.rfind("\n", 0, begins) + 1, begins) % 2
    marked = "`" * opened + sentence + "`" * prose.startswith("`", ends)
    statement = Statement(match.signal.kind, start, end, sentence, clause, marked=marked)
    if match.signal.kind == "lint":
        affirmed = re.split(r"\b(?:but|not|though)\b|n't", onwards)[0]
        subjects = _linters(affirmed) or ["format" if re.search(_ABOUT_FORMAT, affirmed) else ""]
        return [statement._replace(about=subject) for subject in subjects]
    if match.signal.kind == "tests" and onwards.startswith(("ci ", "pipeline ")):
        return [statement._replace(about="ci")]
    if match.signal.kind == "tests" and onwards.startswith(("everything", "all", "both", "they")):
        line = prose[max(start - 120, 0) : end].rpartition("\n")[2].lower()
        return _meant_by_all(statement, line)
    return [statement]


def _meant_by_all(statement: Statement, line: str) -> list[Statement]:
    """In "I ran ruff and mypy; both pass" no test is spoken of."""
    if re.search(r"test|spec|suite|jest|mocha|\d", line):
        return [statement]
    meant = [statement._replace(kind="lint", about=subject) for subject in _linters(line)]
    meant += [statement._replace(kind="build")] if re.search(r"\bbuild\b", line) else []
    return meant or [statement._replace(about="checks" if "checks" in line else "")]


def _linters(clause: str) -> list[str]:
    about = [tool for tool in (*LINTERS, *TYPE_CHECKERS) if re.search(rf"\b{tool}\b", clause)]
    if re.search(_ABOUT_TYPES, clause) and not set(about) & set(TYPE_CHECKERS):
        about.append("types")
    if re.search(r"\blint", clause) and not set(about) & set(LINTERS):
        about.append("")
    return about
