"""One spelling for a folder, however a shell, a variable or another system writes it.

A location is a list of names that starts with "" for the root, or with a drive such as "c:". This
is on the path of the pre-tool hook, so it imports no library.
"""

from muster.guard.wildcards import fits

_HOME = "/home/~/"  # with the slash, `$HOME.bak` is no home
_VARIABLES = {
    "home": _HOME, "userprofile": _HOME, "homepath": "/Users/~/",
    "homedrive": "c:", "systemdrive": "c:", "systemroot": "c:/Windows", "windir": "c:/Windows",
    "programfiles": "c:/Program Files",
}  # fmt: skip
_EVERYTHING = ("*", "**", "*.*")
_USUAL_DRIVES = ("c", "d", "e", "f", "g", "h")
"""Git Bash's `/c` is a drive, but `/w` is more likely a folder in a container."""
_LONGEST = 1_000


def locate(path: str, shell: str, here: "list[str] | None", known: dict[str, str]) -> list[str]:
    """`known` are variables. A path that cannot be placed keeps its first name, such as `$OUT`."""
    path = expanded(path, shell, known)
    if shell != "bash" or _has_drive(path) or path.startswith("\\\\"):
        path = path.replace("\\", "/").removeprefix("//?/").removeprefix("//./")
    first, *rest = path.split("/")
    if first.lower() in ("$pwd", "${pwd}", "%cd%", "~+"):
        first = "."
    if first == "~root":
        first, rest = "", ["root", *rest]
    elif first == "~" or (first[:1] == "~" and shell == "bash" and first[1:].isidentifier()):
        first, rest = "", ["home", first[1:] or "~", *rest]
    if not first or (len(first) == 2 and (_has_drive(first) or first == "?:")):
        names = [first.lower()]
    elif first[0] in "$%" or ":" in first:
        names = [first.replace("{", "").replace("}", "").partition(":?")[0]]
    else:
        names, rest = list(here or ["."]), [first, *rest]
    for name in rest:
        if name == ".." and (len(names) > 1 or _is_placed(names)) and names[-1] != "..":
            names = names[:-1] or names
        elif name not in ("", "."):
            names.append(name)
    return _unmounted(names)


def expanded(word: str, shell: str, known: dict[str, str]) -> str:
    """With the value of each variable whose value is known."""
    mark = "%" if shell == "cmd" else "$"
    if mark not in word or len(word) > _LONGEST:
        return word
    done, _, rest = word.partition(mark)
    while True:
        name, after = _variable(rest, shell)
        usual = _VARIABLES.get(name.lower()) if shell != "bash" or name.isupper() else None
        value = known.get(name if shell == "bash" else name.lower(), usual)
        before, again, rest = (rest if value is None else after).partition(mark)
        done += (mark if value is None else value) + before
        if not again or len(done) > _LONGEST:
            return done + again + rest


def _variable(text: str, shell: str) -> tuple[str, str]:
    """The name that starts the text after a `$` or `%`, and what follows the variable."""
    if shell == "cmd":
        name, _, after = text.partition("%")
        return name, after
    braced = text.startswith("{")
    text = text[braced:]
    if shell == "powershell" and text[:4].lower() == "env:":
        text = text[4:]
    end = next((n for n, c in enumerate(text) if not (c.isalnum() or c == "_")), len(text))
    if not braced:
        return text[:end], text[end:]
    operator, _, after = text[end:].partition("}")
    keeps_value = operator in ("", "%/") or operator.removeprefix(":").startswith(("?", "-", "="))
    return text[:end] if keeps_value else "", after


def _unmounted(names: list[str]) -> list[str]:
    """Git Bash, WSL, Cygwin and macOS each show one system's folders inside another's."""
    if names[0] or len(names) < 2:
        return names
    top = names[1].lower()
    if top in ("wsl$", "wsl.localhost") and len(names) > 2:
        return ["", *names[3:]]
    if names[1:4] == ["System", "Volumes", "Data"]:
        return ["", *names[4:]]
    if top in ("mnt", "cygdrive") and len(names) > 2 and _is_letter(names[2]):
        return [f"{names[2].lower()}:", *names[3:]]
    if top in _USUAL_DRIVES or (_is_letter(top) and len(names) > 2 and names[2] != "*"):
        return [f"{top}:", *names[2:]]
    return names


def is_one_of(folders: list[list[str]], names: list[str], shell: str) -> bool:
    """Whether a location is one of these folders, or everything in one."""
    if shell != "bash" or _has_drive(names[0]):
        folders = [[name.lower() for name in folder] for folder in folders]
        names = [name.lower() for name in names]
    depth = len(names)
    while depth > 1 and names[depth - 1] in _EVERYTHING:
        depth -= 1
    return any(
        depth <= len(folder) <= len(names)
        and (fits(folder[0], names[0]) or (folder[0] == "?:" and _is_placed(names) and names[0]))
        and all(map(fits, folder[1:], names[1:]))
        for folder in folders
    )


def _is_placed(names: list[str]) -> bool:
    return not names[0] or (len(names[0]) == 2 and _has_drive(names[0]))


def _is_letter(name: str) -> bool:
    return len(name) == 1 and name.isalpha()


def _has_drive(path: str) -> bool:
    return path[1:2] == ":" and path[0].isalpha()
