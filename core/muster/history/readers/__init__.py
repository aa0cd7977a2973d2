"""A reader for each kind of log. `registry` lists them."""
