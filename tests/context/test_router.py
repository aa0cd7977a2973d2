from muster.context.router import instruction_files, router_change, router_removal
from support.hooks import write


def test_the_block_follows_the_set_up_and_leaves_no_trace(home, configure):
    theirs = write(home.user / ".claude" / "CLAUDE.md", "")
    theirs.write_bytes(b"# Mine\r\n")
    (home.user / ".codex").mkdir()
    files = instruction_files(home)
    assert [path.name for path in files] == ["CLAUDE.md", "AGENTS.md"]

    for path in files:
        router_change(home, path).apply()
    assert "muster ledger propose" in theirs.read_text()
    assert "muster search" not in theirs.read_text()
    assert not router_change(home, theirs)
    (home.user / "vault").mkdir()
    configure('[vault]\nfolder = "~/vault"\n')
    router_change(home, theirs).apply()
    assert theirs.read_text().count("~/vault/_index") == 1

    for path in files:
        router_removal(path).apply()
    assert (theirs.read_bytes(), files[1].exists()) == (b"# Mine\r\n", False)


def test_the_command_asks_first_and_can_be_undone(home, muster):
    muster("context", "router", "AGENTS.md", code=1)
    assert not (home.user / "AGENTS.md").exists()
    muster("context", "router", "AGENTS.md", "--yes")
    assert "muster:router" in (home.user / "AGENTS.md").read_text()
    muster("undo")
    assert not (home.user / "AGENTS.md").exists()
