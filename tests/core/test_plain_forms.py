"""Each algorithm's file opens with its lesson's form. What the models call must agree with it."""

from copy import deepcopy
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mfcore
from mfcore._speed.ease_through_users import WeightsThroughUsers
from mfcore._speed.nearest import nearest_items
from mfcore.algorithms import als, averaging, biased_als, bpr, content, ease, gibbs
from mfcore.algorithms.implicit_als import half_step, quick_step
from mfcore.algorithms.neighbours import plain_similarities
from mfcore.algorithms.sgd import plain_epoch
from mfcore.ridge import BiasedRows, RidgeRows
from mfcore.worlds import shop_log, star_ratings

STARS, _ = star_ratings()
R, EVERYONE = STARS.to_matrix(), np.arange(STARS.n_users)
LOG = shop_log(30, 12, 20)
X, SPARSE_X = np.nan_to_num(LOG.to_matrix()), LOG.by_user


def normal(*shape):
    return np.random.default_rng(sum(shape)).normal(size=shape)


def test_als():
    start, first, second = als.take_turns(STARS, normal(40, 3), normal(15, 3), [0.5], 1)
    assert_allclose(first.P, als.plain_half_step(R, start.Q, 0.5))
    assert_allclose(second.Q, als.plain_half_step(R.T, first.P, 0.5))


def test_als_with_biases():
    Y = np.column_stack([np.zeros(15), normal(15, 3)])
    fitted = biased_als.biased_als(STARS, Y[:, 1:], 2, 1, lambda done, total: None)
    users = biased_als.plain_biased_half_step(R, STARS.mean, Y, 2)
    items = biased_als.plain_biased_half_step(R.T, STARS.mean, users, 2)
    assert_allclose(np.column_stack([fitted.b_u, fitted.P]), users)
    assert_allclose(np.column_stack([fitted.b_i, fitted.Q]), items)


def test_sgd():
    start, end = (mfcore.MatrixFactorizationRecommender(epochs=n).fit(STARS) for n in (0, 2))
    for _ in range(2):
        plain_epoch(STARS.triples(), start.factors, start.lr, start.reg)
    assert_allclose(start.score(EVERYONE), end.score(EVERYONE))


def test_content():
    fitted = content.tastes_for_features(STARS, normal(15, 3), 2)
    w, (items, r_u) = content.shared_taste(STARS, fitted.Q, 2), STARS.by_user.row(7)
    plain = content.plain_taste(fitted.Q[items], r_u, STARS.mean, w, 2)
    assert_allclose([fitted.b_u[7], *fitted.P[7]], plain)


def test_gibbs():
    items, r_u = STARS.by_user.row(7)
    Y = np.column_stack([np.zeros(15), normal(15, 3)])
    one_user = BiasedRows(0 * items, items, r_u, 1, 3)
    noise = SimpleNamespace(variance=0.4**2, weights=None)
    prior = SimpleNamespace(means=0, variances=np.full(4, 1.5**2))
    drawn = gibbs.draw_side(one_user, Y, noise, prior, np.random.default_rng(0))
    ones_and_Q = np.column_stack([np.ones(15), Y[:, 1:]])[items]
    assert_allclose(drawn[0], gibbs.draw_row(ones_and_Q, r_u, 0.4, 1.5, np.random.default_rng(0)))


def test_the_mean_of_samples():
    users, items = normal(4, 40, 3), normal(4, 15, 3)
    together = averaging.side_by_side(3, 2, users, items).score_rows(EVERYONE)
    assert_allclose(together, 3 + 2 * averaging.plain_mean_scores(users, items))


def test_neighbours():
    S = nearest_items(SPARSE_X, 12, 2, lambda done, total: None)
    assert_allclose(SPARSE_X @ S, X @ plain_similarities(X, 2))


def test_weighted_als():
    Q, C = normal(12, 3), SPARSE_X.with_values(1 + SPARSE_X.values)
    P = half_step(RidgeRows(C.rows, C.columns, 30, 3), C.values, Q, 2)
    for u in range(30):
        items, c = C.row(u)
        assert_allclose(P[u], quick_step(Q.T @ Q + 2 * np.eye(3), Q[items], c))


def test_bpr():
    plain = normal(2, 3), normal(4, 3), normal(4)
    batched, triples = deepcopy(plain), [(0, 1, 2), (1, 3, 0)]
    for u, i, j in triples:
        bpr.bpr_step(*plain, u, i, j, 0.1, 0.3)
    bpr.update(*batched, *np.transpose(triples), 0.1, 0.3)
    for ours, theirs in zip(plain, batched, strict=True):
        assert_allclose(ours, theirs)


@pytest.mark.parametrize("item", [0, 5])
def test_ease(item):
    regs = np.arange(1.0, 13)
    W, through_users = ease.weights(X, regs), WeightsThroughUsers(SPARSE_X, regs)
    assert_allclose(ease.weights(SPARSE_X, regs), W, atol=1e-12)
    assert_allclose(SPARSE_X @ through_users, X @ W, atol=1e-9)
    assert_allclose(through_users.column(item), W[:, item], atol=1e-9)
