"""Lesson 9's model: ALS with biases, and a λ that it sets from the data."""

import numpy as np

from mfcore import settings
from mfcore.algorithms.biased_als import biased_als, penalties, strength_of_noise
from mfcore.data.door import Data, as_ratings
from mfcore.data.ratings import Ratings
from mfcore.models.factor_model import RidgeRecommender
from mfcore.models.picker import Picker, PickModel, checked_pick_model, pick_model_for
from mfcore.settings import Progress

_SHARE_OF_NOISE = 0.45  # on MovieLens this gives λ = 16, where lesson 9's search finds 15


class ALSRecommender(RidgeRecommender):
    """Predicts μ + b_u + b_i + p·q. Each half-step is a ridge regression on

        Σ over ratings e² + reg·(‖P‖² + ‖Q‖²) + 3·(‖b_u‖² + ‖b_i‖²)

    With `reg=None`, λ is 0.45 × `noise_strength(ratings)`, which suits any scale and
    size. After `fit`, `fitted_reg` holds the λ that was used.

    Its lists are ranked by "would pick it" × "would like it", unless `popularity_weight` is given.
    """

    def __init__(
        self,
        n_factors: int = 10,
        reg: float | None = None,
        iterations: int = 10,
        random_state: int = 0,
        *,
        pick_model: PickModel = None,
    ) -> None:
        self.n_factors = settings.whole_number("n_factors", n_factors, 1)
        self.reg = settings.optional(settings.positive, "reg", reg)
        self.iterations = settings.whole_number("iterations", iterations, 1)
        self.random_state = settings.seed(random_state)
        self.given_pick_model = self.fitted_pick_model = checked_pick_model(pick_model)

    def learn(self, ratings: Ratings, progress: Progress) -> None:
        reg = self.reg
        if reg is None:  # with no noise, the biases leave nothing over, and any λ will do
            reg = _SHARE_OF_NOISE * noise_strength(ratings, self.random_state) or 1.0
        rng = np.random.default_rng(self.random_state)
        sd = 0.1 * np.sqrt(ratings.sd)  # p·q is in stars, so each of the two is in their root
        # The unused first column only keeps each seed's results as they have been.
        Q = rng.normal(0, sd, (ratings.n_items, 1 + self.n_factors))[:, 1:]
        self.factors = biased_als(ratings, Q, reg, self.iterations, progress)
        self.fitted_reg, self.penalties = reg, penalties(reg, self.n_factors)
        self.fitted_pick_model = pick_model_for(ratings, self.given_pick_model)
        self.picker = Picker(self.fitted_pick_model, ratings)


def noise_strength(ratings: Data, random_state: int = 0) -> float:
    """How strong a pattern noise alone would make in these cells.

    It is the largest singular value of the baseline's errors, with their signs flipped at random.
    """
    return strength_of_noise(as_ratings(ratings), np.random.default_rng(random_state))
