"""RE2, or its substitute on a system that has no wheel of it. Nothing else imports either."""

from typing import Any

re2: Any
try:
    import re2  # type: ignore[no-redef]
except ImportError:
    from muster.base import re2_substitute

    re2 = re2_substitute

__all__ = ["re2"]
