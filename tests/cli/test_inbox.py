from muster.vault.folder import INBOX
from support.billing_vault import ANA, BILLING, NOTES, billing_vault, inbox_facts, text_of


def test_lines_are_routed_then_settled_from_the_command_line(home, clock, muster):
    vault = billing_vault(home)
    home.settings_file.unlink()
    (vault.root / INBOX).write_text("Ana prefers tabs\nbuy coffee\nbilling cut-over is 2 May\n")
    where = ("--vault", vault.root)

    report = muster("inbox", "--json", *where).json
    assert [(one["file"], one["line"]) for one in report["filed"]] == [(ANA, 9)]
    assert [one["line"] for one in report["waiting"]] == [1, 2]
    assert (
        "has 2 lines"
        in muster("inbox", "file", 2, "billing", "--replace", 3, *where, code=1).stderr
    )
    muster("inbox", *where, "file", 2, "billing", "--replace", 1)
    muster("inbox", "--dry-run", "drop", 1, *where, code=2)
    muster("inbox", "edit", 1, "buy tea", *where)
    assert muster("inbox", "drop", 1, *where).stdout == "Dropped: buy tea\n"
    assert "## Now\n- billing cut-over is 2 May" in text_of(vault, BILLING)

    (vault.root / ANA).write_text(NOTES[ANA])
    assert muster("inbox", *where, code=1).stdout.startswith("NO ECHO: Ana prefers tabs")
    (lost,) = muster("inbox", "list", "--json", *where).json["no_echo"]
    muster("inbox", "put-back", lost["id"], *where)
    assert inbox_facts(vault) == ["Ana prefers tabs"]
