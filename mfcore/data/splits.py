"""Holding ratings out. The two parts have the same id tables and scale.

A split by time or by user cuts the lines, and only then adds up each part. Added up first,
January's milk would move to the test set whenever the customer bought it again in March.
"""

from collections.abc import Iterator
from datetime import date

import numpy as np

from mfcore import settings
from mfcore.arrays import Mask, Positions, Vector
from mfcore.data.door import Data, are_triples, as_ratings
from mfcore.data.lines import lines_of, merged
from mfcore.data.ratings import Ratings
from mfcore.data.times import as_times


def split(
    ratings: Data, test_fraction: float = 0.2, random_state: int = 0
) -> tuple[Ratings, Ratings]:
    """(train, test), with a random `test_fraction` of the ratings held out."""
    data = _to_split(ratings)
    return _hold_out(data, _shuffled(data, random_state)[: _test_size(data, test_fraction)])


def split_by_time(
    ratings: Data, test_fraction: float | None = None, *, at: str | date | float | None = None
) -> tuple[Ratings, Ratings]:
    """(past, future), where the future is every line from the moment `at` on.

    `at` is a date such as "2026-11-01", or a number like the data's own times. Without it,
    the cut is at the moment that leaves nearest to `test_fraction` of the lines in the
    future: by default a fifth.
    """
    data = _to_split(ratings)
    lines = lines_of(data)
    times = _times(lines)
    if isinstance(test_fraction, (str, date)):
        raise ValueError(f"To cut at a date, write at={test_fraction!r}.")
    if at is not None and test_fraction is not None:
        raise ValueError("Give test_fraction or at, not both.")
    if at is None:
        moments, counts = np.unique(times, return_counts=True)
        if len(moments) == 1:
            raise ValueError("All the lines have the same time, so none comes later than another.")
        n_later = len(lines) - np.cumsum(counts)[:-1]
        wanted = _test_size(lines, 0.2 if test_fraction is None else test_fraction)
        return _cut(data, lines, times >= moments[1 + np.abs(n_later - wanted).argmin()])
    (moment,) = as_times(np.array([at]) if isinstance(at, np.datetime64) else [at])
    if not times.min() < moment <= times.max():
        first, last = (
            f"{t:.15g} ({np.datetime64(int(t), 's')})" for t in (times.min(), times.max())
        )
        raise ValueError(f"at={at!r} leaves one side empty: the times run from {first} to {last}.")
    return _cut(data, lines, times >= moment)


def split_by_user(ratings: Data, last: int = 1) -> tuple[Ratings, Ratings]:
    """(past, future), where the future is each user's `last` latest baskets.

    A basket is all that a user rated or picked at one moment, and is never parted.
    A user who has no more than `last` baskets stays whole in the past.
    """
    data, last = _to_split(ratings), settings.whole_number("last", last, 1)
    lines = lines_of(data)
    picks = lines.subset(lines.values > 0) if lines.is_log else lines  # a return is no basket
    moments, moment = np.unique(_times(picks), return_inverse=True)
    baskets = np.sort(picks.users * len(moments) + moment)  # by user, and then by time
    baskets = baskets[np.diff(baskets, prepend=-1) > 0]
    n_baskets = np.bincount(baskets // len(moments), minlength=lines.n_users)
    has_enough = n_baskets > last
    if not has_enough.any():
        raise ValueError(f"No user has more than last={last} baskets, so none can be held out.")
    first_held_out = baskets[np.cumsum(n_baskets)[has_enough] - last]
    future_from = np.full(lines.n_users, np.inf)
    future_from[has_enough] = moments[first_held_out % len(moments)]
    return _cut(data, lines, _times(lines) >= future_from[lines.users])


def k_fold(
    ratings: Data, n_folds: int = 5, random_state: int = 0
) -> Iterator[tuple[Ratings, Ratings]]:
    """`n_folds` pairs (train, test) in which each rating is held out exactly once."""
    data = _to_split(ratings)
    n_folds = settings.whole_number("n_folds", n_folds, 2, len(data))
    folds = np.array_split(_shuffled(data, random_state), n_folds)
    return (_hold_out(data, fold) for fold in folds)


def _to_split(ratings: Data) -> Ratings:
    if are_triples(ratings):
        raise ValueError("A split needs a Ratings: pass as_ratings(triples, n_users, n_items).")
    return as_ratings(ratings)


def _times(ratings: Ratings) -> Vector:
    if ratings.times is None:
        raise ValueError(
            "These ratings have no times, or none that could be read with certainty: "
            "name their column with the reader's time=."
        )
    return ratings.times


def _test_size(ratings: Ratings, test_fraction: float) -> int:
    n_test = round(settings.fraction("test_fraction", test_fraction) * len(ratings))
    if not 0 < n_test < len(ratings):
        raise ValueError(
            f"test_fraction={test_fraction} of {len(ratings)} ratings leaves one side empty: "
            "use more ratings, or a share nearer to 0.5."
        )
    return n_test


def _shuffled(ratings: Ratings, random_state: int) -> Positions:
    return np.random.default_rng(settings.seed(random_state)).permutation(len(ratings))


def _hold_out(ratings: Ratings, chosen: Positions) -> tuple[Ratings, Ratings]:
    held_out = np.zeros(len(ratings), dtype=bool)
    held_out[chosen] = True
    return ratings.subset(~held_out), ratings.subset(held_out)


def _cut(data: Ratings, lines: Ratings, is_later: Mask) -> tuple[Ratings, Ratings]:
    """The earlier and the later of the lines of `data`, each merged into pairs on its own."""
    if not lines.is_log:
        past, future = lines.subset(~is_later), lines.subset(is_later)
        return (past, future) if len(lines) == len(data) else (merged(past), merged(future))
    order = np.argsort(lines.pairs)  # so that the order of the file's rows leaves no trace
    lines, is_later = lines.subset(order), is_later[order]
    # Sending back last month's purchase does not cancel next week's.
    is_old = _returns_of_earlier_purchases(lines.pairs, lines.values, _times(lines), is_later)
    return merged(lines.subset(~is_later)), merged(lines.subset(is_later), ~is_old[is_later])


def _returns_of_earlier_purchases(
    pairs: Positions, amounts: Vector, times: Vector, is_later: Mask
) -> Mask:
    """The returns among the later lines that follow an earlier purchase, and no later one."""
    is_return = is_later & (amounts < 0)
    lines = np.flatnonzero(np.isin(pairs, pairs[is_return]))
    _, pair = np.unique(pairs[lines], return_inverse=True)
    is_purchase, later = amounts[lines] > 0, is_later[lines]
    was_bought = np.bincount(pair, is_purchase & ~later) > 0
    bought_again = np.full(len(was_bought), np.inf)
    np.minimum.at(bought_again, pair[is_purchase & later], times[lines][is_purchase & later])
    is_return[lines] &= was_bought[pair] & (times[lines] < bought_again[pair])
    return is_return
