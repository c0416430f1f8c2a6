"""A student's copy of the course: lessons, exercises and the library that they import."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import NamedTuple

import mfcore
from mfcourse import material, notebook_files
from mfcourse.checking.record import RECORDS, from_bytes, record_name
from mfcourse.errors import CourseError
from mfcourse.language import LANGUAGES
from mfcourse.problem_sets import load_sets
from mfcourse.publishing.build import for_students, is_edited, recorded, stamped
from mfcourse.publishing.start_page import START, start_page
from mfcourse.requirements import requirements_of

_PACKAGE = Path(__file__).parents[1]
_FOR_INSTRUCTORS = {"material", "problem_sets", "publishing", "grading"}
_FOR_INSTRUCTORS |= {"notebook_files.py", "cli.py", "__main__.py"}
_SUFFIXES = (".py", ".npz", ".md", ".json", ".po")
_READMES = {lang: f"README.{lang}.md" for lang in LANGUAGES} | {"en": "README.md"}
# A line "digest name" for each file as it was handed out. Version 1.0 wrote no such list.
_LIST, _LIST_OF_1_0 = "library/handed-out.txt", material.TEMPLATES / "handed-out-1.0.txt"


class Update(NamedTuple):
    """`kept` are a student's files that have a newer version; `set_aside` were in the library."""

    written: list[str]
    kept: list[str]
    set_aside: list[str]


def write_handout(target: Path, lang: str = "en") -> Update:
    """Write a copy into `target`, or bring the one there up to date. No student's work is lost."""
    if (target / "solutions").is_dir() and (target / "mfcourse").is_dir():
        raise CourseError(f"{target} is the course itself, with its solutions. Name a new folder.")
    editions = {lang} | {each for each, readme in _READMES.items() if (target / readme).exists()}
    contents, update = dict(_contents(editions)), Update([], [], [])
    listed = {*_lines(_LIST_OF_1_0), *_lines(target / _LIST)}
    library = {name for _, name in listed if name.startswith("library/") and ".." not in name}
    now = {(_version(name, content), name) for name, content in contents.items()}
    # Version 1.0 kept the reference answers there, and compiled files outlive their sources.
    for folder in [
        target / "library/mfcourse/problem_sets",
        *target.glob("library/**/__pycache__"),
    ]:
        shutil.rmtree(folder, ignore_errors=True)

    for name in [*contents, *sorted(library - contents.keys())]:
        path = target / name
        if path.exists():
            found = _version(name, path.read_bytes()), name
            if found in now:
                continue
            if found in listed or _bears_its_stamp(path):
                path.unlink()
            elif name.startswith("library/"):
                update.set_aside.append(_set_aside(path).relative_to(target).as_posix())
            else:
                update.kept.extend(name for new in now - listed if new[1] == name)
                continue
        if name in contents:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents[name])
            update.written.append(name)
    lines = (f"{digest} {name}\n" for digest, name in sorted(now | _lines(target / _LIST)))
    (target / _LIST).write_text("".join(lines), encoding="utf-8")
    return update


def _contents(editions: set[str]) -> Iterator[tuple[str, bytes]]:
    for number, problem_set in load_sets().items():
        path = RECORDS / record_name(number)
        record = path.read_bytes() if path.exists() else b""
        if not record or from_bytes(record).fingerprint != problem_set.fingerprint:
            record = recorded(problem_set)  # it was edited after the last build
        yield f"library/{path.relative_to(_PACKAGE.parent).as_posix()}", record
    yield START, notebook_files.as_text(stamped(start_page(editions, material.ROOT))).encode()
    for lang in sorted(editions):
        yield _READMES[lang], material.template_in(lang, "handout").encode()
        for name, notebook in for_students(lang, material.ROOT):
            yield name.as_posix(), notebook_files.as_text(notebook).encode()
    for package in (Path(mfcore.__file__).parent, _PACKAGE):
        for path in sorted(package.rglob("*.*")):
            parts = path.relative_to(package).parts
            if parts[0] not in _FOR_INSTRUCTORS and path.suffix in _SUFFIXES:
                yield "/".join(["library", package.name, *parts]), path.read_bytes()
    project = (material.TEMPLATES / "handout.toml").read_text(encoding="utf-8")
    yield "library/pyproject.toml", project.format(version=version("mfcourse")).encode()
    yield "requirements.txt", "\n".join([*requirements_of("student"), "./library", ""]).encode()


def _version(name: str, content: bytes) -> str:
    """Running a notebook does not change its version, nor do Windows' line ends a file's."""
    with suppress(ValueError, KeyError, TypeError):  # a damaged notebook is still somebody's
        if name.endswith(".ipynb"):
            return notebook_files.fingerprint(json.loads(content))
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _bears_its_stamp(path: Path) -> bool:
    """Whether it is a generated notebook, of whichever version, that nobody has edited."""
    with suppress(ValueError, KeyError, TypeError):
        return path.suffix == ".ipynb" and not is_edited(notebook_files.read(path))
    return False


def _lines(path: Path) -> set[tuple[str, str]]:
    lines = path.read_text(encoding="utf-8", errors="replace").splitlines() if path.exists() else []
    return {(digest, name) for digest, _, name in (line.partition(" ") for line in lines)}


def _set_aside(path: Path) -> Path:
    """The library must be all of one version, so an edited file of it moves out of the way."""
    names = (path.with_name(f"{path.name}.yours{n or ''}") for n in count())
    return path.rename(next(name for name in names if not name.exists()))
