"""Lesson 13: how good a model's lists are, judged by what users went on to like."""

import math
import warnings
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from mfcore import settings
from mfcore.arrays import Mask, Positions
from mfcore.data.door import Data, as_test
from mfcore.data.held_out import check_test_set, positions_in
from mfcore.data.ids import UNKNOWN, IdTable, is_one_id
from mfcore.data.ratings import Ratings
from mfcore.evaluation.results import ListQuality, standard_error_of
from mfcore.evaluation.training_set import training_set
from mfcore.evaluation.variety import variety
from mfcore.models.recommender import Recommender, request_to
from mfcore.models.scoring import lists_in_blocks
from mfcore.ranking.ndcg import ndcg
from mfcore.ranking.ranker import Repeats, Request, SomeIds, checked_repeats, ids_of_filter
from mfcore.settings import Progress
from mfcore.sparse import SparseRows

_LIKED_FROM = 0.75  # of the way up the scale


def evaluate_lists(
    model: Any,
    test: Data,
    top_n: int = 10,
    liked_from: float | None = None,
    popularity_weight: float | None = None,
    *,
    only: SomeIds = None,
    exclude: SomeIds = None,
    repeats: Repeats | None = None,
    train: Data = None,
    standard_error: bool = False,
    progress: Progress | None = None,
) -> ListQuality:
    """How many of each user's `top_n` are items that they liked in `test`.

        precision = hits / top_n          recall = hits / items liked
        NDCG = Σ over hits 1/log₂(1 + place), over the best that was possible

    Liked means rated `liked_from` or more: by default three quarters of the way up the
    scale, which is 4 on 1 to 5. In a log, every pick is liked. What `only`, `exclude` and
    `repeats` keep off a list is not counted as a miss. A user is judged if they liked
    something else, and have a history; those with none are counted in `n_cold`.

    The model may be any object whose `recommend(user, top_n)` gives item ids, or pairs
    (item id, score). Pass its `train` too: without it, histories are unknown, and coverage,
    novelty and diversity are NaN.
    """
    if not hasattr(model, "recommend"):
        raise ValueError(f"A {type(model).__name__} has no method recommend(user, top_n).")
    test, train = as_test(test), training_set(model, train)
    top_n = settings.whole_number("top_n", top_n, 1)
    only, exclude = ids_of_filter(only), ids_of_filter(exclude)
    options = dict(only=only, exclude=exclude, repeats=repeats, popularity_weight=popularity_weight)

    counts = _is_liked(test, train or test, liked_from)
    counts &= Request.of(test.item_ids, top_n, only, exclude).allowed[test.items]
    is_cold = np.zeros(len(test), dtype=bool)
    if train is not None:
        check_test_set(train, test, same_value=False)
        users, items = positions_in(train, test)
        is_cold = (users == UNKNOWN) | (train.user_counts[users] == 0)
        is_repeat = ~is_cold & (items != UNKNOWN) & train.by_user.holds(users, items)
        kind = checked_repeats(repeats, getattr(model, "offers_repeats", False))
        counts &= is_cold | (is_repeat if kind == "only" else ~is_repeat | kind)
    n_cold = len(np.unique(test.users[counts & is_cold]))
    rows, columns = test.users[counts & ~is_cold], test.items[counts & ~is_cold]
    wanted = SparseRows.added_up(rows, columns, np.ones(len(rows)), (test.n_users, test.n_items))
    judged = np.flatnonzero(wanted.counts)
    if not len(judged):
        warnings.warn(
            f"No user can be judged: {n_cold:,} have no history, and any others liked nothing "
            "that may be offered. To count what is picked again, pass repeats=True.",
            stacklevel=2,
        )

    user_ids, report = test.user_ids.at(judged), settings.progress(progress)
    catalogue = test.item_ids if train is None else train.item_ids.including(test.item_ids)[0]
    lists = _lists(model, user_ids, catalogue, top_n, options, report)
    in_test = _in_table(test.item_ids, catalogue, lists)
    is_hit = (in_test != UNKNOWN) & wanted.holds(judged[:, None], in_test)
    n_hits, n_liked = is_hit.sum(axis=1), wanted.counts[judged]
    scores = {
        "precision": n_hits / top_n,
        "recall": n_hits / n_liked,
        "ndcg": ndcg(is_hit, n_liked),
    }

    coverage = novelty = diversity = math.nan
    if train is not None:
        coverage, novelty, diversity = variety(train, _in_table(train.item_ids, catalogue, lists))
    means = {name: float(x.mean()) if len(x) else math.nan for name, x in scores.items()}
    result = ListQuality(**means, coverage=coverage, n_users=len(judged))
    result.n_cold, result.novelty, result.diversity = n_cold, novelty, diversity
    result.by_user, result.top_n = {"user": user_ids, "n_liked": n_liked, **scores}, top_n
    if standard_error:
        errors = map(standard_error_of, scores.values())
        result.precision_se, result.recall_se, result.ndcg_se = errors
    return result


def _is_liked(test: Ratings, known: Ratings, liked_from: float | None) -> Mask:
    """For each row of `test`. What the numbers mean is taken from the `known` ratings."""
    if liked_from is not None:
        is_liked = test.values >= liked_from
    elif test.is_log:
        is_liked = test.values > 0
    elif known.is_log:  # the model saw picks alone, so any rating is one too
        is_liked = np.ones(len(test), dtype=bool)
    elif known.doubt:
        raise ValueError(known.doubt.message)
    else:
        liked_from = known.scale[0] + _LIKED_FROM * (known.scale[1] - known.scale[0])
        is_liked = test.values >= liked_from
    if not is_liked.any():
        what = "pick" if liked_from is None else f"rating of liked_from={liked_from:g} or more"
        raise ValueError(f"No user has a test {what}.")
    return is_liked


def _lists(
    model: Any,
    user_ids: list[Any],
    catalogue: IdTable,
    top_n: int,
    options: dict[str, Any],
    progress: Progress,
) -> Positions:
    """A row for each user, with their offers' places in the catalogue, and UNKNOWN for no offer."""
    lists = np.full((len(user_ids), top_n), UNKNOWN)
    if isinstance(model, Recommender) and type(model).recommend is Recommender.recommend:
        request = request_to(model, top_n, options["only"], options["exclude"], options["repeats"])
        users, done = model.ratings.user_ids.positions(user_ids), 0
        in_catalogue = catalogue.find_all(model.ratings.item_ids)
        for block in lists_in_blocks(model, users, request, options["popularity_weight"], progress):
            lists[done + block.rows, block.places] = in_catalogue[block.columns]
            done += len(block)
        return lists
    given = {name: value for name, value in options.items() if value is not None}
    for row, user in enumerate(user_ids):
        found = _positions_of(islice(model.recommend(user, top_n, **given), top_n), catalogue)
        lists[row, : len(found)] = found
        progress(row + 1, len(user_ids))
    return lists


def _positions_of(offers: Iterable[Any], catalogue: IdTable) -> list[int]:
    """An item that is offered twice counts once."""
    items = catalogue.find_all([x if is_one_id(x) else x[0] for x in offers]).tolist()
    return [UNKNOWN if item in items[:place] else item for place, item in enumerate(items)]


def _in_table(table: IdTable, catalogue: IdTable, lists: Positions) -> Positions:
    """The same lists, by their items' places in another table."""
    return np.where(lists == UNKNOWN, UNKNOWN, table.find_all(catalogue)[lists])
