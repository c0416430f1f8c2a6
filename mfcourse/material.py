"""Where the lessons, exercises and guides are, in a checkout or in an installed wheel."""

from pathlib import Path

from mfcourse.errors import CourseError

_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "material" if (_PACKAGE / "material").is_dir() else _PACKAGE.parent
LANGUAGES = ("en", "vi")


def notebooks_in(folder: str, lang: str = "en", root: Path = ROOT) -> list[Path]:
    """The notebooks of "notebooks", "exercises" or "solutions", in course order."""
    place = root / folder / ("" if lang == "en" else lang)
    paths = sorted([*place.glob("[0-9][0-9]-*.ipynb"), *place.glob("appendix-*.ipynb")])
    paths = [path for path in paths if "-Copy" not in path.stem]  # Jupyter's "Duplicate"
    if not paths:
        raise CourseError(f"There are no course notebooks in {place}.")
    return paths
