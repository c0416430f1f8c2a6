"""Generating exercises/ from solutions/, and the vi/ notebooks from the translations."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

from mfcourse import material
from mfcourse.errors import CourseError
from mfcourse.publishing import notebook_files
from mfcourse.publishing.exercises import make_exercise
from mfcourse.publishing.notebook_files import Notebook, source
from mfcourse.publishing.translation import read_passages, translate, translation_path


def generated(root: Path) -> Iterator[tuple[Path, Notebook]]:
    """Each generated notebook as it should be, and where it belongs."""
    english = {
        path: notebook_files.read(path) for path in material.notebooks_in("notebooks", root=root)
    }
    for solution in material.notebooks_in("solutions", root=root):
        path = root / "exercises" / solution.name
        english[path] = make_exercise(notebook_files.read(solution))
        yield path, _stamped(english[path])
    for path, notebook in english.items():
        passages = read_passages(translation_path(path))
        yield path.parent / "vi" / path.name, _stamped(translate(notebook, passages))


def for_students(lang: str, root: Path = material.ROOT) -> Iterator[tuple[Path, Notebook]]:
    """Lessons and exercises, by path below `root`.

    In a checkout the exercises are made afresh: somebody may have answered the ones on disk.
    """
    fresh = dict(generated(root)) if (root / "solutions").is_dir() else {}
    for folder in ("notebooks", "exercises"):
        for path in material.notebooks_in(folder, lang, root):
            yield path.relative_to(root), fresh.get(path) or notebook_files.read(path)


def build(root: Path, force: bool = False) -> list[Path]:
    """Write what is out of date, but nothing over a notebook that somebody has worked in."""
    stale = {}
    for path, notebook in generated(root):
        old = notebook_files.read(path) if path.exists() and not force else None
        if old and is_edited(old):
            raise CourseError(
                f"{path} has been edited, so nothing was built. Move it away to keep that work, "
                "or pass --force to overwrite it."
            )
        if old != notebook:
            stale[path] = notebook
    for path, notebook in stale.items():
        notebook_files.write(notebook, path)
    return list(stale)


def is_edited(notebook: Notebook) -> bool:
    return bool(notebook["metadata"].get("mfcourse", {}).get("built") != _fingerprint(notebook))


def _stamped(notebook: Notebook) -> Notebook:
    stamp = {"mfcourse": {"built": _fingerprint(notebook)}}
    return notebook | {"metadata": notebook["metadata"] | stamp}


def _fingerprint(notebook: Notebook) -> str:
    sources = json.dumps([source(cell) for cell in notebook["cells"]])
    return hashlib.sha256(sources.encode()).hexdigest()[:16]
