"""What a copy of history.db holds."""

from muster.history.roll import counts_in


def sessions_in(copy):
    return set(counts_in(copy))
