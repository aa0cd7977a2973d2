"""The syntax of each shell, for `splitting`. Like it, these import no library."""
