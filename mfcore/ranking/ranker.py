"""Lesson 8's list, for every model: sort the items that may be offered, and keep the top n."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Literal, NamedTuple, Self, TypeAlias

import numpy as np

from mfcore import settings
from mfcore._speed.top import RoughScores, near_top
from mfcore.arrays import Mask, Matrix, Positions, Vector
from mfcore.data.ids import UNKNOWN, Id, Ids, IdTable, as_ids, is_one_id
from mfcore.data.matrices import is_frame
from mfcore.sparse import SparseRows

Recommendations: TypeAlias = list[tuple[Id, float]]
SomeIds: TypeAlias = Iterable[Id] | None
Repeats: TypeAlias = bool | Literal["only"]

TIE_DECIMALS = 12  # enough to drop rounding noise, and no more


def plain_list(keys: Vector, allowed: Iterable[int], top_n: int, decimals: int) -> list[int]:
    """The best of one user's allowed items. Of keys that round alike, the earlier item wins."""
    return sorted(allowed, key=lambda i: (-round(float(keys[i]), decimals), i))[:top_n]


class Request(NamedTuple):
    """What the caller asked of a list. It says which items may be on it, never in what order."""

    top_n: int
    allowed: Mask  # for each item
    repeats: Repeats  # whether a user may be offered what they already have, or "only" that

    @classmethod
    def of(
        cls,
        item_ids: IdTable,
        top_n: int,
        only: SomeIds = None,
        exclude: SomeIds = None,
        repeats: Repeats = False,
        candidates: SomeIds = None,
    ) -> Self:
        """`only` and `exclude` may name unknown items. The `candidates` must all be known."""
        allowed = np.ones(len(item_ids), dtype=bool)
        if (only := ids_of_filter(only)) is not None:
            allowed &= _is_among(item_ids, only)
        if (exclude := ids_of_filter(exclude)) is not None:
            allowed &= ~_is_among(item_ids, exclude)
        if candidates is not None:
            if is_one_id(candidates):
                raise ValueError(f"candidate_items must be a list: write [{candidates!r}].")
            allowed &= np.isin(np.arange(len(item_ids)), item_ids.positions(candidates))
        top_n = settings.whole_number("top_n", top_n, 0)
        return cls(top_n, allowed, repeats or candidates is not None)


def top_items(
    keys: Matrix, histories: SparseRows, request: Request, decimals: int = TIE_DECIMALS
) -> SparseRows:
    """`plain_list` for many users at once. Row u of the result holds u's items, best first."""
    keys = np.maximum(keys, np.finfo(keys.dtype).min)  # a copy, where −inf means "not allowed"
    rows, items = _contenders(keys, histories, request, 2 * 10.0**-decimals)
    return _in_order(SparseRows.of(rows, items, keys[rows, items], keys.shape), request, decimals)


def top_items_of_factors(
    rough: RoughScores, users: Positions, histories: SparseRows, request: Request, decimals: int
) -> SparseRows:
    """The same lists. Rough scores find the contenders, and exact ones put those in order."""
    keys, error = rough.rows(users)
    rows, items = _contenders(keys, histories, request, 2 * 10.0**-decimals + 2 * error)
    exact = rough.factors.scores(users[rows], items).clip(*rough.limits)
    return _in_order(SparseRows.of(rows, items, exact, keys.shape), request, decimals)


def _contenders(
    keys: Matrix, histories: SparseRows, request: Request, slack: float | Matrix
) -> tuple[Positions, Positions]:
    """The best allowed cells, and all that may tie with them. The others' `keys` are spoiled."""
    keys[:, np.flatnonzero(~request.allowed)] = -np.inf
    if request.repeats == "only":
        keys[histories.with_values(np.ones(len(histories.values))).dense() == 0] = -np.inf
    elif not request.repeats:
        keys[histories.rows, histories.columns] = -np.inf
    return near_top(keys, max(1, request.top_n), slack)


def _in_order(found: SparseRows, request: Request, decimals: int) -> SparseRows:
    """Each row comes with its items in order, and the sort keeps that order among ties."""
    order = np.lexsort((-rounded(found.values.astype(float), decimals), found.rows))
    best = SparseRows(found.starts, found.columns[order], found.values[order], found.n_columns)
    return best.only(found.places < request.top_n)


def strongest(item_ids: IdTable, values: Vector, request: Request) -> Recommendations:
    """The list that one vector of `values` gives, as (item id, value to 4 decimals)."""
    best = top_items(values[None], SparseRows.of_one([], [], len(values)), request)
    return as_lists(item_ids, best)[0]


def as_lists(item_ids: IdTable, lists: SparseRows) -> list[Recommendations]:
    """Each row as pairs (item id, value to 4 decimals)."""
    pairs = list(zip(item_ids.at(lists.columns), rounded(lists.values, 4).tolist(), strict=True))
    return [pairs[start:end] for start, end in pairwise(lists.starts.tolist())]


def rounded(values: Vector, decimals: int) -> Vector:
    """Python's `round`, as the assignment asks. NumPy's is quicker, but can differ near a half."""
    with np.errstate(over="ignore", invalid="ignore"):
        result, scaled = values.round(decimals), values * 10.0**decimals
        # `spacing` is the least change that a float of that size can show.
        is_clear = np.abs(scaled % 1 - 0.5) > 4 * np.abs(np.spacing(scaled))
    result[~is_clear] = [round(value, decimals) for value in values[~is_clear].tolist()]
    return result


def checked_repeats(given: object, default: bool) -> Repeats:
    if isinstance(given, str) and given == "only":
        return "only"
    if given is None or isinstance(given, (bool, np.bool_)):
        return default if given is None else bool(given)
    raise ValueError(f'repeats={given!r} makes no sense: use True or False, or "only".')


def ids_of_filter(ids: SomeIds) -> Ids | None:
    """`only` or `exclude` as a list, which can be read more than once."""
    if ids is None:
        return None
    if is_frame(ids) or getattr(getattr(ids, "index", None), "name", None) is not None:
        raise ValueError(
            "Which of this frame's or Series' numbers are the item ids? Pass just those, as in "
            'stock["item"].to_list() or levels[levels > 0].index.'
        )
    return as_ids(ids)


def _is_among(item_ids: IdTable, ids: Ids) -> Mask:
    rows = item_ids.find_all(ids)
    is_among = np.zeros(len(item_ids), dtype=bool)
    is_among[rows[rows != UNKNOWN]] = True
    return is_among
