"""A pandas or polars frame, with what the readers ask of a `Sheet`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mfcore.data.ids import listed
from mfcore.data.reading.column import Column
from mfcore.data.reading.sheet import SAMPLE_LINES
from mfcore.data.times import possible_times
from mfcore.settings import Progress


class Frame:
    """`top` holds the columns' names. Rows are counted from 0."""

    name = "The frame"
    top_line = -1

    def __init__(self, frame: Any) -> None:
        in_index = set(getattr(getattr(frame, "index", None), "names", ())) - {None}
        if in_index and not in_index & set(frame.columns):  # as groupby leaves the ids
            frame = frame.reset_index()
        self._frame = frame
        self.top = list(map(str, frame.columns))

    def columns(
        self, chosen: Sequence[int], header: bool, progress: Progress, times: int | None = None
    ) -> list[Column]:
        """The columns at these positions: two of ids, then others, of which one may be `times`."""
        by_position = getattr(self._frame, "iloc", self._frame)
        rows, columns = np.arange(len(self._frame)), []
        for n in chosen:
            cells = by_position[:, n]
            if n == times and (seconds := _in_seconds(cells)):
                columns.append(Column(seconds, rows, rows, self.error))
            else:
                values = listed(cells) if n in chosen[:2] else cells.to_list()
                columns.append(Column.of(values, rows, self.error))
            progress(len(columns), len(chosen))
        return columns

    def sample(self, header: bool) -> list[list[str]]:
        """The cells of the first rows, as text."""
        head = self._frame.head(SAMPLE_LINES)
        rows = head.to_numpy() if hasattr(head, "iloc") else head.rows()
        return [list(map(str, row)) for row in rows]

    def error(self, row: int, message: str) -> ValueError:
        place = self.name if row == self.top_line else f"{self.name}, row {row}"
        return ValueError(f"{place}: {message}")


def _in_seconds(times: Any) -> list[float]:
    """A column of numbers or dates, in one go. For text, which needs more care, it is empty."""
    has_pandas_zone = getattr(times.dtype, "tz", None) is not None
    array = np.asarray(times.dt.tz_convert(None) if has_pandas_zone else times)  # in UTC
    return list(possible_times(array)[0].tolist()) if array.dtype.kind in "iufM" else []
