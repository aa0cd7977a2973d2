"""The router rule: a short marked block that tells an agent where facts live."""

from pathlib import Path

from muster.agents.profiles import found_agents, instructions
from muster.base.blocks import with_block, without_block
from muster.base.change import Change
from muster.base.document import Document
from muster.base.home import Home
from muster.context.budgets import user_instructions
from muster.vault.folder import INDEXES, configured_vault

BLOCK = "router"

_FINDING = """\
1. For a fact about my work, read the indexes in `{indexes}` first.
2. Failing that, run one `muster search "QUESTION"`, read the one note it names, and answer
   with the file and line.
3. Failing that, say that you do not know.
4. Capture a new fact with `muster capture "THE FACT"`. Never edit an index.
"""
_CONDUCT = """\
- Verify before you claim that work is done: run the check after your last edit, and say
  what you ran.
- After a mistake that was caught, propose the lesson and stop; I confirm it myself:
  `muster ledger propose --when W --dont D --instead I`.
- Propose what the next agent here should know: `muster context propose "THE FACT"`.
"""


def instruction_files(home: Home) -> list[Path]:
    """The user-level file of each agent on this machine. It need not exist yet."""
    return [user_instructions(home, agent) for agent in found_agents(home, instructions())]


def router_change(home: Home, path: Path) -> Change:
    """Add the block, or bring it up to date. Without a vault there is nothing to route to."""
    vault = configured_vault(home)
    finding = _FINDING.format(indexes=home.short(vault.root / INDEXES)) + "\n" if vault else ""
    document = Document.read(path)
    body = f"## Memory and lessons\n\n{finding}{_CONDUCT}"
    return document.edited(with_block(document.text, BLOCK, body, path))


def router_removal(path: Path) -> Change:
    """A file that held nothing else goes too."""
    document = Document.read(path)
    rest = without_block(document.text, BLOCK, path)
    if rest == document.text:
        return Change(path, document.raw, document.raw)
    return document.edited(rest) if rest or path.is_symlink() else Change(path, document.raw, None)
