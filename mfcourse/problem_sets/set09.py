"""The checks of problem set 9: real ratings."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from mfcore import evaluate_lists
from mfcore.arrays import Mask, Matrix, Positions, Vector
from mfcourse.checking.finished import MODELS
from mfcourse.checking.question import (
    Case,
    FunctionQuestion,
    HandCalculation,
    Mistake,
    WrittenQuestion,
)


def _head_size(counts: Positions, share: float) -> int:
    return _leading(np.sort(counts)[::-1], share)


def _leading(counts: Positions, share: float) -> int:
    return int(np.argmax(np.cumsum(counts) >= share * counts.sum())) + 1


def _head_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, share in ((5, 0.5), (8, 0.75), (12, 1.0), (30, 0.25), (60, 0.875)):
        counts = rng.geometric(0.2, n) ** 2
        counts[0] = 0  # a film that nobody rated, out of order
        yield {"counts": counts, "share": share}  # shares in eighths multiply exactly
    half = int(rng.integers(5, 20))
    yield {"counts": np.array([2, half, half - 2]), "share": 0.5}


def _films_like(
    Q: Matrix,
    counts: Positions,
    film: int,
    top_n: int,
    min_ratings: int,
    *,
    by_cosine: bool = True,
    as_rows: bool = True,
) -> list[int]:
    candidates = [i for i in range(len(Q)) if i != film and counts[i] >= min_ratings]
    likeness = Q @ Q[film] / (np.linalg.norm(Q, axis=1) if by_cosine else 1)
    best = sorted(candidates, key=lambda i: -likeness[i])[:top_n]
    return best if as_rows else [candidates.index(i) for i in best]


def _like_cases(rng: np.random.Generator) -> Iterator[Case]:
    # The film's own count comes last: it need not reach min_ratings itself.
    for n, k, top_n, min_ratings, own in ((5, 3, 2, 2, 9), (6, 3, 8, 3, 1), (40, 4, 12, 5, 5)):
        counts, film = rng.permutation(n) % 10 + 1, int(rng.integers(n - 1))
        counts[film], counts[-1] = own, min_ratings  # one film only just qualifies
        Q = (rng.normal(size=(n, k)) * rng.uniform(0.5, 4, (n, 1))).round(2)
        yield {"Q": Q, "counts": counts, "film": film, "top_n": top_n, "min_ratings": min_ratings}


def _bands(seen: Positions, errors: Vector, edges: list[int]) -> Vector:
    bands = np.searchsorted(edges, seen, side="right") - 1
    parts = [errors[bands == band] for band in range(len(edges) - 1)]
    return np.array([np.sqrt(np.mean(part**2)) if len(part) else np.nan for part in parts])


def _rmse_by_popularity(
    counts: Positions, items: Positions, errors: Vector, edges: list[int]
) -> Vector:
    return _bands(counts[items], errors, edges)


def _band_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, edges in ((6, [0, 2, 10]), (15, [0, 1, 4, 10]), (30, [1, 3, 6, 10, 20])):
        counts = rng.permutation([0, 1, 2, 3, 6, 9])
        items = rng.permutation(np.append(np.arange(6), rng.integers(0, 6, n - 6)))
        errors = rng.normal(size=n).round(2)
        yield {"counts": counts, "items": items, "errors": errors, "edges": edges}


def _mean_ndcg(
    scores: Matrix,
    rated: Mask,
    liked: Mask,
    top_n: int,
    *,
    ideal_hits: Callable[[int, int], int] = min,
    count_everyone: bool = False,
) -> float:
    gains = 1 / np.log2(2 + np.arange(scores.shape[1]))
    values = []
    for row, seen, wanted in zip(scores, rated, liked, strict=True):
        order = np.argsort(-row, kind="stable")
        hits = wanted[order[~seen[order]][:top_n]]
        ideal = gains[: ideal_hits(top_n, wanted.sum())].sum()
        if wanted.any() or count_everyone:
            values.append(gains[: len(hits)] @ hits / (ideal or 1))
    return float(np.mean(values))


def _ndcg_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n_users, n_items, top_n in ((2, 4, 2), (4, 7, 3), (5, 6, 6), (30, 25, 5)):
        scores = rng.integers(4, 11, (n_users, n_items)) / 2  # half stars, so there are ties
        kinds = rng.choice(3, scores.shape)
        rated, liked = kinds == 0, kinds == 1
        rated[0, 0], liked[0, 0], liked[-1] = False, True, False
        yield {"scores": scores, "rated": rated, "liked": liked, "top_n": top_n}


QUESTIONS = (
    HandCalculation(
        id="9.1",
        title="A list by hand",
        points=2,
        answer="by_hand_9_1",
        expected=[2 / 3, 2 / 4],
        mistakes=(
            Mistake(
                "popularity left out",
                "That list is ranked by the prediction alone. Add w · s · ln n to each first "
                "(lesson 9, 'Two different questions').",
                [1 / 3, 1 / 4],
            ),
            Mistake(
                "precision and recall swapped",
                "Precision divides by the length of the list, and recall by the number of "
                "films liked (lesson 9, 'Judging a list').",
                [2 / 4, 2 / 3],
            ),
        ),
    ),
    FunctionQuestion(
        id="9.2",
        title="The size of the head",
        points=3,
        answer="head_size",
        reference=_head_size,
        cases=_head_cases,
        mistakes=(
            Mistake(
                "films not sorted",
                "The counts come in no order. Take the most rated film first, as the figure "
                "does (lesson 9, 'The data').",
                _leading,
            ),
            Mistake(
                "least rated first",
                "np.sort ascends, so you are measuring the tail. Reverse it "
                "(lesson 9, 'The data').",
                lambda counts, share: _leading(np.sort(counts), share),
            ),
            Mistake(
                "a position for a count",
                "Positions start at 0, so the films up to position j number j + 1. The head "
                "includes the film that reaches the share (lesson 9, 'The data').",
                lambda counts, share: _head_size(counts, share) - 1,
            ),
        ),
    ),
    FunctionQuestion(
        id="9.3",
        title="Find the bugs: more like this",
        points=4,
        answer="films_like",
        reference=_films_like,
        cases=_like_cases,
        forbidden=MODELS,
        mistakes=(
            Mistake(
                "one length for all films",
                "That ranks by the dot product, which favours long vectors. Each row of Q is "
                "a film, and needs its own length (lesson 9, 'A map of films').",
                partial(_films_like, by_cosine=False),
            ),
            Mistake(
                "places among the candidates",
                "np.argsort numbers the candidates from 0. Turn its places back into rows of "
                "Q, as the lesson turns them into titles (lesson 9, 'The key in code').",
                partial(_films_like, as_rows=False),
            ),
            Mistake(
                "neither bug repaired",
                "Print `lengths`: is there one for each film? Then ask what the numbers from "
                "np.argsort refer to (lesson 9, 'A map of films').",
                partial(_films_like, by_cosine=False, as_rows=False),
            ),
        ),
    ),
    FunctionQuestion(
        id="9.4",
        title="Where do the factors help?",
        points=4,
        answer="rmse_by_popularity",
        reference=_rmse_by_popularity,
        cases=_band_cases,
        mistakes=(
            Mistake(
                "popularity counted on held-out ratings",
                "What matters is how much the model saw of a film in training: use "
                "`counts[items]` (lesson 9, 'Why the defaults fail').",
                lambda counts, items, errors, edges: _bands(
                    np.bincount(items)[items], errors, edges
                ),
            ),
            Mistake(
                "an edge in the wrong band",
                "A band includes its lower edge and not its upper one. Otherwise the cold "
                "films, with 0 ratings, drop out (lesson 9, 'The future is full of strangers').",
                lambda counts, items, errors, edges: _bands(counts[items] - 1, errors, edges),
            ),
            Mistake(
                "square root left out",
                "That is the mean squared error. Its root is in stars, like the baseline's "
                "RMSE (lesson 9, 'The number to beat').",
                lambda *case: _rmse_by_popularity(*case) ** 2,
            ),
        ),
    ),
    WrittenQuestion(id="9.5", title="Reading the bands", points=2, answer="written_9_5"),
    FunctionQuestion(
        id="9.6",
        title="NDCG",
        points=5,
        answer="mean_ndcg",
        reference=_mean_ndcg,
        cases=_ndcg_cases,
        forbidden=(evaluate_lists,),
        mistakes=(
            Mistake(
                "rated items recommended",
                "Films rated in training are taking places on the list. Remove them before "
                "you cut it to top_n (lesson 9, 'The key in code').",
                lambda scores, rated, liked, top_n: _mean_ndcg(
                    scores, np.zeros_like(rated), liked, top_n
                ),
            ),
            Mistake(
                "ties in the wrong order",
                "Reversing an ascending sort puts the larger column first. Sort the negated "
                "scores with kind=\"stable\" (lesson 9, 'What that does to the lists').",
                lambda scores, rated, liked, top_n: _mean_ndcg(
                    scores[:, ::-1], rated[:, ::-1], liked[:, ::-1], top_n
                ),
            ),
            Mistake(
                "an ideal list longer than N",
                "Even a perfect list has at most top_n hits, however many films the user "
                "liked (lesson 9, 'Judging a list').",
                partial(_mean_ndcg, ideal_hits=lambda top_n, n_liked: n_liked),
            ),
            Mistake(
                "an ideal list with more hits than liked films",
                "A user who liked L films can have at most L hits, so the lower sum stops at "
                "min(N, L) (lesson 9, 'Judging a list').",
                partial(_mean_ndcg, ideal_hits=lambda top_n, n_liked: top_n),
            ),
            Mistake(
                "users who liked nothing counted as 0",
                "No list could have pleased them, so leave them out of the mean "
                "(lesson 9, 'Precision in code').",
                partial(_mean_ndcg, count_everyone=True),
            ),
        ),
    ),
)
