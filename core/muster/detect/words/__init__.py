"""Reading the words of a message: each language's signals, and the detectors built on them."""
