"""What the first release offered keeps working. Never mend a failure by changing data/."""

import json
import tomllib

import pytest
from tests.support.released import DATA, offered, outcomes, run

COMMANDS = json.loads((DATA / "commands.json").read_text(encoding="utf-8"))
RUNS = json.loads((DATA / "runs.json").read_text(encoding="utf-8"))
SETTINGS = (DATA / "settings.toml").read_text(encoding="utf-8")


def test_every_command_takes_its_flags_and_choices():
    lost = []
    for command, had in COMMANDS.items():
        flags = [flag for flag in had["flags"] if flag not in ("--help", "--version")]
        ran = run(f"{command} --help {' '.join(flags)}")
        if ran.code or f"muster {command}".strip() not in ran.stdout:
            lost.append(f"{command}: {ran.stderr}")
        elif had["choices"]:
            _, has = next(offered(command))
            lost += [f"{command}: {one}" for one in had["choices"] if one not in has["choices"]]
    assert lost == []


@pytest.mark.parametrize("title", RUNS)
def test_commands_keep_their_exit_codes_json_keys_and_columns(released, title):
    broken = []
    now = outcomes(then["line"] for then in RUNS[title])
    for then, (line, ran, keys) in zip(RUNS[title], now, strict=True):
        assert ran.code == then["exit"], f"muster {line}\n{ran.stdout}{ran.stderr}"
        # A key that was null may have any type now.
        lost = [old for old in then["keys"] if not any(_is_under(new, old) for new in keys)]
        broken += [f"muster {line}: {key}" for key in lost]
    assert not broken, "\n".join(broken)


def _is_under(new, old):
    return new == old or new.startswith((f"{old}:", f"{old}.", f"{old}["))


def _complaints(home, settings):
    (home / ".config/muster/config.toml").write_text(settings, encoding="utf-8")
    ran = run("doctor")
    return [line for line in (ran.stdout + ran.stderr).splitlines() if "config.toml:" in line]


def test_every_setting_is_accepted(released):
    assert _complaints(released, SETTINGS) == []
    assert _complaints(released, '[model]\npreset = "claude"\nname = "small"') == []
    # Or a section that nothing reads would pass.
    for section in tomllib.loads(SETTINGS):
        assert _complaints(released, f"[{section}]\nmisspelt = 1"), section
