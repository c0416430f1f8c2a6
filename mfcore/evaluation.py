"""Scoring a fitted model on held-out ratings: its predictions, and its lists."""

from typing import NamedTuple

import numpy as np

from mfcore import settings
from mfcore.arrays import Mask, Vector
from mfcore.factors import Factors
from mfcore.ids import UNKNOWN
from mfcore.metrics import mae, rmse
from mfcore.ratings import Ratings
from mfcore.recommender import Recommender
from mfcore.triples import Triples


class Accuracy(NamedTuple):
    """`n_cold` counts the pairs whose user or item had no rating in training."""

    rmse: float
    mae: float
    n_cold: int


class ListQuality(NamedTuple):
    """Means over the `n_users` who liked something in the test ratings.

    `coverage` is the share of the catalogue that appears in any of their lists.
    """

    precision: float
    recall: float
    ndcg: float
    coverage: float
    n_users: int


def evaluate(model: Recommender, test: Ratings | Triples) -> Accuracy:
    """The model's errors on `test`, which is matched to it by id.

    For a user or item that the model was never told of, it predicts from the mean
    and whichever bias it knows.
    """
    test = as_test(test)
    predicted, cold = join_scores(model.factors, model.ratings, test)
    return Accuracy(rmse(predicted, test.values), mae(predicted, test.values), int(cold.sum()))


def evaluate_lists(
    model: Recommender,
    test: Ratings | Triples,
    top_n: int = 10,
    liked_from: float | None = None,
    popularity_weight: float | None = None,
) -> ListQuality:
    """How many of each user's `top_n` are items that they liked in `test`.

        precision = hits / top_n          recall = hits / items liked
        NDCG = Σ over hits 1/log₂(1 + place), over the best that was possible

    Liked means rated `liked_from` or more: by default three quarters of the way up
    the scale, which is 4 on 1 to 5. Users unknown to the model are left out.
    """
    test, train = as_test(test), model.ratings
    top_n = settings.whole_number("top_n", top_n, 1)
    if liked_from is None:
        liked_from = train.scale[0] + 0.75 * (train.scale[1] - train.scale[0])
    users = train.user_ids.find_all(test.user_ids)[test.users]
    items = train.item_ids.find_all(test.item_ids)[test.items]
    items = np.where(items == UNKNOWN, train.n_items + test.items, items)  # liked, yet never hit
    counted = (test.values >= liked_from) & (users != UNKNOWN)
    liked: dict[int, set[int]] = {}
    for u, i in zip(users[counted].tolist(), items[counted].tolist(), strict=True):
        liked.setdefault(u, set()).add(i)
    if not liked:
        raise ValueError(f"No known user has a test rating of liked_from={liked_from:g} or more.")

    lists = model.recommend_all(top_n, popularity_weight=popularity_weight)
    gains = 1 / np.log2(2 + np.arange(min(top_n, train.n_items + test.n_items)))
    shown: set[int] = set()
    rows = []
    for u, wanted in liked.items():
        offered = [train.item_ids.position(item) for item, _ in lists[train.user_ids[u]]]
        hits = [place for place, i in enumerate(offered) if i in wanted]
        ndcg = gains[hits].sum() / gains[: len(wanted)].sum()
        rows.append((len(hits) / top_n, len(hits) / len(wanted), ndcg))
        shown.update(offered)
    precision, recall, ndcg = np.mean(rows, axis=0).tolist()
    return ListQuality(precision, recall, ndcg, len(shown) / train.n_items, len(liked))


def join_scores(factors: Factors, train: Ratings, test: Ratings) -> tuple[Vector, Mask]:
    """Clipped predictions for the pairs of `test`, and which of those pairs are cold."""
    users, items = test.users, test.items
    if test.user_ids != train.user_ids:
        users = train.user_ids.find_all(test.user_ids)[users]
    if test.item_ids != train.item_ids:
        items = train.item_ids.find_all(test.item_ids)[items]
    # UNKNOWN is -1, so a last row of zeros stands for every stranger.
    b_u, b_i, P, Q = (np.insert(part, len(part), 0, axis=0) for part in factors[1:])
    scores = Factors(factors.mu, b_u, b_i, P, Q).scores(users, items)
    warm = np.append(train.user_counts, 0)[users] * np.append(train.item_counts, 0)[items]
    return scores.clip(*train.scale), warm == 0


def as_test(test: Ratings | Triples) -> Ratings:
    """Held-out triples name users and items by the model's ids, whatever those are."""
    return test if isinstance(test, Ratings) else Ratings.from_triples(test)
