"""Whether a path or a command sets off a cue. On the pre-tool path, so it imports nothing."""

_SEPARATORS = str.maketrans(dict.fromkeys(";&|()`", " "))


def touches_path(cue: str, path: str) -> bool:
    """A cue names whole parts of a path, anywhere in it, and `*` stands for anything."""
    wanted = cue.replace("\\", "/").lower().replace("**/", "*").removeprefix("./").strip("/")
    text = "/" + path.replace("\\", "/").lower() + "/"
    at = 0
    for piece in f"/{wanted}/".split("*"):
        at = text.find(piece, at)
        if at < 0:
            return False
        at += len(piece)
    return bool(wanted)


def runs_command(cue: str, command: str) -> bool:
    """The cue's words appear in this order, as `git push` does in `git -C api push origin`."""
    wanted = cue.lower().split()
    words = (
        word if word in wanted else word.replace("\\", "/").rpartition("/")[2].removesuffix(".exe")
        for word in command.lower().translate(_SEPARATORS).split()
    )
    return bool(wanted) and all(word in words for word in wanted)
