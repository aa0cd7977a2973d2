"""Docs that can drift are held against the code."""

import re
import runpy
import shlex
from pathlib import Path

import click
import pytest

from muster.base.settings import SECTIONS
from muster.cli.main import muster as root

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
GENERATED = runpy.run_path(ROOT / "docs" / "generate.py")["PAGES"]


def read(path):
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", GENERATED)
def test_a_generated_page_is_current(name):
    assert read(ROOT / "docs" / name) == GENERATED[name](), "run: make docs"


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", read(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", read(page))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def unknown_words(words):
    """The subcommands and flags in an example that the command line does not have."""
    context, unknown = click.Context(root, **root.context_settings), []
    while (
        words
        and isinstance(context.command, click.Group)
        and re.fullmatch(r"[a-z][a-z-]*", words[0])
    ):
        if not (command := context.command.get_command(context, words[0])):
            return words[:1]
        context, words = click.Context(command, context), words[1:]
    flags = {
        flag for p in context.command.get_params(context) for flag in p.opts + p.secondary_opts
    }
    unknown += [word for word in words if re.fullmatch(r"--[a-z-]+", word) and word not in flags]
    return unknown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_that_a_page_shows_exists(page):
    shown = re.findall(r"(?m)(?:^ *(?:\$ )?|`)muster ((?:[^`\n|#>\\ ]+ ?)*)", read(page))
    for example in shown:
        words = shlex.split(
            re.sub(r"(\"[^\"]*|'[^']*)$", "", re.sub(r"\"[^\"]*\"|'[^']*'", "X", example))
        )
        assert unknown_words(words) == [], example


def test_the_readmes_commands_run_in_an_empty_home(muster):
    commands = re.findall(r"(?m)^muster\b([^#\n]*)", read(ROOT / "README.md"))
    assert len(commands) == 3
    for arguments in commands:
        assert muster(*arguments.split()).output
    targets = re.findall(r"(?m)^([a-z]+):", read(ROOT / "Makefile"))
    assert set(re.findall(r"(?m)^make (\w+)", read(ROOT / "README.md"))) <= set(targets)


def test_every_settings_section_is_documented():
    documented = re.findall(r"(?m)^\| \[`(\w+)`\]", read(ROOT / "docs" / "settings.md"))
    assert sorted(documented) == sorted(SECTIONS)


def test_the_architecture_names_real_files():
    named = re.findall(r"`((?:[a-z]+/)+(?:\w+\.py)?)`", read(ROOT / "docs" / "architecture.md"))
    paths = (ROOT / n if n.startswith("tests/") else ROOT / "core" / "muster" / n for n in named)
    missing = [path for path in paths if path.stem != "NAME" and not path.exists()]
    assert named
    assert missing == []
