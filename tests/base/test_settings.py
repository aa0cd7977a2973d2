from dataclasses import dataclass
from datetime import date

import pytest

from muster.base.errors import MusterError
from muster.base.settings import change_settings, section


@dataclass(frozen=True)
class Watch:
    name: str
    until: date | None = None


@dataclass(frozen=True)
class Night:
    max_calls: int = 5
    notify: bool = True
    files: tuple[str, ...] = ()
    watch: tuple[Watch, ...] = ()


def test_no_file_means_the_defaults(home):
    assert section(home, "night", Night) == Night()


def test_case_dashes_and_quoted_values_are_forgiven(home, configure):
    configure('[Night]\nMax-Calls = "7"\nnotify = "No"\nfiles = "a.md"\n')
    assert section(home, "night", Night) == Night(7, False, ("a.md",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[night]\n\nmax_cals = 1\n", r"toml:3: unknown key 'max_cals'\nDid you mean max_calls\?"),
        ("\n[nigth]\n", r"toml:2: unknown section 'nigth'\nDid you mean night\?"),
        ("[night]\nmax_calls = 'many'\n", r"toml:2: max_calls is 'many'\nWrite a whole number"),
        ("[night]\nfiles = [“a”]\n", r"toml:2: not valid TOML.*\nReplace the curly quotes"),
        ('[night]\nfiles = "C:\\Users"\n', r"toml:2: not valid TOML.*\nDouble each backslash"),
        ("[night]\nwatch = [\n{name='a'},\n{until=2027-01-01}]\n", r"toml:4: name is missing"),
    ],
)
def test_a_mistake_is_named_with_its_line(home, configure, text, message):
    configure(text)
    with pytest.raises(MusterError, match=message):
        section(home, "night", Night)


def test_a_change_keeps_comments_and_spelling(home, configure):
    configure("# mine\n[Night]\nMax-Calls = 1  # few\n")
    change_settings(home, "night", max_calls=2).apply()
    assert home.settings_file.read_text() == "# mine\n[Night]\nMax-Calls = 2  # few\n"
