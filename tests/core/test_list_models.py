"""The four list models: their equations, their defaults, and what they all promise."""

import numpy as np
import pytest

import mfcore
from mfcore import (
    BPRRecommender,
    EASERecommender,
    ImplicitALSRecommender,
    ItemKNNRecommender,
    Ratings,
    evaluate_lists,
    split,
)
from mfcore.algorithms import bpr
from mfcore.worlds import shop_log

MODELS = [ItemKNNRecommender, ImplicitALSRecommender, BPRRecommender, EASERecommender]
every_model = pytest.mark.parametrize("Model", MODELS)
SHOP = shop_log(60, 40, 10)


def amounts(log):
    return np.nan_to_num(log.to_matrix())


def everyone(model):
    return model.score(np.arange(model.ratings.n_users))


def items_of(offers):
    return [item for item, _ in offers]


@pytest.mark.parametrize("shape", [(60, 15), (15, 60)], ids=["many users", "many items"])
def test_ease_is_one_ridge_regression_an_item(shape):
    log = shop_log(*shape, 10)
    X = np.sign(amounts(log))
    B = np.zeros((log.n_items, log.n_items))
    for i in range(log.n_items):
        others = np.arange(log.n_items) != i
        B[others, i] = mfcore.ridge_step(X[:, others], X[:, i], 7)
    model = EASERecommender(reg=7).fit(log)
    np.testing.assert_allclose(everyone(model), X @ B, atol=1e-8)
    u, i = X.sum(axis=1).argmax(), X.sum(axis=0).argmax()
    j = (X[u] * B[:, i]).argmax()
    assert model.explain(u, i, 1) == [(j, round(B[j, i], 4))]


@pytest.mark.parametrize(("n_neighbours", "n_items"), [(1000, 40), (1000, 900), (3, 40)])
def test_neighbours_add_up_shrunk_cosines(n_neighbours, n_items):
    log = shop_log(60, n_items, 10)
    X = np.sign(amounts(log))
    lengths = np.linalg.norm(X, axis=0)
    S = X.T @ X / (np.outer(lengths, lengths) + 2)
    np.fill_diagonal(S, 0)
    model = ItemKNNRecommender(n_neighbours, shrink=2).fit(log)
    if n_neighbours > n_items:
        np.testing.assert_allclose(everyone(model), X @ S, atol=1e-8)
    i = lengths.argmax()
    nearest = np.sort(S[i][S[i] > 0])[::-1][:n_neighbours]
    assert [value for _, value in model.similar_items(i, 1000)] == pytest.approx(nearest, abs=1e-4)


def test_weighted_als_ends_where_the_gradient_over_all_cells_is_zero():
    model = ImplicitALSRecommender(3, reg=2, iterations=400).fit(SHOP)
    A = amounts(SHOP)
    C = 1 + 4 * np.log1p(A / np.median(SHOP.values))
    E = C * (np.sign(A) - model.P @ model.Q.T)
    np.testing.assert_allclose(E @ model.Q, 2 * model.P, atol=1e-9)
    np.testing.assert_allclose(E.T @ model.P, 2 * model.Q, atol=1e-4)


def test_a_bpr_step_follows_the_gradient_and_a_batch_adds_its_steps():
    rng = np.random.default_rng(0)
    start = rng.normal(size=2 * 3 + 4 * 3 + 4)
    triples = np.array([(0, 1, 2), (0, 1, 3), (1, 2, 1)])

    def parts(x):
        return x[:6].reshape(2, 3), x[6:18].reshape(4, 3), x[18:]

    def objective(x):
        P, Q, b = parts(x)
        total = 0
        for u, i, j in triples:
            lead = b[i] + P[u] @ Q[i] - b[j] - P[u] @ Q[j]
            squares = P[u] @ P[u] + Q[i] @ Q[i] + Q[j] @ Q[j] + b[i] ** 2 + b[j] ** 2
            total += -np.log1p(np.exp(-lead)) - 0.3 / 2 * squares
        return total

    gradient = [(objective(start + h) - objective(start - h)) / 2e-6 for h in 1e-6 * np.eye(22)]
    moved = start.copy()
    bpr.update(*parts(moved), *triples.T, lr=0.1, reg=0.3)
    np.testing.assert_allclose(moved - start, 0.1 * np.array(gradient), atol=1e-7)


def test_bpr_sets_each_pick_against_a_blank():
    X = SHOP.by_user.with_values(np.ones(len(SHOP)))
    u, i, j = map(np.concatenate, zip(*bpr.one_epoch(X, np.random.default_rng(0)), strict=True))
    assert len(u) > len(SHOP) / 2 and amounts(SHOP)[u, i].all() and not amounts(SHOP)[u, j].any()


@pytest.mark.parametrize("Model", [ItemKNNRecommender, ImplicitALSRecommender, EASERecommender])
def test_a_newcomer_with_a_users_picks_gets_their_list_and_the_reasons_add_up(Model):
    model = Model().fit(SHOP)
    theirs = {item: amount for user, item, amount in SHOP.triples() if user == 3}
    newcomer = model.fold_in(theirs)
    assert newcomer.recommend(5) == model.recommend(3, 5)
    ((item, score),) = newcomer.recommend(1)
    reasons = newcomer.explain(item, 100)
    assert reasons == model.explain(3, item, 100) and set(dict(reasons)) <= set(theirs)
    assert sum(dict(reasons).values()) >= score - 0.001  # those that lower it are not listed


def camps():
    """Two camps of 12, who each buy most of their own 6 items and nothing else."""
    rows = [(f"{c}{u}", f"{c}-{i}", 1) for c in "ab" for u in range(12) for i in range(6)]
    return Ratings.from_triples([row for n, row in enumerate(rows) if n % 7]).as_log()


@every_model
def test_lists_neighbours_and_reasons_stay_within_a_camp(Model):
    shares = []
    model = Model().fit(camps(), progress=lambda done, total: shares.append(done / total))
    assert shares == sorted(shares) and shares[-1] == 1
    assert model.recommend("a0", 1)[0][0] == "a-0"
    assert {item[0] for item in items_of(model.fold_in(["b-1", "b-2"]).recommend(4))} == {"b"}
    assert {item[0] for item in items_of(model.similar_items("b-1", 5))} == {"b"}
    assert items_of(model.fold_in(["b-1", "a-2"]).explain("b-3", 1)) == ["b-1"]
    assert model.recommend_all(2) == {u: model.recommend(u, 2) for u in model.ratings.user_ids}


@pytest.mark.parametrize(
    "Model", [*MODELS, mfcore.ALSRecommender, lambda: mfcore.BayesianRecommender(sweeps=4)]
)
def test_when_all_ratings_are_one_the_list_follows_who_picked_what(Model):
    picks = [(user, item, 1) for user, item in ["ap", "aq", "bp", "bq", "cp", "dm"]]
    assert items_of(Model().fit(Ratings.from_triples(picks)).recommend("c")) == ["q", "m"]


@every_model
def test_a_low_rating_is_no_pick(Model):
    stars = [(user, item, 5) for user, item, _ in camps().triples()] + [("a0", "b-0", 1)]
    model = Model().fit(Ratings.from_triples(stars))
    offers = model.fold_in({"a-1": 5, "b-1": 1, "b-2": 1}).recommend(10)
    assert offers == [o for o in model.fold_in({"a-1": 5}).recommend(12) if o in offers]
    assert offers[0][0][0] == "a" and "b-1" not in dict(offers)


@every_model
@pytest.mark.parametrize("rows", [[(0, 0, 1)], [(0, 0, 1), (0, 1, 3), (0, 1, 2)], [(1, 0, 4)] * 2])
def test_the_smallest_data_gives_finite_scores(Model, rows):
    for n_items in (2, 5):
        model = Model().fit(rows, 2, n_items)
        assert np.isfinite(everyone(model)).all() and len(model.fold_in([]).recommend(2)) == 2


SHAPES = {
    "few items": lambda: shop_log(600, 30, 10, rank=3, random_state=11),
    "few users": lambda: shop_log(40, 600, 80, random_state=12),
    "sparse": lambda: shop_log(1500, 500, 3, random_state=13),
}


@pytest.mark.parametrize("make_log", SHAPES.values(), ids=SHAPES)
def test_no_default_is_below_popularity(make_log):
    log = make_log()
    wild = np.exp(np.random.default_rng(0).uniform(0, np.log(100_000), len(log))).round()
    train, test = split(Ratings.from_columns(log.users, log.items, wild).as_log())
    to_beat = evaluate_lists(mfcore.PopularityRecommender().fit(train), test).ndcg
    for Model in MODELS:
        assert evaluate_lists(Model().fit(train), test).ndcg > to_beat, Model.__name__


def test_ease_refuses_two_large_sides_and_takes_one():
    diagonal = np.arange(10_001)
    with pytest.raises(ValueError, match=r"at most 10,000 .* ImplicitALSRecommender"):
        EASERecommender().fit(Ratings.from_columns(diagonal, diagonal, np.ones(10_001)))
    for users, items in (diagonal % 5, diagonal), (diagonal, diagonal % 5):
        model = EASERecommender().fit(Ratings.from_columns(users, items, np.ones(10_001)))
        assert len(model.recommend(0)) == 3


def test_the_wrong_kind_of_model_or_measure_is_named():
    with pytest.raises(ValueError, match=r"is a log.*EASERecommender"):
        mfcore.ALSRecommender().fit(SHOP)
    with pytest.raises(ValueError, match="use evaluate_lists"):
        mfcore.evaluate(EASERecommender().fit(SHOP), SHOP)
    with pytest.raises(mfcore.DivergenceError, match="Try lr="):
        BPRRecommender(lr=1000).fit(SHOP)
