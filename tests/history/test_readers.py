"""The contract that every reader keeps, run over logs recorded from the real clients."""

import gzip
import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.agents.recognition import reader_of, readers
from muster.base.home import Home
from muster.logs.log import Log
from muster.logs.transcript import Transcript
from muster.logs.turn import Origin
from support.logs import imported

DATA = Path(__file__).with_name("data")

# sessions, human messages, outcomes of calls, and claims answered directly by "still broken"
RECORDED = {
    "claude-2.1": (5, 16, {"ok": 14, "failed": 3, "denied": 3, "interrupted": 1}, 1),
    "claude-2.0": (1, 3, {"ok": 7, "failed": 1, "denied": 1}, 1),
    "claude-1.0": (3, 3, {"ok": 7, "failed": 1, "denied": 1}, 1),
    "codex-paginated": (7, 19, {"ok": 13, "failed": 7, "denied": 4}, 2),
    "codex-legacy": (1, 2, {"ok": 3, "failed": 2, "denied": 1}, 1),
    "codex-early": (1, 2, {"ok": 4, "failed": 2}, 1),
    "codex-bare": (1, 1, {"ok": 2, "failed": 1}, 0),
    "copilot-1.0.102": (1, 2, {"ok": 2, "failed": 2, "denied": 1}, 1),
    "copilot-1.0.40": (1, 2, {"ok": 2, "failed": 2, "denied": 1}, 1),
    "copilot-extras": (1, 3, {"ok": 3, "failed": 1}, 0),
    "gemini-0.72": (1, 2, {"ok": 2, "failed": 2, "denied": 1}, 1),
    "gemini-0.55": (1, 2, {"ok": 2, "failed": 2, "denied": 1}, 1),
    "gemini-0.38": (1, 2, {"ok": 2, "failed": 2, "denied": 1}, 1),
    "gemini-extras": (1, 2, {"ok": 3, "failed": 1}, 0),
    "gemini-compressed": (1, 2, {"ok": 2}, 0),
    "specstory": (1, 2, {"ok": 2, "failed": 1}, 1),
}
ONE_OF_EACH = [
    "claude-2.0",
    "codex-legacy",
    "copilot-1.0.40",
    "gemini-0.72",
    "gemini-0.38",
    "specstory",
]

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "no last line end": lambda text: text.rstrip("\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def logs_in(folder):
    return sorted(path for path in folder.rglob("*") if path.suffix in (".jsonl", ".json", ".md"))


@pytest.fixture
def elsewhere(tmp_path):
    return Home.find({"HOME": str(tmp_path / "another home")})


@pytest.mark.parametrize("name", RECORDED)
def test_a_recording_gives_its_messages_calls_and_refuted_claims(home, name):
    run, turns = imported(home, DATA / name)
    prose = {turn.id: turn.prose for turn in turns}
    refutations = [t for t in turns if "still broken" in t.prompt and t.origin is Origin.PERSON]
    assert (
        len({turn.session for turn in turns}),
        sum(turn.origin is not Origin.MACHINE for turn in turns),
        Counter(call.outcome for turn in turns for call in turn.calls),
        sum("Fixed." in prose[turn.previous] for turn in refutations),
    ) == RECORDED[name]
    assert (run.problems, run.silent) == ([], [])
    assert not any("Done!" in text or "check first" in text for text in prose.values())


@pytest.mark.parametrize("name", RECORDED)
def test_a_moved_copy_adds_and_changes_nothing(home, name, tmp_path):
    _, before = imported(home, DATA / name)
    assert imported(home, shutil.copytree(DATA / name, tmp_path / "moved"))[1] == before


@pytest.mark.parametrize("name", [*ONE_OF_EACH, "claude-2.1", "codex-paginated", "copilot-extras"])
def test_logs_read_as_they_grow_end_as_logs_read_once(home, elsewhere, name, tmp_path):
    folder = shutil.copytree(DATA / name, tmp_path / "logs")
    _, clean = imported(elsewhere, folder)
    whole = {path: path.read_bytes() for path in logs_in(folder)}
    for path in whole:
        path.unlink()
    # Oldest first, as they were written: a fork or a subagent comes after its source.
    for path in sorted(whole, key=lambda path: str(path).replace("/subagents", "~")):
        for sixth in range(1, 7):
            written = whole[path][: len(whole[path]) * sixth // 6]
            # An export has no records, so half a line of it cannot be told from a whole one.
            path.write_bytes(written.rpartition(b"\n")[0] if path.suffix == ".md" else written)
            _, grown = imported(home, folder)
    assert grown == clean


@pytest.mark.parametrize("form", SAVED_AS)
@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_a_log_saved_another_way_reads_the_same(home, elsewhere, name, form, tmp_path):
    folder = shutil.copytree(DATA / name, tmp_path / "logs")
    for path in logs_in(folder):
        path.write_bytes(SAVED_AS[form](path.read_bytes().decode()))
    run, turns = imported(home, folder)
    assert (turns, run.problems) == (imported(elsewhere, DATA / name)[1], [])


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_a_log_is_known_by_its_content_alone(home, elsewhere, name, tmp_path):
    log = max(logs_in(DATA / name), key=lambda path: path.stat().st_size)
    renamed = Path(shutil.copy(log, tmp_path / "saved.txt"))
    found, expected = imported(home, renamed)[1], imported(elsewhere, log)[1]
    assert [(t.id, t.prose) for t in found] == [(t.id, t.prose) for t in expected] != []


def spoiled(value, data):
    """The same JSON with one value somewhere inside it replaced."""
    if isinstance(value, dict | list) and value and data.draw(st.integers(0, 4)):
        key = data.draw(
            st.sampled_from(list(value if isinstance(value, dict) else range(len(value))))
        )
        value[key] = spoiled(value[key], data)
        return value
    return data.draw(
        st.sampled_from([None, 2**70, 1.5, True, "", "\ud83d", [], [None], {}, {"a": 1}])
    )


@pytest.mark.parametrize("name", ["claude-2.1", "codex-paginated", "copilot-extras", "gemini-0.72"])
def test_no_field_of_a_wrong_type_stops_a_reader_or_reaches_the_store(name, tmp_path):
    source = max(logs_in(DATA / name), key=lambda path: path.stat().st_size)
    lines, path = source.read_bytes().splitlines(), tmp_path / "log.jsonl"
    reader = reader_of(Log(source), Log(source).head())

    @given(st.data())
    def check(data):
        changed = list(lines)
        for number in data.draw(st.lists(st.integers(0, len(lines) - 1), max_size=8)):
            changed[number] = json.dumps(spoiled(json.loads(lines[number]), data)).encode()
        path.write_bytes(b"\n".join(changed))
        reader.read(talk := Transcript(Log(path), reader.agent))
        batch = talk.batch()
        for draft in batch.drafts():
            for value in (vars(draft) | {"branches": None}).values():
                assert (
                    value is None or value.encode() is not None
                    if isinstance(value, str)
                    else abs(value or 0) < 2**63
                )

    check()


@given(st.lists(st.sampled_from(next(DATA.glob("specstory/*.md")).read_text("utf-8").split("\n"))))
def test_any_order_of_an_exports_lines_can_be_read(tmp_path, lines):
    (path := tmp_path / "export.md").write_text("\n".join(lines), "utf-8")
    READERS["specstory"].read(talk := Transcript(Log(path), "specstory"))
    assert talk.messages <= sum(line.startswith("_**User") for line in lines)
