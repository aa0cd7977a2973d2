"""What `muster init --vault` adds to a folder: only files that it lacks."""

import os
from pathlib import Path

from muster.base.change import Change
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.vault.catalog import read_catalog
from muster.vault.folder import INBOX, Vault, is_bare, open_vault
from muster.vault.indexes import plan_from
from muster.vault.settings import HouseRules

_STARTERS = {
    INBOX: "",
    "_eval/golden.toml": """\
# Questions that the notes must be able to answer. `muster eval` asks them.
#
# [[question]]
# id = "billing-cutover"
# question = "When is the billing cut-over?"
# answer = "14 January"   # or a list of accepted answers
# tier = "index"          # index, search or deep
# expires = 2027-01-15    # optional
""",
}


def missing_files(home: Home, folder: Path) -> list[Change]:
    """The inbox, the question file and the indexes. The folder itself need not exist."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise MusterError(f"{folder} is not a folder", hint="Give the folder that holds the notes.")
    new = not folder.exists() or is_bare(folder)
    vault = Vault(home, folder.resolve(), HouseRules()) if new else open_vault(home, folder)
    catalog = read_catalog(vault)
    evicted = {vault.root / lost.file for lost in catalog.unseen}
    wanted = [Change(vault.root / file, None, text.encode()) for file, text in _STARTERS.items()]
    wanted += plan_from(catalog, create=True).changes
    return [c for c in wanted if not os.path.lexists(c.path) and c.path not in evicted]
