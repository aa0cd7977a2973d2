"""Command rules: matching them, and earning the right to block."""

# Shared by rule_file and the pre-tool hook, which cannot afford to load one more module.
FILE_NAME = "guard-rules.json"
LAST_GOOD_NAME = "guard-rules.last-good.json"
SHIPPED_NAME = "shipped-rules.json"
MAX_BYTES = 1_000_000
