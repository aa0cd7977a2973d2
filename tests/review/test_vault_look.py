from muster.review.vault_look import configured_catalog, one_look
from support.vaults import make_vault, write_files


def test_kinds_listed_together_see_the_same_vault_and_the_next_look_is_fresh(home):
    vault = make_vault(home, {"a.md": ""}, configured=True)
    with one_look():
        assert list(configured_catalog(home).entries) == ["a.md"]
        write_files(vault.root, {"b.md": ""})
        assert list(configured_catalog(home).entries) == ["a.md"]
    assert list(configured_catalog(home).entries) == ["a.md", "b.md"]
