"""Where the stylesheets are: inside an installed package, or at the root of a checkout."""

from pathlib import Path

_HERE = Path(__file__).parent
_FOLDER = _HERE / "styles" if (_HERE / "styles").is_dir() else _HERE.parents[1] / "styles"

STYLESHEETS = sorted(_FOLDER.glob("*.tcss"))
