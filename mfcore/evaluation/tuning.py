"""Choosing a model's settings on a validation part, so that the test set stays unseen."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from typing import Any, TypeVar

import numpy as np

from mfcore import settings
from mfcore.algorithms.sgd import DivergenceError
from mfcore.data import splits
from mfcore.data.door import Data, as_ratings, as_test
from mfcore.data.ratings import Ratings
from mfcore.evaluation.comparing import LIST_METRICS
from mfcore.evaluation.errors import evaluate
from mfcore.evaluation.lists import evaluate_lists
from mfcore.ranking.ranker import Repeats, SomeIds, ids_of_filter
from mfcore.settings import Progress

Model = TypeVar("Model")

_ERRORS = ("rmse", "mae")  # lower is better


def tune(
    make_model: Callable[..., Model],
    train: Data,
    *,
    metric: str | None = None,
    split: Callable[[Ratings], tuple[Ratings, Ratings]] | None = None,
    validation: Data = None,
    top_n: int = 10,
    only: SomeIds = None,
    exclude: SomeIds = None,
    repeats: Repeats | None = None,
    progress: Progress | None = None,
    **choices: Any,
) -> tuple[Model, list[dict[str, Any]]]:
    """Try every combination of the settings, and return (the best model, the table).

        best, table = tune(ALSRecommender, train, n_factors=[5, 20], reg=[5, 15, 50])

    `make_model` is a class, or a function that returns a model; `choices` are its settings.
    A list, tuple or range holds the values to try; anything else is used as it is.

    Each model is scored on a part of `train` that it has not seen. Let `split` cut that part as
    your test set was cut, as in `split=split_by_user`; by default it is a random fifth, or
    each user's last basket for a model that needs times. Or give the
    `validation` data yourself. The best is then fitted on all the data that you gave.

    `metric` is "rmse", "mae", "ndcg", "precision" or "recall": by default the first for a
    model that predicts ratings, and "ndcg" for lists. `top_n`, `only`, `exclude` and `repeats` go
    to `evaluate_lists`. The table has a dict for each try, with its settings and its score, which
    is NaN if SGD diverged.
    """
    if not callable(make_model):
        name = type(make_model).__name__
        raise ValueError(f"tune makes the models itself: pass {name}, not {name}().")
    data, report = as_ratings(train), settings.progress(progress)
    varied = {name: _values(name, value) for name, value in choices.items() if _is_list(value)}
    tries = [dict(zip(varied, values, strict=True)) for values in product(*varied.values())]
    first, *_ = [make_model(**choices | tried) for tried in tries]  # a bad setting stops us now
    metric = _checked_metric(metric, first, data)
    usual_split = splits.split_by_user if getattr(first, "needs_order", False) else splits.split
    if validation is None:
        fitted_on, held_out = _two_parts(usual_split if split is None else split, data)
    elif split is None:
        fitted_on, held_out = data, as_test(validation)
        data = _together(fitted_on, held_out)
    else:
        raise ValueError("Give split or validation, not both.")
    filters = {"only": ids_of_filter(only), "exclude": ids_of_filter(exclude), "repeats": repeats}
    options = {} if metric in _ERRORS else {"top_n": top_n, **filters}

    table = []
    for tried in tries:
        score = _score(make_model(**choices | tried), fitted_on, held_out, metric, options)
        table.append(tried | {metric: score})
        report(len(table), len(tries) + 1)
    scores = np.array([row[metric] for row in table])
    if np.isnan(scores).all():
        raise DivergenceError("SGD diverged with every one of these settings: try a smaller lr.")
    winner = np.nanargmin(scores if metric in _ERRORS else -scores)
    best: Any = make_model(**choices | tries[winner])
    best.fit(data)
    report(len(tries) + 1, len(tries) + 1)
    return best, table


def _score(
    model: Any, train: Ratings, validation: Ratings, metric: str, options: dict[str, Any]
) -> float:
    try:
        model.fit(train)
    except DivergenceError:
        return math.nan
    judge: Any = evaluate if metric in _ERRORS else evaluate_lists
    score = float(getattr(judge(model, validation, train=train, **options), metric))
    if math.isnan(score):
        raise ValueError("No user of the validation part can be judged. Try split=split_by_user.")
    return score


def _two_parts(split: Any, data: Ratings) -> tuple[Ratings, Ratings]:
    parts = split(data) if callable(split) else None
    if not isinstance(parts, (tuple, list)) or len(parts) != 2:
        raise ValueError(
            "split must be a function that cuts ratings in two, such as split_by_user, or "
            "lambda data: split_by_time(data, 0.1)."
        )
    return parts[0], parts[1]


def _together(train: Ratings, validation: Ratings) -> Ratings:
    """Validation data may come as bare triples, which do not say that they are a log, or when."""
    if train.is_log:
        validation = validation.as_log()
    if (train.times is None) != (validation.times is None):
        train, validation = replace(train, times=None), replace(validation, times=None)
    return train.extended(validation)


def _is_list(value: object) -> bool:
    return isinstance(value, (list, tuple, range)) or getattr(value, "ndim", None) == 1


def _values(name: str, given: Any) -> list[Any]:
    if not len(given):
        raise ValueError(f"{name} is an empty list: give at least one value to try.")
    return [value.item() if isinstance(value, np.generic) else value for value in given]


def _checked_metric(metric: str | None, model: Any, data: Ratings) -> str:
    if metric is None:
        predicts = getattr(model, "predicts_ratings", hasattr(model, "predict"))
        return "rmse" if predicts and not data.is_log else "ndcg"
    if metric not in _ERRORS + LIST_METRICS:
        raise ValueError(f"metric={metric!r} makes no sense: use one of {_ERRORS + LIST_METRICS}.")
    return metric
