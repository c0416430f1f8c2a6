"""Problem set 4: the density threshold."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from mfcore import Ratings, als, loss, rmse
from mfcore.arrays import Mask, Matrix, Vector
from mfcore.worlds import draw_world
from mfcourse.checking import finished
from mfcourse.checking.question import (
    Case,
    FunctionQuestion,
    HandCalculation,
    Mistake,
    WrittenQuestion,
)


def _share_at_risk(
    seen: Mask,
    k: int,
    combine: Callable[[Mask, Mask], Mask] = np.logical_or,
    of_all_cells: bool = False,
) -> float:
    short_users, short_items = np.broadcast_arrays(
        seen.sum(axis=1, keepdims=True) < k, seen.sum(axis=0) < k
    )
    at_risk = combine(short_users, short_items)
    return float(at_risk.mean() if of_all_cells else at_risk[~seen].mean())


def _masks(rng: np.random.Generator) -> Iterator[Case]:
    for shape, k in (((3, 4), 2), ((6, 5), 2), ((9, 12), 4), ((30, 20), 6), ((40, 25), 8)):
        seen = rng.random(shape) < 0.35
        seen[0, 0] = False
        yield {"seen": seen, "k": k}


def _solve_rows(R: Matrix, Q: Matrix, reg: float) -> Matrix:
    gram = np.einsum("ui,ia,ib->uab", ~np.isnan(R), Q, Q) + reg * np.eye(Q.shape[1])
    P: Matrix = np.linalg.solve(gram, (np.nan_to_num(R) @ Q)[..., None])[..., 0]
    return P


def _cooled_als(
    R: Matrix,
    Q_start: Matrix,
    first: float,
    last: float,
    stages: int,
    *,
    restart: bool = False,
    spacing: Callable[[float, float, int], Any] = np.geomspace,
) -> Matrix:
    Q = Q_start
    for reg in spacing(first, last, stages):
        Q = Q_start if restart else Q
        for _ in range(5):
            P = _solve_rows(R, Q, reg)
            Q = _solve_rows(R.T, P, reg)
    return P @ Q.T


def _stops_short(first: float, last: float, stages: int) -> Any:
    return np.geomspace(first, last, stages, endpoint=False)


def _schedules(rng: np.random.Generator) -> Iterator[Case]:
    for n_users, n_items, k, stages in ((3, 3, 1, 2), (6, 5, 2, 3), (10, 8, 2, 5)):
        R = rng.normal(0, 3, (n_users, n_items)).round(1)
        R[rng.random(R.shape) < 0.3] = np.nan
        yield {
            "R": R,
            "Q_start": rng.normal(size=(n_items, k)).round(2),
            "first": float(rng.integers(2, 4)),
            "last": 0.5,
            "stages": stages,
        }


def _scores(
    R: Matrix, truth: Matrix, k: int, reg: float, seeds: Sequence[int], on_seen: bool = False
) -> tuple[Vector, Vector, Vector]:
    """For each seed: the loss, the loss without its penalty, and the error ratio."""
    ratings, cells = Ratings.from_matrix(R), ~np.isnan(R) if on_seen else np.isnan(R)
    fits = [als(ratings, n_factors=k, reg=reg, iterations=30, random_state=s) for s in seeds]
    losses = [loss(ratings, P, Q, reg) for P, Q in fits]
    bare = [loss(ratings, P, Q, 0) for P, Q in fits]
    errors = [rmse((P @ Q.T)[cells], truth[cells]) for P, Q in fits]
    return np.array(losses), np.array(bare), np.array(errors) / truth.std()


def _try_restarts(
    R: Matrix,
    truth: Matrix,
    k: int,
    reg: float,
    seeds: Sequence[int],
    *,
    on_seen: bool = False,
    choose_by: str = "loss",
    typical: Callable[[Vector], Any] = np.median,
) -> tuple[float, float]:
    losses, bare, ratios = _scores(R, truth, k, reg, seeds, on_seen)
    chosen = {"loss": losses, "bare loss": bare, "truth": ratios}[choose_by].argmin()
    return float(typical(ratios)), float(ratios[chosen])


def _restarts(rng: np.random.Generator) -> Iterator[Case]:
    """Worlds with one clear lowest loss, which is not the fit that is nearest to the truth.

    In the first world, leaving out the penalty picks yet another fit.
    """
    for n_users, n_items, k, reg, picks in ((7, 6, 2, 0.1, 3), (12, 10, 3, 0.2, 2)):
        while True:
            world = draw_world(rng, n_users, n_items, k)
            R = np.where(world.observed(0.45), world.noisy, np.nan).round(1)
            truth, seeds = world.truth.round(1), rng.choice(100, 3, replace=False).tolist()
            losses, bare, ratios = _scores(R, truth, k, reg, seeds)
            gaps = (
                np.diff(np.sort(losses))[0],
                ratios[losses.argmin()] - ratios.min(),
                abs(ratios.mean() - np.median(ratios)),
            )
            chosen = {score.argmin() for score in (losses, bare, ratios)}
            if min(gaps) > 1e-3 and len(chosen) >= picks:
                break
        yield {"R": R, "truth": truth, "k": k, "reg": reg, "seeds": seeds}


def _well_rated_core(seen: Mask, k: int, rounds: int | None = None, items: bool = True) -> Mask:
    core = seen.copy()
    for _ in range(rounds or sum(seen.shape)):
        core[core.sum(axis=1) < k] = False
        if items:
            core[:, core.sum(axis=0) < k] = False
    return core


def _chains(rng: np.random.Generator) -> Iterator[Case]:
    yield from _masks(rng)
    # A solid block with a chain hanging from it, which comes apart one link at a time.
    size = int(rng.integers(14, 20))
    seen = np.eye(size, dtype=bool) | np.eye(size, k=-1, dtype=bool)
    seen[:2, :2] = True
    yield {"seen": seen[rng.permutation(size)][:, rng.permutation(size)], "k": 2}


_EXACTLY_K = "Exactly k ratings give k equations for k unknowns, and that is enough: use < k"
_COUNTING = " (lesson 4, 'Counting unknowns')."
_FALLING = " (lesson 4, 'A falling λ')."

QUESTIONS = (
    HandCalculation(
        id="4.1",
        title="A bookshop's budget",
        points=2,
        answer="by_hand_4_1",
        expected=[3264, 5.44, 8.16],
        mistakes=(
            Mistake(
                "redundant numbers counted",
                "Many pairs P, Q give the same predictions, so k² of their numbers are not "
                "unknowns (lesson 4, 'The whole matrix').",
                [3300, 5.5, 8.25],
            ),
            Mistake(
                "item vectors taken as known",
                "The ratings must pay for Q as well as for P (lesson 4, 'The whole matrix').",
                [2400, 4, 6],
            ),
            Mistake(
                "density as a fraction",
                "The density is asked for in per cent, so multiply the share of the cells by 100 "
                "(lesson 4, 'The whole matrix').",
                [3264, 0.0544, 8.16],
            ),
        ),
    ),
    FunctionQuestion(
        id="4.2",
        title="Cells at risk",
        points=3,
        answer="share_at_risk",
        reference=_share_at_risk,
        cases=_masks,
        mistakes=(
            Mistake(
                "k ratings taken as too few",
                _EXACTLY_K + _COUNTING,
                lambda seen, k: _share_at_risk(seen, k + 1),
            ),
            Mistake(
                "items not counted",
                "An item has k unknowns too: count down the columns as well" + _COUNTING,
                partial(_share_at_risk, combine=lambda users, items: users),
            ),
            Mistake(
                "and for or",
                "A prediction is p·q, so one unknown vector is enough to spoil it" + _COUNTING,
                partial(_share_at_risk, combine=np.logical_and),
            ),
            Mistake(
                "seen cells included",
                "Only the unseen cells need predicting (lesson 4, 'Keeping score').",
                partial(_share_at_risk, of_all_cells=True),
            ),
        ),
    ),
    FunctionQuestion(
        id="4.3",
        title="Find the bug: a schedule that does nothing",
        points=3,
        answer="cooled_als",
        reference=_cooled_als,
        cases=_schedules,
        forbidden=finished.ALS,
        mistakes=(
            Mistake(
                "every stage starts afresh",
                "The large λ helps only if the next stage inherits its Q" + _FALLING,
                partial(_cooled_als, restart=True),
            ),
            Mistake(
                "the last λ never reached",
                "The final stage must minimise the loss that we want. Between 3 values there "
                "are only 2 steps" + _FALLING,
                partial(_cooled_als, spacing=_stops_short),
            ),
            Mistake(
                "both faults remain",
                "Follow Q from one stage to the next, and print each stage's λ" + _FALLING,
                partial(_cooled_als, restart=True, spacing=_stops_short),
            ),
            Mistake(
                "λ falls in equal steps",
                "Each λ should be the same multiple of the one before, as in 8, 4, 2" + _FALLING,
                partial(_cooled_als, spacing=np.linspace),
            ),
        ),
    ),
    FunctionQuestion(
        id="4.4",
        title="Starting again",
        points=4,
        answer="try_restarts",
        reference=_try_restarts,
        cases=_restarts,
        mistakes=(
            Mistake(
                "fit chosen by the truth",
                "A shop has no truth to choose by. Take the fit with the lowest loss "
                "(lesson 4, 'The data, or the optimiser?').",
                partial(_try_restarts, choose_by="truth"),
            ),
            Mistake(
                "penalty left out of the loss",
                "ALS minimises the squared errors plus the penalty, so compare the fits by both "
                "(lesson 4, 'The data, or the optimiser?').",
                partial(_try_restarts, choose_by="bare loss"),
            ),
            Mistake(
                "scored on seen cells",
                "The error ratio is taken where R is NaN (lesson 4, 'Keeping score').",
                partial(_try_restarts, on_seen=True),
            ),
            Mistake(
                "mean for median",
                "One stuck run drags a mean a long way (lesson 4, 'One world is an anecdote').",
                partial(_try_restarts, typical=np.mean),
            ),
        ),
    ),
    WrittenQuestion(id="4.5", title="Reading the restarts", points=3, answer="written_4_5"),
    FunctionQuestion(
        id="4.6",
        title="The well-rated core",
        points=5,
        answer="well_rated_core",
        reference=_well_rated_core,
        cases=_chains,
        mistakes=(
            Mistake(
                "one pass only",
                "Dropping an item takes a rating from its users, who may now be short. Repeat "
                "until nothing changes" + _COUNTING,
                partial(_well_rated_core, rounds=1),
            ),
            Mistake(
                "k ratings taken as too few",
                _EXACTLY_K + _COUNTING,
                lambda seen, k: _well_rated_core(seen, k + 1),
            ),
            Mistake(
                "items not counted",
                "An item needs k raters, just as a user needs k ratings" + _COUNTING,
                partial(_well_rated_core, items=False),
            ),
        ),
    ),
)
