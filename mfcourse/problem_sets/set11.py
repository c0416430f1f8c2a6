"""Problem set 11: the feedback loop."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mfcore import BaselineRecommender
from mfcore.arrays import Mask, Matrix, Positions, Vector
from mfcore.feedback import draw_service, feedback_loop
from mfcourse.checking.question import (
    Case,
    FunctionQuestion,
    HandCalculation,
    Mistake,
    WrittenQuestion,
)


def _recent_coverage(lists: Positions, n_items: int, window: int, fault: str = "") -> list[float]:
    shares = []
    for t in range(len(lists)):
        start = {"all": 0, "long": max(0, t - window), "negative": t + 1 - window}.get(
            fault, max(0, t + 1 - window)
        )
        recent = lists[start : t + 1]
        shares.append((recent.size if fault == "repeats" else len(np.unique(recent))) / n_items)
    return shares


def _list_cases(rng: np.random.Generator) -> Iterator[Case]:
    for rounds, users, slots, n_items, window in (
        (3, 2, 1, 5, 1),
        (5, 2, 2, 10, 2),
        (9, 4, 3, 50, 4),
        (3, 3, 2, 12, 5),
    ):
        lists = rng.random((rounds, users, n_items)).argsort()[:, :, :slots]
        yield {"lists": lists, "n_items": n_items, "window": window}


def _mixed_list(
    scores: Vector, rated: Mask, shuffled: Positions, top_n: int, random_slots: int, fault: str = ""
) -> list[int]:
    top = [int(i) for i in np.argsort(-scores) if not rated[i]][:top_n]
    kept = top[:-random_slots] if fault == "zero" else top[: top_n - random_slots]
    barred = {"twice": [], "whole top": top}.get(fault, kept)
    others = [int(i) for i in shuffled if i not in barred and (fault == "rated" or not rated[i])]
    return kept + others[:random_slots]


def _slot_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n_items, top_n, random_slots in ((5, 2, 1), (6, 3, 0), (7, 3, 3), (9, 4, 2), (12, 5, 3)):
        scores = 1 + rng.permutation(40)[:n_items] / 10
        rated = rng.permutation(n_items) < 2
        shuffled = rng.permutation(n_items)
        if n_items == 9:  # every trap comes first: a rated item, then the top four
            ranked = [i for i in np.argsort(-scores) if not rated[i]]
            traps = [rated.argmax(), *ranked[:4]]
            shuffled = np.array(traps + [i for i in shuffled if i not in traps])
        yield {
            "scores": scores,
            "rated": rated,
            "shuffled": shuffled,
            "top_n": top_n,
            "random_slots": random_slots,
        }


def _gains(n_opening: int, rounds: int, n_runs: int, seed: int, fault: str = "") -> Vector:
    quality, streams = np.empty((2, n_runs)), np.random.default_rng(seed).spawn(n_runs)
    for slots in (0, 1):
        if fault != "unpaired":
            streams = np.random.default_rng(seed).spawn(n_runs)
        for n, rng in enumerate(streams):
            truth, opening = draw_service(rng, 10, 300, n_opening)
            loop = feedback_loop(
                BaselineRecommender(), truth, opening, rng, random_slots=slots, rounds=rounds
            )
            values = {"learned": loop.learned, "last": loop.shown[-1:]}.get(fault, loop.shown)
            quality[slots, n] = values.mean()
    gains: Vector = quality[1] - quality[0]
    return -gains if fault == "reversed" else gains


def _opening_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n_opening, rounds, n_runs in ((3, 2, 1), (20, 4, 3)):
        seed = int(rng.integers(10_000))
        yield {"n_opening": n_opening, "rounds": rounds, "n_runs": n_runs, "seed": seed}


def _optimistic(ratings: Matrix, bonus: float, fault: str = "") -> list[int]:
    n_items = ratings.shape[1]
    total, n, played = np.zeros(n_items), np.zeros(n_items), []
    for row in ratings:
        doubt = n + 1 if fault == "no root" else np.sqrt(n + 1)
        scores = (3 + total) / (n + 1) + bonus / doubt
        i = int(n_items - 1 - scores[::-1].argmax() if fault == "ties" else scores.argmax())
        heard = slice(None) if fault == "peeking" else slice(i, i + 1)
        total[heard] = row[heard] + (0 if fault == "forgetting" else total[heard])
        n[heard] += 1
        if fault == "integers":
            total = np.trunc(total)
        played.append(i)
    return played


def _rating_cases(rng: np.random.Generator) -> Iterator[Case]:
    for rounds, n_items, bonus in ((4, 2, 1.0), (8, 3, 0.0), (30, 5, 2.0), (60, 8, 3.0)):
        # Not rounded, so that only songs that were never played can tie.
        ratings = rng.uniform(2.5, 4, n_items) + rng.normal(0, 0.5, (rounds, n_items))
        yield {"ratings": ratings, "bonus": bonus}


QUESTIONS = (
    HandCalculation(
        id="11.1",
        title="Paying back",
        points=2,
        answer="by_hand_11_1",
        expected=[3.72, 8],
        mistakes=(
            Mistake(
                "best slots given away",
                "Random songs take the last slots, and the top of the list stays "
                "(lesson 11, 'Exploration: give some slots to chance').",
                [3.48, 14.86],
            ),
            Mistake(
                "gain measured from the exploring list",
                "Both the cost and the gain are differences from the greedy service "
                "(lesson 11, 'Has it paid for itself?').",
                [3.72, 4.44],
            ),
            Mistake(
                "rounds counted from the start",
                "That includes the 10 rounds of exploring. Count only those that repay them "
                "(lesson 11, 'Has it paid for itself?').",
                [3.72, 18],
            ),
        ),
    ),
    FunctionQuestion(
        id="11.2",
        title="Coverage that can fall",
        points=3,
        answer="recent_coverage",
        reference=_recent_coverage,
        cases=_list_cases,
        mistakes=(
            Mistake(
                "repeats counted",
                "Coverage counts a song once, however often it is played "
                "(lesson 11, 'The same loop in mfcore').",
                partial(_recent_coverage, fault="repeats"),
            ),
            Mistake(
                "window ignored",
                "That is coverage since the start (lesson 11, 'The same loop in mfcore'). "
                "Leave out the rounds before the window.",
                partial(_recent_coverage, fault="all"),
            ),
            Mistake(
                "window one round too long",
                "Round t itself is one of the `window` rounds, as it is part of 'so far' in "
                "lesson 11, 'The same loop in mfcore'.",
                partial(_recent_coverage, fault="long"),
            ),
            Mistake(
                "slice starts below zero",
                "A negative start counts from the end. Early rounds use all the rounds so far, "
                "as in lesson 11, 'The same loop in mfcore'.",
                partial(_recent_coverage, fault="negative"),
            ),
        ),
    ),
    FunctionQuestion(
        id="11.3",
        title="Find the bugs in the random slots",
        points=4,
        answer="list_with_random_slots",
        reference=_mixed_list,
        cases=_slot_cases,
        mistakes=(
            Mistake(
                "empty list with no random slot",
                "top[:-0] is empty, but with no random slot the list is the greedy one "
                "(lesson 11, 'Exploration: give some slots to chance').",
                partial(_mixed_list, fault="zero"),
            ),
            Mistake(
                "an item listed twice",
                "A random slot that repeats a kept item explores nothing: skip those "
                "(lesson 11, 'Exploration: give some slots to chance').",
                partial(_mixed_list, fault="twice"),
            ),
            Mistake(
                "rated items recommended",
                "With no repeats, the random slots must skip rated items too "
                "(lesson 11, 'Where it fails').",
                partial(_mixed_list, fault="rated"),
            ),
            Mistake(
                "dropped items barred",
                "Skip only the kept items: one that lost its slot may come back by chance "
                "(lesson 11, 'Exploration: give some slots to chance').",
                partial(_mixed_list, fault="whole top"),
            ),
        ),
    ),
    FunctionQuestion(
        id="11.4",
        title="A longer opening",
        points=3,
        answer="gains_after_opening",
        reference=_gains,
        cases=_opening_cases,
        mistakes=(
            Mistake(
                "runs in different worlds",
                "A generator moves on as it is used. Spawn the streams afresh for each setting, "
                "so that both meet the same worlds (lesson 11, 'Has it paid for itself?').",
                partial(_gains, fault="unpaired"),
            ),
            Mistake(
                "cost of exploring left out",
                "`learned` ignores the random slots. Listeners get `shown` "
                "(lesson 11, 'Are the listeners better off?').",
                partial(_gains, fault="learned"),
            ),
            Mistake(
                "only the last round counted",
                "The early rounds are where exploration costs most: average over all of them "
                "(lesson 11, 'Has it paid for itself?').",
                partial(_gains, fault="last"),
            ),
            Mistake(
                "gain reversed",
                "Subtract the greedy run from the exploring one "
                "(lesson 11, 'Has it paid for itself?').",
                partial(_gains, fault="reversed"),
            ),
        ),
    ),
    WrittenQuestion(id="11.5", title="Advise the owner", points=3, answer="written_11_5"),
    FunctionQuestion(
        id="11.6",
        title="Optimism",
        points=5,
        answer="optimistic_plays",
        reference=_optimistic,
        cases=_rating_cases,
        mistakes=(
            Mistake(
                "learning from unplayed songs",
                "Only the song that was played gets a rating "
                "(lesson 11, 'Who chooses the observed cells?').",
                partial(_optimistic, fault="peeking"),
            ),
            Mistake(
                "earlier ratings forgotten",
                "Add the new rating to the song's sum: the model is fitted to the whole log "
                "(lesson 11, 'Who chooses the observed cells?').",
                partial(_optimistic, fault="forgetting"),
            ),
            Mistake(
                "sums kept as integers",
                "An integer array, such as np.full(n, 3), drops the fraction of each rating put "
                "in it. Keep the sums as floats (lesson 11, 'The first round, by hand').",
                partial(_optimistic, fault="integers"),
            ),
            Mistake(
                "square root left out",
                "The bonus shrinks like a standard error, with the square root of the count "
                "(lesson 11, 'Has it paid for itself?').",
                partial(_optimistic, fault="no root"),
            ),
            Mistake(
                "ties in the wrong order",
                "Unplayed songs all tie, and the earliest goes first, as with np.argmax "
                "(lesson 11, 'Was it a fair fight?').",
                partial(_optimistic, fault="ties"),
            ),
        ),
    ),
)
