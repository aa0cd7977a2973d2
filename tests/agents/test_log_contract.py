"""What holds for every agent's logs, run over each recording. A new agent adds nothing here."""

import gzip
import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from muster.agents import registry
from muster.agents.profiles import profile, reader
from muster.agents.recognition import reader_of
from muster.agents.registry import NAMES
from muster.agents.tail import last_turns
from muster.base.home import Home
from muster.logs.log import Log
from muster.logs.transcript import Transcript
from muster.logs.turn import Origin
from support.logs import imported
from support.recordings import counts, recordings

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "no last line end": lambda text: text.rstrip("\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def reader_for(path):
    log = Log(path, brief=True)
    return reader_of(log, log.head())


def logs_in(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file() and reader_for(path))


def text_logs_in(folder):
    """Not the databases and archives, which cannot be cut short or saved in another encoding."""
    return [path for path in logs_in(folder) if b"\0" not in path.read_bytes()]


def largest(folder):
    return max(logs_in(folder), key=lambda path: path.stat().st_size, default=folder)


def fullest(folders):
    """For the slower checks: of each agent's recordings, the largest in each format."""
    by_size = sorted(folders, key=lambda folder: largest(folder).stat().st_size)
    return sorted({(one.parent, largest(one).suffix): one for one in by_size}.values())


def each(folders):
    return pytest.mark.parametrize("folder", list(folders), ids=lambda folder: folder.name)


FULLEST = fullest(recordings())


@pytest.fixture
def elsewhere(tmp_path):
    return Home.find({"HOME": str(tmp_path / "another home")})


@pytest.mark.parametrize("agent", NAMES)
def test_an_agent_has_a_recording_that_its_reader_knows(agent):
    known = {reader_for(log).agent for folder in recordings(agent) for log in logs_in(folder)}
    assert known == {agent}, f"see tests/agents/README.md, and add tests/agents/{agent}/data"


def test_every_agents_folder_is_registered():
    folders = {path.parent.name for path in Path(registry.__file__).parent.glob("*/profile.py")}
    assert folders == set(NAMES) >= {folder.parents[1].name for folder in recordings()}


@each(recordings())
def test_a_recording_is_found_in_its_usual_place_and_gives_its_counts(home, folder):
    expected = {"refuted": 0} | counts(folder)
    shutil.copytree(folder, home.user / expected.pop("place"))
    run, turns = imported(Home.find({**home.env, "PWD": str(home.user)}))
    prose = {turn.id: turn.prose for turn in turns}
    refutations = [t for t in turns if "still broken" in t.prompt and t.origin is Origin.PERSON]
    assert expected == {
        "sessions": len({turn.session for turn in turns}),
        "messages": sum(turn.origin is not Origin.MACHINE for turn in turns),
        "calls": Counter(call.outcome for turn in turns for call in turn.calls),
        "refuted": sum("Fixed." in prose[turn.previous] for turn in refutations),
    }
    assert (run.problems, run.silent) == ([], [])
    assert not any("Done!" in text or "check first" in text for text in prose.values())


@each(recordings())
def test_reading_again_or_reading_a_moved_copy_changes_nothing(home, folder, tmp_path):
    files = sorted(folder.rglob("*"))
    _, before = imported(home, folder)
    run, again = imported(home, folder)
    assert (run.files, again) == (0, before)
    assert imported(home, shutil.copytree(folder, tmp_path / "moved"))[1] == before
    assert sorted(folder.rglob("*")) == files


@each(recordings())
def test_the_stop_hook_reads_the_last_turn_as_an_import_does(home, folder):
    agent, used = reader_for(log := largest(folder))
    if used != reader(agent, profile(agent).readers[0]):
        pytest.skip("a live session is not written in this format")
    last = last_turns(log, agent)[-1]
    stored = {turn.id: turn for turn in imported(home, log)[1]}[last.id]
    assert last == stored._replace(project="", position=last.position)


@each(folder for folder in FULLEST if text_logs_in(folder))
def test_logs_read_as_they_grow_end_as_logs_read_once(home, elsewhere, folder, tmp_path):
    folder = shutil.copytree(folder, tmp_path / "logs")
    _, clean = imported(elsewhere, folder)
    whole = {path: path.read_bytes() for path in text_logs_in(folder)}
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


@each(folder for folder in FULLEST if text_logs_in(folder))
def test_a_log_saved_another_way_reads_the_same(home, folder, tmp_path):
    _, clean = imported(home, folder)
    for form, save in SAVED_AS.items():
        saved = shutil.copytree(folder, tmp_path / form / "logs")
        for path in text_logs_in(saved):
            path.write_bytes(save(path.read_bytes().decode()))
        fresh = Home.find({**home.env, "MUSTER_HOME": str(tmp_path / form / "muster")})
        run, turns = imported(fresh, saved)
        assert (turns, run.problems) == (clean, []), form


@each(FULLEST)
def test_a_log_is_known_by_its_content_alone(home, elsewhere, folder, tmp_path):
    renamed = Path(shutil.copy(log := largest(folder), tmp_path / "saved.txt"))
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


@each(folder for folder in FULLEST if largest(folder).suffix == ".jsonl")
def test_no_field_of_a_wrong_type_stops_a_reader_or_reaches_the_store(folder, tmp_path):
    source = largest(folder)
    lines, path = source.read_bytes().splitlines(), tmp_path / "log.jsonl"
    agent, reader = reader_for(source)

    @settings(max_examples=20)
    @given(st.data())
    def check(data):
        changed = list(lines)
        for number in data.draw(st.lists(st.integers(0, len(lines) - 1), max_size=16)):
            changed[number] = json.dumps(spoiled(json.loads(lines[number]), data)).encode()
        path.write_bytes(b"\n".join(changed))
        reader.read(talk := Transcript(Log(path), agent))
        batch = talk.batch()
        for draft in batch.drafts():
            for value in (vars(draft) | {"branches": None}).values():
                assert (
                    value is None or value.encode() is not None
                    if isinstance(value, str)
                    else abs(value or 0) < 2**63
                )

    check()
