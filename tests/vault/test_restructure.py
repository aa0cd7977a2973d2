import pytest

from muster.decisions.record import undo
from muster.vault.lint.linter import lint
from support.vaults import make_vault, snapshot

BLOCKS = """\
{old}
- Prototype works

{new}
Shipped the beta to
twelve customers.
- [ ] Pricing
"""
AFTER = """\
---
type: project
status: active
---
# Shop
Intro.

## Now
- Shipped the beta to twelve customers. (as of 2026-12-03)
- [ ] Pricing (as of 2026-12-03)

## Never drift

## Decisions

## Links
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## Status – 2026-09-03", "## Status – 2026-12-03"),
        ("### status - 3 Sep 2026", "### STATUS (as of December 3, 2026)"),
        ("**Status – 2026-09-03**", "**Status — 2026-12-03**"),
        ("## Status – 2026-09-03", "**Status – 2026-12-03**"),
        ("**Status – 2026-09-03**", "## Status – 2026-12-03"),
        ("## 2026-09-03 update", "## 2026-12-03: Status"),
    ],
)
def test_the_newest_block_becomes_now_and_all_move_verbatim(home, clock, muster, old, new):
    blocks = BLOCKS.format(old=old, new=new).replace("\n", "\r\n")
    vault = make_vault(home, {"Shop.md": f"# Shop\r\nIntro.\r\n\r\n{blocks}\r\n## Links\r\n"})
    before = snapshot(vault.root)
    result = muster("now", "restructure", "shop", "--yes", "--vault", vault.root)
    assert "+## Now" in result.stderr
    assert (vault.root / "Shop.md").read_bytes() == AFTER.replace("\n", "\r\n").encode()
    assert blocks.encode() in (vault.root / "Shop.history.md").read_bytes()
    assert lint(vault) == []
    undo(home)
    assert snapshot(vault.root) == before


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("## Status – 2026-09-03\nx\n", [], "--yes"),
        ("## Status – 03/04/2026\nx\n", ["--yes"], "a.md:1: 03/04/2026 is ambiguous"),
        ("```\n## Status – 2026-09-03\n```\n", ["--yes"], "has no blocks"),
    ],
)
def test_nothing_changes_without_agreement_or_in_doubt(home, muster, text, flags, cause):
    vault = make_vault(home, {"a.md": text})
    assert cause in muster("now", "restructure", "a", *flags, "--vault", vault.root, code=1).stderr
    assert snapshot(vault.root) == {"a.md": text.encode()}
