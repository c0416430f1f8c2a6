"""`Ratings`: who rated or picked what, with their ids and scale."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mfcore.arrays import Mask, Matrix, Positions, Vector
from mfcore.data.ids import Id, Ids, IdTable
from mfcore.data.lines import Source, current_source, lines_of, merged, without_cancelled_ids
from mfcore.data.matrices import known_cells
from mfcore.data.meaning import Doubt, doubt_about, on_a_scale
from mfcore.data.times import as_times
from mfcore.settings import Scale
from mfcore.sparse import SparseRows


@dataclass(frozen=True, eq=False, repr=False)
class Ratings:
    """Rating n is `values[n]`, given by row `users[n]` to column `items[n]`.

    `users` and `items` are positions, counted from 0; `user_ids` and `item_ids`
    turn them into the ids that people use. `scale` is (lowest, highest), and `times`
    are in seconds. If `is_log`, the values are amounts bought or played, on no scale.

    Three counts say what was set aside: `replaced` ratings gave way to a later one of
    the same pair, `skipped` lines lacked something, and `cancelled` pairs of a log
    came to nothing. `events` still has the lines behind the first and the last, and takes
    them from `source`. A `doubt` says why numbers that came with no scale may be no ratings.
    """

    users: Positions
    items: Positions
    values: Vector
    user_ids: IdTable
    item_ids: IdTable
    scale: Scale
    times: Vector | None = None
    replaced: int = 0
    skipped: int = 0
    cancelled: int = 0
    is_log: bool = False
    source: Source | None = None
    doubt: Doubt | None = None

    @classmethod
    def from_columns(
        cls,
        users: Ids,
        items: Ids,
        values: ArrayLike,
        times: ArrayLike | None = None,
        scale: Scale | None = None,
        *,
        keep_repeats: bool = False,
    ) -> "Ratings":
        """Ratings from three columns of one length: `users`, `items` and their `values`.

        Ids are any text or numbers, and times are numbers or dates.
        Of two ratings of one pair the later stands, by `times` or else by order,
        unless you `keep_repeats`.
        """
        numbers, scale, doubt = on_a_scale(values, scale)
        when = None if times is None else as_times(times)
        user_ids, rows = IdTable.of_column(users, "user")
        item_ids, columns = IdTable.of_column(items, "item")
        lengths = [len(column) for column in (rows, columns, numbers, when) if column is not None]
        if len(set(lengths)) > 1:
            raise ValueError(f"The columns must be equally long, but their lengths are {lengths}.")
        lines = cls(rows, columns, numbers, user_ids, item_ids, scale, when, doubt=doubt)
        return lines if keep_repeats else merged(lines)

    @classmethod
    def from_triples(
        cls,
        triples: Iterable[Sequence[Any]],
        scale: Scale | None = None,
        *,
        keep_repeats: bool = False,
    ) -> "Ratings":
        """Ratings from `triples`: (user, item, rating) rows such as ("Minh", "A", 4)."""
        if hasattr(triples, "columns"):
            raise ValueError("This is a frame, not a list of triples: pass read_ratings(frame).")
        rows = list(triples)
        for n, row in enumerate(rows):
            if isinstance(row, str) or not hasattr(row, "__len__") or len(row) != 3:
                raise ValueError(f"Row {n} is {row!r}, not a (user, item, rating) triple.")
        users, items, values = ([row[column] for row in rows] for column in range(3))
        return cls.from_columns(users, items, values, scale=scale, keep_repeats=keep_repeats)

    @classmethod
    def from_matrix(
        cls,
        R: Any,
        user_ids: Iterable[Id] | None = None,
        item_ids: Iterable[Id] | None = None,
        scale: Scale | None = None,
        *,
        missing: float | None = None,
    ) -> Self:
        """The known cells of a users × items matrix, row by row.

        A cell is missing if it is NaN, masked, a gap in a sparse matrix, or equal to
        `missing`. `user_ids` and `item_ids` name the rows and the columns; a pandas or
        polars pivot brings its own labels.
        """
        cells = known_cells(R, missing)
        rows = IdTable(cells.row_ids if user_ids is None else user_ids, "user")
        columns = IdTable(cells.column_ids if item_ids is None else item_ids, "item")
        shape = len(cells.row_ids), len(cells.column_ids)
        if (len(rows), len(columns)) != shape:
            raise ValueError(
                f"{len(rows)} user ids and {len(columns)} item ids do not fit the shape {shape}."
            )
        values, scale, doubt = on_a_scale(cells.values, scale)
        return cls(cells.rows, cells.columns, values, rows, columns, scale, doubt=doubt)

    @property
    def n_users(self) -> int:
        return len(self.user_ids)

    @property
    def n_items(self) -> int:
        return len(self.item_ids)

    @property
    def user_counts(self) -> Positions:
        """How many ratings each user gave."""
        return np.bincount(self.users, minlength=self.n_users)

    @property
    def item_counts(self) -> Positions:
        """How many ratings each item got."""
        return self._item_counts.copy()

    @cached_property
    def _item_counts(self) -> Positions:
        return np.bincount(self.items, minlength=self.n_items)

    @cached_property
    def mean(self) -> float:
        """The mean of the values."""
        return float(self.values.mean())

    @cached_property
    def sd(self) -> float:
        """Their standard deviation: exactly 0 if they are all the same."""
        return float(self.values.std()) if np.ptp(self.values) else 0.0

    @property
    def pairs(self) -> Positions:
        """One number for each rating's cell, counting the matrix row by row."""
        return self.users * self.n_items + self.items

    @cached_property
    def by_user(self) -> SparseRows:
        """The same ratings with one row a user."""
        return SparseRows.of(self.users, self.items, self.values, (self.n_users, self.n_items))

    @cached_property
    def by_item(self) -> SparseRows:
        """The same ratings with one row an item."""
        return SparseRows.of(self.items, self.users, self.values, (self.n_items, self.n_users))

    @cached_property
    def events(self) -> "Ratings":
        """Every line, in order of time: each purchase and return, or each rating of a pair.

        Their id tables also hold any user or item whose lines all came to nothing.
        """
        lines = lines_of(self)
        return (
            lines if lines.times is None else lines.subset(np.lexsort((lines.pairs, lines.times)))
        )

    def subset(self, chosen: Positions | Mask) -> Self:
        """The ratings `chosen` by position or by a mask, with the same id tables and scale."""
        values, times = self.values[chosen], None if self.times is None else self.times[chosen]
        source = current_source(self)
        if source is not None:
            new_row = np.full(len(self) + 1, -1)  # the last entry answers for row -1
            new_row[:-1][chosen] = np.arange(len(values))
            rows = new_row[source.rows]
            source = Source(source.lines.subset(rows >= 0), rows[rows >= 0], values, times)
        part = replace(self, users=self.users[chosen], items=self.items[chosen], source=source)
        return replace(part, values=values, times=times, replaced=0, skipped=0, cancelled=0)

    def as_log(self) -> "Ratings":
        """The values taken as amounts: those of one pair add up, and it keeps its latest time.

        A pair that comes to 0 or less, such as a purchase sent back, is left out.
        """
        if self.is_log and self.source is not None and self.source.values is self.values:
            return self
        return merged(replace(lines_of(self), scale=(-math.inf, math.inf), is_log=True, doubt=None))

    def extended(self, more: "Ratings") -> "Ratings":
        """These lines and `more`, such as a new day's, as if they had been read together."""
        if not isinstance(more, Ratings) or more.is_log != self.is_log:
            kind = "a log, from read_interactions or as_log()" if self.is_log else "ratings"
            raise ValueError(f"{self} can only be extended by a Ratings that is {kind}.")
        if (self.times is None) != (more.times is None):
            raise ValueError(
                "One of the two has times, and the other has none that could be read with "
                "certainty. Read both with time=, and with dayfirst= if the dates need it."
            )
        old, new = lines_of(self), lines_of(more)
        old = old.including(new.user_ids, new.item_ids)
        values = np.append(old.values, new.values)
        scale = min(self.scale[0], more.scale[0]), max(self.scale[1], more.scale[1])
        both = replace(
            old,
            users=np.append(old.users, old.user_ids.find_all(new.user_ids)[new.users]),
            items=np.append(old.items, old.item_ids.find_all(new.item_ids)[new.items]),
            values=values,
            times=None
            if old.times is None or new.times is None
            else np.append(old.times, new.times),
            scale=scale,
            doubt=self.doubt if scale == self.scale else doubt_about(values),
        )
        return replace(without_cancelled_ids(merged(both)), skipped=self.skipped + more.skipped)

    def including(self, users: Ids = (), items: Ids = ()) -> Self:
        """The same ratings, in id tables that also hold these `users` and `items`."""
        user_ids, new_rows = self.user_ids.including(users)
        item_ids, new_columns = self.item_ids.including(items)
        wider = replace(self, users=new_rows[self.users], items=new_columns[self.items])
        source = self.source and self.source._replace(
            lines=self.source.lines.including(users, items)
        )
        return replace(wider, user_ids=user_ids, item_ids=item_ids, source=source)

    def triples(self) -> list[tuple[Id, Id, float]]:
        """The ratings as (user id, item id, rating) rows."""
        rows = zip(self.users.tolist(), self.items.tolist(), self.values.tolist(), strict=True)
        return [(self.user_ids[u], self.item_ids[i], r) for u, i, r in rows]

    def to_matrix(self) -> Matrix:
        """The full users × items matrix, NaN where there is no rating."""
        R = np.full((self.n_users, self.n_items), np.nan)
        R[self.users, self.items] = self.values
        return R

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        sizes = [f"{self.n_users:,} users", f"{self.n_items:,} items"]
        if self.is_log:
            parts = [f"a log of {len(self):,} pairs", *sizes]
        else:
            parts = [f"{len(self):,} ratings", *sizes, "scale {:g} to {:g}".format(*self.scale)]
        set_aside = {
            "replaced by a later rating": self.replaced,
            "lines skipped": self.skipped,
            "pairs cancelled": self.cancelled,
        }
        parts += [f"{count:,} {what}" for what, count in set_aside.items() if count]
        return f"Ratings({', '.join(parts)})"
