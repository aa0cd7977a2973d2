"""Redacting a stored value of any shape."""

import json

from muster.base.redact import redact


def redacted_value(value: object) -> object:
    """JSON stays JSON, also inside a string."""
    if isinstance(value, dict):
        return {key: redacted_value(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [redacted_value(inner) for inner in value]
    if not isinstance(value, str):
        return value
    if value.startswith(("{", "[")):
        try:
            parsed = json.loads(value)
        except ValueError:
            return redact(value)
        clean = redacted_value(parsed)
        return value if clean == parsed else json.dumps(clean)
    return redact(value)
