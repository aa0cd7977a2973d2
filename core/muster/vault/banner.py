"""The banner: the only prose in the indexes, a short paragraph on top of the registry."""

from muster.base import clock
from muster.base.blocks import block_body, without_block
from muster.base.change import Change
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.text import count, markdown_text, one_line
from muster.vault.catalog import read_catalog
from muster.vault.folder import Vault, is_history
from muster.vault.generated import REGISTRY
from muster.vault.indexes import BANNER, with_banner
from muster.vault.note_brief import NoteBrief

RECENT_DAYS = 7
MAX_NAMES = 12

_NO_STATUS = "Could not judge what is stale: no note has a status or a review date."


def banner_text(vault: Vault) -> str:
    """What moved and what is stale, naming as many notes as the cap has room for."""
    catalog, today, cap = read_catalog(vault), clock.today(), vault.house.caps.banner_words
    ages = {e.file: (today - e.moved).days for e in catalog.managed if e.moved}
    moved = [e for e in catalog.managed if 0 <= ages.get(e.file, -1) < RECENT_DAYS]
    moved.sort(key=lambda entry: ages[entry.file])
    stale = [entry for entry in catalog.watched if catalog.stale(entry, today)]
    stale.sort(key=lambda entry: not entry.active)
    unsure = [entry for entry in catalog.watched if not catalog.freshness(entry, today).judged]
    all_clear = "Nothing is stale." if catalog.watched else _NO_STATUS
    plain = sum(not is_history(file) for file in catalog.entries) - len(catalog.watched)
    if 0 < len(catalog.watched) < plain:
        all_clear += f" Could not judge {plain:,} notes that have no status."
    for names in range(MAX_NAMES, -1, -1):
        news = f"Moved this week: {_listed(moved, names)}." if moved else "Nothing moved this week."
        debts = [f"Stale: {_listed(stale, names)}."] if stale else []
        debts += [f"Could not judge: {_listed(unsure, names)}."] if unsure else []
        text = " ".join([news, *(debts or [all_clear])])
        if len(text.split()) <= cap:
            break
    return " ".join(text.split()[:cap])


def _listed(entries: list[NoteBrief], names: int) -> str:
    if not names:
        return count(len(entries), "note")
    more = f" and {len(entries) - names:,} more" if len(entries) > names else ""
    return ", ".join(markdown_text(entry.title, 60) for entry in entries[:names]) + more


def banner_change(vault: Vault, text: str) -> Change:
    """Put this paragraph on top of the registry. Nothing changes while there is no registry."""
    paragraph, cap = one_line(text, 10_000), vault.house.caps.banner_words
    if len(paragraph.split()) > cap:
        raise MusterError(
            f"The banner has {len(paragraph.split())} words, and its cap is {cap}",
            hint="Shorten it, or raise banner_words under [caps] in the vault's _muster.toml.",
        )
    document = Document.read(vault.root / REGISTRY)
    if not document.exists:
        return Change(document.path, None, None)
    index = without_block(document.text, BANNER, document.path)
    # A comment or fence would swallow the index below it.
    return with_banner(document, index, paragraph.replace("<!--", "<!-").lstrip("`~ "))


def current_banner(vault: Vault) -> str:
    document = Document.read(vault.root / REGISTRY)
    return block_body(document.text, BANNER, document.path) or ""
