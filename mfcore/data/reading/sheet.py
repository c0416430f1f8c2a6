"""A delimited text file as rows of cells: finding the delimiter and where the table starts."""

import csv
import re
import warnings
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from operator import itemgetter, methodcaller
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TextIO

import numpy as np

from mfcore.data.reading.column import Coder, Column, Copier
from mfcore.settings import Progress

LARGEST_FILE = 2**30  # bytes
_DELIMITERS = ("::", "\t", ";", ",", "|")  # on a tie the first wins
SAMPLE_LINES = 200
_CELLS_PER_PIECE = 20_000


class Sheet:
    """`top` is the first row of the table: it fills `least` cells, or all that rows have.

    Whatever stands above it, such as a title, is passed over.
    """

    def __init__(
        self, path: str | PathLike[str], encoding: str, delimiter: str | None, least: int
    ) -> None:
        self.path = Path(path)
        self.name, self._encoding = self.path.name, encoding
        _refuse_unreadable(self.path)
        with self._open() as file:
            start = list(islice(file, SAMPLE_LINES))
        _refuse_json(self.path, "".join(start).lstrip())
        self.delimiter = delimiter or _find_delimiter(start, least)
        _, self.width = _fit(start, self.delimiter)  # of most rows
        self._above: list[tuple[int, list[str]]] = []
        for line, cells in self._all_rows():
            if _starts_table(cells, self.width, least):
                self.top_line, self.top = line, _trimmed(cells)
                return
            if "".join(cells).strip() and not cells[0].startswith("#"):
                self._above.append((line, cells))
        raise ValueError(
            f"{self.path} is empty or not a table: no line has {least} or more cells. "
            "If the cells are parted by an unusual character, pass it as delimiter=."
        )

    def columns(
        self, chosen: Sequence[int], header: bool, progress: Progress, times: int | None = None
    ) -> list[Column]:
        """The table's columns at two or more positions, of which one may hold `times`."""
        if not header:
            self._account_for_lines_above()
        pick, size = itemgetter(*chosen), self.path.stat().st_size
        coders = [Copier() if n == times else Coder() for n in chosen]
        lines, picked = array("q"), list[str]()

        def code_what_is_picked() -> None:  # a piece at a time, so that memory stays small
            for n, coder in enumerate(coders):
                coder.add(picked[n :: len(chosen)])
            picked.clear()

        for line, cells in self.rows(header):
            picked += pick(cells)
            lines.append(line)
            if len(picked) > _CELLS_PER_PIECE:
                code_what_is_picked()
                progress(self._file.buffer.tell(), size)
        code_what_is_picked()
        progress(size, size)
        places = np.array(lines, dtype=np.intp)
        return [coder.column(places, self.error) for coder in coders]

    def rows(self, header: bool) -> Iterator[tuple[int, list[str]]]:
        """(line number, cells) of the table's rows, less blank ones and repeats of the header."""
        top, width = self.top, len(self.top)
        for line, cells in self._all_rows():
            is_blank = not cells or not (cells[0].strip() or "".join(cells).strip())
            if is_blank or line < self.top_line:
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

    def sample(self, header: bool) -> list[list[str]]:
        """The cells of the first rows."""
        return [cells for _, cells in islice(self.rows(header), SAMPLE_LINES)]

    def error(self, line: int, message: str) -> ValueError:
        return ValueError(f"{self.path}, line {line}: {message}")

    def _account_for_lines_above(self) -> None:
        """With no header to mark the table's start, a line above it may be a faulty row."""
        for line, cells in self._above:
            if 1 < len(cells) < len(self.top):
                raise self.error(
                    line,
                    f"found {len(cells)} cells, {cells}, where line {self.top_line} has "
                    f"{len(self.top)}. Mend the line, or delete it if it is a title.",
                )
            warnings.warn(f"{self.name}: passed over line {line}, {cells}.", stacklevel=2)

    def _all_rows(self) -> Iterator[tuple[int, list[str]]]:
        with self._open() as self._file:
            reader, line = _reader(self._file, self.delimiter, strict=True), 1
            try:
                for cells in reader:
                    yield line, cells
                    line = reader.line_num + 1
            except csv.Error as error:
                raise self.error(line, self._cause(error, line, reader.line_num)) from None

    def _cause(self, error: csv.Error, first: int, last: int) -> str:
        """Why csv could not read the row on these lines."""
        with self._open() as file:
            lines = list(islice(file, first - 1, last))
        call = f"pandas.read_csv(path, sep={self.delimiter!r}, dtype=str"
        if any('\\"' in line for line in lines):
            return (
                'quotation marks are escaped with a backslash (\\"), where CSV doubles them. '
                f"Pass the frame {call}, escapechar='\\\\') in place of the path."
            )
        if "field limit" in str(error):
            unless = "a quotation mark is never closed, or else " if last > first else ""
            return (
                f"{unless}a cell is longer than the limit of {csv.field_size_limit():,} "
                f"characters. To read such a cell, pass the frame {call}) in place of the path."
            )
        return f"a quotation mark is out of place ({error})."

    @contextmanager
    def _open(self) -> Iterator[TextIO]:
        try:
            with self.path.open(encoding=self._encoding) as file:
                yield file
        except UnicodeError as error:
            raise ValueError(
                f"{self.path} is not {self._encoding} text ({error}). Save it as CSV UTF-8, "
                'or name its encoding, such as encoding="latin-1", "cp1258" or "utf-16".'
            ) from None


def _starts_table(cells: list[str], width: int, least: int) -> bool:
    """Whether this row, unlike a title or a comment, spans a table that is `width` wide."""
    filled = [n for n, cell in enumerate(cells) if cell.strip()]
    if not filled or (cells[0].startswith("# ") and len(cells) != width):
        return False
    if filled == [1] and least == 2:  # a blank corner and one item
        return width <= 2
    if width < 2:
        return len(filled) >= least
    return len(filled) >= max(2, min(least, width))


def _trimmed(cells: list[str]) -> list[str]:
    """Without spaces around each cell or blank cells at the end."""
    cells = [cell.lstrip("\ufeff").strip() for cell in cells]  # joined files repeat the BOM
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _refuse_unreadable(path: Path) -> None:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".zip", ".gz"):
        raise ValueError(f"{path} is not a text file: unpack it, or save it as CSV UTF-8.")
    if path.stat().st_size > LARGEST_FILE:
        raise ValueError(f"{path} is larger than the limit of 1 GiB: read a part of it.")


def _refuse_json(path: Path, start: str) -> None:
    if re.match(r'(\[\s*)?\{\s*"', start):
        lines = ", lines=True" if re.match(r"\{.*\}\s*\n\s*\{", start) else ""
        raise ValueError(
            f"{path} holds JSON, not a table of delimited cells. "
            f"Pass the frame pandas.read_json(path{lines}, dtype=False) in place of the path."
        )


def _reader(lines: Iterable[str], delimiter: str, strict: bool) -> Any:
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL
    if len(delimiter) > 1:  # csv takes one character, and such files do not quote
        lines = map(methodcaller("replace", delimiter, "\x1f"), lines)
        delimiter, quoting = "\x1f", csv.QUOTE_NONE
    return csv.reader(
        lines, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=strict
    )


def _find_delimiter(sample: list[str], least: int) -> str:
    def merit(delimiter: str) -> tuple[int, bool]:
        n_rows, width = _fit(sample, delimiter)
        return n_rows, width >= least

    best = max(_DELIMITERS, key=merit)
    # Spaces also stand inside names, so they part cells only where nothing else does.
    n_rows, _ = merit(best)
    is_stray = n_rows == 0 or 4 * n_rows < _fit(sample, " ")[0]  # as a comma in a title is
    return " " if is_stray and least > 1 else best


def _fit(sample: list[str], delimiter: str) -> tuple[int, int]:
    """How many rows of one width a delimiter cuts the sample into, and that width."""
    reader, widths = _reader(sample, delimiter, strict=False), Counter[int]()
    for _ in sample:
        with suppress(csv.Error):  # a cell that is too long is reported when its row is read
            widths[len(next(reader, []))] += 1
    return max(((n, width) for width, n in widths.items() if width >= 2), default=(0, 0))
