"""Lists: how good and how quick, against the `implicit` library."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import implicit
import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

import mfcore
from benchmarks.inputs import OWN_LOGS, THREADS, generate, shipped
from benchmarks.measure import Cost, compare, measure, sum_up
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
    split_by_time,
    split_by_user,
    tune,
)
from mfcore.arrays import single
from mfcore.models.ease import LARGEST_SIDE
from mfcore.worlds import shop_log
from mfcourse import load_movielens

LIST_MODELS = (ItemKNNRecommender, ImplicitALSRecommender, BPRRecommender, EASERecommender)
PEERS = {
    "ALS": partial(AlternatingLeastSquares, random_state=0),
    "BPR": partial(implicit.bpr.BayesianPersonalizedRanking, random_state=0),
    "neighbours": implicit.nearest_neighbours.CosineRecommender,
}


def _matrix(data: Ratings) -> csr_matrix:
    cells = data.users, data.items
    return csr_matrix((np.ones(len(data)), cells), (data.n_users, data.n_items))


class Peer:
    """One of `implicit`'s models, fitted on who picked what."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = make

    def fit(self, train: Ratings) -> "Peer":
        self._train, self._X = train, _matrix(train)
        with threadpool_limits(1, "blas"):  # as its makers advise; it has threads of its own
            self._model = self._make()
            self._model.fit(self._X, show_progress=False)
        return self

    def recommend(self, user_id: Any, top_n: int) -> list[Any]:
        u = self._train.user_ids.position(user_id)
        items, _ = self._model.recommend(u, self._X[u], top_n)
        return [self._train.item_ids[i] for i in items]


def _can_fit(Model: type, data: Ratings) -> bool:
    return Model is not EASERecommender or min(data.n_users, data.n_items) <= LARGEST_SIDE


def contest(name: str, train: Ratings, test: Ratings) -> None:
    """Print each model's NDCG@10, and our best against the peer's best."""
    peers = {f"implicit's {kind}": Peer(make) for kind, make in PEERS.items()}
    classes = [PopularityRecommender, *LIST_MODELS] + [ALSRecommender] * (not train.is_log)
    ours = {Model.__name__: Model() for Model in classes if _can_fit(Model, train)}
    print(f"{name}: {train}")
    ndcg = {}
    for label, model in (peers | ours).items():
        result = evaluate_lists(model.fit(train), test, train=train, standard_error=True)
        ndcg[label] = result.ndcg
        print(f"  {label:24} {result.ndcg:.3f} ± {result.ndcg_se:.3f}", flush=True)
    print(f"  best against best: {max(map(ndcg.get, ours)) / max(map(ndcg.get, peers)):.2f}×")
    print(f"  {result.n_users:,} users were judged, and {result.n_cold:,} had no history")
    if not train.is_log:
        halves = {
            "its stars alone": evaluate_lists(model, test, popularity_weight=0),
            "its pick_model alone": evaluate_lists(model.pick_model, test),
        }
        print(*(f"  {half:24} {result.ndcg:.3f}" for half, result in halves.items()), sep="\n")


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
    """NDCG@10 on a random fifth, with its standard error."""
    for name, data in data_sets(seed):
        contest(name, *split(data, 0.2, seed))


def future(seed: int) -> None:
    """NDCG@10 on what came later: the latest fifth of all lines, and each user's last ten."""
    films = load_movielens().ratings
    contest("MovieLens, the latest fifth", *split_by_time(films))
    contest("MovieLens, each user's last ten", *split_by_user(films, last=10))
    for path in OWN_LOGS:
        if (log := read_interactions(path)).times is not None:
            contest(f"{path.stem}, the latest fifth", *split_by_time(log))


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
        for name, data in [*data_sets(seed), _large(seed)]:
            train, test = _picks_and_test(data, seed)
            for threads in THREADS:
                theirs = partial(AlternatingLeastSquares, k, 20, c, num_threads=threads)
                with threadpool_limits(threads):
                    ours = _cost(ImplicitALSRecommender(k, 20, 15), train, test)
                    peer = _cost(Peer(partial(theirs, random_state=0)), train, test)
                ratios.append(compare(f"{name}, k={k}, {threads} thread(s)", ours, peer))
        sum_up(ratios)


def _large(seed: int) -> tuple[str, Ratings]:
    return "1,000,000", generate(10**6, "long-tailed", seed).as_log()


def defaults(seed: int) -> None:
    """Each list model's fit against `implicit`'s of that kind, with no setting given to either."""
    rivals = {
        ImplicitALSRecommender: "ALS",
        ItemKNNRecommender: "neighbours",
        BPRRecommender: "BPR",
        EASERecommender: "ALS",
    }
    ratios: dict[type, list[float]] = {Model: [] for Model in rivals}
    for name, data in [*data_sets(seed), _large(seed)]:
        train, test = split(data, 0.2, seed)
        peers = {kind: _cost(Peer(make), train, test) for kind, make in PEERS.items()}
        for Model, kind in rivals.items():
            if _can_fit(Model, data):
                label = f"{name}: {Model.__name__}"
                ratios[Model].append(compare(label, _cost(Model(), train, test), peers[kind]))
    for Model, found in ratios.items():
        print(Model.__name__, end=": ")
        sum_up(found)


def top_ten(seed: int) -> None:
    """Everyone's top ten against `implicit`'s `recommend`, from the same factors."""
    ratios: dict[str, list[float]] = {"recommend_table": [], "recommend_all": []}
    for name, data in [*data_sets(seed), _large(seed)]:
        model = ImplicitALSRecommender().fit(data)
        peer = AlternatingLeastSquares(model.fitted_n_factors)
        peer.user_factors, peer.item_factors = single(model.P), single(model.Q)
        work, costs = partial(peer.recommend, np.arange(data.n_users), _matrix(data), 10), []
        for threads in THREADS:  # it gets whichever suits it best
            with threadpool_limits(threads, "blas"):
                costs.append(measure(work))
        for way, found in ratios.items():
            found.append(compare(f"{name}: {way}", measure(getattr(model, way)), min(costs)))
    for way, found in ratios.items():
        print(way, end=": ")
        sum_up(found)


def judging(seed: int) -> None:
    """Each call against just the fits and lists that it needs. At 0.5×, it costs twice as much."""
    for name, data in [*data_sets(seed), _large(seed)]:
        _judging_rows(name, *split(data, 0.2, seed))


def _judging_rows(name: str, train: Ratings, test: Ratings) -> None:
    models = {"popular": PopularityRecommender(), "ALS": ImplicitALSRecommender()}
    lists = {label: measure(model.fit(train).recommend_table) for label, model in models.items()}
    ours = measure(partial(evaluate_lists, models["ALS"], test))
    compare(f"{name}: evaluate_lists", ours, lists["ALS"])
    both = Cost(sum(cost.seconds for cost in lists.values()), 0, None)
    compare(f"{name}: compare", measure(partial(mfcore.compare, models, test)), both)
    regs, part = [10, 30, 90], split(train)[0]

    def needed() -> None:
        for reg in regs:
            ImplicitALSRecommender(reg=reg).fit(part).recommend_table()
        ImplicitALSRecommender(reg=30).fit(train)

    ours = measure(partial(tune, ImplicitALSRecommender, train, reg=regs))
    compare(f"{name}: tune", ours, measure(needed))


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
