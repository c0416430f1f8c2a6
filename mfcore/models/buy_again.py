"""The next basket: mostly what the customer always buys, and a little of what goes with it."""

import numpy as np

from mfcore import settings
from mfcore.algorithms.habits import faded_counts, habits
from mfcore.arrays import Matrix, Positions, Vector
from mfcore.models.ordered_model import OrderedRecommender
from mfcore.models.picker import Picker, PickModel, checked_pick_model, pick_model_for
from mfcore.settings import Progress
from mfcore.sparse import SparseRows


class BuyAgainRecommender(OrderedRecommender):
    """Scores (D + discovery · what goes with D) × habit^habit_power, for a log with times.

    D is the customer's count of each item, which is multiplied by `fade` at each of their
    baskets. What goes with it is the score of `pick_model`, and `discovery` is its weight. An
    item's habit says how often anyone buys it again, and `habit_power` how much that counts.

    Its lists hold repeats, unless you pass `repeats=False`.
    """

    offers_repeats = True

    def __init__(
        self,
        fade: float = 0.95,
        discovery: float = 1.0,
        habit_power: float = 0.5,
        *,
        pick_model: PickModel = None,
    ) -> None:
        super().__init__()
        self.fade = 1.0 if fade == 1 else settings.fraction("fade", fade)
        self.discovery = settings.positive("discovery", discovery)
        self.habit_power = settings.non_negative("habit_power", habit_power)
        self.pick_model = checked_pick_model(pick_model)

    def learn_picks(self, X: SparseRows, progress: Progress) -> None:
        self.fitted_pick_model = pick_model_for(self.ratings, self.pick_model)
        picker = Picker(self.fitted_pick_model, self.ratings)
        picker.model.damping = picker.model.lift = 0.0  # only its plain scores are used
        self.related = picker.fitted()
        self.habits = habits(X)
        progress(1, 1)

    def plain_scores(self, picks: SparseRows, users: Positions | None = None) -> Matrix:
        D = faded_counts(picks, self.fade)
        scores = self.discovery * self.related.plain_scores(D)
        scores[D.rows, D.columns] += D.values
        return np.asarray(scores * self.habits**self.habit_power)

    def shares(self, picks: SparseRows, item: int) -> SparseRows:
        D = faded_counts(picks, self.fade)
        terms = self.discovery * self.related.shares(D, item).values + D.values * (
            D.columns == item
        )
        return D.with_values(terms * self.habits[item] ** self.habit_power)

    def similarities(self, item: int) -> Vector:
        return self.related.similarities(item)
