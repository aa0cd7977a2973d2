"""Claims, refutations and corrections in prose, and what the tool calls say about them."""
