"""What a user calls around a fit: predicting, ranking, reading a file, folding in."""

import heapq
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import peers
from benchmarks.fitting import like_surprise
from benchmarks.inputs import Problem, generate, shipped
from benchmarks.measure import compare, measure, report
from mfcore import (
    ALSRecommender,
    BayesianRecommender,
    HybridRecommender,
    Ratings,
    read_interactions,
    read_ratings,
    split,
    split_by_time,
    split_by_user,
    word_features,
)
from mfcourse.movielens import load_movielens


def predict(seed: int) -> None:
    """Predictions and lists on MovieLens against Surprise's SVD with the same k."""
    train, test = split(shipped(), 0.2, seed)
    for k in (10, 100):
        _predict_rows(Problem.of(train), test.users, test.items, k)


def _predict_rows(problem: Problem, users: np.ndarray, items: np.ndarray, k: int) -> None:
    ours, peer = like_surprise(k).fit(*problem), peers.surprise_svd(problem, n_factors=k)
    pairs = list(zip(users.tolist(), items.tolist(), strict=True))

    def peer_lists() -> None:
        known = peer.trainset
        for inner, rated in known.ur.items():
            user, seen = known.to_raw_uid(inner), {known.to_raw_iid(i) for i, _ in rated}
            unseen = (i for i in range(problem.n_items) if i not in seen)
            heapq.nlargest(10, ((peer.predict(user, i).est, i) for i in unseen))

    one_by_one = measure(lambda: [peer.predict(u, i).est for u, i in pairs])
    compare(f"k={k}: 20,000 pairs at once", measure(lambda: ours.predict(users, items)), one_by_one)
    singly = measure(lambda: [ours.predict(u, i) for u, i in pairs])
    compare(f"k={k}: the same, one call each", singly, one_by_one)
    compare(f"k={k}: top 10 for every user", measure(ours.recommend_all), measure(peer_lists))


def rest(seed: int) -> None:
    """Work that has no peer here."""
    for module in ("numpy", "mfcore"):
        command = [sys.executable, "-c", f"import {module}"]
        report(f"start Python, import {module}", measure(partial(subprocess.check_call, command)))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ratings.csv")
        for n in (100_000, 1_000_000):
            rows = enumerate(generate(n, "long-tailed", seed).triples(), 10**9)
            lines = "".join(f"{u},film {i},{r},{time}\n" for time, (u, i, r) in rows)
            path.write_text("user,item,rating,time\n" + lines, encoding="utf-8")
            report(f"read_ratings, {n:,} rows", measure(partial(read_ratings, path)))
        frame = pd.read_csv(path)
        frame["time"] = pd.to_datetime(frame["time"], unit="s")
        report("the same as a frame, with dates", measure(partial(read_ratings, frame)))
        for style in ("%Y-%m-%d %H:%M:%S", "%d/%m/%Y %H:%M:%S"):
            frame.to_csv(path, index=False, date_format=style)
            report(f"the same with {style}", measure(partial(read_ratings, path)))
    report("load_movielens", measure(load_movielens))
    films = load_movielens()
    mine = dict.fromkeys(films.search("star", 10), 5.0)
    models = {
        "ALS": ALSRecommender(),
        "Bayesian": BayesianRecommender(),
        "hybrid, by genres": HybridRecommender(films.features),
        "hybrid, by titles": HybridRecommender(
            word_features({t: t for t in films.ratings.item_ids})
        ),
    }
    for name, model in models.items():
        _serving_rows(name, model, films.ratings, mine)


def _serving_rows(name: str, model: Any, ratings: Ratings, mine: dict[str, float]) -> None:
    def first_list() -> None:  # which also fits the pick model
        model.fit(ratings).fold_in(mine).recommend(10)

    report(f"{name}: fit MovieLens", measure(partial(model.fit, ratings)))
    report(f"{name}: fit, and a first list", measure(first_list))
    first_list()
    report(f"{name}: fold in, top 10", measure(lambda: model.fold_in(mine).recommend(10)))
    report(f"{name}: everyone's top 10", measure(model.recommend_table))


def cutting(seed: int) -> None:
    """Splits and `extended` on a log of a million lines, against reading its file."""
    rng, n = np.random.default_rng(seed), 1_000_000
    lines = pd.DataFrame({"user": rng.zipf(1.1, n) % 50_000, "item": rng.zipf(1.1, n) % 20_000})
    lines["quantity"] = rng.choice([-1, 1, 2], n, p=[0.02, 0.7, 0.28])
    lines["time"] = np.sort(rng.integers(10**9, 10**9 + 10**7, n))
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        lines.to_csv(path := Path(folder, "till.csv"), index=False)
        reading, log = measure(partial(read_interactions, path)), read_interactions(path)
        today = read_interactions(lines[-10_000:].assign(time=2 * 10**9))
    compare("split_by_time", measure(partial(split_by_time, log)), reading)
    compare("split_by_user", measure(partial(split_by_user, log)), reading)
    compare("extended by 10,000 lines", measure(partial(log.extended, today)), reading)
