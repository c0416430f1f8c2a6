"""How far a list should lean towards popular items, or away from them.

    final score = score / (1 + count/10)^damping + lift · count

where count is the item's number of picks. With plenty of data, damping makes lists more personal
and also more accurate. With very little, popularity is most of what is known, and a lift helps.
So both are chosen by trying them on held-out picks.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from mfcore.arrays import Mask, Matrix, Positions, Vector
from mfcore.ranking.ndcg import ndcg
from mfcore.sparse import SparseRows

Scorer: TypeAlias = Callable[[SparseRows, Positions], Matrix]

# Damping starts at about this many picks. From 1, it would favour items that are hardly known.
_FAMOUS_FROM = 10
_TRACE_OF_LIFT = 1e-11  # settles ties, so that someone with no picks gets the best sellers

_DAMPINGS = (0.0, 0.15, 0.3, 0.45)
# At a share of 1, the lift gives the most popular item about what a user's best item scores.
_SHARES_FOR_LIFT = (0.0, 0.25, 1.0, 4.0)
# A lift makes every list less personal, so it must gain more than chance would give it.
_GAIN_ASKED_OF_A_LIFT = 1.02
# These only bound the time that the search takes.
_MOST_JUDGES, _SCORES_PER_BLOCK = 2000, 1_000_000
_TOP_N, _SHORTLIST, _POPULAR_ON_SHORTLIST = 10, 150, 50
_DAMPING_FOR_SHORTLIST = 0.15  # a middling one, so that the list serves for the others too


def damped(counts: Vector, damping: float | Matrix) -> Vector:
    """What each item's score is multiplied by."""
    return (1 + counts / _FAMOUS_FROM) ** -damping


def balanced(scores: Matrix, counts: Vector, damping: float, lift: float) -> Matrix:
    """The final scores."""
    return scores * damped(counts, damping) + (lift + _TRACE_OF_LIFT) * counts


class Trial(NamedTuple):
    ndcg: float
    damping: float
    lift: float


def best_balance(
    scores_of: Scorer,
    known: SparseRows,
    held_out: SparseRows,
    damping: float | None,
    lift: float | None,
) -> Trial:
    """Try values for whichever of `damping` and `lift` is None, and return the best.

    `scores_of(picks, whose)` is a model that has learned from the `known` picks alone.
    """
    judges = np.flatnonzero(held_out.counts)
    judges = judges[:: 1 + len(judges) // _MOST_JUDGES]
    n_blocks = min(len(judges), 1 + len(judges) * known.n_columns // _SCORES_PER_BLOCK)
    parts = [
        _shortlists(scores_of, users, known, held_out) for users in np.array_split(judges, n_blocks)
    ]
    scores, counts, is_hit = map(np.concatenate, zip(*parts, strict=True))

    def trial(damping: float, lift: float) -> Trial:
        top = np.argsort(-balanced(scores, counts, damping, lift), axis=1)[:, :_TOP_N]
        found = ndcg(np.take_along_axis(is_hit, top, axis=1), held_out.counts[judges])
        return Trial(float(found.mean()), damping, lift)

    trials = []
    for tried in _DAMPINGS if damping is None else [damping]:
        usual_best = float(balanced(scores, counts, tried, 0).max(axis=1).clip(0).mean())
        lifts = [share * usual_best / float(counts.max()) for share in _SHARES_FOR_LIFT]
        trials += [trial(tried, value) for value in (lifts if lift is None else [lift])]
    return max(trials, key=lambda t: t.ndcg / (_GAIN_ASKED_OF_A_LIFT if t.lift else 1))


def _shortlists(
    scores_of: Scorer, users: Positions, known: SparseRows, held_out: SparseRows
) -> tuple[Matrix, Matrix, Mask]:
    """The scores, counts and hits of just those items that some balance might put on top."""
    counts, owned, wanted = known.T.counts.astype(float), known.take(users), held_out.take(users)
    scores = scores_of(owned, users)
    scores[owned.rows, owned.columns] = -np.inf  # never offered, whatever the balance
    merit = balanced(scores, counts, _DAMPING_FOR_SHORTLIST, 0)
    merit[:, np.argsort(-counts)[:_POPULAR_ON_SHORTLIST]] = np.inf  # a lift could bring these up
    merit[owned.rows, owned.columns] = -np.inf
    size = min(_SHORTLIST, len(counts))
    items = np.argpartition(-merit, size - 1, axis=1)[:, :size]
    is_wanted = np.zeros(scores.shape, dtype=bool)
    is_wanted[wanted.rows, wanted.columns] = True
    rows = np.arange(len(scores))[:, None]
    return scores[rows, items], counts[items], is_wanted[rows, items]
