"""The list models' tuned constants, written out again. docs/benchmarks.md says what each earns."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mfcore
from mfcore import ImplicitALSRecommender, Ratings
from mfcore.algorithms import bpr
from mfcore.algorithms.ease import weights
from mfcore.algorithms.neighbours import plain_similarities
from mfcore.models import implicit_als
from mfcore.ranking.judges import Judges
from mfcore.ranking.ndcg import ndcg
from mfcore.worlds import shop_log, star_ratings
from mfcourse import load_movielens

LOG = shop_log(200, 40, 14)
X, EVERYONE = (LOG.to_matrix() > 0) * 1.0, np.arange(200)
COUNTS = X.sum(axis=0)
STARS, _ = star_ratings(200, 40, density=0.3)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def lightened(X):
    weight = X.sum(axis=1, keepdims=True) ** -0.5
    return X * np.sqrt(weight / (np.sum(weight * X) / X.sum()))


def test_ease():
    model = mfcore.EASERecommender(damping=0.3, lift=0.01).fit(LOG)
    W = weights(lightened(X), 60 + 2 * X.sum(axis=1).mean() + COUNTS)
    expected = X @ W / (1 + COUNTS / 10) ** 0.3 + 0.01 * COUNTS
    assert_allclose(model.score(EVERYONE), expected, atol=1e-8)


def test_neighbours():
    model = mfcore.ItemKNNRecommender(damping=0, lift=0).fit(LOG)
    assert_allclose(model.score(EVERYONE), X @ plain_similarities(lightened(X), 20), atol=1e-8)
    assert (model.n_neighbours, model.most_picks) == (100, 1000)


def test_weighted_als():
    model = ImplicitALSRecommender().fit(LOG)
    assert_allclose(model.values_of_picks(np.array([1, 50])), 3 * np.log([2, 51]) ** 0.25)
    assert model.settings["n_factors"] == 1 + int(len(LOG) ** 0.5 / 2)
    assert ImplicitALSRecommender(reg=1, iterations=1).fit(shop_log(1500)).Q.shape[1] == 64
    one_row = Ratings.from_matrix(np.ones((1, 25))).as_log()  # its only singular value is 5
    assert ImplicitALSRecommender().fit(one_row).fitted_reg == pytest.approx(0.8 * 5)


@pytest.mark.parametrize(("ndcgs", "share"), [([1, 1.035], 0.8), ([1, 1.045], 1.6)])
def test_weighted_als_takes_a_larger_penalty_only_for_a_clear_gain(monkeypatch, ndcgs, share):
    monkeypatch.setattr(Judges, "ndcg", lambda *_: ndcgs.pop(0))
    monkeypatch.setattr(ImplicitALSRecommender, "_strength_of_noise", lambda *_: 10)
    assert ImplicitALSRecommender().fit(LOG).fitted_reg == pytest.approx(10 * share)
    assert not ndcgs


def test_weighted_als_does_not_take_a_longer_trial_for_a_better_penalty(monkeypatch):
    # With two equal shares, only further iterations could make the lists differ.
    found, ndcg = [], Judges.ndcg
    monkeypatch.setattr(implicit_als, "_LARGER_SHARE_OF_NOISE", 0.8)
    monkeypatch.setattr(Judges, "ndcg", lambda *given: found.append(ndcg(*given)) or found[-1])
    ImplicitALSRecommender().fit(shop_log())
    assert len(found) == 2 and found[0] == found[1] > 0


def test_weighted_als_sizes_its_lift_against_settled_scores():
    # On this log, a lift sized any sooner left lists that were little better than the best sellers.
    train, test = mfcore.split(shop_log(4000, 3000, 4, random_state=414), 0.2, 414)
    ours, popular = (
        mfcore.evaluate_lists(Model().fit(train), test).ndcg
        for Model in (ImplicitALSRecommender, mfcore.PopularityRecommender)
    )
    assert ours > 1.35 * popular


def test_weighted_als_holds_back_harder_where_a_few_tastes_are_all_that_there_is():
    shop, films = shop_log(), load_movielens().ratings
    assert [ImplicitALSRecommender().fit(data).share_of_noise for data in (shop, films)] == [
        1.6,
        0.8,
    ]


@pytest.mark.parametrize(("n_picks", "epochs"), [(100, 100), (50_000, 50), (200_000, 20)])
def test_bpr(monkeypatch, n_picks, epochs):
    rates = []
    monkeypatch.setattr("mfcore.models.bpr.bpr_epoch", lambda *given: rates.append(given[4:6]))
    log = Ratings.from_matrix(np.ones((n_picks // 100, 100))).as_log()
    mfcore.BPRRecommender(2, damping=0, lift=0).fit(log)
    assert_allclose(rates, [(min(0.1, 0.2 * (1 - n / epochs)), 0.025) for n in range(epochs)])


def test_a_bpr_newcomers_steps_cancel_out():
    rng = np.random.default_rng(0)
    Q, b, picked = rng.normal(size=(9, 3)), rng.normal(size=9), np.array([1, 4])
    p = bpr.newcomer_terms(Q, b, picked, np.ones(2), 0.05).sum(axis=0)
    scores = b + Q @ p
    pairs = [(i, j) for i in picked for j in range(9) if j not in picked]
    steps = [(Q[i] - Q[j]) / (1 + np.exp(scores[i] - scores[j])) - 0.05 * p for i, j in pairs]
    assert_allclose(np.mean(steps, axis=0), 0, atol=1e-6)


def test_the_search_damps_a_full_shop_and_lifts_a_sparse_one():
    full, sparse = (mfcore.EASERecommender().fit(shop_log(1500, 500, n)) for n in (40, 2))
    assert full.settings["damping"] > 0 == full.settings["lift"]
    assert sparse.settings["lift"] > 0
    assert mfcore.EASERecommender(damping=0.1).fit(sparse.ratings).settings["damping"] == 0.1


def judges_and_scores():
    rng = np.random.default_rng(0)
    is_held_out = rng.random(len(LOG)) < 0.3
    judges = Judges(LOG.by_user.only(~is_held_out), LOG.by_user.only(is_held_out))
    return judges, rng.random(X.shape) * COUNTS**2 + 500 * X


def plain_ndcg(judges, scores):
    keys = np.where(judges.known.dense() > 0, -np.inf, scores)[judges.users]
    is_hit = np.take_along_axis(judges.wanted.dense() > 0, np.argsort(-keys)[:, :10], axis=1)
    return ndcg(is_hit, judges.wanted.counts).mean()


def test_the_judges_choose_as_whole_lists_would():
    judges, scores = judges_and_scores()
    counts, scorer = judges.known.T.counts, lambda picks, users: scores[users]
    assert judges.ndcg(scorer) == pytest.approx(plain_ndcg(judges, scores))
    best = max(
        (0, 0.15, 0.3, 0.45), key=lambda d: plain_ndcg(judges, scores / (1 + counts / 10) ** d)
    )
    assert judges.best_balance(scorer, None, 0) == (best, 0) != (0, 0)


def test_the_search_tries_these_values(monkeypatch):
    judges, dampings, lifts = judges_and_scores()[0], set(), []
    monkeypatch.setattr(Judges, "_ndcg_of_hits", lambda *_: 0.1)
    monkeypatch.setattr("mfcore.ranking.judges.damped", lambda c, d: dampings.add(d) or c**0)
    monkeypatch.setattr("mfcore.ranking.judges.lifted", lambda c, lift: lifts.append(lift) or c)
    assert judges.best_balance(lambda _, users: np.ones((len(users), 40)), None, None) == (0, 0)
    assert dampings == {0, 0.15, 0.3, 0.45}
    assert_allclose(np.array(lifts) * judges.counts.max(), [0, 0.25, 1, 4] * 4)


@pytest.mark.parametrize("Model", ["EASE", "ItemKNN", "ImplicitALS", "BPR"])
@pytest.mark.parametrize("picks_each", [1, 2])
def test_a_log_that_gives_the_judges_nothing_to_go_by_still_fits(Model, picks_each):
    items = np.arange(1200)
    log = Ratings.from_columns(items // picks_each, items, np.ones(1200)).as_log()
    assert len(getattr(mfcore, f"{Model}Recommender")().fit(log).recommend(0, 10)) == 10


def test_pick_times_like():
    model = mfcore.ALSRecommender(pick_model=mfcore.EASERecommender(50)).fit(STARS)
    R, mu, sd = np.nan_to_num(STARS.to_matrix()), STARS.mean, STARS.sd
    picks = (R >= 3) * sigmoid((R - mu) / sd) / sigmoid((5 - mu) / sd)
    W, counts, n = weights(picks, 50), np.sum(picks > 0, axis=0), np.sum(picks > 0, axis=1)
    pick, pull = (picks @ W).clip(1e-12), ((R == 1) @ W).clip(0)
    pick /= (1 + pull / pick) ** 2
    per_user = len(STARS) / 200
    damping = (1 + n[:, None]) ** -0.25 * per_user / (per_user + 10)
    expected = pick / (1 + counts / 10) ** damping * sigmoid((model.score(EVERYONE) - mu) / sd)
    keys = model.ranking_keys(model.score(EVERYONE), STARS.by_user, None)
    assert_allclose(keys[n > 0], expected[n > 0], atol=1e-5)


def test_strangers_similar_items_and_the_penalty_of_als():
    baseline, als = mfcore.BaselineRecommender().fit(STARS), mfcore.ALSRecommender().fit(STARS)
    stranger = baseline.fold_in({})
    lists = [stranger.recommend(40, popularity_weight=w) for w in (None, 0.3, 0.2, 0.4)]
    assert lists[0] == lists[1] not in lists[2:]
    ((item, similarity),) = als.similar_items(0, 1)
    (p, q), n = als.Q[[0, item]], STARS.item_counts[item]
    assert similarity == round(p @ q / np.sqrt((p @ p) * (q @ q)) * n / (n + 20), 4)
    assert als.fitted_reg == 0.45 * mfcore.noise_strength(STARS)
