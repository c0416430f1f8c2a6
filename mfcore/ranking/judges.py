"""How a list model chooses its settings: by the lists that they give on held-out picks."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from mfcore.arrays import Matrix, Positions, single
from mfcore.ranking.balance import Balance, damped, lifted
from mfcore.ranking.ndcg import ndcg
from mfcore.ranking.ranker import Request, top_items
from mfcore.sparse import SparseRows

Scorer: TypeAlias = Callable[[SparseRows, Positions], Matrix]

_DAMPINGS = (0.0, 0.15, 0.3, 0.45)
# At a share of 1, the lift gives the most popular item about what a user's best item scores.
_SHARES_FOR_LIFT = (0.0, 0.25, 1.0, 4.0)
# A lift makes every list less personal, so it must gain more than chance would give it.
_GAIN_ASKED_OF_A_LIFT = 1.02
# These only bound the time that the search takes.
_MOST_JUDGES, _SCORES_PER_BLOCK = 2000, 1_000_000
_TOP_N, _SHORTLIST, _POPULAR_ON_SHORTLIST = 10, 150, 50
_DAMPING_FOR_SHORTLIST = 0.15  # a middling one, so that the list serves for the others too


class Judges:
    """Users with `held_out` picks, who judge models that have learned from the `known` alone."""

    def __init__(self, known: SparseRows, held_out: SparseRows) -> None:
        users = np.flatnonzero(held_out.counts * known.counts)
        self.users = users[:: 1 + len(users) // _MOST_JUDGES]
        self.known, self.wanted = known, held_out.take(self.users)
        self.counts = single(np.bincount(known.columns, minlength=known.n_columns))

    def ndcg(self, scores_of: Scorer) -> float:
        """Of the plain scores. `scores_of(picks, whose)` gives a row of them for each user."""
        request = Request(_TOP_N, np.ones(len(self.counts), dtype=bool), repeats=False)
        lists = SparseRows.stacked(
            [top_items(scores, owned, request) for scores, owned in self._blocks(scores_of)]
        )
        is_hit = self.wanted.holds(lists.rows, lists.columns)
        return self._ndcg_of_hits(lists.rows[is_hit], lists.places[is_hit])

    def best_balance(
        self, scores_of: Scorer, damping: float | None, lift: float | None
    ) -> tuple[float, float]:
        """Try values for whichever of `damping` and `lift` is None, and return the best pair."""
        parts = [self._shortlists(*block) for block in self._blocks(scores_of)]
        scores, items = map(np.concatenate, zip(*parts, strict=True))
        rows, hits = np.nonzero(self.wanted.holds(np.arange(len(items))[:, None], items))
        counts, merits = self.counts[items], {}
        for tried in _DAMPINGS if damping is None else [damping]:
            base = scores * damped(self.counts, tried)[items]
            usual_best = float(base.max(axis=1).clip(0).mean())
            lifts = [share * usual_best / float(self.counts.max()) for share in _SHARES_FOR_LIFT]
            last = -1.0
            for value in lifts if lift is None else [lift]:
                keys = base + lifted(counts, value)
                top = np.sort(keys, axis=1)[:, -_TOP_N:]
                places = np.sum(top[rows] > keys[rows, hits, None], axis=1)
                found = self._ndcg_of_hits(rows[places < _TOP_N], places[places < _TOP_N])
                if found < last:  # a larger lift would lose more
                    break
                merits[tried, value], last = found / (_GAIN_ASKED_OF_A_LIFT if value else 1), found
        return max(merits, key=merits.__getitem__)

    def _ndcg_of_hits(self, rows: Positions, places: Positions) -> float:
        is_hit = np.zeros((len(self.users), _TOP_N), dtype=bool)
        is_hit[rows, places] = True
        return float(ndcg(is_hit, self.wanted.counts).mean())

    def _blocks(self, scores_of: Scorer) -> Iterator[tuple[Matrix, SparseRows]]:
        n_blocks = 1 + len(self.users) * len(self.counts) // _SCORES_PER_BLOCK
        for users in np.array_split(self.users, min(len(self.users), n_blocks)):
            owned = self.known.take(users)
            yield single(scores_of(owned, users)), owned

    def _shortlists(self, scores: Matrix, owned: SparseRows) -> tuple[Matrix, Positions]:
        """The scores and the positions of just those items that some balance might put on top."""
        scores[owned.rows, owned.columns] = -np.inf  # never offered, whatever the balance
        merit = Balance.at(self.counts, _DAMPING_FOR_SHORTLIST, 0).of(scores)
        popular = np.argsort(-self.counts, kind="stable")[:_POPULAR_ON_SHORTLIST]
        merit[:, popular] = np.inf  # a lift could bring these up
        merit[owned.rows, owned.columns] = -np.inf
        size = min(_SHORTLIST, len(self.counts))
        items = np.argpartition(-merit, size - 1, axis=1)[:, :size].copy()
        return np.take_along_axis(scores, items, axis=1), items
