"""The syntax of each shell, for `muster.base.shell`. Like it, these import no library."""
