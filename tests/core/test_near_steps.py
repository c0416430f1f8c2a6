"""On large problems ALS takes near steps in place of exact ones, and must end as well."""

from dataclasses import replace

import numpy as np
import pytest

from mfcore import ALSRecommender, ImplicitALSRecommender, evaluate, evaluate_lists, ridge, split
from mfcore.ridge import RidgeRows
from mfcore.worlds import shop_log, star_ratings

K = 20


@pytest.fixture
def problem():
    """Long-tailed rows, of which the last five are empty."""
    rng = np.random.default_rng(0)
    rows, columns = (900 * rng.random(20_000) ** 6).astype(int), rng.integers(0, 300, 20_000)
    Q = rng.normal(size=(305, K)) * np.geomspace(1, 0.03, K)
    return rows, columns, Q, rng.normal(size=20_000), rng.uniform(0.1, 5, 20_000)


@pytest.mark.parametrize("is_weighted", [False, True])
def test_each_rows_loss_falls_to_the_exact_solutions(problem, is_weighted):
    rows, columns, Q, r, w = problem
    kernel, weights = RidgeRows(rows, columns, 905, K), w if is_weighted else None

    def losses(P):
        squares = (r - np.sum(P[rows] * Q[columns], axis=1)) ** 2 * (w if is_weighted else 1)
        return np.bincount(rows, squares, 905) + 3 * np.sum(P**2, axis=1)

    steps = [np.ones((905, K))]
    for _ in range(200):
        steps.append(kernel.approach(steps[-1], Q, r, 3, weights))
    exact = kernel.solve(Q, r, 3, weights)
    assert not np.allclose(steps[1], exact, atol=1e-3)  # or this tests the exact step
    assert (np.diff([losses(P) for P in steps[:5]], axis=0) < 1e-3).all()
    np.testing.assert_allclose(steps[-1], exact, atol=2e-3)


@pytest.mark.parametrize("size", [0, 1e25])
def test_targets_that_single_precision_cannot_divide_or_square(problem, size):
    rows, columns, Q, r, _ = problem
    kernel = RidgeRows(rows, columns, 905, K)
    near = kernel.approach(np.zeros((905, K)), Q, size * r, 3)
    np.testing.assert_allclose(near, kernel.solve(Q, size * r, 3))


def near_and_exact(monkeypatch, fit):
    near = fit()
    monkeypatch.setattr(ridge, "_MUCH_WORK", np.inf)
    return near, fit()


@pytest.mark.parametrize("unit", [1e-3, 1, 1e4])
def test_ratings_are_predicted_as_well(monkeypatch, unit):
    stars, _ = star_ratings(400, 300, density=0.2)
    train, test = split(replace(stars, values=unit * stars.values, scale=(unit, 5 * unit)))
    near, exact = near_and_exact(monkeypatch, lambda: ALSRecommender(K).fit(train))
    assert near.P.dtype == float and not np.array_equal(near.P, exact.P)
    assert evaluate(near, test).rmse == pytest.approx(evaluate(exact, test).rmse, rel=0.003)


def test_lists_are_as_good_and_a_known_user_scores_as_their_twin_does(monkeypatch):
    train, test = split(shop_log())
    near, exact = near_and_exact(monkeypatch, lambda: ImplicitALSRecommender(K, 20).fit(train))
    assert near.Q.dtype == float and not np.array_equal(near.Q, exact.Q)
    ndcg = evaluate_lists(near, test).ndcg
    assert ndcg == pytest.approx(evaluate_lists(exact, test).ndcg, rel=0.02)
    picks = {item: amount for user, item, amount in train.triples() if user == 3}
    assert near.fold_in(picks).recommend(5) == near.recommend(3, 5)
