"""Problem set 5: choosing k."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from mfcore import Ratings, als, rmse
from mfcore.arrays import Matrix, Positions, Vector
from mfcore.worlds import draw_world
from mfcourse.checking.question import (
    Case,
    FunctionQuestion,
    HandCalculation,
    Mistake,
    WrittenQuestion,
)


def _hold_out_one_each(
    R: Matrix, tickets: Matrix, keep: int, *, remove: bool = True, rated_only: bool = True
) -> tuple[Matrix, Matrix]:
    rated = ~np.isnan(R)
    drawn = (np.where(rated, tickets, -np.inf) if rated_only else tickets).argmax(axis=1)
    held = (np.arange(R.shape[1]) == drawn[:, None]) & (rated.sum(axis=1) > keep)[:, None]
    return np.where(held & remove, np.nan, R), np.where(held, R, np.nan)


def _lotteries(rng: np.random.Generator) -> Iterator[Case]:
    for n_users, n_items, keep in ((2, 3, 1), (5, 4, 2), (40, 12, 3)):
        R = rng.integers(1, 6, (n_users, n_items)).astype(float)
        counts = (keep + np.arange(n_users)) % (n_items + 1)
        R[rng.permuted(np.arange(n_items) >= counts[:, None], axis=1)] = np.nan
        tickets = 1 + rng.permutation(R.size).reshape(R.shape)
        if n_users == 2:
            # So that holding out an unrated cell shows on a case small enough to read.
            tickets[np.isnan(R)] += R.size
        yield {"R": R, "tickets": tickets, "keep": keep}


def _fold_errors(
    R: Matrix, folds: Positions, k: int, reg: float, *, hidden_as: float | None = np.nan
) -> list[float]:
    errors = []
    for fold in range(folds.max() + 1):
        held = (folds == fold) & ~np.isnan(R)
        training = Ratings.from_matrix(R if hidden_as is None else np.where(held, hidden_as, R))
        P, Q = als(training, n_factors=k, reg=reg, iterations=20, random_state=0)
        errors.append(rmse((P @ Q.T)[held], R[held]))
    return errors


def _folded(rng: np.random.Generator) -> Iterator[Case]:
    for n_users, n_items, k, n_folds in ((4, 4, 1, 2), (8, 6, 2, 3), (12, 9, 3, 4)):
        R = draw_world(rng, n_users, n_items, 2).noisy.round(1)
        R.flat[rng.choice(R.size, R.size // 5, replace=False)] = np.nan
        folds = rng.permutation(R.size).reshape(R.shape) % n_folds
        yield {"R": R, "folds": folds, "k": k, "reg": float(rng.choice([0.3, 0.5]))}


def _winners_scores(
    errors: Matrix, size: int, *, peek: bool = False, overlap: bool = False, pool: bool = True
) -> tuple[float, float]:
    squares, scores = errors**2, []
    blocks = np.arange(errors.shape[1]) // size
    for block in range(blocks.max() + 1):
        validation = squares[:, blocks == block].mean(axis=1)
        test = squares[:, (blocks != block) | overlap].mean(axis=1)
        winner = (test if peek else validation).argmin()
        scores.append((validation[winner], test[winner]))
    promised, delivered = np.sqrt(np.mean(scores, axis=0)) if pool else np.sqrt(scores).mean(0)
    return float(promised), float(delivered)


def _contests(rng: np.random.Generator) -> Iterator[Case]:
    for n_models, size, n_blocks in ((2, 2, 2), (3, 1, 5), (6, 4, 8)):
        yield {"errors": rng.normal(size=(n_models, size * n_blocks)), "size": size}


def _simplest_good_k(
    ranks: Sequence[int],
    errors: Matrix,
    *,
    paired: bool = True,
    of_the_mean: bool = True,
    ddof: int = 1,
    smallest: bool = True,
) -> tuple[int, Vector]:
    squares = errors**2
    extra = squares - squares[squares.mean(axis=1).argmin()]
    spread = (extra if paired else squares).std(axis=1, ddof=ddof)
    margins = spread / np.sqrt(errors.shape[1]) if of_the_mean else spread
    good = np.array(ranks)[extra.mean(axis=1) <= margins]
    return int(good.min() if smallest else good[0]), margins


def _candidates(rng: np.random.Generator) -> Iterator[Case]:
    for n_models, n_ratings in ((2, 4), (3, 10), (5, 40), (6, 100)):
        errors = rng.normal(size=n_ratings) + rng.normal(0, 0.3, (n_models, n_ratings))
        yield {"ranks": (1 + rng.permutation(12)[:n_models]).tolist(), "errors": errors}
    # The best comes first, a smaller model is all but as good, and the smallest is poor.
    best = rng.normal(size=30)
    errors = np.array([best, 1.001 * np.roll(best, 1), 3 * best])
    yield {"ranks": [9, int(rng.integers(3, 9)), 2], "errors": errors}


_LEAK = (
    "The model must not be fitted on a rating that it will be scored on "
    "(lesson 5, 'Fit on one part, score on another')."
)
_NEAR_TIES = " (lesson 5, 'Where it fails')."

QUESTIONS = (
    HandCalculation(
        id="5.1",
        title="Four fits of one cell",
        points=2,
        answer="by_hand_5_1",
        expected=[0.36, 0.40, 1.01],
        mistakes=(
            Mistake(
                "bias not squared",
                "It is bias² that adds to the variance (lesson 5, 'Bias and variance').",
                [0.6, 0.40, 1.25],
            ),
            Mistake(
                "N − 1 for N",
                "This variance is a plain mean: divide by the number of fits "
                "(lesson 5, 'Bias and variance').",
                [0.36, 1.6 / 3, 0.61 + 1.6 / 3],
            ),
            Mistake(
                "noise left out",
                "A new rating is the truth plus noise (lesson 5, 'Two yardsticks').",
                [0.36, 0.40, 0.76],
            ),
            Mistake(
                "noise not squared",
                "Squared errors add, so the noise brings σ² (lesson 5, 'Two yardsticks').",
                [0.36, 0.40, 1.26],
            ),
        ),
    ),
    FunctionQuestion(
        id="5.2",
        title="One rating from each user",
        points=3,
        answer="hold_out_one_each",
        reference=_hold_out_one_each,
        cases=_lotteries,
        mistakes=(
            Mistake(
                "validating on training cells",
                "A held-out rating is still in your training matrix. " + _LEAK,
                partial(_hold_out_one_each, remove=False),
            ),
            Mistake(
                "an unrated cell held out",
                "Look for the highest ticket among the rated cells only: an empty cell has nothing "
                "to score against (lesson 5, 'Holding ratings out').",
                partial(_hold_out_one_each, rated_only=False),
            ),
            Mistake(
                "too few left for training",
                "A user with exactly `keep` ratings has none to spare (lesson 5, 'Validation').",
                lambda R, tickets, keep: _hold_out_one_each(R, tickets, keep - 1),
            ),
        ),
    ),
    FunctionQuestion(
        id="5.3",
        title="Find the bug: too good to be true",
        points=3,
        answer="fold_errors",
        reference=_fold_errors,
        cases=_folded,
        mistakes=(
            Mistake(
                "validating on training cells",
                "Look at which matrix ALS is given. " + _LEAK,
                partial(_fold_errors, hidden_as=None),
            ),
            Mistake(
                "missing cells taken as 0",
                "A 0 is a rating, and ALS will fit it. A hidden cell is NaN "
                "(lesson 5, 'Holding ratings out').",
                partial(_fold_errors, hidden_as=0),
            ),
        ),
    ),
    FunctionQuestion(
        id="5.4",
        title="The winner's luck",
        points=4,
        answer="winners_scores",
        reference=_winners_scores,
        cases=_contests,
        mistakes=(
            Mistake(
                "choosing on test cells",
                "The block alone picks the winner; the test ratings choose nothing "
                "(lesson 5, 'Test once').",
                partial(_winners_scores, peek=True),
            ),
            Mistake(
                "testing on validation cells",
                "The block that picked the winner must be left out of its test "
                "(lesson 5, 'Validation').",
                partial(_winners_scores, overlap=True),
            ),
            Mistake(
                "RMSEs averaged",
                "Average the blocks' mean squared errors first, and take one root at the end "
                "(lesson 2, 'Measuring a fit').",
                partial(_winners_scores, pool=False),
            ),
        ),
    ),
    WrittenQuestion(id="5.5", title="Promised and delivered", points=3, answer="written_5_5"),
    FunctionQuestion(
        id="5.6",
        title="The simplest model that is good enough",
        points=5,
        answer="simplest_good_k",
        reference=_simplest_good_k,
        cases=_candidates,
        mistakes=(
            Mistake(
                "errors not paired",
                "All the models meet the same noise. Subtract the best model's squared errors, "
                "rating by rating, before taking the spread (lesson 5, 'Two yardsticks').",
                partial(_simplest_good_k, paired=False),
            ),
            Mistake(
                "√N left out",
                "A mean of N numbers varies √N times less than one of them" + _NEAR_TIES,
                partial(_simplest_good_k, of_the_mean=False),
            ),
            Mistake(
                "N for N − 1",
                "The question's standard deviation divides by N − 1: pass ddof=1" + _NEAR_TIES,
                partial(_simplest_good_k, ddof=0),
            ),
            Mistake(
                "first k for smallest k",
                "The ranks come in any order, and a near tie goes to the smallest" + _NEAR_TIES,
                partial(_simplest_good_k, smallest=False),
            ),
        ),
    ),
)
