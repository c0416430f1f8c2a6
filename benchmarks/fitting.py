"""From triples in memory to a fitted model."""

from functools import partial
from itertools import product

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import peers
from benchmarks.inputs import SHAPES, THREADS, Problem, generate, shipped
from benchmarks.measure import Cost, compare, measure, report, sum_up
from mfcore import (
    ALSRecommender,
    BaselineRecommender,
    BayesianRecommender,
    MatrixFactorizationRecommender,
    Ratings,
    Recommender,
    evaluate,
    experiments,
    split,
)
from mfcore.algorithms.levels import levels
from tests.oracles import literal_sgd, row_by_row_als


def fit_cost(model: Recommender, problem: Problem, test: Ratings | None = None) -> Cost:
    score = None if test is None else lambda fitted: evaluate(fitted, test).rmse
    return measure(partial(model.fit, *problem), score)


def like_surprise(k: int, epochs: int = 20) -> MatrixFactorizationRecommender:
    return MatrixFactorizationRecommender(k, 0.005, 0.02, epochs, rating_range=(0.5, 5))


def loop(seed: int) -> None:
    """SGD with the assignment's defaults against the literal loop on NumPy rows."""
    for label, ratings in {
        "20,000 ratings, 1,000 × 1,000": generate(20_000, "uniform", seed, (1000, 1000)),
        "one user, 1,000 items": generate(1000, "uniform", seed, (1, 1000)),
        "8 ratings": generate(8, "uniform", seed, (3, 3)),
    }.items():
        problem = Problem.of(ratings)
        ours = fit_cost(MatrixFactorizationRecommender(), problem)
        compare(label, ours, measure(partial(literal_sgd, *problem)))


def sgd(seed: int) -> None:
    """SGD against Surprise's SVD, with the same k and 20 epochs."""

    def row(label: str, ratings: Ratings, k: int) -> float:
        problem = Problem.of(ratings)
        peer = measure(partial(peers.surprise_svd, problem, n_factors=k))
        return compare(f"{label}, k={k}", fit_cost(like_surprise(k), problem), peer)

    ratios = [
        row(f"{n:,} {shape}", generate(n, shape, seed), k)
        for n, shape, k in product((20_000, 100_000), SHAPES, (4, 20, 100))
    ]
    sum_up(ratios)
    for k in (4, 20, 100):
        row("MovieLens, sorted", shipped(), k)
    for n, shape in product((10, 1000, 1_000_000), SHAPES[1:]):
        row(f"{n:,} {shape}", generate(n, shape, seed), 20)


def floor(seed: int) -> None:
    """SGD's least possible time: its levels, each at the cost of a level with a single rating."""
    one_user = Problem.of(generate(1000, "uniform", seed, (1, 1000)))
    each = fit_cost(like_surprise(4, 200), one_user).seconds / (200 * len(one_user.triples))
    print(f"a level of one rating takes {1e6 * each:.1f} µs")
    for name, ratings in {
        "MovieLens": shipped(),
        **{f"20,000 {shape}": generate(20_000, shape, seed) for shape in SHAPES},
    }.items():
        n_levels = levels(ratings.users, ratings.items).max()
        peer = measure(partial(peers.surprise_svd, Problem.of(ratings), n_factors=4))
        compare(f"{name}: {n_levels:,} levels", Cost(20 * n_levels * each, 0, None), peer)


def accuracy(seed: int) -> None:
    """Default models against Surprise's default SVD, and the least ALS that matches its RMSE."""
    for name, ratings in {
        "MovieLens": shipped(),
        "300,000 long-tailed": generate(300_000, "long-tailed", seed),
    }.items():
        train, test = split(ratings, 0.2, seed)
        problem = Problem.of(train)
        svd = partial(peers.surprise_svd, problem, ratings.scale)
        peer = measure(svd, partial(peers.surprise_rmse, test=test))
        assert peer.quality is not None
        for model in (BaselineRecommender(), ALSRecommender(), BayesianRecommender()):
            compare(f"{name}: {type(model).__name__}", fit_cost(model, problem, test), peer)
        for iterations in range(1, 11):
            ours = fit_cost(ALSRecommender(4, iterations=iterations), problem, test)
            if ours.quality is not None and ours.quality <= peer.quality:
                compare(f"{name}: ALS, k=4, {iterations} iteration(s)", ours, peer)
                break
        else:
            print(f"{name}: ten iterations of ALS at k=4 did not reach Surprise's RMSE")


def als(seed: int) -> None:
    """Biased ALS against cmfrec: the same loss, k, threads and 10 iterations."""
    ratios = []
    for name, ratings in {
        "MovieLens": shipped(),
        "20,000 sorted": generate(20_000, "sorted", seed),
        "1,000,000 long-tailed": generate(1_000_000, "long-tailed", seed),
    }.items():
        train, test = split(ratings, 0.2, seed)
        problem, reg = Problem.of(train), ALSRecommender(iterations=1).fit(train).fitted_reg
        for k, threads in product((4, 10, 32), THREADS):
            with threadpool_limits(threads):
                ours = fit_cost(ALSRecommender(k, reg), problem, test)
                fit = partial(peers.cmfrec_als, problem, k, reg, 10, threads)
                peer = measure(fit, partial(peers.cmfrec_rmse, test=test))
            ratios.append(compare(f"{name}, k={k}, {threads} thread(s)", ours, peer))
    sum_up(ratios)


def bayes(seed: int) -> None:
    """The fewest sweeps at which the Bayesian model has the RMSE of myFM's 200, at the same k."""
    for name, ratings in {
        "MovieLens": shipped(),
        "20,000 sorted": generate(20_000, "sorted", seed),
        "300,000 long-tailed": generate(300_000, "long-tailed", seed),
    }.items():
        train, test = split(ratings, 0.2, seed)
        problem = Problem.of(train)
        peer = measure(
            partial(peers.myfm_gibbs, problem, 16, 200), partial(peers.myfm_rmse, test=test)
        )
        for sweeps in (12, 25, 50, 100, 200):
            ours = fit_cost(BayesianRecommender(16, sweeps), problem, test)
            if has_reached := ours.quality <= peer.quality:
                break
        compare(f"{name}: {sweeps} sweeps{'' if has_reached else ', NOT REACHED'}", ours, peer)


def published(seed: int) -> None:
    """The three experiments against row-by-row ALS."""
    world = experiments.textbook_world()
    cold = world.observed(0.3)
    cold[-10:] = False
    fits = [(world.observed(density), 4, 1) for density in experiments.DENSITIES]
    fits += [(world.observed(0.3), k, 2) for k in experiments.RANKS] + [(cold, 4, 3)]

    def ours() -> None:
        experiments.density_experiment()
        experiments.rank_experiment()
        experiments.cold_start_experiment()

    def row_by_row() -> None:
        for seen, k, als_seed in fits:
            row_by_row_als(np.where(seen, world.noisy, np.nan), k, 0.1, 300, als_seed)

    compare("density, rank and cold start", measure(ours), measure(row_by_row))


def scaling(seed: int) -> None:
    """Ten times the ratings, up to ten million, given as an N × 3 array."""
    models = {"SGD, k=20, 20 epochs": like_surprise(20), "default ALS": ALSRecommender()}
    for shape in SHAPES[1:]:
        earlier: dict[str, Cost] = {}
        for n in (10**4, 10**5, 10**6, 10**7):
            ratings = generate(n, shape, seed)
            table = np.column_stack([ratings.users, ratings.items, ratings.values])
            for name, model in models.items():
                cost = measure(partial(model.fit, table, ratings.n_users, ratings.n_items))
                growth = f" (time ×{cost.seconds / earlier[name].seconds:.1f})" if n > 10**4 else ""
                report(f"{n:,} {shape}: {name}{growth}", cost)
                earlier[name] = cost
