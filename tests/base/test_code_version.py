import re
import shutil
from pathlib import Path

import pytest

from muster.base import code_version as versions

PACKAGE = Path(versions.__file__).parents[1]
SOURCES = {
    "top.py": "from muster.inner import (\n    one,\n    two,\n)\n",
    "inner/one.py": "def late():\n    from muster.deep import LIMIT\n",
    "inner/two.py": "from muster import top\n",
    "inner/unused.py": "UNUSED = 1\n",
    "deep.py": "LIMIT = 1\n",
}


def forget():
    for cached in (versions.code_version, versions._read, versions._file):
        cached.cache_clear()


@pytest.fixture
def version(tmp_path, monkeypatch):
    def of(sources, name="muster.top", folder="muster"):
        shutil.rmtree(tmp_path / folder, ignore_errors=True)
        for file, text in sources.items():
            (tmp_path / folder / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / folder / file).write_bytes(text.encode())
        monkeypatch.setattr(versions, "_PACKAGE", tmp_path / folder)
        forget()
        return versions.code_version(name)

    yield of
    forget()


@pytest.mark.parametrize("file", SOURCES)
def test_it_changes_with_what_is_imported_and_with_nothing_else(version, file):
    edited = SOURCES | {file: SOURCES[file] + "MORE = 2\n"}
    assert (version(edited) == version(SOURCES)) == ("unused" in file)
    assert version(edited, "muster.inner") != version(SOURCES, "muster.inner")


def test_line_ends_and_the_install_folder_make_no_difference(version):
    windows = {file: text.replace("\n", "\r\n") for file, text in SOURCES.items()}
    assert version(windows, folder="elsewhere") == version(SOURCES)


def test_a_module_that_is_not_there_is_an_error(version):
    with pytest.raises(FileNotFoundError):
        version(SOURCES, "muster.renamed")


def test_muster_imports_itself_only_in_the_form_that_is_followed():
    unseen = re.compile(r"(?m)^ *(from \.|import muster)")
    assert [path for path in PACKAGE.rglob("*.py") if unseen.search(path.read_text("utf-8"))] == []
