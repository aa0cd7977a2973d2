"""The path in an editor's address for a file."""

import re
from urllib.parse import unquote

from muster.logs.fields import table, text


def path_in(uri: object) -> str:
    """It is a string, or an object with the parts. A remote machine's name is left out."""
    spelled = unquote(re.sub(r"^[\w+-]+://[^/]*", "", text(uri).partition("#")[0]))
    path = text(table(uri).get("fsPath") or table(uri).get("path")) or spelled
    return (path[1:] if re.match(r"/[A-Za-z]:", path) else path).rstrip("/")
