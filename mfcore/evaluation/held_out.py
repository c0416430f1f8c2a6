"""Matching held-out ratings to the ratings that a model was trained on."""

import warnings
from typing import Any

import numpy as np

from mfcore.arrays import Positions
from mfcore.data.door import Data, as_test
from mfcore.data.ids import UNKNOWN
from mfcore.data.ratings import Ratings
from mfcore.models.recommender import Recommender


def training_set(model: Any, train: Data) -> Ratings | None:
    """What the model learned from: ours know it, and others may be told."""
    if isinstance(model, Recommender):
        return model.ratings
    return None if train is None else as_test(train)


def positions_in(train: Ratings, test: Ratings) -> tuple[Positions, Positions]:
    """Each test rating's user and item in the tables of `train`, or UNKNOWN."""
    users, items = test.users, test.items
    if test.user_ids != train.user_ids:
        users = train.user_ids.find_all(list(test.user_ids))[users]
    if test.item_ids != train.item_ids:
        items = train.item_ids.find_all(list(test.item_ids))[items]
    return users, items


def check_test_set(train: Ratings, test: Ratings, same_value: bool) -> None:
    """Warn if the test set shares no ids with training, or shares pairs without being it.

    With `same_value`, a pair that was rated anew is not counted.
    """
    if test is train:
        return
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
    if same_value and is_shared.any():
        # A complex number holds a pair and its value, and NumPy can compare them in one go.
        tested = users * train.n_items + items + 1j * test.values
        is_shared &= np.isin(tested, train.pairs + 1j * train.values)
    overlap = int(is_shared.sum())
    if overlap and not overlap == len(test) == len(train):
        warnings.warn(
            f"{overlap:,} of the {len(test):,} test ratings are also in the training set, "
            "and distort the result. Fit on ratings that the test set does not hold.",
            stacklevel=3,
        )
