import itertools
import os
import signal
import sys
import threading

import pytest

from muster.model.client import find_model
from muster.vault.folder import INBOX, history_file
from muster.vault.inbox import capture
from muster.vault.routing.route import route
from support.billing_vault import (
    ANA,
    BILLING,
    NOTES,
    WEBSITE,
    billing_vault,
    inbox_facts,
    rewrite,
    text_of,
)
from support.model import FakeModel, runs
from support.vaults import write_files

HISTORY = history_file(BILLING)
IMPOSSIBLE = "billing: staging listens on port 9443 (as of 2026-02-30)"


@pytest.fixture
def vault(home, clock):
    return billing_vault(home)


@pytest.mark.parametrize(
    ("fact", "project", "owner"),
    [
        ("[[Website]] refunds are explained by billing", "", WEBSITE),
        ("the Billing API retries three times", "", BILLING),
        ("BILLING retries three times", "", BILLING),
        ("Website: Ana wrote the footer", "billing-api", WEBSITE),
        ("retries stop after three tries", "billing-api", BILLING),
        ("Ana reviews billing refunds", "billing-api", BILLING),
        ("Ana prefers tabs", "untied-repository", ANA),
    ],
)
def test_a_line_with_one_clear_owner_is_filed_verbatim_in_its_log(vault, fact, project, owner):
    capture(vault, fact, project=project)
    (filed,) = route(vault).filed
    assert filed.file == owner
    assert text_of(vault, owner).split("\n")[filed.line - 1] == f"- 2026-12-21: {fact}"
    assert text_of(vault, owner).startswith(NOTES[owner])
    assert inbox_facts(vault) == []


@pytest.mark.parametrize(
    ("fact", "project", "reason"),
    [
        ("buy more coffee", "", "names no note"),
        ("see https://example.com/billing", "", "names no note"),
        ("Ana reviews the website", "", "More than one note"),
        ("the website has a new footer", "billing-api", "More than one note"),
        ("billing cut-over moved to 21 January", "", f"Now line 1 of {BILLING}: Moving"),
        ("after the firewall work, staging is on port 9443", "billing-api", "Now line 2 of"),
    ],
)
def test_an_unclear_or_superseding_line_stays_with_its_reason(vault, fact, project, reason):
    capture(vault, fact, project=project)
    routing = route(vault)
    assert reason in routing.waiting[0].reason
    assert (routing.touched, routing.no_echo, inbox_facts(vault)) == ([], [], [fact])
    assert all(text_of(vault, file) == text for file, text in NOTES.items())


@pytest.mark.parametrize(
    ("fact", "project", "owner"),
    [
        ("Mark prefers tabs", "", "Mark Osei.md"),
        ("on Fridays, ask Mark", "", "Mark Osei.md"),
        ("Priya's desk is upstairs", "", "people/Priya Nair.md"),
        ("Mark: prefers tabs", "billing-api", "Mark Osei.md"),
        ("Mark added the retries", "billing-api", BILLING),
        ("Mark Chen prefers tabs", "", None),
        ("Mark the parcel as fragile", "", None),
        ("coffee leaves a mark", "", None),
        ("Tom prefers tabs", "", None),
    ],
)
def test_a_first_name_is_enough_when_one_person_has_it(vault, fact, project, owner):
    people = dict.fromkeys(
        ["Mark Osei.md", "Tom Berg.md", "Tom Ito.md"], "---\ntype: person\n---\n"
    )
    write_files(vault.root, {**people, "people/Priya Nair.md": "Runs support.\n"})
    capture(vault, fact, project=project)
    assert [filed.file for filed in route(vault).filed] == ([owner] if owner else [])


def test_a_hub_is_not_named_by_an_everyday_word(vault):
    (vault.root / "Work.md").write_text("---\ntype: hub\n---\n# Work\n")
    capture(vault, "the work on billing refunds is done")
    capture(vault, "Work closes for a week in August")
    assert [filed.file for filed in route(vault).filed] == [BILLING, "Work.md"]


def test_search_finds_the_owner_but_an_everyday_title_or_a_tie_does_not(vault):
    notes = {
        "Home.md": "# Home\nStart here: work, trips and books\n",
        "mail.md": "Receipts go out through the Postmark relay\n",
        "a.md": "Backups run nightly to the attic disk\n",
        "b.md": "Backups run weekly to the cellar disk\n",
    }
    write_files(vault.root, notes)
    staying = ["I am working from home on Fridays", "backups fill the disk"]
    for fact in ["the Postmark relay drops attachments", *staying]:
        capture(vault, fact)
    assert [filed.file for filed in route(vault).filed] == ["mail.md"]
    assert inbox_facts(vault) == staying


def test_an_item_is_filed_whole_and_one_that_only_opens_alike_is_no_repeat(vault):
    item = "- [ ] Ana deploys with\n  ```sh\n  make {}\n  ```\n"
    (vault.root / INBOX).write_text(item.format("web") + item.format("api"))
    routing = route(vault)
    filed = (item.format("web") + item.format("api")).replace("] ", "] 2026-12-21: ")
    assert text_of(vault, ANA) == f"{NOTES[ANA]}\n## Log\n{filed}"
    assert (text_of(vault, INBOX), routing.no_echo, route(vault).no_echo) == ("", [], [])


def test_files_keep_their_encoding_and_other_lines(vault):
    (vault.root / INBOX).write_bytes("# Inbox\r\n\r\nAna mag Käse\r\nunclear".encode("utf-16"))
    (vault.root / ANA).write_bytes(NOTES[ANA].replace("\n", "\r\n").encode("utf-8-sig"))
    route(vault)
    assert (vault.root / INBOX).read_bytes().decode("utf-16") == "# Inbox\r\n\r\nunclear"
    expected = f"{NOTES[ANA]}\n## Log\n- 2026-12-21: Ana mag Käse\n"
    assert (vault.root / ANA).read_bytes() == expected.replace("\n", "\r\n").encode("utf-8-sig")


def test_a_line_that_a_sync_brings_back_is_not_filed_again(vault):
    capture(vault, "Ana prefers tabs")
    old_inbox = text_of(vault, INBOX)
    route(vault)
    (vault.root / INBOX).write_text(old_inbox * 2)
    assert route(vault).no_echo == []
    assert (text_of(vault, ANA).count("tabs"), inbox_facts(vault)) == (1, [])


def test_a_dry_run_changes_nothing(vault):
    capture(vault, "Ana prefers tabs")
    assert [filed.file for filed in route(vault, dry_run=True).filed] == [ANA]
    assert (text_of(vault, ANA), inbox_facts(vault)) == (NOTES[ANA], ["Ana prefers tabs"])
    assert not vault.home.decisions_db.exists()


def test_a_note_that_would_swallow_the_line_does_not_stop_the_others(vault):
    rewrite(vault, ANA, "Works", "```\nWorks")
    capture(vault, "Ana prefers tabs")
    capture(vault, "billing retries three times")
    routing = route(vault)
    assert [filed.file for filed in routing.filed] == [BILLING]
    assert "would not be read" in routing.waiting[0].reason


def test_the_model_chooses_and_the_replaced_line_moves_to_history(home, vault):
    fake = FakeModel(home, {"note": BILLING, "replace": 2})
    capture(vault, "staging is on port 8443")
    capture(vault, "staging is on port 9443")
    routing = route(vault, find_model(home))
    assert "2. staging is on port 8443" in fake.prompts[1]
    assert [(f.file, f.by) for f in routing.filed] == [(HISTORY, "fake"), (BILLING, "fake")]
    assert text_of(vault, BILLING) == NOTES[BILLING].replace(
        "Staging listens on port 8080 (as of 2026-12-20)",
        "staging is on port 9443 (as of 2026-12-21)",
    )
    assert "- Staging listens on port 8080 (as of 2026-12-20)\n" in text_of(vault, HISTORY)


@pytest.mark.parametrize(
    "reply",
    [
        {"note": "../outside.md"},
        {"note": "_index/projects.md"},
        {"note": INBOX},
        {"note": BILLING, "replace": 3},
        {"note": BILLING, "replace": 0},
        "I would put it in billing.",
        runs("sys.exit(3)"),
    ],
)
def test_a_bad_reply_is_reported_and_loses_nothing(home, vault, reply):
    FakeModel(home, reply)
    capture(vault, "billing retries three times")
    before = {path: path.read_bytes() for path in vault.root.rglob("*.md")}
    assert route(vault, find_model(home)).failures
    assert {path: path.read_bytes() for path in vault.root.rglob("*.md")} == before
    assert not (home.user / "outside.md").exists()


def test_the_model_is_not_asked_twice_about_a_line_it_declined(home, vault):
    fake = FakeModel(home, {"note": None})
    capture(vault, "buy more coffee")
    route(vault, find_model(home))
    assert "found no note" in route(vault, find_model(home)).waiting[0].reason
    assert len(fake.calls) == 1


def test_a_new_lint_error_restores_the_note_as_the_person_left_it(home, vault):
    fake = FakeModel(home, {"note": BILLING, "replace": 2}, {"note": BILLING}, {"note": ANA})
    rewrite(vault, BILLING, "Adyen.", "Adyen, for now.")
    rewrite(vault, ANA, "type: person", "type: person\nstatus: asleep")  # an old error
    edited = text_of(vault, BILLING)
    for fact in (IMPOSSIBLE, "billing retries three times", "Ana prefers tabs"):
        capture(vault, fact)

    routing = route(vault, find_model(home))
    assert [restored.file for restored in routing.restored] == [BILLING]
    assert (text_of(vault, BILLING), (vault.root / HISTORY).exists()) == (edited, False)
    assert inbox_facts(vault) == [IMPOSSIBLE, "billing retries three times"]
    assert sorted(routing.touched) == [INBOX, ANA]

    fake.will_reply({"note": BILLING})
    assert "lint error" in route(vault, find_model(home)).waiting[0].reason
    assert inbox_facts(vault) == [IMPOSSIBLE]


def test_a_note_edited_while_the_model_thinks_is_left_alone(home, vault):
    edit = f"open({str(vault.root / ANA)!r}, 'a').write('Mine.'); print('{{\"note\": \"{ANA}\"}}')"
    FakeModel(home, runs(edit))
    capture(vault, "Ana prefers tabs")
    assert "changed since" in route(vault, find_model(home)).failures[0]
    assert (text_of(vault, ANA), inbox_facts(vault)) == (NOTES[ANA] + "Mine.", ["Ana prefers tabs"])


def test_a_line_that_vanishes_during_the_run_has_no_echo(home, vault):
    FakeModel(home, runs(f"open({str(vault.root / INBOX)!r}, 'w'); print('{{\"note\": null}}')"))
    capture(vault, "buy more coffee")
    assert [lost.fact for lost in route(vault, find_model(home)).no_echo] == ["buy more coffee"]


@pytest.mark.parametrize(
    ("old", "new", "closest"),
    [
        ("retries 3 times", "retries 5 times", "a number changed"),
        ("retries 3 times", "never retries 3 times", "a negation changed"),
        ("- 2026-12-21: billing retries 3 times\n", "", ""),
    ],
)
def test_a_fact_that_is_saved_over_has_no_echo_at_the_next_run(vault, old, new, closest):
    capture(vault, "billing retries 3 times")
    capture(vault, "billing export retries 3 or 4 times")
    route(vault)
    rewrite(vault, BILLING, old, new)
    (lost,) = route(vault).no_echo
    assert lost.fact == "billing retries 3 times"
    assert closest in lost.closest
    assert route(vault).no_echo == []


def test_rewording_a_fact_or_renaming_its_note_keeps_the_echo(vault):
    capture(vault, "billing retries 3 times")
    capture(vault, "Ana prefers tabs")
    route(vault)
    rewrite(vault, BILLING, "billing retries 3 times", "we retry billing calls 3 times")
    (vault.root / ANA).rename(vault.root / "Ana.md")
    assert route(vault).no_echo == []


def killed_at(step, work):
    """Run in a child that is killed just before its nth rename, removal or database visit."""
    if (child := os.fork()) == 0:
        steps = itertools.count()

        def watch(event, arguments):
            counts = event in ("os.rename", "os.remove", "sqlite3.connect")
            if counts and ".cache" not in str(arguments[0]) and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            sys.addaudithook(watch)
            work()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_kill_at_any_point_loses_nothing_and_files_nothing_twice(home, clock):
    choose = (
        "fact = call['prompt'].split('<fact>')[1]; print(json.dumps("
        f"{{'note': {ANA!r}}} if 'Ana' in fact else {{'note': {BILLING!r}, 'replace': 2}}))"
    )
    FakeModel(home, runs(choose))
    for step in itertools.count():
        vault = billing_vault(home, f"notes-{step}")
        (vault.root / INBOX).write_text("staging is on port 9443\nAna prefers tabs\n")
        if not killed_at(step, lambda vault=vault: route(vault, find_model(home))):
            break
        clock.advance(days=1)  # an undated line would now be written differently
        capture(vault, "Ana has a cat")
        assert route(vault, find_model(home)).no_echo == []
        everything = "".join(path.read_text() for path in vault.root.rglob("*.md"))
        counts = [everything.count(text) for text in ("9443", "8080", "tabs", "a cat")]
        assert (counts, inbox_facts(vault)) == ([1, 1, 1, 1], []), f"killed at step {step}"
        assert list(vault.root.rglob(".*")) == []
    assert step > 10


def test_captures_that_arrive_during_routing_are_each_filed_once(vault):
    facts = [f"Ana read chapter {number}." for number in range(40)]
    writer = threading.Thread(target=lambda: [capture(vault, fact) for fact in facts])
    writer.start()
    while writer.is_alive() or inbox_facts(vault):
        assert route(vault).no_echo == []
    route(vault)
    assert [text_of(vault, ANA).count(fact) for fact in facts] == [1] * 40


@pytest.mark.skipif(os.name == "nt", reason="an open file cannot be replaced there")
def test_a_line_appended_without_the_lock_at_the_last_instant_survives(vault, monkeypatch):
    capture(vault, "Ana prefers tabs")
    replace = os.replace

    def append_first(draft, target, **options):
        if str(target).endswith(INBOX):
            with open(target, "a") as inbox:
                inbox.write("typed in a shell\n")
        replace(draft, target, **options)

    monkeypatch.setattr(os, "replace", append_first)
    route(vault)
    assert inbox_facts(vault) == ["typed in a shell"]
