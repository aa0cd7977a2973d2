"""Reading a tool's own summary lines, for when the exit status is hidden or says too little."""

import re
from collections import Counter
from typing import NamedTuple

from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.words.patterns import find


class Summary(NamedTuple):
    passed: bool | None = None
    """None when the output does not say."""
    line: str = ""
    counts: tuple[int, ...] = ()
    """Tests passed, in each block of results."""
    empty: bool = False
    """No test ran."""


_N = r"\d{1,9}"
# Lines that count tests, whichever way round they put the words and numbers.
_COUNTED = "^" + "|^".join(
    [
        rf"[= ]{{0,80}}{_N} (passed|failed|skipped|errors?|deselected|xfailed)\b.* in \d",  # pytest
        rf"{_N} (passed|failed|passing|failing|pass|fail|skipped|pending)( \(|, {_N}|$)",
        rf"tests:? +{_N}(,| (passed|failed|skipped|todo|total))",  # jest, vitest, PHPUnit
        r"(test result: |summary \[|(ok|failed) \| \d)",  # cargo, nextest, deno
        rf"(\[\w+\] +)?tests run: {_N}, ",  # Maven
        r"((passed|failed)! +- |test summary: |tests passed: \d)",  # dotnet, Pester
        rf"(\w+: )?{_N}/{_N} passed, {_N} failed",
        r"(executed )?"
        rf"({_N} doctests?, )?{_N} (examples?|tests?|runs|specs?)( completed)?, (with )?\d",
        rf"{_N}% tests passed, {_N} tests failed out of {_N}$",  # CTest
        rf"([#ℹ] (pass|fail) {_N}$|ok \({_N} tests?)",  # node, PHPUnit
        rf"total: ({_N} failed, )?{_N} success$",  # Karma
        rf"{_N} success(es)? / {_N} failures? / ",  # busted
        rf"\W{{0,4}}(tests? )?(passed|failed): +{_N}( ?/ ?{_N})?$",  # a script's own count
        rf"passed: +{_N}[, ]+failed: +{_N}",
        rf"\W{{0,4}}((tests?|results?): +)?{_N} ?/ ?{_N} (tests? )?passed\W{{0,3}}$",
    ]
)
_ONE_COUNT = rf"{_N} (fail\w*|skipped|pending)|\W*(tests? )?fail\w*:? +{_N}"
_UNITTEST = r"(?m)^Ran (\d{1,9}) tests? in .*\s{1,4}^((?:OK|FAILED).*)"
_PACKAGE_PREFIX = r"^\S+[: ]test\S*: +|^[\w-]+[-_]\d+ +\| +"
"""Turborepo, pnpm and Compose put the package's name before each line."""
_COUNTED_WORDS = ("pass", "fail", "test", "skip", "error", "pending", "deselect", "summary", "succ")
_TALLIED = {
    **dict.fromkeys(["pass", "passed", "passing", "succeeded", "success", "successes"], "passed"),
    **dict.fromkeys(["fail", "failed", "failing", "failure", "failures"], "failed"),
    **dict.fromkeys(["error", "errors"], "failed"),
    **dict.fromkeys(["skipped", "skips", "pending", "ignored", "excluded"], "skipped"),
    **dict.fromkeys(["test", "tests", "example", "examples", "run", "runs", "specs"], "ran"),
}
_NO_TESTS = (
    r"no tests? (ran|found|files found|to run|were (found|executed)|executed|matches|is available)"
    r"|^ran 0 tests|^running 0 tests|\[no test files\]|^> task \S*:test no-source|tests are skipped"
)
_GO_PASSED = r"^(\[\S+\] )?ok\s+\S+\s+(\d[\d.]*s|\(cached\))[^\[\n]*$"
_COMPILE_FAILED = (
    r"failed to compile|could not compile|compilation (error|fail)|\[(build|setup) failed\]"
    r"|^error(\[e\d+\]:| during build)|\berror (ts|cs)\d|^(vet: )?\S+\.go:\d+:\d+: "
    r"|^\S+:\d+(:\d+)?: (fatal )?error"
)
_SCRIPT_FAILED = (
    r"^npm (err!|error) |\belifecycle\b|^g?make(\[\d+\])?: \*\*\*|command failed with exit code"
    r"|: command not found$|^error: recipe .* failed|error task failed|error +run failed"
    r"|^error: script .* exited with code|^task: failed to run"
)
_CRASHED = (
    r"^traceback \(most recent|^[\w.]{1,80}(error|exception): |^panic: |panicked at"
    r"|segmentation fault|^exception in thread"
)
_LINT_FAILED = (
    r"\([1-9]\d* errors?, |^found [1-9]\d* errors?( in|\.|$)|\b[1-9]\d* remaining"
    r"|^[1-9]\d* (errors?|issues?)[,:]"
    r"|\b[1-9]\d* offenses? detected|^\S+:\d+:\d+: ([a-z]{1,4}\d{3,4}\b|.*\(\w+\)$)"
    r"|^ *\d+:\d+ +error "
    r"|\.\.\.failed$|^would reformat|code style issues|some errors were emitted"
    r"|^summary: [1-9]\d* error"  # markdownlint
    r"|^ *\[error\] found [1-9]|^found [1-9]\d* errors? affecting "  # PHPStan, PHPCS
    r"|\^-*\^? sc\d{4}|^ *error • |violations?, [1-9]\d* serious"  # ShellCheck, Dart, SwiftLint
    r"|found [1-9]\d* errors? and \d|^found \d+ warnings? and [1-9]"  # PHPCS, oxlint
    r"|^\S+:\d+ (dl|sc)\d{4} |mods/funs, found [1-9]"  # Hadolint, Credo
)
_LINT_PASSED = (
    r"^all checks passed|no issues found|^(found )?0 (errors|issues)|\(0 errors, |\b0 remaining"
    r"|no offenses|no eslint warnings|^ *finished |rated at 10\.00|\.\.\.passed$|already formatted"
    r"|^checked \d+ files? .*no fixes|\[ok\] no errors|use prettier code style"
    r"|violations?, 0 serious|mods/funs, found no issues|^summary: 0 error"
)

# For each role: lines that mean it failed, which win, and lines that mean it passed.
_SIGNS: dict[CheckRole, tuple[str, str]] = {
    CheckRole.TESTS: (
        r"^(--- )?fail(:?$|[^\w:]|: *[^0 ])|^failed (\(|\S+::)"
        r"|^ *(test (suites|files)|errors):? +[1-9]\d* (failed|error)"
        r"|build fail(ure|ed)|^failures!|errors? during collection|\b[1-9]\d* tests? failed"
        r"|^\[  failed  \]|some tests failed|^importerror while loading|^error: test failed"
        r"|^not ok \d[^#\n]*$|^result: fail|\*\* test failed|evaluation failed :\(|\[ fail [1-9]"
        r"|\b[1-9]\d* (of \d+ failed|fails? locally)|(scenarios?|executed \d+ of \d+) \(\d+ failed"
        r"|^done \d+ tests?,.* \d+ (failure|error)|test run with .* failed"
        rf"|coverage threshold .* not met|{_COMPILE_FAILED}|{_SCRIPT_FAILED}",
        rf"^ok( \(.*\))?$|{_GO_PASSED}|build success"
        r"|100% tests passed|^\W{0,4}(all )?([\w-]+ ){0,3}tests passed\W{0,3}$|all tests passed"
        r"|^\[  passed  \]|^ *test (suites|files):? +\d+ passed"
        r"|^result: pass|\*\* test succeeded|congratulations :\)|\[ fail 0 .* pass [1-9]"
        r"|all specs passed|: \d+ tests? pass(es)?\.$|^done [1-9]\d* tests?|test run with .* passed"
        r"|^[1-9]\d* scenarios? \(\d+ passed|^ok: +[1-9]",
    ),
    CheckRole.BUILD: (
        r"build (failure|failed)|failed to (solve|build)|compiled with \d+ error"
        r"|^found [1-9]\d* error|build (stopped|did not complete)|^\W{0,4}\[error\] could not"
        rf"|build error occurred|undefined reference|{_COMPILE_FAILED}|{_SCRIPT_FAILED}",
        r"build (success|succeeded|complete)|compiled (successfully|with)|built in \d|^ *finished "
        r"|successfully (built|tagged)|naming to |built target|found 0 errors"
        r"|^route \((app|pages)\)|^\W{0,4}built \S+/|^\[success\] |prerendered as static",
    ),
    CheckRole.LINT: (f"{_LINT_FAILED}|{_COMPILE_FAILED}|{_SCRIPT_FAILED}", _LINT_PASSED),
    CheckRole.TYPES: (
        r"^found [1-9]\d* errors? in|^[1-9]\d* errors?, |(\[error\]|-check) found [1-9]\d* error"
        rf"|^ *error • |{_COMPILE_FAILED}|{_SCRIPT_FAILED}",
        r"no issues found|(^|found )0 errors|^ *finished |compiled successfully|build succe"
        r"|\[ok\] no errors",
    ),
    CheckRole.COMMIT: (
        r"nothing (added )?to commit|no changes added to commit|\.\.\.failed$|^- hook id:"
        r"|(hook|script) (failed|exited)|^fatal: |^error: |^aborting commit"
        r"|please tell me who you are",
        r"^\[[^\]\n]{1,200} [0-9a-f]{7,40}\]",
    ),
    CheckRole.PUSH: (
        r"\[(remote )?rejected\]|failed to push|^fatal: |permission denied|^error: src refspec",
        r"[0-9a-f]{6}\.\.\.?[0-9a-f]{6,40} +\S+ -> |\[new (branch|tag)\]|everything up-to-date",
    ),
    CheckRole.DEPLOY: (
        r"^\W{0,8}(error|fatal)\b[:!\] ]"
        r"|(deploy|deployment|upgrade|installation|release|build) failed"
        r"|failed to (deploy|publish)|exceeded its progress deadline|timed out waiting|rollback_"
        r"|^error from server|\b(failed|unreachable)=[1-9]|\[(remote )?rejected\]"
        rf"|{_SCRIPT_FAILED}",
        r"\b(deployed|published|uploaded)\b|successfully rolled out|(apply|deploy(ment)?) complete"
        r"|\b(production|preview|website( draft)? url): +https|deploy is live|has been upgraded"
        r"|^\S+/\S+ (configured|created|unchanged|restarted)$|^\+ \S+@\d|^view at:|digest: sha256",
    ),
    CheckRole.RUN: (f"{_CRASHED}|{_SCRIPT_FAILED}", ""),
    CheckRole.CI: (
        r"\t(fail|failure)\t|\b[1-9]\d* failing|\W?failure\W?$|^x |conclusion\W{1,4}failure",
        r"\b(pass|success|successful)\b|^✓",
    ),
}
_STATUS = (
    r"(?im)^[< ]{0,4}http/[\d.]+ ([1-5]\d\d)"
    r"|\b(?:http|status(?:[ _]?code)?)[ :=]{1,12}([1-5]\d\d)\b"
)
_ERROR_PAGE = (
    r"(?i)\b(?:bad gateway|internal server error|service unavailable|gateway time-?out)\b"
    r"|^curl: \(\d+\)|connection refused|cannot (?:get|post) /|404 (?:page )?not found"
)


def summary(role: CheckRole, output: str) -> Summary:
    if not output:
        return Summary()
    if role is CheckRole.TESTS:
        return _tests(output)
    failed, passed = _SIGNS[role]
    if role is CheckRole.LINT and " corrected" in output:  # RuboCop counts what it has just mended
        output = re.sub(r"\b(\d{1,9}) (offenses?) detected, \1 \2 corrected", "no offenses", output)
    # A commit that printed its hash was made, whatever a hook or a later `git status` said.
    if role is CheckRole.COMMIT and (line := _line(passed, output)):
        return Summary(True, line)
    if line := _line(failed, output):
        return Summary(False, line)
    line = _line(passed, output) if passed else ""
    if not line and role in (CheckRole.BUILD, CheckRole.LINT, CheckRole.TYPES):
        line = _every_task_passed(output)
    return Summary(True if line else None, line)


def _every_task_passed(output: str) -> str:
    """Turborepo's closing count."""
    if " successful, " not in output:
        return ""
    found = re.search(r"Tasks: +([1-9]\d{0,5}) successful, \1 total", output)
    return found[0] if found else ""


def shows_tests(output: str) -> bool:
    """Whether tests passed in it, whatever the command was called."""
    go_package = "ok  \t" in output and _line(_GO_PASSED, output)
    return bool(go_package) or any(_tally(line)["passed"] for line in _counted_lines(output))


def part_of(output: str, run: int, runs: int) -> str:
    """One run's result, when a line ran the same tests again and each run printed one."""
    lines = _counted_lines(output)
    return lines[run] if len(lines) == runs else output


def response(output: str, *, prints_code: bool) -> Summary:
    """Plain curl exits 0 on a 502, so only the status tells."""
    codes = [a or b for a, b in re.findall(_STATUS, output)]
    if prints_code and not codes:
        codes = re.findall(r"(?m)(?<![\d.])([1-5]\d\d|000)(?: [\d.]+s?)?$", output)
    if codes:
        return Summary("100" <= codes[-1] < "400", f"HTTP {codes[-1]}")
    error = re.search(_ERROR_PAGE, output)
    return Summary(False, error[0]) if error else Summary()


def warning(output: str) -> str:
    """A line that reports warnings, if there is one."""
    counted = r"\b[1-9]\d{0,5} warnings?\b|with warnings"
    return _line(counted, output) or _line(r"^\W{0,4}warning\b|: warning\b|^\(!\) ", output)


def did_not_compile(output: str) -> bool:
    return bool(_line(_COMPILE_FAILED, output))


def is_from_wrapper(line: str) -> bool:
    """`npm error` or `make: ***` says that something failed, but not which kind of thing."""
    return bool(_line(_SCRIPT_FAILED, line))


def without_wrapper_lines(output: str) -> str:
    if not _line(_SCRIPT_FAILED, output):
        return output
    return "\n".join(line for line in output.split("\n") if not is_from_wrapper(line))


def _line(pattern: str, output: str) -> str:
    """The first line that holds the pattern, in any case."""
    if not (found := find(f"(?im){pattern}", output)):
        return ""
    start = output.rfind("\n", 0, found[0]) + 1
    return output[start : start + 400].partition("\n")[0].strip(" =\t\r")


def _tests(output: str) -> Summary:
    blocks = [(line, _tally(line)) for line in _counted_lines(output)]
    counts = tuple(tally["passed"] for _, tally in blocks if tally["passed"])
    failed, passed = _SIGNS[CheckRole.TESTS]
    tallied = next((line for line, tally in blocks if tally["failed"]), "")
    if line := tallied or _line(failed, output):
        return Summary(False, line, counts)
    if counts:
        return Summary(True, next(line for line, tally in blocks if tally["passed"]), counts)
    green = _line(passed, output) or _every_task_passed(output)
    # A filter may keep "0 failed" and drop the line that counts the passes.
    whole = [line for line, _ in blocks if not re.fullmatch(_ONE_COUNT, line.lower())]
    nothing = whole[-1] if whole else _line(_NO_TESTS, output)
    if not nothing and (none := [line for line, _ in blocks if "fail" in line.lower()]):
        ran = re.search(rf"(?m)^Ran ({_N}) tests? across", output)  # Bun
        skipped = re.search(r"(?m)^ *[1-9]\d* (skip|todo)", output)
        if ran and ran[1] == "0":
            return Summary(False, ran[0], empty=True)
        return Summary(True, green or none[-1], (int(ran[1]),) if ran and not skipped else ())
    # One Go package without tests is not an empty run, when another has them.
    if nothing and not re.match(r"ok\s+[^\s(]", green):
        return Summary(False, nothing, empty=True)
    return Summary(True if green else None, green)


def _counted_lines(output: str) -> list[str]:
    lines = []
    for whole in filter(re.compile("[0-9]").search, output.split("\n")):
        lowered = whole.lower()
        if not any(map(lowered.__contains__, _COUNTED_WORDS)) or "time elapsed" in lowered:
            continue  # Maven times each class, and then gives the totals
        line = whole[:400].strip()
        if prefix := find(_PACKAGE_PREFIX, line):
            line = line[prefix[1] :]
        if find(_COUNTED, line.lower()):
            lines.append(line.strip(" ="))
    # unittest gives its total and its outcome on separate lines.
    for ran, outcome in re.findall(_UNITTEST, output) if "Ran " in output else ():
        lines.append(f"tests={ran} {outcome.replace('expected failures', 'known')}")
    return lines


def _tally(line: str) -> Counter[str]:
    """From "Failed: 2, Passed: 7", "# pass 7" or "7 passed, 2 failed"."""
    line = line.lower()
    if ctest := line.partition("% tests passed, ")[2]:
        failed, _, ran = ctest.partition(" tests failed out of ")
        line = f"{ran} tests, {failed} failed"
    out_of = rf"(?:passed: +|^\D*)({_N}) ?/ ?({_N})(?: (?:tests? )?passed)?\W{{0,3}}$"
    if "passed" in line and (share := re.search(out_of, line)):
        return Counter(passed=int(share[1]), failed=max(int(share[2]) - int(share[1]), 0))
    line = re.sub(rf"(failed: +{_N}) ?/ ?{_N}$", r"\1", line)
    pairs = re.findall(rf"([a-z]+)(?:[:=] *|(?<=[#ℹ] ....) )({_N})(?! [a-z]{{4}}|\d|\.\d|/)", line)
    pairs = pairs or [(word, n) for n, word in re.findall(rf"({_N}) ([a-z]+)", line)]
    tally = Counter[str]()
    for word, number in pairs:
        tally[_TALLIED.get(word, "")] += int(number)
    if "passed" not in tally:
        tally["passed"] = max(tally["ran"] - tally["failed"] - tally["skipped"], 0)
    return tally
