from support.vaults import make_vault


def test_the_ids_of_one_listing_stay_put_while_lines_go(home, muster):
    vault = make_vault(home, {"_inbox.md": "- one\n- two\n- three\n"}, configured=True)
    first, second, _ = (row["id"] for row in muster("inbox", "list", "--json").json["waiting"])
    assert first in muster("inbox", "list").stdout
    muster("inbox", "drop", first)
    muster("inbox", "drop", second)
    muster("inbox", "drop", second, code=1)
    muster("inbox", "drop", "two", code=2)
    assert (vault.root / "_inbox.md").read_text() == "- three\n"
