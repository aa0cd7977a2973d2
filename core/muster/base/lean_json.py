"""JSON for the pre-tool hook. `import json` brings in `re`, which is half of that hook's budget.

These call the C functions that `json` itself is built on. Those are private, so whatever they
refuse goes to `json`, which also words the error.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Options:
    strict = False
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


def loads(text: str) -> "Any":
    try:
        from _json import make_scanner

        body = text.strip(" \t\r\n")
        value, end = make_scanner(_Options)(body, 0)  # type: ignore[arg-type]
        if end == len(body):
            return value
    except Exception:  # a syntax error is even a SystemError when `json` was never imported
        pass
    import json

    return json.loads(text, strict=False)


def dumps(value: object) -> str:
    """Compact ASCII, so that no encoding or line separator can spoil it."""
    if isinstance(value, str):
        try:
            from _json import encode_basestring_ascii
        except ImportError:
            from json.encoder import encode_basestring_ascii
        return encode_basestring_ascii(value)
    if isinstance(value, dict):
        return "{" + ",".join(f"{dumps(str(k))}:{dumps(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(dumps, value)) + "]"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, int | float):
        return repr(value)
    raise TypeError(f"{type(value).__name__} is not JSON")
