"""Which agent's reader a file belongs to."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from muster.agents.profiles import profile, reader
from muster.agents.registry import NAMES
from muster.logs.discovery import File, scan
from muster.logs.log import Log
from muster.logs.reader import LogReader

_RECORDS_TRIED = 50


class AgentReader(NamedTuple):
    agent: str
    reader: LogReader


@cache
def readers() -> list[AgentReader]:
    return [
        AgentReader(agent, reader(agent, module))
        for agent in NAMES
        for module in profile(agent).readers
    ]


def possible_logs(roots: Iterable[Path]) -> list[File]:
    """The files that some reader may know, judged by their names."""
    suffixes = {suffix for one in readers() for suffix in one.reader.suffixes}
    skipped = {folder for one in readers() for folder in one.reader.skipped_folders}
    return scan(roots, tuple(suffixes), tuple(skipped))


def reader_of(log: Log, head: bytes) -> AgentReader | None:
    """By content. The path only decides between agents that share a format."""
    if known := [one for one in readers() if one.reader.knows_file(head)]:
        path = log.path.as_posix()
        return next((one for one in known if re.search(one.reader.named, path)), known[0])
    if b'{"' in head or head.lstrip().startswith(b"{"):
        for record in islice(log.records(), _RECORDS_TRIED):
            if found := next((one for one in readers() if one.reader.knows_record(record)), None):
                return found
    return None


def reader_expected(log: Log) -> AgentReader | None:
    """By name, for a file whose content no reader knows."""
    path = log.path.as_posix()
    return next((one for one in readers() if re.search(one.reader.named, path)), None)
