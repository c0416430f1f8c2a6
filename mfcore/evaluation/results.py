"""What an evaluation returns. Each unpacks as its first few figures, and names them all."""

import math
from typing import Any, NamedTuple

import numpy as np

from mfcore.arrays import Vector

_NOT_SHOWN = ("by_user", "top_n")


class _Errors(NamedTuple):
    rmse: float
    mae: float
    n_cold: int


class Accuracy(_Errors):
    """`rmse`, `mae`, and `n_cold`: the pairs whose user or item had no rating in training.

    `by_user` has the columns user, rmse and mae, for a DataFrame.
    On request, `rmse_se` and `mae_se` are their standard errors.
    """

    by_user: dict[str, Any]
    rmse_se = mae_se = math.nan

    def __repr__(self) -> str:
        return _shown(self)


class _Hits(NamedTuple):
    precision: float
    recall: float
    ndcg: float
    coverage: float
    n_users: int


class ListQuality(_Hits):
    """`precision`, `recall` and `ndcg` are means over the `n_users` who were judged.

    `n_cold` more users liked a test item, but had no history: they are not in the means.
    `by_user` has the columns user, n_liked, precision, recall and ndcg, for a DataFrame.

    `coverage` is the share of the catalogue that is on any of their lists. `novelty` is
    the mean of −log₂(the share of users who had the item in training): 1 more for items
    half as well known. `diversity` is 1 − the mean cosine between the audiences of two
    items on one list. On request, `precision_se`, `recall_se` and `ndcg_se` are the
    standard errors.
    """

    by_user: dict[str, Any]
    top_n: int
    n_cold = 0
    novelty = diversity = math.nan
    precision_se = recall_se = ndcg_se = math.nan

    def __repr__(self) -> str:
        return _shown(self)


def standard_error_of(values: Vector) -> float:
    """How far chance moves the mean of these values: their sd over the root of their number."""
    return float(values.std(ddof=1) / np.sqrt(len(values))) if len(values) > 1 else math.nan


def _shown(result: Any) -> str:
    figures = result._asdict() | {
        name: x for name, x in vars(result).items() if name not in _NOT_SHOWN
    }
    listed = ", ".join(f"{name}={round(value, 4)}" for name, value in figures.items())
    return f"{type(result).__name__}({listed})"
