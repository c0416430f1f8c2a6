"""Matrix factorization for lists, at any size."""

import numpy as np

from mfcore import settings
from mfcore.algorithms.implicit_als import half_step, shares_of_score, weighted_als
from mfcore.algorithms.sparse_svd import strength_with_random_signs
from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.sparse import SparseRows
from mfcore.models.list_model import ListRecommender
from mfcore.models.ranking import similarities_by_direction
from mfcore.ridge import RidgeRows
from mfcore.settings import Progress

_SHARE_OF_NOISE = 0.9
_MOST_PICKS_FOR_A_SEARCH = 500_000


class ImplicitALSRecommender(ListRecommender):
    """Scores p·q, fitted by weighted ALS to 1 for a pick and 0 for every blank.

    A blank weighs 1, a rating up to c = 4, and a pick of a log c = 1 + 4·ln(1 + amount /
    the median amount). With `reg=None`, amounts count for much less, and λ is near the
    strength that noise would have in these cells. `n_factors=None` is 8 to 64, by the size
    of the data. After `fit`, `P` and `Q` hold the factors, and `fitted_reg` the λ.
    """

    def __init__(
        self,
        n_factors: int | None = None,
        reg: float | None = None,
        iterations: int = 5,
        random_state: int = 0,
    ) -> None:
        self.n_factors = (
            None if n_factors is None else settings.whole_number("n_factors", n_factors, 1)
        )
        self.reg = None if reg is None else settings.positive("reg", reg)
        self.iterations = settings.whole_number("iterations", iterations, 1)
        self.random_state = settings.seed(random_state)

    def _is_automatic(self) -> bool:
        return self.reg is None

    def _values_of_picks(self, values: Vector) -> Vector:
        """c − 1: how much more than a blank each pick weighs."""
        if not self._gladness.are_amounts or self._usual_value <= 0:
            return 3 * self._gladness.of(values)
        published = 4 * np.log1p(values / self._usual_value)
        # One order of 10,000 says little more about taste than an order of 10.
        return 2.3 * published**0.25 if self.reg is None else published

    def _reg_factors(self, X: SparseRows) -> tuple[float, ...]:
        return (1.0, 0.6, 1.7, 2.6) if len(X.values) <= _MOST_PICKS_FOR_A_SEARCH else (1.0,)

    def _learn_picks(self, X: SparseRows, progress: Progress) -> None:
        (rng,) = np.random.default_rng(self.random_state).spawn(1)
        self.fitted_reg = self.reg or self._reg_factor * _SHARE_OF_NOISE * _noise_strength(X, rng)
        k = self.n_factors or int(np.clip(len(X.values) ** 0.5 / 2, 8, 64))
        start = rng.normal(0, 0.1, (X.n_columns, k))
        C = X.with_values(1 + X.values)
        self.P, self.Q = weighted_als(C, start, self.fitted_reg, self.iterations, progress)

    def _own_scores(self, users: Positions, picks: SparseRows) -> Matrix:
        return self.P[users] @ self.Q.T

    def _new_scores(self, picks: SparseRows) -> Matrix:
        rows = RidgeRows(picks.rows, picks.columns, len(picks), self.Q.shape[1])
        return half_step(rows, 1 + picks.values, self.Q, self.fitted_reg) @ self.Q.T

    def _shares(self, picks: SparseRows, item: int) -> Vector:
        Q_u, c = self.Q[picks.columns], 1 + picks.values
        return shares_of_score(self.Q, Q_u, c, self.fitted_reg, self.Q[item])

    def _similarities(self, item: int) -> Vector:
        return similarities_by_direction(self.Q, item, self._counts)


def _noise_strength(X: SparseRows, rng: np.random.Generator) -> float:
    ones, shape = np.ones(len(X.values)), (len(X), X.n_columns)
    return strength_with_random_signs(X.rows, X.columns, ones, shape, rng) or 1
