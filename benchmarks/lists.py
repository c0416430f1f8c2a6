"""Lists: how good and how quick, against the `implicit` library."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import implicit
import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from benchmarks.inputs import OWN_LOGS, THREADS, generate, shipped
from benchmarks.measure import Cost, compare, measure, report, sum_up
from mfcore import (
    ALSRecommender,
    BPRRecommender,
    EASERecommender,
    ImplicitALSRecommender,
    ItemKNNRecommender,
    PopularityRecommender,
    Ratings,
    evaluate_lists,
    read_interactions,
    split,
)
from mfcore.worlds import shop_log
from mfcourse import load_movielens

LIST_MODELS = (ItemKNNRecommender, ImplicitALSRecommender, BPRRecommender, EASERecommender)


class Peer:
    """One of `implicit`'s models, fitted on who picked what."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = make

    def fit(self, train: Ratings) -> "Peer":
        self._train, cells = train, (train.users, train.items)
        self._X = csr_matrix((np.ones(len(train)), cells), (train.n_users, train.n_items))
        with threadpool_limits(1, "blas"):  # as its makers advise; it has threads of its own
            self._model = self._make()
            self._model.fit(self._X, show_progress=False)
        return self

    def recommend(self, user_id: Any, top_n: int) -> list[Any]:
        u = self._train.user_ids.position(user_id)
        items, _ = self._model.recommend(u, self._X[u], top_n)
        return [self._train.item_ids[i] for i in items]


def contest(name: str, data: Ratings, seed: int) -> None:
    """Print each model's NDCG@10 and time to fit, and our best against the peer's best."""
    train, test = split(data, 0.2, seed)
    peers = {
        "implicit ALS": Peer(partial(AlternatingLeastSquares, random_state=0)),
        "implicit BPR": Peer(partial(implicit.bpr.BayesianPersonalizedRanking, random_state=0)),
        "implicit kNN": Peer(implicit.nearest_neighbours.CosineRecommender),
    }
    classes = [PopularityRecommender, *LIST_MODELS] + [ALSRecommender] * (not data.is_log)
    ours = {Model.__name__: Model() for Model in classes}
    print(f"{name}: {data}")
    ndcg = {}
    for label, model in (peers | ours).items():
        start = time.perf_counter()
        model.fit(train).recommend(train.user_ids[0], 10)
        seconds = time.perf_counter() - start
        result = evaluate_lists(model, test, train=train, standard_error=True)
        ndcg[label] = result.ndcg
        print(f"  {label:24} {result.ndcg:.3f} ± {result.ndcg_se:.3f} {seconds:6.2f} s", flush=True)
    print(f"  best against best: {max(map(ndcg.get, ours)) / max(map(ndcg.get, peers)):.2f}×")


def data_sets(seed: int) -> Iterator[tuple[str, Ratings]]:
    yield "MovieLens", shipped()
    for name, shape in {
        "a shop": (2000, 1000, 30),
        "few items": (3000, 60, 25),
        "few users": (100, 3000, 200),
        "sparse": (4000, 3000, 4),
    }.items():
        yield name, shop_log(*shape, random_state=seed)
    for path in OWN_LOGS:
        yield path.stem, read_interactions(path)


def lists(seed: int) -> None:
    """NDCG@10 on a random fifth, with its standard error, and the time to the first list."""
    for name, data in data_sets(seed):
        contest(name, data, seed)


def _cost(model: Any, train: Ratings, test: Ratings) -> Cost:
    def ndcg(fitted: Any) -> float:
        return evaluate_lists(fitted, test, train=train).ndcg

    return measure(lambda: model.fit(replace(train)), ndcg)  # a copy, with nothing cached


def _picks_and_test(data: Ratings, seed: int) -> tuple[Ratings, Ratings]:
    """Both sides are told only who picked what."""
    return split(replace(data, values=np.ones(len(data))).as_log(), 0.2, seed)


def weighted(seed: int) -> None:
    """Weighted ALS against `implicit`'s: the same loss, k, threads and 15 iterations."""
    c = 1 + 4 * np.log(2)  # what our model makes of an amount of 1
    for k in (16, 64):
        ratios = []
        for name, data in [*data_sets(seed), ("1,000,000", generate(10**6, "long-tailed", seed))]:
            train, test = _picks_and_test(data, seed)
            for threads in THREADS:
                theirs = partial(AlternatingLeastSquares, k, 20, c, num_threads=threads)
                with threadpool_limits(threads):
                    ours = _cost(ImplicitALSRecommender(k, 20, 15), train, test)
                    peer = _cost(Peer(partial(theirs, random_state=0)), train, test)
                ratios.append(compare(f"{name}, k={k}, {threads} thread(s)", ours, peer))
        sum_up(ratios)


def race(seed: int) -> None:
    """The quickest of our fixed entrants that has the NDCG of `implicit`'s default ALS."""
    entrants = {
        "ALS, k=16, 2 iterations": ImplicitALSRecommender(16, 20, 2),
        "ALS, k=64, 3 iterations": ImplicitALSRecommender(64, 20, 3),
        "10 neighbours": ItemKNNRecommender(10, 20),
        "100 neighbours": ItemKNNRecommender(100, 20),
        "EASE": EASERecommender(200),
    }
    ratios = []
    for name, data in data_sets(seed):
        train, test = _picks_and_test(data, seed)
        peer = _cost(Peer(partial(AlternatingLeastSquares, random_state=0)), train, test)
        costs = {label: _cost(model, train, test) for label, model in entrants.items()}
        if good := [label for label in costs if costs[label].quality >= peer.quality]:
            winner = min(good, key=lambda label: costs[label].seconds)
            ratios.append(compare(f"{name}: {winner}", costs[winner], peer))
        else:
            print(f"{name}: NOT REACHED")
    sum_up(ratios)


def genres(seed: int) -> None:
    """Give 5 stars to eight of a genre's 30 most rated films: how many of ten offers are of it?"""
    films, rng = load_movielens(), np.random.default_rng(seed)
    model, titles = ALSRecommender().fit(films.ratings), films.ratings.item_ids
    genres_of = dict(zip(titles, films.genres, strict=True))
    famous_first = [titles[i] for i in np.argsort(-films.ratings.item_counts, kind="stable")]
    found = {}
    for genre in films.feature_names[:-1]:
        known = [title for title in famous_first if genre in genres_of[title]][:30]
        fans = [dict.fromkeys(rng.choice(known, 8, replace=False), 5) for _ in range(10)]
        offers = [title for fan in fans for title, _ in model.fold_in(fan).recommend(10)]
        found[genre] = sum(genre in genres_of[title] for title in offers) / len(fans)
    print(found, f"mean {np.mean(list(found.values())):.1f}")


def growth(seed: int) -> None:
    """The list models that take any size, on 100,000 picks and on ten times as many."""
    for n in (100_000, 1_000_000):
        log = generate(n, "long-tailed", seed).as_log()
        for Model in LIST_MODELS[:3]:
            report(f"{n:,} picks: {Model.__name__}", measure(partial(Model().fit, log)))
