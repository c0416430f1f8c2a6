"""What comes next: factorization with a softmax, plus counts of what followed what."""

import numpy as np

from mfcore import settings
from mfcore.algorithms.followers import followers
from mfcore.algorithms.softmax import epochs_of_softmax, weights_of
from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.baskets import Baskets
from mfcore.data.features import Features, ItemFeatures
from mfcore.data.ratings import Ratings
from mfcore.models.ordered_model import OrderedRecommender
from mfcore.ranking.similar import shrunk_cosines
from mfcore.settings import Progress
from mfcore.sparse import SparseRows


class NextItemRecommender(OrderedRecommender):
    """Scores w @ (V Qᵀ + follower_weight · C) + b, for data with times.

    w weighs the user's last `window` picks: the one g places back as 1/g to the power `fade`.
    V, Q and b are
    fitted so that a softmax of the scores predicts each next basket, with a `dropout` share of
    the history hidden. `n_models` such fits, from different starts, are averaged. C counts what
    followed what, and `follower_weight` says how much that adds.

    With `features`, items that share them share a part of their vectors, and an item that
    nobody has picked joins the catalogue. Someone with no history is offered what is popular.
    """

    def __init__(
        self,
        n_factors: int = 64,
        epochs: int = 8,
        random_state: int = 0,
        *,
        features: Features = None,
        n_models: int = 3,
        window: int = 40,
        fade: float = 0.75,
        follower_weight: float = 25.0,
        lr: float = 0.1,
        reg: float = 0.03,
        dropout: float = 0.3,
    ) -> None:
        super().__init__()
        self.n_factors = settings.whole_number("n_factors", n_factors, 1)
        self.epochs = settings.whole_number("epochs", epochs, 1)
        self.random_state = settings.seed(random_state)
        self.features = None if features is None else ItemFeatures.of(features)
        self.n_models = settings.whole_number("n_models", n_models, 1)
        self.window = settings.whole_number("window", window, 1)
        self.fade = settings.non_negative("fade", fade)
        self.follower_weight = settings.non_negative("follower_weight", follower_weight)
        self.lr = settings.positive("lr", lr)
        self.reg = settings.non_negative("reg", reg)
        self.dropout = settings.fraction("dropout", dropout) if dropout else 0.0

    def learn_picks(self, X: SparseRows, progress: Progress) -> None:
        if not X.values.any():
            raise ValueError("No user has picks at two different times, so nothing comes next.")
        F = None if self.features is None else self.features.of_length_1(self.ratings.item_ids)
        how = self.n_factors, self.epochs, self.window, self.fade, self.lr, self.reg, self.dropout
        items, Vs, Qs = np.arange(X.n_columns), [], []
        for n, rng in enumerate(np.random.default_rng(self.random_state).spawn(self.n_models)):
            for epoch, vectors in enumerate(epochs_of_softmax(X, F, *how, rng), 1):
                V, Q_and_b = vectors
                progress(n * self.epochs + epoch, self.n_models * self.epochs)
            Vs.append(V.of(items).astype(float))
            Qs.append(Q_and_b.of(items).astype(float))
        # As for lesson 12's samples, a mean of dot products is one longer dot product.
        self.V, self.Q = np.hstack(Vs) / self.n_models, np.hstack([Q[:, :-1] for Q in Qs])
        self.b_i, self.C = np.mean([Q[:, -1] for Q in Qs], axis=0), followers(X)

    def plain_scores(self, picks: SparseRows, users: Positions | None = None) -> Matrix:
        w = self._weights(picks)
        scores = (w @ self.V) @ self.Q.T + self.b_i + self.follower_weight * (w @ self.C)
        scores[picks.counts == 0] = np.log1p(self.counts)
        return np.asarray(scores)

    def shares(self, picks: SparseRows, item: int) -> SparseRows:
        w, to_item = self._weights(picks), self.C.T.take(np.array([item])).dense()[0]
        each = self.V[w.columns] @ self.Q[item] + self.follower_weight * to_item[w.columns]
        return w.with_values(w.values * each)

    def similarities(self, item: int) -> Vector:
        return shrunk_cosines(self.Q, item, self.counts)

    def data_to_learn(self, ratings: Ratings) -> Ratings:
        ratings = super().data_to_learn(ratings)
        return ratings if self.features is None else self.features.with_new_items(ratings)

    def _weights(self, picks: SparseRows) -> SparseRows:
        gaps = Baskets(picks).gaps_before(picks.starts[1:], np.arange(len(picks)), self.window)
        return weights_of(gaps, self.fade)
