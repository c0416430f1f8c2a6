"""How far a model's predictions are from held-out ratings."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mfcore import settings
from mfcore.arrays import Mask, Vector
from mfcore.data.door import Data, as_test
from mfcore.data.held_out import check_test_set, positions_in
from mfcore.data.ids import UNKNOWN
from mfcore.data.matrices import unmasked
from mfcore.data.ratings import Ratings
from mfcore.evaluation.results import Accuracy, standard_error_of
from mfcore.evaluation.training_set import training_set
from mfcore.models.recommender import Recommender
from mfcore.settings import Progress

_PAIRS_PER_REPORT = 50_000


def rmse(predicted: ArrayLike, actual: ArrayLike) -> float:
    """Root mean squared error. `predicted` may be one number, the same guess for all."""
    return float(np.sqrt(np.mean(_errors(predicted, actual) ** 2)))


def mae(predicted: ArrayLike, actual: ArrayLike) -> float:
    """Mean absolute error. `predicted` may be one number, the same guess for all."""
    return float(np.mean(np.abs(_errors(predicted, actual))))


def evaluate(
    model: Any,
    test: Data,
    *,
    train: Data = None,
    standard_error: bool = False,
    progress: Progress | None = None,
) -> Accuracy:
    """The errors on `test` of one of our models, or of any object with `predict(user, item)`.

    Ratings are matched to the model by id. For a user or item that it was never told of,
    a factor model predicts from the mean and whichever bias it knows.

    Pass `train` with an object of your own. Cold pairs are then counted, and one for which
    `predict` fails gets the mean rating. A warning counts test ratings that are in `train`.
    """
    if not getattr(model, "predicts_ratings", hasattr(model, "predict")):
        raise ValueError(f"A {type(model).__name__} predicts no ratings: use evaluate_lists.")
    test, train, report = as_test(test), training_set(model, train), settings.progress(progress)
    if test.is_log:
        raise ValueError("This test set is a log, with no ratings to predict: use evaluate_lists.")
    is_cold = np.zeros(len(test), dtype=bool)
    if train is not None:
        check_test_set(train, test, same_value=True)
        users, items = positions_in(train, test)
        is_cold = (users == UNKNOWN) | (train.user_counts[users] == 0)
        is_cold |= (items == UNKNOWN) | (train.item_counts[items] == 0)

    if isinstance(model, Recommender) and type(model).predict is Recommender.predict:
        predicted = _all_at_once(model, test, report)
    else:
        predicted = _one_by_one(model, test, train, is_cold, report)
    errors = _errors(predicted, test.values)
    result = Accuracy(rmse(0, errors), mae(0, errors), int(is_cold.sum()))
    users, places = np.unique(test.users, return_inverse=True)
    counts = np.bincount(places)
    result.by_user = {
        "user": test.user_ids.at(users),
        "rmse": np.sqrt(np.bincount(places, errors**2) / counts),
        "mae": np.bincount(places, np.abs(errors)) / counts,
    }
    if standard_error:
        # A small change d in the mean square moves its root by d / (2·RMSE).
        result.rmse_se = standard_error_of(errors**2) / (2 * result.rmse or 1)
        result.mae_se = standard_error_of(np.abs(errors))
    return result


def _all_at_once(model: Recommender, test: Ratings, progress: Progress) -> Vector:
    users, items = positions_in(model.ratings, test)
    predicted = np.empty(len(test))
    in_order = np.argsort(users)  # so that few users' scores are needed twice
    for start in range(0, len(test), _PAIRS_PER_REPORT):
        piece = in_order[start : start + _PAIRS_PER_REPORT]
        predicted[piece] = model.score_pairs(users[piece], items[piece])
        progress(start + len(piece), len(test))
    return predicted.clip(*model.scale)


def _one_by_one(
    model: Any, test: Ratings, train: Ratings | None, is_cold: Mask, progress: Progress
) -> Vector:
    mean = math.nan if train is None else train.values.mean()
    predicted = np.empty(len(test))
    for n, (user, item, _) in enumerate(test.triples()):
        try:
            guess = model.predict(user, item)
        except (LookupError, ValueError):
            if not is_cold[n]:
                raise
            guess = mean
        if np.size(guess) != 1 or guess is None or not np.isfinite(guess):
            raise ValueError(f"predict({user!r}, {item!r}) gave {guess!r}, not a finite number.")
        predicted[n] = np.ravel(guess)[0]
        progress(n + 1, len(test))
    return predicted


def _errors(predicted: ArrayLike, actual: ArrayLike) -> Vector:
    guess, truth = unmasked(predicted), unmasked(actual)
    if guess.ndim and guess.shape != truth.shape:
        raise ValueError(f"The shapes {guess.shape} and {truth.shape} differ: pair them up first.")
    if truth.size == 0:
        raise ValueError("There is nothing to compare: give at least one rating.")
    errors: Vector = guess - truth
    if not np.isfinite(errors).all():
        raise ValueError("A value is NaN or infinite: compare only the cells that are known.")
    return errors
