"""Holding ratings out. Every part keeps the order, the id tables and the scale."""

from collections.abc import Iterator

import numpy as np

from mfcore import settings
from mfcore.arrays import Positions
from mfcore.ratings import Ratings


def split(
    ratings: Ratings, test_fraction: float = 0.2, random_state: int = 0
) -> tuple[Ratings, Ratings]:
    """(train, test), with a random `test_fraction` of the ratings held out."""
    n_test = _test_size(ratings, test_fraction)
    return _hold_out(ratings, _shuffled(ratings, random_state)[:n_test])


def split_by_time(ratings: Ratings, test_fraction: float = 0.2) -> tuple[Ratings, Ratings]:
    """(train, test), with the latest `test_fraction` of the ratings held out."""
    n_test = _test_size(ratings, test_fraction)
    if ratings.times is None:
        raise ValueError("These ratings have no times: name the column in read_ratings(time=...).")
    return _hold_out(ratings, np.argsort(ratings.times, kind="stable")[-n_test:])


def k_fold(
    ratings: Ratings, n_folds: int = 5, random_state: int = 0
) -> Iterator[tuple[Ratings, Ratings]]:
    """`n_folds` pairs (train, test) in which each rating is held out exactly once."""
    n_folds = settings.whole_number("n_folds", n_folds, 2, _count(ratings))
    folds = np.array_split(_shuffled(ratings, random_state), n_folds)
    return (_hold_out(ratings, fold) for fold in folds)


def _count(ratings: Ratings) -> int:
    if not isinstance(ratings, Ratings):
        raise ValueError("A split needs a Ratings: pass as_ratings(triples, n_users, n_items).")
    return len(ratings)


def _test_size(ratings: Ratings, test_fraction: float) -> int:
    n_test = round(settings.fraction("test_fraction", test_fraction) * _count(ratings))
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
