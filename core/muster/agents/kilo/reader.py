"""Kilo's `kilo.db` has OpenCode's tables, so only its path tells it apart."""

from muster.agents.opencode import reader

READER = reader.READER._replace(named=r"/kilo(/[^/]+|[^/]*)\.db$")
