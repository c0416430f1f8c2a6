"""The door: (user, item, rating) triples are checked here and become a `Ratings`."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mfcore.arrays import Matrix, Positions, Vector
from mfcore.ids import IdTable
from mfcore.ratings import Ratings, checked_values
from mfcore.settings import whole_number

Triples: TypeAlias = Iterable[Sequence[float]] | NDArray[Any]

MOST_ROWS = 20_000_000  # users, and items


def as_ratings(
    ratings: Ratings | Triples, n_users: int | None = None, n_items: int | None = None
) -> Ratings:
    """Triples whose ids count from 0, as a `Ratings`: in order, repeats kept."""
    if isinstance(ratings, Ratings):
        if n_users not in (None, ratings.n_users) or n_items not in (None, ratings.n_items):
            raise ValueError(
                f"n_users={n_users} and n_items={n_items} do not fit {ratings}: leave them out."
            )
        checked_values(ratings.values)
        return ratings
    table = _as_table(ratings)
    values, scale = checked_values(table[:, 2])
    if n_users is None or n_items is None:
        raise ValueError("Triples need their two sizes: pass n_users and n_items as well.")
    n_users = whole_number("n_users", n_users, 1, MOST_ROWS)
    n_items = whole_number("n_items", n_items, 1, MOST_ROWS)
    users, items = (
        _positions(table[:, 0], n_users, "user"),
        _positions(table[:, 1], n_items, "item"),
    )
    user_ids, item_ids = IdTable(range(n_users), "user"), IdTable(range(n_items), "item")
    return Ratings(users, items, values, user_ids, item_ids, scale)


def _as_table(triples: Triples) -> Matrix:
    if isinstance(triples, np.ndarray) and triples.dtype.kind in "iuf" and triples.size:
        if triples.shape[1:] != (3,):
            raise ValueError(
                f"An array of triples is N × 3, but this has shape {triples.shape}. "
                "For a users × items matrix, use Ratings.from_matrix."
            )
        return np.asarray(triples, dtype=float)
    if isinstance(triples, str) or not isinstance(triples, Iterable):
        raise ValueError(
            f"{triples!r} is not a list of (user, item, rating) triples. "
            "For a file, pass read_ratings(path)."
        )
    rows = triples if isinstance(triples, list) else list(triples)
    try:
        return _numbers(rows)
    except (TypeError, ValueError):
        for n, row in enumerate(rows):
            try:
                _numbers([row])
            except (TypeError, ValueError):
                raise ValueError(
                    f"Row {n} is {row!r}, not three numbers (user, item, rating). "
                    "If your ids are names, pass Ratings.from_triples(rows)."
                ) from None
        raise


def _numbers(rows: list[Any]) -> Matrix:
    if set(map(len, rows)) - {3}:
        raise ValueError("a row has the wrong length")
    return np.fromiter(chain.from_iterable(rows), float, 3 * len(rows)).reshape(-1, 3)


def _positions(ids: Vector, count: int, kind: str) -> Positions:
    valid = (ids >= 0) & (ids < count) & (ids == np.floor(ids))
    for row in np.flatnonzero(~valid)[:1]:
        remedy = (
            "Your ids seem to count from 1: subtract 1 from each."
            if ids.min() >= 1 and ids.max() == count
            else f"Correct the id or n_{kind}s; Ratings.from_triples takes ids of any kind."
        )
        raise ValueError(
            f"Row {row} has {kind} id {ids[row]:.15g}, but with n_{kind}s={count} the ids are "
            f"the whole numbers from 0 to {count - 1}. {remedy}"
        )
    return ids.astype(np.intp)
