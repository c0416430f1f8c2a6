"""Where a model meets the ranker: ask it for scores, a block of users at a time, and rank them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from mfcore import settings
from mfcore._speed.top import RoughScores
from mfcore.arrays import Matrix, Positions
from mfcore.data.ids import is_one_id
from mfcore.data.ratings import Ratings
from mfcore.ranking.ranker import Request, top_items, top_items_of_factors
from mfcore.settings import Progress
from mfcore.sparse import SparseRows

if TYPE_CHECKING:
    from mfcore.models.recommender import Recommender

_SCORES_PER_BLOCK = 1_000_000  # so that memory stays small
_USERS_WORTH_ROUGH_SCORES = 100  # for fewer, preparing them takes longer than they save


def lists_from(
    model: "Recommender",
    scores: Matrix,
    histories: SparseRows,
    request: Request,
    popularity_weight: float | None,
) -> SparseRows:
    """Row u holds u's items, best first, with their predictions."""
    keys = model.ranking_keys(scores, histories, _checked(popularity_weight))
    lists = top_items(keys, histories, request, model.tie_decimals)
    return lists.with_values(scores[lists.rows, lists.columns].clip(*model.scale))


def lists_in_blocks(
    model: "Recommender",
    users: Positions,
    request: Request,
    popularity_weight: float | None,
    progress: Progress | None = None,
) -> Iterator[SparseRows]:
    """The lists of these users from training, in their order."""
    report, done = settings.progress(progress), 0
    rough = _rough_scores(model, len(users), popularity_weight)
    for block in blocks(users, model.ratings.n_items):
        histories = model.ratings.by_user.take(block)
        if rough is None:
            scores = checked_scores(model, block)
            yield lists_from(model, scores, histories, request, popularity_weight)
        else:
            lists = top_items_of_factors(rough, block, histories, request, model.tie_decimals)
            yield lists.with_values(lists.values.clip(*model.scale))
        done += len(block)
        report(done, len(users))


def _rough_scores(model: "Recommender", n_users: int, weight: float | None) -> RoughScores | None:
    """A quicker way to the same lists. A subclass may score otherwise, so it does not get it."""
    if n_users < _USERS_WORTH_ROUGH_SCORES or not type(model).__module__.startswith("mfcore."):
        return None
    if (factors := model.keys_as_factors(_checked(weight))) is None:
        return None
    rough = RoughScores(factors, model.scale if model.ranks_clipped_scores else (-np.inf, np.inf))
    return rough if rough.is_usable else None


def _checked(popularity_weight: float | None) -> float | None:
    return settings.optional(settings.non_negative, "popularity_weight", popularity_weight)


def checked_scores(model: "Recommender", users: Positions) -> Matrix:
    """`model.score(users)`, checked, since anyone may have written it."""
    scores = np.asarray(model.score(users), dtype=float)
    name, shape = type(model).__name__, (len(users), model.ratings.n_items)
    if scores.shape != shape:
        raise ValueError(
            f"{name}.score must return a row for each user and a column for each item, "
            f"{shape}, but its result has shape {scores.shape}."
        )
    if np.isnan(scores.max()):
        raise ValueError(f"{name}.score returned NaN. Is it dividing 0 by 0 for an unrated item?")
    return scores


def blocks(users: Positions, n_items: int) -> Iterator[Positions]:
    size = 1 + _SCORES_PER_BLOCK // n_items
    return (users[start : start + size] for start in range(0, len(users), size))


def paired(known: Ratings, user_id: Any, item_id: Any) -> tuple[Positions, Positions]:
    """Positions for two lists of ids, or for one id against a list."""
    users, items = known.user_ids.positions(user_id), known.item_ids.positions(item_id)
    if len(users) != len(items) and not (is_one_id(user_id) or is_one_id(item_id)):
        raise ValueError(
            f"{len(users)} users and {len(items)} items do not pair up: "
            "give equally many, or a single id for one of the two."
        )
    users, items = np.broadcast_arrays(users, items)
    return users, items
