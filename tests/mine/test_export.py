import csv
import json
import re
from pathlib import Path

import duckdb
import pytest

from muster.base.errors import MusterError
from muster.base.home import machine_name
from muster.decisions.precision import Judgement, label_answer
from muster.decisions.record import decide
from muster.mine.export import export
from support.logs import Log

PAGE = Path(__file__).parents[2] / "docs" / "privacy.md"


@pytest.fixture
def turns(home):
    log = Log(home).user("fix it").run("pytest", "1 failed", code=1).say("Fixed. All tests pass.")
    turns = log.user("still broken").mine()
    label = label_answer("claim", turns[0].id, Judgement.REAL, version="1", drawn=True, fired=True)
    decide(home, "Label", label)
    return turns


def test_every_table_is_written_with_stable_ids_and_the_machines_name(muster, turns, tmp_path):
    muster("export", tmp_path)
    first = {p.stem: json.loads(p.read_text().splitlines()[0]) for p in tmp_path.glob("*.jsonl")}
    assert set(first) == {"turns", "calls", "claims", "hits", "labels"}
    assert {row.get("turn") or row["id"] for row in first.values()} == {turns[0].id}
    assert {row["machine"] for row in first.values()} == {machine_name()}


def test_the_documented_query_reads_many_machines_and_counts_a_shared_turn_once(
    home, muster, turns
):
    muster("export", "exports/laptop", "--machine", "laptop")
    Log(home, "s2").user("add it").say("Fixed. It works now.").user("thanks").mine()
    muster("export", "exports/desktop", "--machine", "desktop")
    query = re.search(r"```sql\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[1]
    assert duckdb.connect().sql(query).fetchall() == [("/work/shop", 2, 1)]


@pytest.mark.parametrize("typed", ["=1+1", "+1", "-2+3", "@SUM(A1)", "007", "1/2", "TRUE"])
def test_a_cell_stays_text_in_a_spreadsheet(home, muster, tmp_path, typed):
    Log(home).user(typed).say('naïve, "quoted"\nand\x1b]0;x').store()
    muster("export", tmp_path, "--format", "csv")
    with (tmp_path / "turns.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["prompt"], row["prose"]) == (f"'{typed}", 'naïve, "quoted"\nand␛]0;x')


def test_an_earlier_export_is_replaced_but_no_other_file(muster, turns, tmp_path):
    for _ in range(2):
        muster("export", tmp_path, "--format", "csv")
    (tmp_path / "labels.csv").write_text("name,street\n")
    assert "not an earlier export" in muster("export", tmp_path, "--format", "csv", code=1).stderr
    assert (tmp_path / "labels.csv").read_text() == "name,street\n"


def test_an_export_that_fails_leaves_the_earlier_one_as_it_was(home, muster, turns, tmp_path):
    muster("export", folder := tmp_path / "out")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    Log(home, "s2").user("more").mine()
    home.decisions_db.write_bytes(b"damaged" * 100)
    with pytest.raises(MusterError, match="damaged"):
        export(home, folder)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
