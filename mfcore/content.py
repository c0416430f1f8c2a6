"""Content-based filtering: predicting from what an item is, not from who rated it."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mfcore import settings
from mfcore.arrays import Matrix
from mfcore.biased_rows import BiasedRows, as_factors, penalties
from mfcore.factors import Factors
from mfcore.fold_in import RidgeRecommender
from mfcore.ids import UNKNOWN, IdTable
from mfcore.ratings import Ratings
from mfcore.ridge import RidgeRows
from mfcore.settings import Progress
from mfcore.triples import Triples, as_ratings

Features: TypeAlias = Mapping[Any, ArrayLike] | ArrayLike

_ITERATIONS = 4


class ContentRecommender(RidgeRecommender):
    """Predicts μ + b_u + (w + p_u)·f_i from the item's features f_i.

    One ridge regression finds w, the taste that everyone shares, and one for each
    user finds p_u, how they differ. So b_i = w·f_i and Q holds the features, which
    are centred and divided by their range: their units do not matter.

    `features` is {item id: numbers}, where an id that nobody rated joins the catalogue,
    or a matrix with one row for each of `ratings.item_ids`.
    """

    def __init__(self, features: Features, reg: float = 15.0) -> None:
        self.reg = settings.positive("reg", reg)
        self._feature_ids = IdTable(features, "item") if isinstance(features, Mapping) else None
        self._features = _checked(features, self._feature_ids)

    def _prepare(
        self, ratings: Ratings | Triples, n_users: int | None, n_items: int | None
    ) -> Ratings:
        data = as_ratings(ratings, n_users, n_items)
        return data if self._feature_ids is None else data.including(items=self._feature_ids)

    def _learn(self, ratings: Ratings, progress: Progress | None) -> Factors:
        F = self._features_in_order(ratings.item_ids)
        F = (F - F.mean(axis=0)) / np.where(np.ptp(F, axis=0) > 0, np.ptp(F, axis=0), 1)
        users, items, k = ratings.users, ratings.items, F.shape[1]
        mu, regs = float(ratings.values.mean()), penalties(self.reg, k)
        centred = ratings.values - mu
        everyone = RidgeRows(np.zeros_like(users), items, 1, k)
        by_user = BiasedRows(users, items, centred, ratings.n_users, k)

        # Alternating would hand the shared taste from the users to w only slowly, so w
        # is fitted beside the biases alone, and the personal tastes take what is left.
        b_u = np.zeros(ratings.n_users)
        biases = BiasedRows(users, items, centred, ratings.n_users, 0)
        for done in range(1, _ITERATIONS + 1):
            b_i = F @ everyone.solve(F, centred - b_u[users], self.reg)[0]
            b_u = biases.solve(b_i[:, None], regs[:1])[:, 0]
            if progress:
                progress(done, _ITERATIONS)
        Y = np.column_stack([b_i, F])
        X = by_user.solve(Y, regs)
        self._regs = regs
        return as_factors(mu, X, Y)

    def _features_in_order(self, item_ids: IdTable) -> Matrix:
        if self._feature_ids is None:
            if len(self._features) != len(item_ids):
                raise ValueError(
                    f"features has {len(self._features)} rows for {len(item_ids)} items: "
                    "give one row for each item, or a dict {item id: numbers}."
                )
            return self._features
        rows = self._feature_ids.find_all(item_ids)
        for i in np.flatnonzero(rows == UNKNOWN)[:1].tolist():
            raise ValueError(f"The item {item_ids[i]!r} has no features: add it to the dict.")
        return self._features[rows]


def _checked(features: Features, ids: IdTable | None) -> Matrix:
    rule = "features must give every item the same number of finite numbers"
    rows = list(features.values()) if isinstance(features, Mapping) else features
    try:
        F = np.array(rows, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{rule}; write a category as a column of 0 and 1. ({error})") from None
    if F.ndim != 2 or F.size == 0:
        raise ValueError(f"{rule}, but its shape is {F.shape}.")
    for i, column in np.argwhere(~np.isfinite(F))[:1].tolist():
        raise ValueError(f"{rule}, but item {ids[i] if ids else i!r} has {F[i, column]}.")
    return F
