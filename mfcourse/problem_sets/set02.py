"""Problem set 2: the SVD and the missing cells."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mfcore import loss, truncated_svd
from mfcore.arrays import Matrix, Vector
from mfcourse.checking.finished import ALS
from mfcourse.checking.question import (
    Case,
    FunctionQuestion,
    HandCalculation,
    Mistake,
    WrittenQuestion,
)

_BLANKS_ADVICE = "A blank has no error: leave it out (lesson 2, 'The loss on observed cells')."
_SUM_ADVICE = "The loss adds the squared errors up (lesson 2, 'A sum, not a mean')."
_PENALTY_ADVICE = "The penalty is λ times the factors' sum of squares (lesson 2, 'The penalty')."
_FORMULA_ADVICE = (
    "Compare the code with the formula in lesson 2, 'The penalty': which cells count, how are "
    "their errors combined, and what weighs the penalty?"
)


def _rmse_by_rank(s: Vector, n_cells: int) -> Vector:
    return np.sqrt([np.sum(s[k:] ** 2) / n_cells for k in range(len(s) + 1)])


def _spectra(rng: np.random.Generator) -> Iterator[Case]:
    # Halves square exactly, so a total minus a running sum cannot end just below 0.
    for m, n in ((2, 3), (4, 3), (6, 9)):
        s = np.sort(rng.integers(3, 19, min(m, n)) / 2)[::-1]
        yield {"s": s.copy(), "n_cells": m * n}


def _user_losses(R: Matrix, P: Matrix, Q: Matrix, reg: float) -> Vector:
    losses: Vector = np.nansum((R - P @ Q.T) ** 2, axis=1) + reg * np.sum(P**2, axis=1)
    return losses


def _averaged_user_losses(R: Matrix, P: Matrix, Q: Matrix, reg: float) -> Vector:
    counts = np.sum(~np.isnan(R), axis=1)
    losses: Vector = _user_losses(R, P, Q, 0) / counts + reg * np.sum(P**2, axis=1)
    return losses


def _models(rng: np.random.Generator) -> Iterator[Case]:
    for m, n, k in ((2, 3, 1), (3, 4, 2), (6, 5, 3)):
        R = rng.integers(-2, 3, (m, n)).astype(float)
        R[1:, :-1][rng.random((m - 1, n - 1)) < 0.3] = np.nan
        R[0, :2], R[1, 0] = (0, 2), np.nan  # an observed 0 is a rating like any other
        P, Q = rng.normal(size=(m, k)).round(1), rng.normal(size=(n, k)).round(1)
        yield {"R": R, "P": P, "Q": Q, "reg": round(rng.uniform(0.2, 0.8), 1)}


def _nearest(table: Matrix, k: int) -> Matrix:
    P, Q = truncated_svd(table, k)
    return P @ Q.T


def _stretched_fit(R: Matrix, k: int, divide_by: float | None = None) -> Matrix:
    mean = float(np.nanmean(R))
    divisor = divide_by or float(np.mean(~np.isnan(R)))
    return mean + _nearest(np.nan_to_num(R - mean), k) / divisor


def _stretched_zero_fit(R: Matrix, k: int) -> Matrix:
    mean = float(np.nanmean(R))
    return mean + _nearest(np.nan_to_num(R) - mean, k) / float(np.mean(~np.isnan(R)))


def _refilled_fit(R: Matrix, k: int, rounds: int) -> Matrix:
    fit = np.zeros(R.shape)
    for _ in range(rounds):
        fit = _nearest(np.where(np.isnan(R), fit, R), k)
    return fit


def _tables(rng: np.random.Generator) -> Iterator[Case]:
    for m, n, k in ((2, 3, 1), (5, 4, 1), (7, 9, 2)):
        R = 3 + rng.normal(size=(m, k)) @ rng.normal(size=(k, n)) + rng.normal(0, 0.3, (m, n))
        R.flat[rng.choice(m * n, m * n // 4, replace=False)] = np.nan
        yield {"R": R.round(2), "k": k}


def _tables_and_rounds(rng: np.random.Generator) -> Iterator[Case]:
    for case, rounds in zip(_tables(rng), (2, 1, 4), strict=True):
        yield {"R": (case["R"] - 3).round(2), "k": case["k"], "rounds": rounds}


QUESTIONS = (
    HandCalculation(
        id="2.1",
        title="One loss by hand",
        points=2,
        answer="by_hand_2_1",
        expected=10,
        mistakes=(
            Mistake("missing cells taken as 0", _BLANKS_ADVICE, 14),
            Mistake("mean for sum", _SUM_ADVICE, 5 / 3 + 5),
            Mistake("λ left out", _PENALTY_ADVICE, 15),
            Mistake("penalty left out", _PENALTY_ADVICE, 5),
        ),
    ),
    FunctionQuestion(
        id="2.2",
        title="Every error from one SVD",
        points=3,
        answer="rmse_by_rank",
        reference=_rmse_by_rank,
        cases=_spectra,
        mistakes=(
            Mistake(
                "singular values not squared",
                "The squared errors add up to the squares of the dropped singular values "
                "(lesson 2, 'The best fit, and its error').",
                lambda s, n_cells: _rmse_by_rank(np.sqrt(s), n_cells),
            ),
            Mistake(
                "root left out",
                "This is the mean squared error. Take its root (lesson 2, 'Measuring a fit: "
                "RMSE').",
                lambda s, n_cells: _rmse_by_rank(s, n_cells) ** 2,
            ),
            Mistake(
                "last rank left out",
                "k runs from 0 to len(s), both included; with every layer kept, nothing is "
                "dropped (lesson 2, 'The best fit, and its error').",
                lambda s, n_cells: _rmse_by_rank(s, n_cells)[:-1],
            ),
        ),
    ),
    FunctionQuestion(
        id="2.3",
        title="Find the bugs: each user's share of the loss",
        points=4,
        answer="user_losses",
        reference=_user_losses,
        cases=_models,
        forbidden=(loss,),
        mistakes=(
            Mistake(
                "missing cells taken as 0",
                _BLANKS_ADVICE,
                lambda R, P, Q, reg: _user_losses(np.nan_to_num(R), P, Q, reg),
            ),
            Mistake("mean for sum", _SUM_ADVICE, _averaged_user_losses),
            Mistake("λ left out", _PENALTY_ADVICE, lambda R, P, Q, reg: _user_losses(R, P, Q, 1)),
            Mistake(
                "all three bugs remain",
                _FORMULA_ADVICE,
                lambda R, P, Q, reg: _averaged_user_losses(np.nan_to_num(R), P, Q, 1),
            ),
            Mistake(
                "the blanks are mended, but two bugs remain",
                _FORMULA_ADVICE,
                lambda R, P, Q, reg: _averaged_user_losses(R, P, Q, 1),
            ),
            Mistake(
                "the sum is mended, but two bugs remain",
                _FORMULA_ADVICE,
                lambda R, P, Q, reg: _user_losses(np.nan_to_num(R), P, Q, 1),
            ),
            Mistake(
                "λ is mended, but two bugs remain",
                _FORMULA_ADVICE,
                lambda R, P, Q, reg: _averaged_user_losses(np.nan_to_num(R), P, Q, reg),
            ),
        ),
    ),
    FunctionQuestion(
        id="2.4",
        title="Undo the squashing",
        points=3,
        answer="stretched_fit",
        reference=_stretched_fit,
        cases=_tables,
        forbidden=ALS,
        mistakes=(
            Mistake(
                "not divided by the density",
                "This is plain filling with the mean, which squashes the predictions (lesson 2, "
                "'The same 20% of the ratings, three ways').",
                partial(_stretched_fit, divide_by=1),
            ),
            Mistake(
                "mean not added back",
                "The SVD saw ratings minus their mean, so add it back to get stars (lesson 2, "
                "'Keep the strongest layers').",
                lambda R, k: _stretched_fit(R, k) - np.nanmean(R),
            ),
            Mistake(
                "divided by the share of blanks",
                "The density is the share of cells that are not NaN (lesson 1, 'Observed and "
                "missing cells').",
                lambda R, k: _stretched_fit(R, k, float(np.mean(np.isnan(R)))),
            ),
            Mistake(
                "blanks filled before the mean was subtracted",
                "That makes each blank a rating of 0 stars. Subtract first, so that a 0 stands "
                "for the mean (lesson 2, 'Filling the blanks').",
                _stretched_zero_fit,
            ),
        ),
    ),
    WrittenQuestion(id="2.5", title="When stretching helps", points=3, answer="written_2_5"),
    FunctionQuestion(
        id="2.6",
        title="Let the fit fill the blanks",
        points=5,
        answer="refilled_fit",
        reference=_refilled_fit,
        cases=_tables_and_rounds,
        forbidden=ALS,
        mistakes=(
            Mistake(
                "observed cells overwritten",
                "The best fit to a table of rank k is that table, so nothing moves. Each round "
                "must start from the observed ratings (lesson 2, 'The best fit, and its error').",
                lambda R, k, rounds: _refilled_fit(R, k, 1),
            ),
            Mistake(
                "filled table returned",
                "Return the last fit of rank k itself, which also smooths the observed cells "
                "(lesson 2, 'What the dropped layers take with them').",
                lambda R, k, rounds: np.where(np.isnan(R), _refilled_fit(R, k, rounds), R),
            ),
        ),
    ),
)
