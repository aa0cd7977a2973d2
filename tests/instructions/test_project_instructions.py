import json
import os
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.instructions.mending import mended, plan_mending
from muster.instructions.named_paths import named_paths
from muster.instructions.project_instructions import ProjectInstructions
from muster.instructions.sentence_parts import passages_of
from support.nights import every_byte
from support.repositories import committed, put, run_git

CASES = json.loads(Path(__file__).with_name("cases.json").read_text("utf-8"))
RATES = "def rate(hour):\n    return 2\n"
BEFORE = {"tides/rates.py": RATES, "tides/gauge.py": "GAUGE = 1\n", "tides/cli.py": "pass\n"}
MOVE = {"tides/rates.py": None, "tides/tariff.py": RATES, "tides/gauge.py": None}


def check(home, root):
    return ProjectInstructions(home, root).check()


def found(home, root):
    return [(one.file, one.line, one.target) for one in check(home, root).findings]


def tides(home, text, file="CLAUDE.md"):
    return committed(home.user / "tides", {**BEFORE, file: text}, MOVE)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(home, case):
    first, *rest = case["commits"]
    root = committed(home.user / "project", {**first, case["file"]: case["text"]}, *rest)
    if "depth" in case:
        run_git(home.user, "clone", "-q", f"--depth={case['depth']}", root.as_uri(), "shallow")
        root = home.user / "shallow"
    put(root, case.get("untracked", {}))
    result = check(home, root)
    assert [(one.line, one.rule, one.target) for one in result.findings] == [
        (one["line"], one["rule"], one["target"]) for one in case["findings"]
    ]
    for one, wanted in zip(result.findings, case["findings"], strict=True):
        assert wanted.get("fix", "") in f"{one.message} {one.fix}"
    assert any("shallow" in limit for limit in result.limits) == ("depth" in case)


@pytest.mark.parametrize(
    ("line", "new"),
    [
        ("See `tides/rates.py:14`.", "See `tides/tariff.py:14`."),
        ("See ./tides/rates.py.", "See ./tides/tariff.py."),
        ("See `tides\\rates.py`.", "See `tides\\tariff.py`."),
        ("See `rates.py`, or `old_rates.py`.", "See `tariff.py`, or `old_rates.py`."),
        ("[rates.py](tides/rates.py#top)", "[tariff.py](tides/tariff.py#top)"),
        ("[the rates](mdc:tides/rates.py)", "[the rates](mdc:tides/tariff.py)"),
        ("Run `python -m tides.rates`.", "Run `python -m tides.tariff`."),
        ("- `tides/gauge.py`: calibration", ""),
        ("Calibration is in `tides/gauge.py`, so read it.", None),
    ],
)
def test_a_line_is_mended_in_its_own_spelling(home, line, new):
    assert mended(check(home, tides(home, line)).findings) == new


def test_a_drawing_of_folders_is_read_with_its_parents(home):
    tree = "```\nproject/\n└── tides/\n    ├── cli.py\n    └── rates.py  # prices\n```\n"
    (one,) = check(home, tides(home, tree)).findings
    assert (one.line, one.path, mended([one])) == (
        5,
        "tides/rates.py",
        "    └── tariff.py  # prices",
    )


def test_a_remark_beside_a_drawn_folder_is_read(home):
    tree = "```\n├── tides/  # cli.py, gauge.py\n```\n"
    assert found(home, tides(home, tree)) == [("CLAUDE.md", 2, "gauge.py")]


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("Never guess a price: edit `tides/tariffs.py`.", "Did you mean tides/tariff.py?"),
        ("- `tides/moon.py`: the phases", "Name what took its place, or drop the words."),
        ("For a new port, edit `tides/ports.py`.", None),
        ("Run `pytest tides/one_test.py`.", None),
        ("Run `echo 1 > tides/gauge.py`.", None),
    ],
)
def test_a_file_that_git_never_had_counts_only_where_the_line_points_at_it(home, line, fix):
    findings = check(home, tides(home, line)).findings
    assert [one.fix for one in findings] == ([fix] if fix else [])


def test_a_list_of_files_that_never_existed_is_a_plan(home):
    plan = "".join(f"- `tides/{name}.py`: to come\n" for name in ("moon", "sun", "wind", "rain"))
    assert found(home, tides(home, f"{plan}- `tides/gauge.py`")) == [
        ("CLAUDE.md", 5, "tides/gauge.py")
    ]


def test_a_task_can_be_a_file_and_have_an_alias(home):
    files = {"mise.toml": "[tasks.ci]\n", "mise-tasks/lint/all.sh": '#MISE alias=["tidy"]\n'}
    text = "`mise run ci`, `mise run lint:all`, `mise run tidy`, `mise run ship`"
    assert found(home, committed(home.user / "p", {**files, "AGENTS.md": text})) == [
        ("AGENTS.md", 1, "ship")
    ]


def test_a_doubtful_line_counts_only_if_it_was_written_before_the_thing_went(home):
    root = tides(home, "If it drifts, look in `tides/gauge.py`.\n")
    committed(root, {"AGENTS.md": "Until the spring we had `tides/gauge.py`.\n"})
    assert found(home, root) == [("CLAUDE.md", 1, "tides/gauge.py")]


def test_a_file_that_always_had_the_same_name_is_not_offered_as_the_mend(home):
    root = home.user / "tides"
    committed(root, {**BEFORE, "wind/gauge.py": "W = 2", "CLAUDE.md": "`tides/gauge.py`"}, MOVE)
    assert [one.replacement for one in check(home, root).findings] == [""]


def test_a_floor_is_wrong_only_below_the_languages_own(home):
    manifest = '[project]\nrequires-python = ">=3.12"\ndependencies = ["flask>=3.1"]\n'
    text = "- Python 3.10+\n- Python 3.12+\n- Flask 2.0+\n"
    root = committed(home.user / "p", {"pyproject.toml": manifest, "CLAUDE.md": text})
    (one,) = check(home, root).findings
    assert mended([one]) == "- Python 3.12+"


def test_a_renamed_script_is_mended(home):
    def scripts(name):
        return {"package.json": json.dumps({"scripts": {name: "tsc --noEmit"}})}

    root = home.user / "kiosk"
    committed(root, {**scripts("types"), "CLAUDE.md": "Check types: `pnpm types`"}, scripts("tc"))
    assert mended(check(home, root).findings) == "Check types: `pnpm tc`"


def test_a_script_that_moved_into_a_package_is_dead_only_at_the_root(home):
    scripts = json.dumps({"scripts": {"db:seed": "x", "db:wipe": "y"}})
    text = "Run npm run db:seed first.\n\n- `db:wipe` empties it\n\n## In api\n`npm run db:seed`\n"
    moved = {"package.json": "{}", "api/package.json": json.dumps({"scripts": {"db:seed": "x"}})}
    root = committed(home.user / "kiosk", {"package.json": scripts, "CLAUDE.md": text}, moved)
    assert found(home, root) == [("CLAUDE.md", 1, "db:seed"), ("CLAUDE.md", 3, "db:wipe")]


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("pubspec.yaml", "name: a\ndependencies:\n  {}: ^1.0.0\n"),
        ("a.csproj", '<PackageReference Include="{}" Version="1.0" />'),
        ("Gemfile", "gem '{}'\n"),
        ("go.mod", "require (\n\texample.com/x/{} v1.0.0\n)\n"),
        ("requirements.txt", "{}>=1\n"),
    ],
)
def test_a_dropped_package_in_each_kind_of_manifest(home, name, form):
    first = {name: form.format("oldlog"), "AGENTS.md": "We log with `oldlog`, then `newlog`."}
    root = committed(home.user / "p", first, {name: form.format("newlog")})
    assert found(home, root) == [("AGENTS.md", 1, "oldlog")]


def test_the_twin_that_missed_an_edit_is_named(home):
    rules = "".join(f"- Keep to rule number {n} always\n" for n in range(10))
    twins = {"CLAUDE.md": f"# For Claude\n{rules}", "GEMINI.md": f"# For Gemini\n{rules}"}
    root = committed(home.user / "p", twins)
    assert found(home, root) == []
    committed(root, {"CLAUDE.md": twins["CLAUDE.md"].replace("3 always", "3 on weekdays")})
    assert found(home, root) == [("GEMINI.md", 5, "CLAUDE.md")]


def test_a_move_is_seen_before_it_is_committed(home):
    root = committed(home.user / "tides", {**BEFORE, "CLAUDE.md": "`tides/rates.py`"})
    run_git(root, "mv", "tides/rates.py", "tides/tariff.py")
    (one,) = check(home, root).findings
    assert (one.cause, one.replacement) == (None, "tides/tariff.py")


def test_ignored_files_imports_and_the_agents_own_notes_are_read_and_fixtures_are_not(home):
    stale = "See `tides/rates.py`.\n"
    root = tides(home, "@docs/style.md\n")
    committed(root, {"docs/style.md": stale, "tests/fixtures/CLAUDE.md": stale})
    put(root, {".gitignore": "CLAUDE.local.md", "CLAUDE.local.md": stale, "docs/agents.md": stale})
    folder = "".join(c if c.isalnum() else "-" for c in str(root.resolve()))
    put(home.user / ".claude/projects" / folder / "memory", {"MEMORY.md": stale})
    assert [(Path(one.file).name, one.severity) for one in check(home, root).findings] == [
        ("MEMORY.md", "warning"),
        ("CLAUDE.local.md", "error"),
        ("style.md", "error"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_mending_keeps_every_other_byte(home, encoding):
    text = "# Marée\r\n\r\nSee `tides/rates.py`.\r\n- `tides/gauge.py`: gauge\r\nEnd"
    root = tides(home, text.encode(encoding))
    (change,) = plan_mending(root, check(home, root).findings)
    assert change.after == "# Marée\r\n\r\nSee `tides/tariff.py`.\r\nEnd".encode(encoding)


@pytest.mark.skipif(sys.platform == "win32", reason="needs sh and links")
def test_nothing_of_the_repository_is_run_and_no_byte_changes(home):
    root = tides(home, "If it fails, see `tides/rates.py`, `tides/gauge.py` and `data/`.\n")
    committed(root, {"data/a.json": "{}"}, {"data/a.json": None})
    program, mark = home.user / "program", home.user / "ran"
    program.write_text(f"#!/bin/sh\ntouch '{mark}'\ncat\n")
    program.chmod(0o755)
    put(root, {".gitattributes": "* filter=x diff=x\n"})
    os.symlink("CLAUDE.md", root / "AGENTS.md")
    os.utime(root / "CLAUDE.md", (0, 0))
    keys = "core.fsmonitor core.pager filter.x.clean diff.x.textconv diff.external gpg.program"
    for key in keys.split():
        run_git(root, "config", key, str(program))
    run_git(root, "config", "log.showSignature", "true")
    before = every_byte(root), every_byte(root / ".git")
    assert len(found(home, root)) == 3
    assert (every_byte(root), every_byte(root / ".git")) == before
    assert not mark.exists()
    run_git(root, "status")
    assert mark.exists()


def test_a_partial_clone_fetches_nothing_and_says_what_it_lacks(home):
    root = tides(home, "`tides/gauge.py`, `make pdf`")
    committed(root, {"Makefile": "pdf:\n"}, {"Makefile": "all:\n"})
    run_git(root, "config", "uploadpack.allowFilter", "true")
    run_git(home.user, "clone", "-q", "--filter=blob:none", root.as_uri(), "partial")
    before = every_byte(home.user / "partial/.git")
    result = check(home, home.user / "partial")
    assert [one.target for one in result.findings] == ["pdf", "tides/gauge.py"]
    assert "lacks the contents" in result.limits[0]
    assert every_byte(home.user / "partial/.git") == before


def test_the_lines_that_name_a_thing_come_with_their_commits(home):
    project = ProjectInstructions(home, tides(home, "`tides/rates.pyc`\n\n`tides/rates.py`\n"))
    (one,) = project.lines_naming("./tides/rates.py")
    assert (one.line, one.added.subject, one.removed.subject) == (3, "Step 1", "Step 2")


def test_the_command_gives_json_and_an_exit_code(home, muster):
    root = tides(home, "See `rates.py`.", "tides/AGENTS.md")
    ran = muster("lint", "--project", str(root / "tides"), "--json", code=1)
    (one,) = ran.json["findings"]
    assert (one["file"], one["target"]) == ("AGENTS.md", "rates.py")
    put(root, {"tides/AGENTS.md": "See `tariff.py`."})
    assert (
        muster("lint", "--project", root).stderr == "No stale line found in 1 instruction file.\n"
    )


def test_a_folder_without_history_says_so(home, muster):
    put(home.user / "plain", {"CLAUDE.md": "[a](docs/a.md)", "package.json": "{"})
    ran = muster("lint", "--project", "plain", code=1)
    assert "broken-link" in ran.stdout
    assert "no git repository" in ran.stderr
    assert "package.json is not valid" in ran.stderr


PIECES = ["`", "```", "\n", "a/b.py", "[x](", ")", "# ", "- ", "├── ", "{a,b}", ". ", " ", "|", "@"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_every_passage_and_path_is_on_the_line_that_it_names(text):
    lines = text.split("\n")
    passages = passages_of(lines)
    assert all(one.text in lines[one.line - 1] for one in passages)
    assert all(one.at <= len(one.passage.text) for one in named_paths(passages))


@pytest.mark.parametrize(
    "pin",
    [
        {"mise.toml": "[tools]\ngo = { version = '1.25.5' }\n"},
        {".mise.toml": '[tools]\ngo = "1.25"\n'},
        {".tool-versions": "golang 1.25.5\n"},
    ],
)
def test_a_version_managers_pin_bears_out_a_stated_version(home, pin):
    files = {"go.mod": "module ferry\n\ngo 1.24.0\n", "CLAUDE.md": "- Go 1.25.x\n- Go 1.21.x\n"}
    assert found(home, committed(home.user / "ferry", files | pin)) == [("CLAUDE.md", 2, "Go 1.21")]
