"""CSV that Excel opens with its accents, and in which no student's text becomes a formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

Row = Sequence[str | float | None]

# After a semicolon too: in many countries Excel cuts lines there.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")


def as_text(text: str) -> str:
    return _FORMULA.sub(r"\1'", text)


def write_rows(file: TextIO, rows: Iterable[Row], delimiter: str = ",") -> None:
    def cell(value: str | float | None) -> str:
        return "" if value is None else as_text(value) if isinstance(value, str) else f"{value:g}"

    csv.writer(file, delimiter=delimiter).writerows([cell(value) for value in row] for row in rows)


def write_csv(path: Path, rows: Iterable[Row]) -> None:
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        write_rows(file, rows)
