"""The files that the marking page saves. Each mark in them is taken once."""

import json
from pathlib import Path

from mfcourse.errors import CourseError
from mfcourse.grading.ledger import Ledger
from mfcourse.grading.own_marks import OwnMark, OwnMarks

_PATTERN = "*page-marks*.json"  # a marker adds their name, and a browser a number


def take_page_marks(places: list[Path], ledger: Ledger, own_marks: OwnMarks) -> list[OwnMark]:
    """The new marks in these files and folders, and in the marks folder itself."""
    marks = []
    for place in [ledger.out, *places]:
        for path in sorted(place.glob(_PATTERN)) if place.is_dir() else [place]:
            try:
                saved = json.loads(path.read_bytes())
                if saved["folder"] == ledger.id:
                    marks += [_read(key, **mark) for key, mark in saved["marks"].items()]
                elif path == place:
                    raise CourseError(f"{path} was saved from the page of another marks folder.")
            except (ValueError, KeyError, TypeError, AttributeError):
                raise CourseError(f"{path} is not a file that the marking page saved.") from None
    latest = {}
    for time, key, cells in sorted(marks, key=lambda mark: mark[0]):
        if time > ledger.page_marks.get(key, 0):
            ledger.page_marks[key] = time
            latest[key] = own_marks.parse(own_marks.line_of(**cells))
    return list(latest.values())


def _read(key: str, time: float, points: str, comment: str) -> tuple[float, str, dict[str, str]]:
    cells = dict(zip(["question", "answer", "student"], key.split(" ", 2), strict=True))
    return float(time), key, cells | {"points": str(points), "comment": str(comment)}
