"""From an inbox line to its owner note, with proof that it arrived."""
