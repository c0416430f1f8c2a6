"""One column of a file or a frame, whose errors name the line."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from mfcore.arrays import Mask, Positions

ErrorAt: TypeAlias = Callable[[int, str], ValueError]


@dataclass(frozen=True)
class Column:
    """Row n holds `distinct[codes[n]]`, so that each spelling need be read only once."""

    distinct: list[Any]
    codes: Positions
    lines: Positions
    error_at: ErrorAt
    name: str | int = ""  # as the header has it, or else its position

    @classmethod
    def of(cls, cells: list[Any], lines: Positions, error_at: ErrorAt) -> "Column":
        coder = Coder()
        coder.add(cells)
        return coder.column(lines, error_at)

    def read(self, meaning: Callable[[Any], Any], dtype: DTypeLike) -> NDArray[Any]:
        """What each row's cell means. A ValueError from `meaning` is given its line."""
        meanings = np.empty(len(self.distinct), dtype)
        for code, cell in enumerate(self.distinct):
            try:
                meanings[code] = meaning(cell)
            except ValueError as error:
                raise self.error(code, str(error)) from None
        return meanings[self.codes]

    def only(self, rows: Mask) -> Self:
        """The column without the other rows, or the spellings that only they had."""
        if rows.all():
            return self
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        distinct = [self.distinct[code] for code in used.tolist()]
        return replace(self, distinct=distinct, codes=codes, lines=self.lines[rows])

    def error(self, code: int, message: str) -> ValueError:
        """An error at the first line that holds `distinct[code]`."""
        return self.error_at(int(self.lines[np.argmax(self.codes == code)]), message)


class Coder:
    """Builds a `Column` a piece at a time. Each new spelling gets the next code."""

    def __init__(self) -> None:
        self._code: dict[Any, int] = defaultdict(count().__next__)
        self._pieces: list[Positions] = []

    def add(self, cells: list[Any]) -> None:
        self._pieces.append(np.fromiter(map(self._code.__getitem__, cells), np.intp, len(cells)))

    def column(self, lines: Positions, error_at: ErrorAt) -> Column:
        return Column(list(self._code), np.concatenate(self._pieces), lines, error_at)


class Copier:
    """The same for a column of times, whose cells repeat too seldom to be worth looking up."""

    def __init__(self) -> None:
        self._cells: list[Any] = []

    def add(self, cells: list[Any]) -> None:
        self._cells += cells

    def column(self, lines: Positions, error_at: ErrorAt) -> Column:
        return Column(self._cells, np.arange(len(lines)), lines, error_at)
