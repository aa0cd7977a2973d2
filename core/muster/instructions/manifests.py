"""The packages and commands that a project's manifests declare, today and in its history."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import groupby
from typing import Any

from muster.instructions.checkout import Checkout, ours
from muster.instructions.stale_line import Commit

MOST_REVISIONS = 2_500
_VERSION = re.compile(r'"[=^~]?\d[\w.+-]*"(?!:| *=)')
_REQUIREMENT = re.compile(
    r"\s*([A-Za-z][\w.-]*)\s*(?:\[[^\]]*\])?\s*([=<>~!^][^;#]*)?(?:[;#@].*)?$"
)


@dataclass
class Manifest:
    packages: dict[str, str] = field(default_factory=dict)
    """Each name, with the versions that it allows."""
    commands: dict[tuple[str, str], str] = field(default_factory=dict)
    """Each runner and name, with what it runs where that is known."""


def package_key(name: str) -> str:
    return name.lower().replace("_", "-")


def _table(value: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _commands(runner: str, names: Iterable[str]) -> dict[tuple[str, str], str]:
    return {(runner, name): "" for name in names}


def _json(runner: str, commands: str, *lists: str) -> Callable[[str], Manifest]:
    def read(text: str) -> Manifest:
        data = _table(json.loads(text))
        packages = {name: str(v) for key in lists for name, v in _table(data, key).items()}
        found = {(runner, name): str(body) for name, body in _table(data, commands).items()}
        if isinstance(name := data.get("name"), str):
            packages.setdefault(name, "")
            found["workspace", name] = ""
        return Manifest(packages, found)

    return read


def _requirements(lines: Iterable[object]) -> dict[str, str]:
    found = (_REQUIREMENT.match(line) for line in lines if isinstance(line, str))
    return {one[1]: (one[2] or "").strip() for one in found if one}


def _versions(table: dict[str, Any]) -> dict[str, str]:
    return {k: str(v.get("version", "") if isinstance(v, dict) else v) for k, v in table.items()}


def _pyproject(text: str) -> Manifest:
    data = tomllib.loads(text)
    project, poetry = _table(data, "project"), _table(data, "tool", "poetry")
    lists = [project.get("dependencies"), _table(data, "tool", "uv").get("dev-dependencies")]
    lists += _table(project, "optional-dependencies").values()
    lists += _table(data, "dependency-groups").values()
    packages = _requirements(line for one in lists if isinstance(one, list) for line in one)
    for group in (poetry, *_table(poetry, "group").values()):
        packages |= _versions(_table(group, "dependencies") | _table(group, "dev-dependencies"))
    packages.pop("python", None)
    scripts = _table(project, "scripts") | _table(poetry, "scripts")
    tasks = _table(data, "tool", "poe", "tasks")
    return Manifest(packages, _commands("python", scripts) | _commands("poe", tasks))


def _cargo(text: str) -> Manifest:
    data = tomllib.loads(text)
    packages: dict[str, str] = {}
    for part in (data, *_table(data, "target").values(), _table(data, "workspace")):
        for kind in ("dependencies", "dev-dependencies", "build-dependencies"):
            packages |= _versions(_table(part, kind))
    packages = {name: f"^{v}" if v[:1].isdigit() else v for name, v in packages.items()}
    own = [str(name)] if (name := _table(data, "package").get("name")) else []
    return Manifest(dict.fromkeys(own, "") | packages, _commands("crate", own))


def _go(text: str) -> Manifest:
    return Manifest(dict(re.findall(r"(?m)^(?:require)?[ \t]+(\S+\.\S+) v(\S+)[ \t]*$", text)))


def _gems(text: str) -> Manifest:
    return Manifest(dict(re.findall(r"(?m)^ *gem ['\"]([\w-]+)['\"](?:, *['\"]([^'\"]+))?", text)))


def _pubspec(text: str) -> Manifest:
    lists = "".join(re.findall(r"(?m)^(?:dev_)?dependencies:.*\n((?:[ #].*\n|\n)*)", text + "\n"))
    return Manifest(dict(re.findall(r"(?m)^  (\w+): *(\^?[\d.]*)", lists)))


def _nuget(text: str) -> Manifest:
    named = r'<Package(?:Reference|Version) Include="([^"]+)"(?: Version="([\d.]+)")?'
    return Manifest(dict(re.findall(named, text)))


def _make(text: str) -> Manifest:
    rules = re.findall(r"(?m)^([^\s#:=][^#:=\n]*)::?(?![:=])", text)
    names = [name for rule in rules for name in rule.split()]
    # Targets that come from elsewhere, or are computed, could be any.
    if re.search(r"(?m)^-?include .*[$]|^\.DEFAULT:|\$\(eval ", text):
        names.append("%")
    return Manifest(commands=_commands("make", names))


def _just(text: str) -> Manifest:
    names = re.findall(r"(?m)^@?([A-Za-z_][\w-]*)(?:[ \t][^\n]*?)?:(?!=)", text)
    names += re.findall(r"(?m)^(?:alias|mod\??) +([\w-]+)", text)
    return Manifest(commands=_commands("just", names))


def _mise(text: str) -> Manifest:
    data = tomllib.loads(text)
    tasks = _table(data, "tasks") or data
    aliases = (_table(task).get("alias", []) for task in tasks.values())
    names = [*tasks, *(n for a in aliases for n in (a if isinstance(a, list) else [a]))]
    return Manifest(commands=_commands("mise", map(str, names)))


def _taskfile(text: str) -> Manifest:
    names = re.findall(r"(?m)^ {2,4}['\"]?([\w:*-]+?)['\"]?:(?:\s|$)", text)
    names += re.findall(r"[\w:-]+", " ".join(re.findall(r"aliases: *\[(.*)\]", text)))
    return Manifest(commands=_commands("task", names))


_NPM_LISTS = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
_READERS: dict[str, Callable[[str], Manifest]] = {
    r"package\.json": _json("npm", "scripts", *_NPM_LISTS),
    r"composer\.json": _json("composer", "scripts", "require", "require-dev"),
    r"deno\.json": _json("deno", "tasks"),
    r"pyproject\.toml": _pyproject,
    r"[\w.-]*requirements[\w.-]*\.(?:txt|in)": lambda text: Manifest(
        _requirements(text.split("\n"))
    ),
    r"Cargo\.toml": _cargo,
    r"go\.mod": _go,
    r"Gemfile": _gems,
    r"pubspec\.yaml": _pubspec,
    r".*\.csproj|Directory\.Packages\.props": _nuget,
    r"(?:GNUm|M|m)akefile(?:\.\w+)?|.*\.(?:mk|make)": _make,
    r"\.?[Jj]ustfile|.*\.just": _just,
    r"\.?mise(?:\.\w+)?\.toml|tasks\.toml": _mise,
    r"[Tt]askfile[\w.]*\.ya?ml": _taskfile,
}
_NAMES = re.compile("|".join(f"({pattern})" for pattern in _READERS))


def _reader(path: str) -> Callable[[str], Manifest] | None:
    match = _NAMES.fullmatch(path.rpartition("/")[2])
    return list(_READERS.values())[match.lastindex - 1] if match and match.lastindex else None


def _read(path: str, text: str) -> Manifest | None:
    try:
        return reader(text) if (reader := _reader(path)) else None
    except (ValueError, RecursionError):
        return None


@dataclass(frozen=True, slots=True)
class ManifestEdit:
    path: str
    commit: Commit | None
    before: Manifest
    after: Manifest


class Manifests:
    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self.today: dict[str, Manifest] = {}
        self.whole = True
        """False when one could not be read, so that nothing can be called undeclared."""
        for path in sorted(filter(_reader, checkout.present.files)):
            if ours(path) and (manifest := _read(path, checkout.text(path))):
                self.today[path] = manifest
            elif "/" not in path:
                self.whole = False
                checkout.limits.append(f"{path} is not valid, so no script or package was judged.")
        self.commands = {key for one in self.today.values() for key in one.commands}
        self.commands |= {("mise", name) for name in self._file_task_aliases()}
        self.packages = {package_key(name) for one in self.today.values() for name in one.packages}

    def _file_task_aliases(self) -> list[str]:
        if not any(runner == "mise" for runner, _ in self.commands):
            return []
        scripts = [path for path in self.checkout.present.files if "tasks/" in path]
        headers = "\n".join(self.checkout.text(path)[:2_000] for path in sorted(scripts)[:500])
        return re.findall(r"[\w:-]+", " ".join(re.findall(r"MISE\]? alias(?:es)?=(.*)", headers)))

    @cached_property
    def removed_commands(self) -> dict[tuple[str, str], ManifestEdit]:
        """Each that nothing defines today, with the last edit that had it. The root wins a tie."""
        commits = (list(edits) for _, edits in groupby(reversed(self.history), lambda x: x.commit))
        return {
            key: edit
            for edits in commits
            for edit in sorted(edits, key=lambda x: -x.path.count("/"))
            for key in edit.before.commands.keys() - edit.after.commands.keys() - self.commands
        }

    @cached_property
    def history(self) -> list[ManifestEdit]:
        """The newest first."""
        ever = {path for path in {edit.path for edit in self.checkout.edits} if _reader(path)}
        edits = [e for e in self.checkout.edits if e.path in ever and e.before and ours(e.path)]
        edits = edits[:MOST_REVISIONS] + [edit for edit in edits[MOST_REVISIONS:] if not edit.after]
        paths = {blob: edit.path for edit in edits for blob in (edit.before, edit.after) if blob}
        # Most edits only raise a version, and TOML is slow to parse.
        parse = cache(_read)
        read = {
            blob: parse(paths[blob], _VERSION.sub('"0"', text))
            for blob, text in self.checkout.blobs(paths)
        }
        read[""] = Manifest()
        return [
            ManifestEdit(edit.path, edit.commit, before, after)
            for edit in edits
            if (before := read.get(edit.before)) and (after := read.get(edit.after))
        ]
