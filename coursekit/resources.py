"""Where the lessons and the data sets are, whatever the working folder."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries both folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

LESSONS = _ROOT / "notebooks"
DATA = _ROOT / "data"
