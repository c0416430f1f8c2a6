"""`Ratings`: the observed cells of a rating matrix, with their ids and scale."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mfcore import settings
from mfcore.arrays import Mask, Matrix, Positions, Vector
from mfcore.ids import Id, Ids, IdTable
from mfcore.settings import Scale

LARGEST_RATING = 1e100  # its square must still be a finite number


@dataclass(frozen=True, eq=False, repr=False)
class Ratings:
    """Rating n is `values[n]`, given by row `users[n]` to column `items[n]`.

    `users` and `items` are positions, counted from 0; `user_ids` and `item_ids`
    turn them into the ids that people use. `scale` is (lowest, highest).
    `replaced` counts ratings that gave way to a later one of the same pair.
    """

    users: Positions
    items: Positions
    values: Vector
    user_ids: IdTable
    item_ids: IdTable
    scale: Scale
    times: Vector | None = None
    replaced: int = 0

    @classmethod
    def from_columns(
        cls,
        users: Ids,
        items: Ids,
        values: ArrayLike,
        times: ArrayLike | None = None,
        scale: Scale | None = None,
    ) -> Self:
        """Ratings whose ids are any text or numbers.

        Of two ratings of one pair the later stands: by `times`, else by order.
        """
        numbers, scale = checked_values(values, scale)
        when = None if times is None else np.array(times, dtype=float)
        lengths = [len(column) for column in (users, items, numbers, when) if column is not None]
        if len(set(lengths)) > 1:
            raise ValueError(f"The columns must be equally long, but their lengths are {lengths}.")
        user_ids, rows = IdTable.of_column(users, "user")
        item_ids, columns = IdTable.of_column(items, "item")
        everything = cls(rows, columns, numbers, user_ids, item_ids, scale, when)
        latest = everything.subset(_last_of_each(rows * len(item_ids) + columns, when))
        return replace(latest, replaced=len(everything) - len(latest))

    @classmethod
    def from_triples(cls, triples: Iterable[Sequence[Any]], scale: Scale | None = None) -> Self:
        """Ratings from (user, item, rating) rows such as ("Minh", "A", 4)."""
        rows = list(triples)
        for n, row in enumerate(rows):
            if len(row) != 3:
                raise ValueError(f"Row {n} is {row!r}, not a (user, item, rating) triple.")
        users, items, values = ([row[column] for row in rows] for column in range(3))
        return cls.from_columns(users, items, values, scale=scale)

    @classmethod
    def from_matrix(
        cls,
        R: ArrayLike,
        user_ids: Iterable[Id] | None = None,
        item_ids: Iterable[Id] | None = None,
        scale: Scale | None = None,
    ) -> Self:
        """The cells of a users × items matrix that are not NaN, row by row."""
        R = np.asarray(R, dtype=float)
        if R.ndim != 2:
            raise ValueError(f"A rating matrix has two dimensions, but this has shape {R.shape}.")
        rows = IdTable(range(R.shape[0]) if user_ids is None else user_ids, "user")
        columns = IdTable(range(R.shape[1]) if item_ids is None else item_ids, "item")
        if (len(rows), len(columns)) != R.shape:
            raise ValueError(
                f"{len(rows)} user ids and {len(columns)} item ids do not fit the shape {R.shape}."
            )
        users, items = np.nonzero(~np.isnan(R))
        values, scale = checked_values(R[users, items], scale)
        return cls(users, items, values, rows, columns, scale)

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
        return np.bincount(self.items, minlength=self.n_items)

    def subset(self, chosen: Positions | Mask) -> Self:
        """Some of the ratings, with the same id tables and scale."""
        return replace(
            self,
            users=self.users[chosen],
            items=self.items[chosen],
            values=self.values[chosen],
            times=None if self.times is None else self.times[chosen],
            replaced=0,
        )

    def including(self, users: Ids = (), items: Ids = ()) -> Self:
        """The same ratings, in id tables that also hold these ids, rated or not."""
        user_ids, new_rows = self.user_ids.including(users)
        item_ids, new_columns = self.item_ids.including(items)
        rows, columns = new_rows[self.users], new_columns[self.items]
        return replace(self, users=rows, items=columns, user_ids=user_ids, item_ids=item_ids)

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
        note = f", {self.replaced:,} replaced by a later rating" if self.replaced else ""
        return (
            f"Ratings({len(self):,} ratings, {self.n_users:,} users, {self.n_items:,} items, "
            f"scale {self.scale[0]:g} to {self.scale[1]:g}{note})"
        )


def checked_values(values: Any, scale: Scale | None = None) -> tuple[Vector, Scale]:
    """A copy of the rating values, and their scale: the one given, or else their range."""
    numbers = np.array(values, dtype=float)
    if numbers.size == 0:
        raise ValueError("There are no ratings: give at least one.")
    for row in np.flatnonzero(~(np.abs(numbers) <= LARGEST_RATING))[:1]:
        raise ValueError(
            f"Row {row} has the rating {numbers[row]}: a rating must be a finite number "
            f"below {LARGEST_RATING:g}. If the rating is missing, leave the row out."
        )
    if scale is None:
        return numbers, (float(numbers.min()), float(numbers.max()))
    low, high = settings.scale("scale", scale)
    for row in np.flatnonzero((numbers < low) | (numbers > high))[:1]:
        raise ValueError(
            f"Row {row} has the rating {numbers[row]:g}, outside the scale {low:g} to {high:g}: "
            "correct the rating or the scale."
        )
    return numbers, (low, high)


def _last_of_each(pairs: Positions, times: Vector | None) -> Mask:
    """Mark, for each distinct pair, its latest entry."""
    order = np.argsort(pairs, kind="stable") if times is None else np.lexsort((times, pairs))
    keep = np.ones(len(pairs), dtype=bool)
    keep[order[:-1]] = np.diff(pairs[order]) != 0
    return keep
