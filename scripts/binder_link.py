"""Put the Binder launch link into the README: ``python scripts/binder_link.py``."""

import re
import sys
import tomllib
from pathlib import Path
from urllib.parse import quote, urlsplit

from coursekit.lab import FIRST_LESSON


def launch_link(repository: str) -> str:
    """The link that builds `repository` on mybinder.org and opens the first lesson."""
    address = urlsplit(repository)
    name = address.path.strip("/").removesuffix(".git")
    if address.scheme != "https" or not name or "@" in address.netloc:
        raise ValueError(
            "Set repository, under [tool.coursekit] in pyproject.toml, to the public https "
            "address of the repository, with no user name or token in it."
        )
    source = f"gh/{name}" if address.netloc == "github.com" else f"git/{quote(repository, safe='')}"
    return f"https://mybinder.org/v2/{source}/HEAD?urlpath=lab/tree/notebooks/{FIRST_LESSON}"


def write_link(root: Path) -> str:
    """Rewrite the README's Binder line from the setting, and return the link."""
    settings = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))
    link = launch_link(settings["tool"]["coursekit"]["repository"])
    badge = f"[![Launch on Binder](https://mybinder.org/badge_logo.svg)]({link})"
    readme = root / "README.md"
    text = re.sub(r"(?<=<!-- binder -->\n).*", badge, readme.read_text(encoding="utf-8"))
    readme.write_text(text, encoding="utf-8")
    return link


if __name__ == "__main__":
    try:
        print(write_link(Path(__file__).parents[1]))
    except ValueError as error:
        sys.exit(str(error))
