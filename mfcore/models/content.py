"""Lesson 10's content-based model: it predicts from what an item is, not from who rated it."""

from mfcore import settings
from mfcore.algorithms.biased_als import penalties
from mfcore.algorithms.content import tastes_for_features
from mfcore.arrays import Vector
from mfcore.data.features import Features, ItemFeatures
from mfcore.data.ratings import Ratings
from mfcore.models.factor_model import RidgeRecommender
from mfcore.ranking.similar import cosines_with
from mfcore.settings import Progress


class ContentRecommender(RidgeRecommender):
    """Predicts μ + b_u + (w + p_u)·f_i from the item's features f_i.

    One ridge regression finds w, the taste that everyone shares, and one for each
    user finds p_u, how they differ. So b_i = w·f_i and Q holds the features, which
    are centred and divided by their range: their units do not matter.

    `features` is {item id: numbers}, or a frame whose index or first column holds the
    ids; an id that nobody rated joins the catalogue. Or it is a plain matrix, with one
    row for each of `ratings.item_ids`.
    """

    def __init__(self, features: Features, reg: float = 15.0) -> None:
        self.reg = settings.positive("reg", reg)
        self.features = ItemFeatures.of(features)

    def learn(self, ratings: Ratings, progress: Progress) -> None:
        raw = self.features.in_order(ratings.item_ids)
        self.factors = tastes_for_features(ratings, raw, self.reg)
        self.penalties = penalties(self.reg, raw.shape[1])
        progress(1, 1)

    def similarities(self, item: int) -> Vector:
        """The cosine between each item's features and those of this `item`."""
        return cosines_with(self.Q, item)

    def data_to_learn(self, ratings: Ratings) -> Ratings:
        return self.features.with_new_items(super().data_to_learn(ratings))
