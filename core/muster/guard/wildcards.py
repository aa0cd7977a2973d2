"""Comparing words and folders with a rule's wildcards, in linear time."""

from muster.base.shells.command import Quoted


def fits(pattern: str, text: str) -> bool:
    """`*` stands for any text, and `[*]` for a star."""
    if "*" not in pattern:
        return pattern == text
    first, *rest = (part.replace("\0", "*") for part in pattern.replace("[*]", "\0").split("*"))
    if not rest:
        return first == text
    at = len(first)
    for part in rest[:-1]:
        if (found := text.find(part, at)) < 0:
            return False
        at = found + len(part)
    return text.startswith(first) and text.endswith(rest[-1]) and len(text) - len(rest[-1]) >= at


def literal(text: str) -> str:
    """The pattern that fits only this text."""
    return text.replace("*", "[*]")


def is_one_of(folders: tuple[str, ...], operand: str, shell: str) -> bool:
    """Whether the operand names one of these folders, or everything in it."""
    if not operand or isinstance(operand, Quoted):
        return False
    if shell != "bash" or _has_drive(operand):
        operand = operand.replace("\\", "/")
    names = _names(operand)
    if len(names) > 1 and names[-1] == "*":
        names.pop()
    return any(_same(folder, names, shell) for folder in folders)


def _same(folder: str, names: list[str], shell: str) -> bool:
    wanted = _names(folder.replace("\\", "/"))
    if len(wanted) != len(names):
        return False
    if wanted[0] == "?:" and len(names[0]) == 2 and _has_drive(names[0]):
        wanted[0] = names[0]
    if _has_drive(wanted[0]) or (shell != "bash" and wanted[0].startswith(("$", "%"))):
        wanted, names = [w.lower() for w in wanted], [n.lower() for n in names]
    return all(map(fits, wanted, names))


def _names(path: str) -> list[str]:
    """An absolute path starts with an empty name. `${HOME}` and `${HOME:?}` become `$HOME`."""
    first, *rest = path.split("/")
    if first.startswith("${") and first.endswith("}"):
        first = "$" + first[2:-1].partition(":?")[0]
    return [first, *filter(None, rest)]


def _has_drive(path: str) -> bool:
    return path[1:2] == ":" and path[0].isalpha()
