"""Seeing through `uv run`, `npx`, `python -m`, `docker exec` and the like to the real program."""

import re
from functools import cache
from itertools import pairwise

from muster.base.shells.splitting import Command

_PYTHON = "--with --python -p --project --directory --group --extra --package --from --env-file"
_NODE = "-p --package -w --workspace --filter -F -C --dir --prefix --cwd"
_CONTAINER = (
    "-e --env -w --workdir -u --user -v --volume -p --publish --name --network --env-file "
    "--entrypoint --platform -f --file --profile --project-name"
)

# The words that launch: their options that take a value, and how many operands are not the command.
_LAUNCHERS: dict[str, tuple[str, int]] = {
    **dict.fromkeys(["uv run", "uv tool run", "uvx", "pipx run", "poetry run"], (_PYTHON, 0)),
    **dict.fromkeys(["pipenv run", "pdm run", "rye run", "pixi run", "coverage run"], ("", 0)),
    **dict.fromkeys(["conda run", "micromamba run"], ("-n --name -p", 0)),
    **dict.fromkeys(["npx", "pnpx", "bunx", "bun x", "npm exec", "pnpm exec"], (_NODE, 0)),
    **dict.fromkeys(["pnpm dlx", "yarn dlx", "yarn exec", "corepack"], (_NODE, 0)),
    **dict.fromkeys(["bundle exec", "xvfb-run", "cross-env", "c8", "nyc", "wsl", "rtk"], ("", 0)),
    **dict.fromkeys(["dotenv", "mise exec", "nix develop", "stdbuf"], ("-e", 0)),
    **dict.fromkeys(["docker exec", "docker run", "podman exec", "podman run"], (_CONTAINER, 1)),
    **dict.fromkeys(["docker compose exec", "docker compose run"], (_CONTAINER, 1)),
    **dict.fromkeys(["docker-compose exec", "docker-compose run"], (_CONTAINER, 1)),
    "kubectl exec": ("-n --namespace -c", 1),
    "yarn workspace": ("", 1),
}
_FIRST_WORDS = {name.split()[0] for name in _LAUNCHERS}
_INTERPRETERS = {"python", "node", "php", "ruby", "bash", "sh", "zsh", "pwsh", "tsx", "ts-node"}


def program_of(command: Command) -> str:
    """The name without a version: `python3.12` is python and `vercel@latest` is vercel."""
    name = command.program.removesuffix(".bat").partition("@")[0]
    return "python" if name.rstrip("0123456789.") in ("py", "python") else name


def operands(words: list[str], valued: str = "") -> list[str]:
    """The words that are neither options nor the values of the options named."""
    takes_value = _listed(valued)
    if takes_value.isdisjoint(words):
        return [word for word in words if word[:1] not in "-+"]
    pairs = pairwise(["", *words])
    return [word for before, word in pairs if word[:1] not in "-+" and before not in takes_value]


def options(words: list[str]) -> list[str]:
    return [word for word in words if word[:1] == "-"]


@cache
def _listed(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def launched(command: Command) -> Command:
    for _ in range(6):
        if not (words := _inner_words(command)):
            break
        command = command.running(words)
    return command


def _inner_words(command: Command) -> list[str]:
    program, rest = program_of(command), command.words[1:]
    if program == "python" and "-m" in rest[:4]:
        return rest[rest.index("-m") + 1 :]
    if program in _INTERPRETERS:
        script = rest[1:] if rest[:1] in (["-u"], ["-x"], ["-File"]) else rest
        return script if script and re.match(r"(?!-).*[./]|artisan$", script[0]) else []
    if program not in _FIRST_WORDS:
        return []
    name = program
    while name not in _LAUNCHERS:
        rest = _from_operand(rest, f"{_PYTHON} {_NODE} {_CONTAINER} -n")
        if not rest or name.count(" ") == 2:
            return []
        name, rest = f"{name} {rest[0]}", rest[1:]
    valued, skipped = _LAUNCHERS[name]
    rest = _from_operand(_from_operand(rest, valued)[skipped:], "")
    while rest and "=" in rest[0]:
        rest = rest[1:]
    return ["yarn", *rest] if name == "yarn workspace" else rest


def _from_operand(words: list[str], valued: str) -> list[str]:
    at, takes_value = 0, _listed(valued)
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in takes_value else 1
    return words[at:]
