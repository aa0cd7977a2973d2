import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.vault.inbox import capture
from muster.vault.search.ask import search, searching
from support.vaults import make_vault, managed, write_files

THREE = {
    "billing.md": managed(log=["2026-12-02: staging listens on port 8443"]),
    "garden.md": "# Garden\nThe tomatoes need water twice a week.\nWe met Zoë at the café.\n",
    "trip.md": "# Holiday\n## Flights\nThe roadtrip starts in Lisbon.\n",
}


def best(vault, question, **options):
    answer = search(vault, question, **options)
    return answer.outcome, answer.lines[0].file, answer.lines[0].line


@pytest.mark.parametrize(
    ("question", "file", "line"),
    [
        ("When is the billing cut-over?", "billing.md", 7),
        ("which PORT does staging listen on", "billing.md", 9),
        ("What happened on 2 December 2026?", "billing.md", 9),
        ("Where did we meet Zoe?", "garden.md", 3),
        ("Where does the road trip start?", "trip.md", 3),
    ],
)
def test_a_three_note_vault_answers_with_file_and_line(home, question, file, line):
    assert best(make_vault(home, THREE), question) == ("found", file, line)


def test_it_says_weak_or_nothing_and_names_the_words_that_match_nowhere(home):
    vault = make_vault(home, THREE)
    weak = search(vault, "Do the tomatoes need water or fertiliser weekly?")
    assert (weak.outcome, weak.missing) == ("weak", ["fertiliser", "weekly"])
    nothing = search(vault, "Which kubernetes operator manages the staging certificates?")
    assert (nothing.outcome, nothing.notes) == ("nothing", ["billing.md"])


@pytest.mark.parametrize(
    ("question", "file"),
    [
        ("数据库的端口是多少？", "zh.md"),
        ("端口", "zh.md"),
        ("会議はいつですか", "ja.md"),
        ("배포는 언제 하나요?", "ko.md"),
    ],
)
def test_cjk_questions_work(home, question, file):
    notes = {
        "zh.md": "生产数据库使用端口5432。",
        "ja.md": "次の会議は火曜日です。",
        "ko.md": "배포는 금요일에 합니다.",
    }
    answer = search(make_vault(home, {**THREE, **notes}), question)
    assert answer.outcome != "nothing"
    assert (answer.lines[0].file, answer.lines[0].text) == (file, notes[file])


@pytest.mark.parametrize("when", ["on 9 March 2026", "in March 2026", "in March"])
def test_a_time_in_the_question_lifts_the_note_of_that_time(home, when):
    days = ["2026-01-05", "2026-03-09", "2026-07-01"]
    vault = make_vault(home, {f"{day}.md": "Deployed the site.\n" for day in days})
    assert search(vault, f"What was deployed {when}?").notes == [
        "2026-03-09.md", "2026-01-05.md", "2026-07-01.md"
    ]  # fmt: skip


def test_any_typed_text_is_a_valid_question(home):
    syntax = st.sampled_from(['"', "*", "NEAR(", " OR ", "a:", "-", "^", "\0", "\ud800", "port "])
    with searching(make_vault(home, THREE)) as searcher:

        @given(st.lists(syntax | st.text(max_size=8), max_size=6).map("".join))
        def ask(typed):
            assert set(searcher.ask(typed).notes) <= THREE.keys()

        ask()
        assert searcher.ask("port " * 100_000).outcome == "found"


@pytest.mark.parametrize("typed", ["-which port", "-which-port", "--port"])
def test_a_question_may_start_with_a_dash(home, muster, typed):
    make_vault(home, THREE, configured=True)
    assert muster("search", typed, "--json").json["notes"] == ["billing.md"]


def test_an_empty_vault_knows_nothing(home):
    assert search(make_vault(home), "anything at 3 May 2026").outcome == "nothing"


def test_the_index_follows_edits_moves_and_deletions(home):
    vault = make_vault(home, THREE)
    assert search(vault, "tomatoes").notes == ["garden.md"]
    write_files(vault.root, {"garden.md": THREE["garden.md"].replace("tomatoes", "potatoes")})
    (vault.root / "trip.md").rename(vault.root / "away.md")
    (vault.root / "billing.md").unlink()
    answer = search(vault, "tomatoes potatoes Lisbon staging")
    assert (sorted(answer.notes), answer.missing) == (
        ["away.md", "garden.md"],
        ["tomatoes", "staging"],
    )


def test_a_captured_fact_is_found_in_the_inbox(home):
    vault = make_vault(home, THREE)
    capture(vault, "the deploy key rotates on Fridays", project="shop")
    assert best(vault, "when does the shop deploy key rotate") == ("found", "_inbox.md", 1)
    with searching(vault) as searcher:
        assert searcher.ask("deploy key", inbox=False).notes == []


def test_musters_own_text_is_never_searched_and_history_only_on_request(home):
    own = ["_index/a.md", "_eval/a.md", "_reports/a.md", ".trash/a.md", "a.sync-conflict-1.md"]
    hub = "<!-- muster:children -->\n- zebra\n<!-- /muster:children -->\n"
    vault = make_vault(home, {**dict.fromkeys([*own, "a.history.md"], "zebra"), "hub.md": hub})
    assert search(vault, "zebra").missing == ["zebra"]
    assert search(vault, "zebra", history=True).notes == ["a.history.md"]


def test_reports_are_not_searched_when_musters_folder_is_in_the_vault(home, monkeypatch, muster):
    monkeypatch.setenv("MUSTER_HOME", str(home.user / "notes" / "muster"))
    vault = make_vault(home, {"muster/data/reports/day.md": "zebra"})
    assert muster("search", "zebra", "--json", "--vault", vault.root).json["notes"] == []


def test_a_note_that_could_not_be_read_is_named_with_the_answer(home, muster):
    vault = make_vault(home, {".Plans.md.icloud": ""})
    assert "Plans.md" in muster("search", "plans", "--vault", vault.root).stderr


def test_damage_deep_in_the_index_does_not_stop_an_answer(home):
    vault = make_vault(home, THREE)
    with searching(vault) as searcher:
        (vault.cache / "search.db").write_bytes(b"damaged" * 9_000)
        assert searcher.ask("tomatoes").notes == ["garden.md"]


def test_jsonl_answers_each_question_in_order(home, muster):
    make_vault(home, THREE, configured=True)
    asked = '{"question": "tomatoes"}\n{"question": ""}\n'
    first, second = map(json.loads, muster("search", "--jsonl", stdin=asked).stdout.splitlines())
    text = "The tomatoes need water twice a week."
    assert first["lines"][0] == {"file": "garden.md", "line": 2, "text": text}
    assert (first["outcome"], second["outcome"]) == ("found", "nothing")


@pytest.mark.parametrize("question", ["widget0", "shop"])
def test_the_cited_text_is_the_cited_lines_own_and_is_given_once(home, question):
    vault = make_vault(home, {"Shop.md": "---\ntype: memo\n---\nThe widget0 owner is Platform.\n"})
    cited = [(line.line, line.text) for line in search(vault, question).lines]
    assert cited == [(4, "The widget0 owner is Platform.")]


def test_a_name_that_no_note_has_tells_more_than_another_missing_word(home):
    vault = make_vault(home, THREE)
    assert search(vault, "Does anyone water the tomatoes?").outcome == "weak"
    assert search(vault, "Does Marta water the tomatoes?").outcome == "nothing"
    assert search(vault, "Does Marta Water The Tomatoes?").outcome == "weak"


def test_a_word_that_no_note_has_finds_a_longer_one_that_starts_with_it(home):
    vault = make_vault(home, {**THREE, "db.md": "We run PostgreSQL 16.\n"})
    assert best(vault, "postgres") == ("found", "db.md", 1)


def test_a_word_of_the_same_family_lifts_its_line(home):
    vault = make_vault(home, {"a.md": "The striker is happy.\n", "b.md": "The striker is injured."})
    assert search(vault, "the striker's injury").notes == ["b.md", "a.md"]


def test_in_a_tiny_vault_half_the_words_on_one_line_are_weak_and_not_nothing(home):
    vault = make_vault(home)
    capture(vault, "staging listens on 8443")
    assert best(vault, "staging port") == ("weak", "_inbox.md", 1)


def test_a_heading_that_only_stands_near_the_words_is_not_cited(home):
    assert [line.line for line in search(make_vault(home, THREE), "Lisbon").lines] == [3]


def test_an_item_of_a_frontmatter_list_is_found_by_its_key(home):
    film = "---\ngenre:\n  - Noir\ndirector:\n  - Ann Lee\nyear: 1982\n---\n"
    vault = make_vault(home, {"Night Train.md": film})
    line = search(vault, "Who is the director of Night Train?").lines[0]
    assert (line.line, line.text) == (5, "Ann Lee")


def test_a_line_of_a_note_that_the_question_names_is_found_by_a_kindred_word(home):
    film = "---\ngenre: Noir\nyear: 1982\nlength: 117\ndirector: Ann Lee\n---\n"
    lines = search(make_vault(home, {"Night Train.md": film}), "who directed Night Train").lines
    assert "director: Ann Lee" in [line.text for line in lines[:2]]


SHOP = {
    "Hosting.md": "# Hosting\n- Database backups are kept for 35 days.\n- The queue is RabbitMQ.\n",
    "Billing.md": "# Billing\n- An invoice number is never used twice.\n\n## Log\n"
    "- 2026-12-02: staging listens on port 8443\n",
    "Gift cards.md": "# Gift cards\n## Now\n- Cards can be bought online (as of 2026-12-11)\n"
    "## Decisions\n- 2026-12-04: A gift card is valid for 24 months.\n",
}


@pytest.mark.parametrize("more", [{}, {"Lunch.md": "The canteen has a long table.\n"}])
def test_the_word_after_how_is_no_subject(home, more):
    answer = search(make_vault(home, SHOP | more), "How long are backups kept?")
    assert (answer.outcome, answer.missing, answer.lines[0].line) == ("found", [], 2)


def test_a_newer_line_that_says_another_thing_of_the_notes_subject_is_not_put_first(home):
    assert best(make_vault(home, SHOP), "how long is a gift card valid")[1:] == ("Gift cards.md", 5)


def test_a_reader_is_spared_the_lines_far_behind_the_best_and_a_program_is_not(home, muster):
    make_vault(home, SHOP, configured=True)
    question = "which port does staging use"
    assert muster("search", question).stdout.splitlines()[1:] == [
        "Billing.md:5: 2026-12-02: staging listens on port 8443"
    ]
    assert len(muster("search", question, "--json").json["lines"]) > 1
