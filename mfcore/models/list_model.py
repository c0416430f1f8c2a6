"""What the list models share: they learn who picks what, and predict no ratings."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from mfcore import settings
from mfcore.arrays import Matrix, Positions, Vector, single
from mfcore.data.ids import Id, as_ids
from mfcore.data.picks import Stars, each_pair_once
from mfcore.data.ratings import Ratings
from mfcore.factors import Factors
from mfcore.models.newcomer import Newcomer, history_of
from mfcore.models.recommender import Recommender
from mfcore.ranking.balance import Balance
from mfcore.ranking.judges import Judges, Scorer
from mfcore.ranking.ranker import Recommendations, SomeIds
from mfcore.ranking.reasons import Explanation, explanation
from mfcore.ranking.similar import most_similar
from mfcore.settings import Progress
from mfcore.sparse import SparseRows

_SHARE_HELD_OUT = 0.2
_FEWEST_PICKS_TO_CHOOSE = 1000  # with fewer, that share would choose by chance


class ListRecommender(Recommender):
    """Learns from X, users × items, which has 1 for a pick of a log and 0 for a blank.

    Of ratings, a low one is no pick, and a higher one is nearer to 1. A subclass writes
    the first four methods. Its plain scores are then balanced against popularity:

        final score = plain score / (1 + count/10)^damping + lift · count

    where count is the item's number of picks. In the lessons, damping and lift are both 0.
    """

    predicts_ratings = False
    needs_order = False
    random_state = 0

    def __init__(self, is_published: bool, damping: float | None, lift: float | None) -> None:
        """None leaves `damping` or `lift` to `fit`; but a published method has 0 for both."""
        self.damping = settings.optional(settings.non_negative, "damping", damping)
        self.lift = settings.optional(settings.non_negative, "lift", lift)
        if is_published:
            self.damping, self.lift = self.damping or 0.0, self.lift or 0.0

    @abstractmethod
    def learn_picks(self, X: SparseRows, progress: Progress) -> None:
        """Learn from `X`."""

    @abstractmethod
    def plain_scores(self, picks: SparseRows, users: Positions | None = None) -> Matrix:
        """A row of scores for each row of `picks`. `users` says whose, unless they are new."""

    @abstractmethod
    def shares(self, picks: SparseRows, item: int) -> SparseRows:
        """What each of one user's `picks` adds to the plain score of the `item`."""

    @abstractmethod
    def similarities(self, item: int) -> Vector:
        """How much each item goes with this `item`."""

    def trial(self, judges: Judges, progress: Progress) -> Scorer:
        """The plain scores of a fit to what the `judges` know. It only chooses, so may be rough."""
        self.learn_picks(judges.known, progress)
        return self.plain_scores

    def needs_trial(self) -> bool:
        return self.damping is None or self.lift is None

    def learn(self, ratings: Ratings, progress: Progress) -> None:
        self.stars = None if ratings.is_log else Stars.of(ratings)
        self.usual_value = float(np.median(ratings.values)) if ratings.is_log else ratings.scale[1]
        X = self.picks_in(self.histories_of(np.arange(ratings.n_users)))
        self.counts = np.bincount(X.columns, minlength=X.n_columns).astype(float)

        judges = self._judges_from(X) if self.needs_trial() else None
        if judges is None:  # always so in the lessons
            self.fitted_damping, self.fitted_lift = self.damping or 0.0, self.lift or 0.0
            self.learn_picks(X, progress)
            return
        # Learn from most of the picks, choose the settings on the rest, and then learn from all.
        scorer = self.trial(judges, _half_of(progress, 0))
        self.fitted_damping, self.fitted_lift = judges.best_balance(scorer, self.damping, self.lift)
        self.learn_picks(X, _half_of(progress, 1))

    def _judges_from(self, X: SparseRows) -> Judges | None:
        _, rng = np.random.default_rng(self.random_state).spawn(2)
        is_held_out = rng.random(len(X.values)) < _SHARE_HELD_OUT
        X = X.with_values(single(X.values))
        judges = Judges(X.only(~is_held_out), X.only(is_held_out))
        return judges if len(X.values) >= _FEWEST_PICKS_TO_CHOOSE and len(judges.users) else None

    def histories_of(self, users: Positions) -> SparseRows:
        """The ratings or amounts of these `users` from training."""
        return self.ratings.by_user.take(users)

    def picks_in(self, histories: SparseRows) -> SparseRows:
        """The rows of X for users with these `histories` of ratings or amounts."""
        histories = each_pair_once(histories)
        X = histories.with_values(self.values_of_picks(histories.values))
        return X.only(X.values > 0)

    def values_of_picks(self, values: Vector) -> Vector:
        """What stands in X for each of these `values`, which are ratings or amounts."""
        return np.ones(len(values)) if self.stars is None else self.stars.gladness(values)

    def score(self, users: Positions) -> Matrix:
        return self.score_picks(self.picks_in(self.histories_of(users)), users)

    def score_picks(self, picks: SparseRows, users: Positions | None = None) -> Matrix:
        """The final scores for these `picks`, of newcomers or of these `users`."""
        return self.balance.of(self.plain_scores(picks, users))

    @cached_property
    def balance(self) -> Balance:
        return Balance.at(self.counts, self.fitted_damping, self.fitted_lift)

    def balanced_factors(self, P: Matrix, Q: Matrix, b_i: Vector | float) -> Factors:
        """The final scores, if the plain ones are `b_i` + p·q, with p from `P` and q from `Q`."""
        factors, bonuses = self.balance
        return Factors(0, np.zeros(len(P)), b_i * factors + bonuses, P, Q * factors[:, None])

    def fold_in(self, picks: Mapping[Id, float] | Iterable[Id]) -> Newcomer:
        """A new user, from their `picks`: a list of item ids, or {item id: rating or amount}.

        With none, they are offered what is popular. The model is unchanged.
        """
        known = self.ratings
        if not hasattr(picks, "items"):
            picks = dict.fromkeys(as_ids(picks), self.usual_value)
        history = history_of(picks, known)
        return Newcomer(self, history, self.score_picks(self.picks_in(history))[0])

    def similar_items(
        self, item_id: Id, top_n: int = 5, *, only: SomeIds = None, exclude: SomeIds = None
    ) -> Recommendations:
        """The items that most go with this one, with their similarity. None if nobody picked it."""
        item_ids = self.ratings.item_ids
        i = item_ids.position(item_id)
        return most_similar(item_ids, i, self.similarities(i), top_n, only, exclude)

    def explain(self, user_id: Id, item_id: Id, top_n: int = 3) -> Explanation:
        """The user's own items that raise this item's score most, with what each adds."""
        users = np.array([self.ratings.user_ids.position(user_id)])
        return self.explain_history(self.histories_of(users), item_id, top_n, users)

    def explain_history(
        self, history: SparseRows, item_id: Id, top_n: int, users: Positions | None = None
    ) -> Explanation:
        """`explain`, for a newcomer with this `history`, or for the one user in `users`."""
        item_ids, picks = self.ratings.item_ids, self.picks_in(history)
        i = item_ids.position(item_id)
        scores = self.score_picks(picks) if users is None else self.score(users)
        terms = self.shares(picks, i)
        shares = terms.values * self.balance.factors[i]
        if not self.offers_repeats:  # an item is no reason for itself, unless we count on habit
            shares[terms.columns == i] = 0
        return explanation(item_ids, terms.columns, shares, float(scores[0, i]), top_n)


def _half_of(progress: Progress, n: int) -> Progress:
    """Report the progress of fit number n, of two, as a part of the whole."""
    return lambda done, total: progress(100 * n + 100 * done // total, 200)
