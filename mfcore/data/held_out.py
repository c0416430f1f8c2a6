"""Matching held-out ratings to the ratings that a model was trained on."""

import warnings

import numpy as np

from mfcore.arrays import Positions
from mfcore.data.ids import UNKNOWN
from mfcore.data.meaning import about_stray, stray_rating
from mfcore.data.ratings import Ratings


def positions_in(train: Ratings, test: Ratings) -> tuple[Positions, Positions]:
    """Each test rating's user and item in the tables of `train`, or UNKNOWN."""
    users, items = test.users, test.items
    if test.user_ids != train.user_ids:
        users = train.user_ids.find_all(list(test.user_ids))[users]
    if test.item_ids != train.item_ids:
        items = train.item_ids.find_all(list(test.item_ids))[items]
    return users, items


def check_test_set(train: Ratings, test: Ratings, same_value: bool) -> None:
    """Warn if the test set shares no ids with training, or shares lines without being it.

    A pair at another time is another line. With `same_value`, so is a pair that was rated anew.
    """
    if test is train:
        return
    if not train.is_log and not test.is_log:
        _refuse_stray_rating(train, test)
    users, items = positions_in(train, test)
    for found, ours, theirs in (
        (users, train.user_ids, test.user_ids),
        (items, train.item_ids, test.item_ids),
    ):
        if len(test) >= 10 and (found == UNKNOWN).all():
            message = f"No {ours.kind} of the test set is known. Its ids are {theirs}"
            warnings.warn(f"{message}, and those of training are {ours}.", stacklevel=3)
    known = (users != UNKNOWN) & (items != UNKNOWN)
    is_shared = known & train.by_user.holds(users, items)
    pairs = users * train.n_items + items
    # A complex number holds a pair and one more number, and NumPy can compare both in one go.
    if is_shared.any() and same_value:
        is_shared &= np.isin(pairs + 1j * test.values, train.pairs + 1j * train.values)
    if is_shared.any() and train.times is not None and test.times is not None:
        is_shared &= np.isin(pairs + 1j * test.times, train.pairs + 1j * train.times)
    overlap = int(is_shared.sum())
    if overlap and not overlap == len(test) == len(train):
        warnings.warn(
            f"{overlap:,} of the {len(test):,} test ratings are also in the training set, "
            "and distort the result. Fit on ratings that the test set does not hold.",
            stacklevel=3,
        )


def _refuse_stray_rating(train: Ratings, test: Ratings) -> None:
    is_off_scale = (test.values < train.scale[0]) | (test.values > train.scale[1])
    if is_off_scale.any():
        both = np.append(train.values, test.values)
        if (stray := stray_rating(both)) in test.values[is_off_scale].tolist():
            raise ValueError(f"In the test set, {about_stray(stray or 0, both)}")
