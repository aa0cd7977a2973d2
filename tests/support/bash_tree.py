"""A second opinion on bash, from tree-sitter."""

import tree_sitter_bash
from tree_sitter import Language, Parser

_PARSER = Parser(Language(tree_sitter_bash.language()))
# It has nodes of their own for these, so they are left out on both sides.
_NOT_COMMANDS = {"[", "[[", "export", "local", "declare", "readonly", "typeset", "unset", "time"}


def comparable(words):
    """The program and its options, where they are plain words."""
    plain = [word for word in words if word.strip("-").replace("-", "").isalnum()]
    if not plain or plain[0] != words[0] or words[0] in _NOT_COMMANDS:
        return None
    return (words[0], *(word for word in plain[1:] if word.startswith("-")))


def commands_in(text):
    """Every simple command, as `comparable` gives it. None when tree-sitter finds an error."""
    root = _PARSER.parse(text.encode()).root_node
    if root.has_error:
        return None
    found, waiting = [], [root]
    while waiting:
        node = waiting.pop()
        waiting += node.children
        if node.type == "command":
            parts = [node.child_by_field_name("name"), *node.children_by_field_name("argument")]
            found.append(comparable([part.text.decode().strip("\"'\\") for part in parts]))
    return sorted(filter(None, found))
