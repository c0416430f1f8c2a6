"""Lesson 10's content-based model: it predicts from what an item is, not from who rated it."""

from mfcore import settings
from mfcore.algorithms.biased_als import penalties
from mfcore.algorithms.content import tastes_for_features
from mfcore.arrays import Vector
from mfcore.data.features import Features, ItemFeatures, dense
from mfcore.data.ratings import Ratings
from mfcore.models.content_picks import REG_FOR_PICKS, ContentPicks
from mfcore.models.feature_model import FeatureRecommender
from mfcore.ranking.similar import cosines_with
from mfcore.settings import Progress

_REG_FOR_RATINGS = 15.0  # lesson 10's
_MOST_NUMBERS = 100_000_000  # in P and Q together: 800 MB


class ContentRecommender(FeatureRecommender):
    """Predicts μ + b_u + (w + p_u)·f_i from the item's features f_i.

    One ridge regression finds w, the taste that everyone shares, and one for each
    user finds p_u, how they differ. So b_i = w·f_i and Q holds the features, which
    are centred and divided by their range: their units do not matter.

    On a log it predicts no ratings. Each user's regression then runs over all the items that
    anyone has picked, with 1 for their own picks and 0 for the rest; the shared taste is
    that of the mean user. `reg=None` is 15 on ratings, and 5 on a log.

    `features` is {item id: numbers}, or a frame whose index or first column holds the
    ids; an id that nobody rated joins the catalogue. Or it is a plain matrix, with one
    row for each of `ratings.item_ids`.
    """

    def __init__(self, features: Features, reg: float | None = None) -> None:
        self.reg = settings.optional(settings.positive, "reg", reg)
        self.features = ItemFeatures.of(features)

    def learn(self, ratings: Ratings, progress: Progress) -> None:
        reg = self.fitted_reg = self.reg or (REG_FOR_PICKS if ratings.is_log else _REG_FOR_RATINGS)
        if ratings.is_log:
            self.on_log = ContentPicks(self.features, reg).fit(ratings, progress=progress)
            return
        raw = self.features.in_order(ratings.item_ids)
        _refuse_too_many(ratings, raw.shape[1])
        self.factors, self.on_log = tastes_for_features(ratings, dense(raw), reg), None
        self.penalties = penalties(reg, raw.shape[1])
        progress(1, 1)

    def similarities(self, item: int) -> Vector:
        """The cosine between each item's features and those of this `item`."""
        return self.on_log.similarities(item) if self.on_log else cosines_with(self.Q, item)


def _refuse_too_many(ratings: Ratings, n_features: int) -> None:
    most = _MOST_NUMBERS // (ratings.n_users + ratings.n_items)
    if n_features > most:
        raise ValueError(
            f"On ratings, every user and item keeps a number for each feature, so the limit for "
            f"{ratings} is {most:,} features, not {n_features:,}. Pass word_features(texts, "
            f"most_words={most}), or fit on a log."
        )
