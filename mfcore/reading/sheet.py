"""A delimited text file as rows of cells: finding the delimiter and where the table starts."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, Literal

LARGEST_FILE = 2**30  # bytes
_DELIMITERS = ("::", "\t", ";", ",", "|")  # on a tie the first wins
_SAMPLE_LINES = 200


class Sheet:
    """`top` is the first row that fills at least `least` cells and spans the table.

    Whatever stands above it, such as a title, is passed over.
    """

    def __init__(
        self, path: str | PathLike[str], encoding: str, delimiter: str | None, least: int
    ) -> None:
        self.path = Path(path)
        self._text = _read(self.path, encoding)
        start = "".join(islice(io.StringIO(self._text[:1_000_000]), _SAMPLE_LINES))
        self.delimiter = delimiter or _find_delimiter(start, least)
        _, width = _fit(start, self.delimiter, max(2, least))
        for line, cells in self._all_rows():
            filled = [n for n, cell in enumerate(cells) if cell.strip()]
            named = len(filled) >= least or (filled == [1] and least == 2)  # a blank corner cell
            is_comment = named and cells[0].startswith("# ") and len(cells) != width
            spans = len(filled) >= min(width / 2, least) and (
                len(filled) > 1 or least > 1 or width < 2
            )
            if named and spans and not is_comment:
                self.top_line, self.top = line, _trimmed(cells)
                return
        raise ValueError(
            f"{self.path} is empty or not a table: no line has {least} or more cells. "
            "If the cells are parted by an unusual character, pass it as delimiter=."
        )

    def rows(self, header: bool) -> Iterator[tuple[int, list[str]]]:
        """(line number, cells) of the table's rows, less blank ones and repeats of the header."""
        top, width = self.top, len(self.top)
        for line, cells in self._all_rows():
            if line < self.top_line or not "".join(cells).strip():
                continue
            if header and top[0] in cells[0] and _trimmed(cells) == top:
                continue
            if len(cells) != width and (len(cells) < width or "".join(cells[width:]).strip()):
                raise self.error(
                    line,
                    f"found {len(cells)} cells, {cells}, where line {self.top_line} has {width}. "
                    f"Mend the line, or quote any cell that holds {self.delimiter!r}.",
                )
            yield line, cells

    def error(self, line: int, message: str) -> ValueError:
        return ValueError(f"{self.path}, line {line}: {message}")

    def _all_rows(self) -> Iterator[tuple[int, list[str]]]:
        reader, line = _reader(self._text, self.delimiter, strict=True), 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise self.error(line, f"a quotation mark is out of place ({error}).") from None


def _trimmed(cells: list[str]) -> list[str]:
    """Without spaces around each cell or blank cells at the end."""
    cells = [cell.lstrip("\ufeff").strip() for cell in cells]  # joined files repeat the BOM
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _read(path: Path, encoding: str) -> str:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".zip", ".gz"):
        raise ValueError(f"{path} is not a text file: unpack it, or save it as CSV UTF-8.")
    if path.stat().st_size > LARGEST_FILE:
        raise ValueError(f"{path} is larger than the limit of 1 GiB: read a part of it.")
    try:
        return path.read_text(encoding=encoding)
    except UnicodeError as error:
        raise ValueError(
            f"{path} is not {encoding} text ({error}). Save it as CSV UTF-8, or name its "
            'encoding, such as encoding="latin-1", encoding="cp1258" or encoding="utf-16".'
        ) from None


def _reader(text: str, delimiter: str, strict: bool) -> Any:
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL
    if len(delimiter) > 1:  # csv takes one character, and such files do not quote
        text, delimiter, quoting = text.replace(delimiter, "\x1f"), "\x1f", csv.QUOTE_NONE
    lines = io.StringIO(text)
    return csv.reader(
        lines, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=strict
    )


def _find_delimiter(sample: str, least: int) -> str:
    best = max(_DELIMITERS, key=lambda delimiter: _fit(sample, delimiter, max(2, least))[0])
    # Spaces also stand inside names, so they part cells only where nothing else does.
    return best if least == 1 or _fit(sample, best, least)[0] else " "


def _fit(sample: str, delimiter: str, least: int) -> tuple[int, int]:
    """How many rows of one width a delimiter cuts the sample into, and that width."""
    try:
        widths = Counter(len(cells) for cells in _reader(sample, delimiter, strict=False))
    except csv.Error:
        return 0, 0
    return max(((n, width) for width, n in widths.items() if width >= least), default=(0, 0))
