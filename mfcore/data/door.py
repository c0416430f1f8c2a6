"""The door: whatever a caller holds is checked here and becomes a `Ratings`."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.ids import IdTable
from mfcore.data.matrices import is_frame, is_pivot, is_sparse, unmasked
from mfcore.data.meaning import checked_values, on_a_scale
from mfcore.data.names import columns_for
from mfcore.data.ratings import Ratings
from mfcore.data.reading.long_format import read_interactions, read_ratings
from mfcore.settings import whole_number

Triples: TypeAlias = Iterable[Sequence[float]]
# A `Ratings`, triples, a pandas or polars frame, a masked array or a sparse matrix.
Data: TypeAlias = Any

MOST_ROWS = 20_000_000  # users, and items
_FOR_A_MATRIX = "For a users × items matrix, use Ratings.from_matrix."


def as_ratings(ratings: Data, n_users: int | None = None, n_items: int | None = None) -> Ratings:
    """Any ratings that a model takes, as a `Ratings`.

    A frame has one rating a row, in columns named as the readers expect; with no rating
    column it is a log. A pivot, a masked array or a sparse matrix is users × items.
    Triples count their ids from 0, need both sizes, and keep their order and repeats.
    """
    if are_triples(ratings, n_users):
        return _from_triples(ratings, n_users, n_items)
    data = _with_own_ids(ratings, keep_repeats=False)
    if n_users not in (None, data.n_users) or n_items not in (None, data.n_items):
        raise ValueError(
            f"n_users={n_users} and n_items={n_items} do not fit {data}: leave them out."
        )
    if data.is_log and not (data.values > 0).any():
        raise ValueError("No pair of user and item has an amount above 0.")
    checked_values(data.values)
    return data


def as_test(test: Data) -> Ratings:
    """Held-out ratings. Triples name users and items by the model's ids, and repeats all count."""
    if are_triples(test):
        return Ratings.from_triples(test, keep_repeats=True)
    return _with_own_ids(test, keep_repeats=True)


def are_triples(data: Data, n_users: int | None = None) -> bool:
    if isinstance(data, np.ma.MaskedArray):
        return n_users is not None and data.shape[1:] == (3,) and not np.ma.is_masked(data)
    return not (isinstance(data, Ratings) or is_frame(data) or is_sparse(data))


def _with_own_ids(data: Data, keep_repeats: bool) -> Ratings:
    if isinstance(data, Ratings):
        return data
    if not is_frame(data) or is_pivot(data):
        return Ratings.from_matrix(data)
    names = list(map(str, data.columns))
    has_ids = columns_for("user", names) and columns_for("item", names)
    if has_ids and not columns_for("rating", names):
        return read_interactions(data)
    return read_ratings(data, keep_repeats=keep_repeats)


def _from_triples(triples: Triples, n_users: int | None, n_items: int | None) -> Ratings:
    table = _as_table(triples)
    if np.isnan(table[:, :2]).any():
        raise ValueError(f"These are not triples, since NaN is no user or item. {_FOR_A_MATRIX}")
    if len(table) and (n_users is None or n_items is None):
        raise ValueError(
            f"Triples need their two sizes: pass n_users and n_items as well. {_FOR_A_MATRIX}"
        )
    values, scale, doubt = on_a_scale(table[:, 2], None)
    n_users = whole_number("n_users", n_users, 1, MOST_ROWS)
    n_items = whole_number("n_items", n_items, 1, MOST_ROWS)
    users = _positions(table[:, 0], n_users, "user")
    items = _positions(table[:, 1], n_items, "item")
    user_ids, item_ids = IdTable(range(n_users), "user"), IdTable(range(n_items), "item")
    return Ratings(users, items, values, user_ids, item_ids, scale, doubt=doubt)


def _as_table(triples: Triples) -> Matrix:
    if isinstance(triples, np.ndarray) and triples.dtype.kind in "iuf" and triples.size:
        if triples.shape[1:] != (3,):
            raise ValueError(
                f"An array of triples is N × 3, but this has shape {triples.shape}. {_FOR_A_MATRIX}"
            )
        return unmasked(triples)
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
                    f"If your ids are names, pass Ratings.from_triples(rows). {_FOR_A_MATRIX}"
                ) from None
        raise


def _numbers(rows: list[Any]) -> Matrix:
    if set(map(len, rows)) - {3}:
        raise ValueError("a row has the wrong length")
    return np.fromiter(chain.from_iterable(rows), float, 3 * len(rows)).reshape(-1, 3)


def _positions(ids: Vector, count: int, kind: str) -> Positions:
    valid = (ids >= 0) & (ids < count) & (ids == np.floor(ids))
    if not valid.all():
        row = valid.argmin()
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
