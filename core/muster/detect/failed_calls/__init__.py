"""Failed tool calls, each with a key that is equal for the same error in any session."""
