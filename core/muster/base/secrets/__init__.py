"""Where secrets stand in a text. `base/redact.py` is the way in."""
