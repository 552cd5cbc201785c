"""Where the page's scripts and styles are."""

from importlib import resources
from pathlib import Path

ASSETS = Path(__file__).parents[2] / "assets"
PLOTLY_JS = Path(str(resources.files("plotly") / "package_data" / "plotly.min.js"))
