"""The files that Kilo wrote before it had a database, in OpenCode's layout."""

from muster.agents.opencode import storage_reader

READER = storage_reader.READER._replace(named=r"/kilo/storage/session/[^/]+/ses_[^/]+\.json$")
