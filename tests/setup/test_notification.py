import pytest

from muster.setup.notification import notify
from support.programs import Programs, posix_only

pytestmark = posix_only
TEXT = "\"; $(echo run) 'x'"


@pytest.mark.parametrize(
    ("platform", "program", "carrier"),
    [
        ("linux", "notify-send", '"$4"'),
        ("darwin", "osascript", '"$8"'),
        ("win32", "powershell.exe", '"$MUSTER_BODY"'),
    ],
)
def test_the_text_arrives_as_data(tmp_path, monkeypatch, platform, program, carrier):
    programs = Programs(tmp_path, monkeypatch)
    programs.add(program, f'printf %s {carrier} > "$HERE/got"')
    notify(programs.home, TEXT, wait=10, platform=platform)
    assert programs.calls(program) == []  # every test runs with MUSTER_NOTIFY=off
    home = programs.home._replace(env={"PATH": str(programs.folder)})
    notify(home, TEXT, wait=10, platform=platform)
    assert (programs.folder / "got").read_text() == TEXT
