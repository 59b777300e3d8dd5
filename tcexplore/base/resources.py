"""Where the files that ship beside the package are, in a checkout and in a wheel."""

from importlib.metadata import distribution
from pathlib import Path


def installed_file(package: str, path: str) -> Path:
    """A file that another package installed, found without importing that package."""
    return Path(str(distribution(package).locate_file(path)))


_PACKAGE = Path(__file__).resolve().parents[1]
_BUNDLED = _PACKAGE / "_bundled"

CHECKOUT = None if _BUNDLED.is_dir() else _PACKAGE.parent
APP_ROOT = CHECKOUT or _BUNDLED
DATA_FOLDER = APP_ROOT / "data"
VIS_NETWORK = installed_file("pyvis", "pyvis/lib/vis-9.1.2/vis-network.min.js")
# The browser must draw a cloud in the very font that it was laid out with.
CLOUD_FONT = installed_file("matplotlib", "matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf")
