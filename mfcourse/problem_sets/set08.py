"""Checks for problem set 8: five questions on the contract's class, and a variation."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from mfcore import MatrixFactorizationRecommender
from mfcore.arrays import Mask, Matrix
from mfcore.factors import Factors
from mfcourse.checking import finished
from mfcourse.checking.question import Case, FunctionQuestion, Mistake
from mfcourse.problem_sets.contract_mistakes import (
    Triples,
    choose_candidates,
    class_mistake,
    clipped_score,
    draw_start,
    keyed_candidates,
    raw_score,
    run_updates,
)
from mfcourse.problem_sets.contract_probes import (
    Parameters,
    probe_candidates,
    probe_clipping,
    probe_start,
    probe_ties,
    probe_updates,
)

# The cases for the class.


def _ratings(rng: np.random.Generator, n_users: int, n_items: int, n: int) -> Triples:
    rows = rng.integers((0, 0, 1), (n_users, n_items, 6), (n, 3)).tolist()
    return [(u, i, float(r)) for u, i, r in rows]


def _fit_case(settings: Parameters, ratings: Triples, n_users: int, n_items: int) -> Case:
    return {"settings": settings, "ratings": ratings, "n_users": n_users, "n_items": n_items}


def _start_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n_users, n_items, k, n in ((1, 1, 1, 1), (2, 3, 2, 4), (5, 4, 3, 3)):
        settings = {"n_factors": k, "epochs": 0, "random_state": int(rng.integers(1000))}
        yield _fit_case(settings, _ratings(rng, n_users, n_items, n), n_users, n_items)
    yield _fit_case({"epochs": 0}, _ratings(rng, 2, 2, 6), 2, 2)


def _update_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(ratings: Triples, n_users: int, n_items: int, k: int, epochs: int) -> Case:
        lr, reg, seed = rng.integers((10, 5, 0), (16, 30, 1000)).tolist()
        settings = {"n_factors": k, "lr": lr / 100, "reg": reg / 100, "epochs": epochs}
        return _fit_case(settings | {"random_state": seed}, ratings, n_users, n_items)

    yield case([(0, 0, 5.0), (1, 1, 2.0)], 2, 2, k=1, epochs=1)
    yield case([(0, 0, 4.0)], 1, 1, k=2, epochs=2)
    # The biases that suit the other three ratings push the score of (0, 0) off the scale.
    for end, other in ((5.0, 1.0), (1.0, 5.0)):
        yield case([(1, 1, other), (0, 1, end), (1, 0, end), (0, 0, end)], 2, 2, k=2, epochs=5)
    for _ in range(3):  # more ratings than cells, so some pairs repeat
        n_users, n_items, k = rng.integers(2, 5, 3).tolist()
        ratings = _ratings(rng, n_users, n_items, n_users * n_items + 1)
        yield case(ratings, n_users + 1, n_items + 1, k, epochs=2)


def _scoring(rng: np.random.Generator, user: int, scores: Any, k: int) -> Parameters:
    """Parameters under which `user` gives each item its entry of `scores`, plus 1/64.

    All are multiples of 1/64, so sums are exact in any order and a tie is an exact tie.
    An odd multiple of 1/64 has six decimals, and is never half-way at the fourth.
    """
    b_u, P, Q = (
        rng.choice([-3, -2, -1, 1, 2, 3], shape) / 4
        for shape in ((user + 2,), (user + 2, k), (len(scores), k))
    )
    b_i = scores - (3 + b_u[user] + Q @ P[user])
    return Factors(3 + 1 / 64, b_u, b_i, P, Q)._asdict()


def _clipping_cases(rng: np.random.Generator) -> Iterator[Case]:
    for user, k in ((0, 1), (1, 2), (2, 3)):
        below_within_above = rng.integers((-4, 5, 21), (4, 19, 28)) / 4
        scores = rng.permutation(below_within_above)
        yield {"parameters": _scoring(rng, user, scores, k), "user_id": user}


def _candidate_cases(rng: np.random.Generator) -> Iterator[Case]:
    n_items = int(rng.integers(5, 9))
    a, b, c, d = rng.permutation(n_items).tolist()[:4]
    few = [(0, a, 5.0), (1, c, 4.0), (0, b, 1.0)]
    every = [(0, i, 3.0) for i in range(n_items)]
    requests = [(0, None), (1, None), (2, None), (0, [c, d]), (0, [d, a]), (0, [c, d, c]), (0, [])]
    for ratings, (user, given) in [*((few, request) for request in requests), (every, (0, None))]:
        sizes = {"n_users": 3, "n_items": n_items}
        yield {"ratings": ratings, **sizes, "user_id": user, "candidate_items": given}


def _tie_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(scores: Any, top_n: int, first: int = 0) -> Case:
        user, k = rng.integers(1, 3, 2).tolist()
        return {
            "parameters": _scoring(rng, user, np.array(scores), k),
            "user_id": user,
            "top_n": top_n,
            "candidate_items": list(range(first, len(scores)))[::-1],
        }

    low, middle, high = np.sort(rng.choice(np.arange(5, 19), 3, replace=False)) / 4
    lists: list[tuple[Any, int]] = [
        (rng.permutation([low, middle, high]), 2),
        ([middle, high, middle], 3),
        ([5.25, high, 6.5, 5.75], 2),
        ([0.25, low, 0.75], 5),
        ([low, high], 0),
        (rng.choice([0.5, low, middle, high, 5.5, 6.0], 20), 12),
    ]
    for scores, top_n in lists:
        yield case(scores, top_n)
    # A set of 0, 1, 2, ... happens to run in order of id; the set of 7, 8 and 9 does not.
    # They are the best items, so ignoring the shortlist is still a fault of 8.4 alone.
    yield case([low] * 7 + [high] * 3, top_n=3, first=7)


# The variation.


def _film_nights(
    scores: Matrix,
    seen: Mask,
    n_nights: int,
    *,
    fair: bool = True,
    by_sum: bool = True,
    remember: bool = True,
    rule_out: Callable[..., Any] = np.any,
    limits: tuple[float, float] = (1, 5),
) -> list[int]:
    stars, totals = scores.clip(*limits), np.zeros(len(scores))
    left, chosen = np.flatnonzero(~rule_out(seen, axis=0)).tolist(), []
    for _ in range(min(n_nights, len(left))):
        after = totals[:, None] + stars
        film = min((-fair * after[:, i].min(), -by_sum * after[:, i].sum(), i) for i in left)[2]
        left.remove(film)
        chosen.append(film)
        totals = after[:, film] * remember
    return chosen


def _night_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(scores: Any, n_nights: int, n_seen: int = 0) -> Case:
        seen = np.zeros(np.shape(scores), dtype=bool)
        seen[rng.integers(len(seen), size=n_seen), rng.permutation(seen.shape[1])[:n_seen]] = True
        return {"scores": np.array(scores, dtype=float), "seen": seen, "n_nights": n_nights}

    # One small case for each rule: fairness, memory, clipping and the two tie-breaks.
    for scores in (
        [[5, 3], [2, 3]],
        [[5, 4, 2], [3, 2.5, 4]],
        [[5.5, 7, 0.5, -1], [3, 3, 2, 2.5]],
        [[3, 3, 3], [3, 4, 4]],
    ):
        yield case(rng.permutation(np.array(scores)), n_nights=4)
    yield case([[4, 2], [3, 5]], n_nights=3, n_seen=1)
    yield case([[4, 2], [3, 5]], n_nights=1, n_seen=2)
    for members, films, n_nights in ((2, 3, 0), (1, 5, 2), (2, 7, 4), (3, 9, 5), (4, 12, 12)):
        yield case(rng.integers(0, 14, (members, films)) / 2, n_nights, n_seen=2)


_on_the_class = partial(
    FunctionQuestion,
    answer="MatrixFactorizationRecommender",
    reference=MatrixFactorizationRecommender,
    forbidden=finished.MODELS,
)

QUESTIONS = (
    _on_the_class(
        id="8.1",
        title="The start",
        points=3,
        probe=probe_start,
        cases=_start_cases,
        mistakes=(
            class_mistake(
                "Q drawn before P",
                "The seed fixes one stream of numbers, and P takes the first of them "
                "('The contract', above).",
                start=partial(draw_start, order=-1),
            ),
            class_mistake(
                "the wrong generator",
                "default_rng gives other numbers for the same seed. Use np.random.RandomState or "
                "np.random.seed ('The contract', above).",
                start=partial(draw_start, generator=np.random.default_rng),
            ),
            class_mistake(
                "a start ten times too large",
                "The standard deviation is 0.1, not 1 ('The contract', above).",
                start=partial(draw_start, sd=1),
            ),
            class_mistake(
                "seeded in __init__",
                "Seed the stream inside fit, so that a second fit starts where the first did "
                "('The contract', above).",
                start=partial(draw_start, earlier_fits=1),
            ),
            class_mistake(
                "fit does not return self",
                "End with `return self`, so that calls can be chained as in lesson 8, "
                "'The three friends'.",
                returns_self=False,
            ),
        ),
    ),
    _on_the_class(
        id="8.2",
        title="The updates",
        points=5,
        probe=probe_updates,
        cases=_update_cases,
        mistakes=(
            class_mistake(
                "Q updated from the new P",
                "Keep P[u].copy() first: without the copy it is a view, which changes with P "
                "(lesson 7, 'One epoch').",
                train=partial(run_updates, new_p=True),
            ),
            class_mistake(
                "a flipped sign",
                "e is the rating less the score, and the step is added "
                "(lesson 7, 'The four updates').",
                train=partial(run_updates, sign=-1),
            ),
            class_mistake(
                "a clipped training error",
                "e comes from the raw score, so fit cannot use predict (lesson 8, 'Clipping').",
                train=partial(run_updates, score=clipped_score),
            ),
            class_mistake(
                "biases not penalised",
                "reg pulls the two biases towards 0 as well (lesson 7, 'The four updates').",
                train=partial(run_updates, shrink_biases=False),
            ),
        ),
    ),
    _on_the_class(
        id="8.3",
        title="Predicting and clipping",
        points=2,
        probe=probe_clipping,
        cases=_clipping_cases,
        mistakes=(
            class_mistake(
                "no clipping",
                "predict returns a rating from 1 to 5 (lesson 8, 'Clipping').",
                score=raw_score,
            ),
            class_mistake(
                "clipped at the top only",
                "A score below 1 becomes 1 (lesson 8, 'From scores to a list').",
                score=partial(clipped_score, low=-np.inf),
            ),
            class_mistake(
                "the prediction rounded",
                "Only recommend rounds (lesson 8, 'From scores to a list').",
                score=lambda *pair: round(clipped_score(*pair), 4),
            ),
        ),
    ),
    _on_the_class(
        id="8.4",
        title="Candidates",
        points=3,
        probe=probe_candidates,
        cases=_candidate_cases,
        mistakes=(
            class_mistake(
                "rated items recommended",
                "With no candidates given, leave out what this user has rated "
                "(lesson 8, 'A list for each friend').",
                candidates=lambda given, rated, n: choose_candidates(given, set(), n),
            ),
            class_mistake(
                "an empty list taken for None",
                "`not candidate_items` is true of [] too: test `is None` (lesson 8, 'Candidates').",
                candidates=lambda given, rated, n: choose_candidates(given or None, rated, n),
            ),
            class_mistake(
                "given candidates filtered",
                "A list that is given is used whole, rated or not (lesson 8, 'Candidates').",
                candidates=lambda given, rated, n: set(choose_candidates(given, rated, n)) - rated,
            ),
            class_mistake(
                "a candidate listed twice",
                "An item that is given twice is offered once (lesson 8, 'Candidates').",
                candidates=lambda given, rated, n: given or choose_candidates(given, rated, n),
            ),
            class_mistake(
                "a user with no ratings",
                "A user need not appear in the ratings. Every item is then a candidate "
                "(lesson 8, 'From scores to a list').",
                candidates=keyed_candidates,
            ),
        ),
    ),
    _on_the_class(
        id="8.5",
        title="Order and ties",
        points=3,
        probe=probe_ties,
        cases=_tie_cases,
        mistakes=(
            class_mistake(
                "ties in the wrong order",
                "Of two equal scores the smaller id comes first. Reversing a sort reverses the "
                "ids too, and a sort by score alone keeps their order (lesson 8, 'Ties').",
                key=lambda model, u, i: (-clipped_score(model, u, i), -i),
            ),
            class_mistake(
                "ties left to a set",
                "A set promises no order, so put the id in the sort key too (lesson 8, 'Ties').",
                candidates=lambda given, rated, n: set(given),
                key=lambda model, u, i: -clipped_score(model, u, i),
            ),
            class_mistake(
                "raw scores in the list",
                "recommend ranks and returns clipped scores, as predict gives them "
                "(lesson 8, 'From scores to a list').",
                score=raw_score,
                key=lambda model, u, i: (-raw_score(model, u, i), i),
            ),
            class_mistake(
                "ranked before clipping",
                "All scores above 5 are tied, and so are all below 1 (lesson 8, 'Ties').",
                key=lambda model, u, i: (-raw_score(model, u, i), i),
            ),
            class_mistake(
                "worst first",
                "A sort puts the smallest first; the list starts with the highest score "
                "(lesson 8, 'From scores to a list').",
                key=lambda model, u, i: (clipped_score(model, u, i), i),
            ),
            class_mistake(
                "scores not rounded",
                "Return round(score, 4) (lesson 8, 'From scores to a list').",
                decimals=12,
            ),
        ),
    ),
    FunctionQuestion(
        id="8.6",
        title="Film nights",
        points=4,
        answer="film_nights",
        reference=_film_nights,
        cases=_night_cases,
        mistakes=(
            Mistake(
                "the group's sum put first",
                "The lowest total decides; the sum only breaks a tie (rule 3).",
                partial(_film_nights, fair=False),
            ),
            Mistake(
                "the sum left out of a tie",
                "When the lowest totals tie, the larger sum of stars comes before the id (rule 3).",
                partial(_film_nights, by_sum=False),
            ),
            Mistake(
                "earlier nights forgotten",
                "Judge a film by the members' totals so far plus its stars (rule 3).",
                partial(_film_nights, remember=False),
            ),
            Mistake(
                "a film that one member has seen",
                "One member is enough to rule a film out: any, not all (rule 2).",
                partial(_film_nights, rule_out=np.all),
            ),
            Mistake(
                "no clipping",
                "Clip the scores before adding them up (rule 1; lesson 8, 'Clipping').",
                partial(_film_nights, limits=(-np.inf, np.inf)),
            ),
        ),
    ),
)
