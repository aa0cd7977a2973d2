import sys

import pytest

from muster.base.home import private_folder
from support.logs import Log

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")


def test_folders_made_on_the_way_to_a_private_one_are_private(home):
    private_folder(home.cache / "vaults" / "notes")
    assert home.cache.stat().st_mode & 0o777 == 0o700


def test_data_is_private_even_in_a_folder_that_was_made_open(home, muster):
    home.data.mkdir(parents=True, mode=0o755)
    Log(home).user("fix it").say("Fixed.").user("still broken")
    muster("init", "--vault", "notes", "--backup", "--yes")
    muster("capture", "staging listens on port 8443")
    muster("night")
    written = list(home.data.rglob("*"))
    assert {"heartbeat.json", "backup.git", "reports"} <= {path.name for path in written}
    assert [path for path in written if path.stat().st_mode & 0o077] == []
