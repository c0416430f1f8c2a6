"""Large inputs take quicker routes. Each must give what the plain one gives."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mfcore
from mfcore import ImplicitALSRecommender, MatrixFactorizationRecommender, evaluate_lists
from mfcore._speed.inverse import inverse_with
from mfcore._speed.nearest import nearest_items
from mfcore.algorithms.content import plain_taste, shared_taste
from mfcore.algorithms.neighbours import plain_similarities
from mfcore.models import scoring
from mfcore.sparse import SparseRows
from mfcore.worlds import shop_log, star_ratings

LOG = shop_log(150, 700, 12).including(users=[999])
STARS = star_ratings(150, 700, density=0.05)[0].including(users=[999], items=[998, 999])
FACTOR_MODELS = {
    "weighted ALS": (ImplicitALSRecommender(damping=0.3, lift=0.001), LOG, None),
    "BPR": (mfcore.BPRRecommender(epochs=5, damping=0.3, lift=0.001), LOG, None),
    "ALS": (mfcore.ALSRecommender(), STARS, 0),
    "baseline": (mfcore.BaselineRecommender(), STARS, 0),
    "SGD, often clipped": (
        MatrixFactorizationRecommender(epochs=5, rating_range=(3, 3.6)),
        STARS,
        None,
    ),
}
FILTERS = [{}, {"only": range(0, 700, 9)}, {"only": [3, 4]}, {"repeats": True}, {"repeats": "only"}]


def one_by_one(model, **options):
    return {user: model.recommend(user, 10, **options) for user in model.ratings.user_ids}


@pytest.mark.parametrize("name", FACTOR_MODELS)
def test_everyones_lists_from_factors_are_those_of_one_user_at_a_time(name, monkeypatch):
    model, data, weight = FACTOR_MODELS[name]
    options = [{"popularity_weight": weight, **options} for options in FILTERS]
    expected = [one_by_one(model.fit(data), **given) for given in options]
    monkeypatch.setattr(scoring, "checked_scores", None)  # so that the plain route would fail
    assert [model.recommend_all(**given) for given in options] == expected


@pytest.mark.parametrize("size", [1, 1e30])
def test_scores_that_single_precision_cannot_tell_apart_or_hold_keep_their_order(size):
    model, rng = mfcore.ALSRecommender(iterations=1).fit(STARS), np.random.default_rng(0)
    model.b_i[:] = 0
    model.P *= size
    model.Q[:] = size * (1 + 1e-7 * rng.normal(size=model.Q.shape))
    assert model.recommend_all(popularity_weight=0) == one_by_one(model, popularity_weight=0)


def test_a_subclass_that_scores_otherwise_keeps_its_own_order():
    class Contrary(ImplicitALSRecommender):
        def plain_scores(self, picks, users=None):
            return -super().plain_scores(picks, users)

    model = Contrary(reg=5).fit(LOG)
    assert model.recommend_all() == one_by_one(model)


@pytest.mark.parametrize("settings", [{}, {"reg": 0.01, "pick_weight": 1000}])
def test_after_a_large_fit_a_user_scores_as_they_would_as_a_newcomer(settings):
    model = ImplicitALSRecommender(**settings).fit(shop_log(1500))
    users = np.arange(1500)
    picks = model.picks_in(model.histories_of(users))
    assert_allclose(model.score(users), model.score_picks(picks), atol=3e-6)


@pytest.mark.parametrize("row_over_reg", [10, 290, 1000, 1e6])
def test_the_inverse_is_numpys_however_small_the_penalty(row_over_reg):
    X = (np.random.default_rng(0).random((20, 700)) < 0.3) * 1.0  # of low rank: the hardest kind
    G = X.T @ X
    reg = G.sum(axis=1) / row_over_reg
    expected = np.linalg.inv(G + np.diag(reg))
    assert_allclose(inverse_with(G, reg), expected, rtol=0, atol=1e-11 * expected.max())


def test_neighbours_in_a_catalogue_of_rare_items():
    X = shop_log(300, 1500, 3).by_user
    X = X.with_values(np.ones(len(X.values)))
    S = nearest_items(X, 1500, 2, lambda done, total: None)
    assert_allclose(S.dense(), plain_similarities(X.dense(), 2))


def test_a_cell_is_held_only_if_it_is_filled():
    rows, columns = np.indices(LOG.by_user.shape)
    assert np.array_equal(LOG.by_user.holds(rows, columns), LOG.by_user.dense() > 0)
    assert not SparseRows.of_one([], [], 5).holds(np.zeros(5, int), np.arange(5)).any()


def test_diversity_counts_audiences_of_any_size():
    train, test = mfcore.split(LOG)
    model = mfcore.ItemKNNRecommender().fit(train)
    result, X = evaluate_lists(model, test), train.by_user.dense().clip(0, 1)
    cosines = plain_similarities(X, 1e-12)
    lists = [[item for item, _ in model.recommend(user, 10)] for user in result.by_user["user"]]
    likeness = [cosines[np.ix_(items, items)].sum() / 90 for items in lists]
    assert result.diversity == pytest.approx(1 - np.mean(likeness))


@pytest.mark.parametrize("n_rated", [0, 5, 400])
def test_a_taste_for_hundreds_of_features_is_the_plain_one(n_rated):
    rng = np.random.default_rng(0)
    model = mfcore.ContentRecommender(rng.random((STARS.n_items, 300))).fit(STARS)
    w, stars = shared_taste(STARS, model.Q, 15), rng.integers(1, 6, n_rated)
    newcomer = model.fold_in(dict(enumerate(stars.tolist())))
    expected = plain_taste(model.Q[:n_rated], stars, model.mu, w, 15)
    assert_allclose([newcomer.bias, *newcomer.p], expected, atol=1e-10)
    items, theirs = STARS.by_user.row(7)
    assert_allclose(model.P[7], plain_taste(model.Q[items], theirs, model.mu, w, 15)[1:])


def test_tied_neighbours_are_kept_in_order_whatever_the_processor():
    # Two users share the last item; the first of them alone has all the others, which so all tie.
    picks = np.zeros((2, 300))
    picks[0], picks[1, -1] = 1, 1
    log = mfcore.Ratings.from_matrix(np.where(picks, 1, np.nan)).as_log()
    S = mfcore.ItemKNNRecommender(shrink=0, n_neighbours=20).fit(log).S
    assert sorted(S.row(299)[0]) == list(range(20))
    assert sorted(S.row(5)[0]) == [i for i in range(21) if i != 5]
