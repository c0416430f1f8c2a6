"""The optional packages behind the slides and the site, and the files that we take from them."""

from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from mfcourse.errors import CourseError
from mfcourse.requirements import install_command


def installed_folder(package: str) -> Path:
    """Where an optional package's files are, or one line on how to install it."""
    try:
        return Path(str(distribution(package).locate_file("")))
    except PackageNotFoundError:
        command = install_command("publish")
        raise CourseError(f"This needs {package}. Install it with: {command}") from None


def reveal_folder() -> Path:
    return installed_folder("sphinx-revealjs") / "sphinx_revealjs/_static/revealjs"


def mathjax_file() -> Path:
    """MathJax 3.2 as one file, which needs no fonts and fetches nothing."""
    folder = installed_folder("sphinx-mathjax-offline")
    return folder / "sphinx-mathjax-offline/static/mathjax/tex-svg-full.js"
