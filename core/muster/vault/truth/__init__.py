"""One truth: finding the lines that a fact disagrees with, and replacing them."""
