"""Commands and paths cut down to what a person needs to recognise them in a reason."""

from muster.base.shells.splitting import Command
from muster.base.text import one_line
from muster.detect.evidence.checks.launchers import operands
from muster.detect.evidence.checks.purpose import VALUED

_WIDTH = 36
_SUBCOMMAND_WORDS = {"git": 1, "gh": 2}


def command_label(command: Command) -> str:
    """`git -C /long/path commit -m "Why"` is `git commit`."""
    label, arguments = one_line(command.program, _WIDTH), command.words[1:]
    if label in _SUBCOMMAND_WORDS:
        arguments = operands(arguments, f"{VALUED} -R --repo")[: _SUBCOMMAND_WORDS[label]]
    elif addresses := [word.partition("://")[2] for word in arguments if "://" in word]:
        arguments = [addresses[0].partition("/")[0]]
    for word in arguments:
        if len(label) + len(word) >= _WIDTH or len(word.split()) != 1:
            return f"`{label} …`"
        label += f" {word}"
    return f"`{label}`"


def path_label(path: str) -> str:
    return path if len(path) <= _WIDTH else one_line(path.rpartition("/")[2], _WIDTH)
