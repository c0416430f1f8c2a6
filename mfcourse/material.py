"""Where the lessons, exercises and guides are, in a checkout or in an installed wheel."""

from pathlib import Path

from mfcourse.errors import CourseError

_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "material" if (_PACKAGE / "material").is_dir() else _PACKAGE.parent
TEMPLATES = _PACKAGE / "publishing" / "templates"


def template_in(lang: str, name: str) -> str:
    """The text of the template NAME.LANG.md; in English until it has been translated."""
    path = TEMPLATES / f"{name}.{lang}.md"
    return (path if path.exists() else TEMPLATES / f"{name}.en.md").read_text(encoding="utf-8")


def notebooks_in(folder: str, lang: str = "en", root: Path = ROOT) -> list[Path]:
    """The notebooks of "notebooks", "exercises" or "solutions", in course order.

    Only those named as a lesson is: "03-als-mine" and "03-als-Copy1" are somebody's work.
    """
    lessons = [*root.glob("notebooks/[0-9][0-9]-*.ipynb"), *root.glob("notebooks/appendix-*.ipynb")]
    stems = {path.stem for path in lessons}
    originals = [s for s in stems if not any(s.startswith(other) for other in stems - {s})]
    place = root / folder / ("" if lang == "en" else lang)
    paths = [path for stem in sorted(originals) if (path := place / f"{stem}.ipynb").exists()]
    if not paths:
        raise CourseError(f"There are no course notebooks in {place}.")
    return paths
