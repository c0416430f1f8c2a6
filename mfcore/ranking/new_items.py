"""Room on the lists for new items, which no model of picks would ever offer.

A user's tenth best match by content gets a bonus as large as their tenth best key. Better
matches get only a little more, so they come in at the foot of the list, where a miss costs least.
One factor on all the bonuses then sets how many places the new items take.
"""

import numpy as np

from mfcore.arrays import Mask, Matrix
from mfcore.sparse import SparseRows

_TOP_N = 10
_POWER_OF_MATCH = 0.25  # with 1, the same places cost up to half as much NDCG again
_LEAST_KEY, _LEAST_MATCH = 1e-6, 0.01  # for users with under ten items of either kind
# The factor comes out near 1, unless new items must pass the top of the list too. Far above that,
# the lists would fill with items that hardly match.
_LEAST_FACTOR, _MOST_FACTOR, _MORE_FOR_ALL_THE_PLACES = 0.5, 1.25, 10
_ROUNDS = 4


def bonuses(keys: Matrix, matches: Matrix, histories: SparseRows) -> Matrix:
    """For every item, as if it were new. `matches` are the content model's scores."""
    matches = matches.clip(0)
    usual_key = _best(keys, histories)[:, -1:].clip(_LEAST_KEY)
    best = _best(matches, histories)
    usual_match = np.maximum(best[:, -1:], _LEAST_MATCH * best[:, :1]).clip(np.finfo(float).eps)
    return np.asarray(usual_key * (matches / usual_match) ** _POWER_OF_MATCH)


def factor_for_share(
    keys: Matrix, bonus: Matrix, histories: SparseRows, is_new: Mask, share: float
) -> float:
    """The factor at which new items take this `share` of these users' top ten."""
    new, factor = _best(bonus * is_new, histories), 1.0
    most = _MOST_FACTOR + _MORE_FOR_ALL_THE_PLACES * share
    for _ in range(_ROUNDS):  # the other items' bonuses grow with the factor too, but less
        others = _best((keys + factor * bonus) * ~is_new, histories)
        # A user's best new item gets in by passing their tenth, the second best their ninth, …
        needed = np.divide(others[:, ::-1], new, out=np.full(new.shape, np.inf), where=new > 0)
        factor = float(np.clip(np.quantile(needed, share, method="higher"), _LEAST_FACTOR, most))
    return factor


def _best(values: Matrix, histories: SparseRows) -> Matrix:
    """Each row's ten largest, in falling order, with 0 for what the user already has."""
    values, n = values.copy(), min(_TOP_N, values.shape[1])
    values[histories.rows, histories.columns] = 0
    values.partition(-n, axis=1)
    return np.sort(values[:, -n:], axis=1)[:, ::-1]
