"""Problem set 6: cold start."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from mfcore import ridge_step, rmse
from mfcore.arrays import Mask, Matrix, Vector
from mfcourse.checking.finished import ALS, EXPERIMENTS, RIDGE
from mfcourse.checking.question import (
    Case,
    FunctionQuestion,
    HandCalculation,
    Mistake,
    WrittenQuestion,
)


def _new_item(P: Matrix, column: Vector, reg: float) -> Vector:
    rated = ~np.isnan(column)
    return P @ ridge_step(P[rated], column[rated], reg)


def _new_item_with_mean(P: Matrix, column: Vector, reg: float) -> Vector:
    return _new_item(P, column, reg * max(1, int(np.sum(~np.isnan(column)))))


def _item_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n_users, k, n_rated in [(3, 1, 2), (5, 2, 3), (6, 3, 1), (4, 2, 0), (9, 3, 9)]:
        column = rng.normal(0, 2, n_users).round(1)
        column[rng.permutation(n_users)[n_rated:]] = np.nan
        P = rng.normal(size=(n_users, k)).round(2)
        yield {"P": P, "column": column, "reg": float(rng.choice([0.3, 0.5, 2.0]))}


def _ratio(predicted: Matrix, truth: Matrix, is_new: Mask) -> float:
    return rmse(predicted[is_new], truth[is_new]) / rmse(0, truth[is_new])


def _ratio_over(guess: Callable[[Matrix, Mask], float]) -> Callable[..., float]:
    return lambda predicted, truth, new: rmse(predicted[new], truth[new]) / guess(truth, new)


def _ratio_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n_users, n_items, n_new in [(2, 3, 1), (4, 3, 2), (8, 6, 3)]:
        predicted, truth = rng.normal(0.5, 1.5, (2, n_users, n_items)).round(2)
        yield {"predicted": predicted, "truth": truth, "is_new": rng.permutation(n_users) < n_new}


def _interview_error(
    Q: Matrix,
    reported: Matrix,
    truth: Matrix,
    asked: list[int],
    reg: float,
    *,
    score_asked: bool = False,
    by_user: bool = False,
) -> float:
    P = np.array([ridge_step(Q[asked], row[asked], reg) for row in reported])
    errors = np.delete(P @ Q.T - truth, [] if score_asked else asked, axis=1)
    return float(np.mean([rmse(0, row) for row in errors])) if by_user else rmse(0, errors)


def _interview_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n_users, n_items, k, n_asked in [(2, 3, 1, 1), (3, 6, 2, 3), (2, 4, 2, 0), (5, 9, 3, 2)]:
        Q = rng.normal(size=(n_items, k)).round(2)
        truth = (rng.normal(size=(n_users, k)) @ Q.T).round(2)
        yield {
            "Q": Q,
            "reported": (truth + rng.normal(0, 0.4, truth.shape)).round(2),
            "truth": truth,
            "asked": rng.permutation(n_items)[:n_asked].tolist(),
            "reg": float(rng.choice([0.1, 0.5, 2.0])),
        }


def _doubt(Q_S: Matrix, reg: float) -> float:
    return float(np.trace(np.linalg.inv(Q_S.T @ Q_S + reg * np.eye(Q_S.shape[1]))))


def _questions(Q: Matrix, n: int, reg: float, *, repeat: bool = False) -> list[int]:
    chosen: list[int] = []
    for _ in range(n):
        free = [i for i in range(len(Q)) if repeat or i not in chosen]
        chosen.append(min(free, key=lambda i: _doubt(Q[[*chosen, i]], reg)))
    return chosen


def _longest(Q: Matrix, n: int, reg: float) -> list[int]:
    return [int(i) for i in np.argsort(-np.linalg.norm(Q, axis=1))[:n]]


def _question_cases(rng: np.random.Generator) -> Iterator[Case]:
    # Unrounded vectors, so that no two items tie.
    for n_items, k, n in [(4, 2, 2), (3, 2, 0), (6, 2, 6), (12, 3, 6), (20, 4, 12)]:
        yield {"Q": rng.normal(size=(n_items, k)), "n": n, "reg": float(rng.choice([0.1, 1.0]))}


QUESTIONS = (
    HandCalculation(
        id="6.1",
        title="A newcomer by hand",
        points=2,
        answer="by_hand_6_1",
        expected=[3, 3 - 1.5 * 2 / 1.5, 3 - 1.5 * 4 / 5.5],
        mistakes=(
            Mistake(
                "λ left out",
                'Divide by the sum of q² plus λ (lesson 6, "Why zero?").',
                [3, 0, 3 - 1.5 * 4 / 5],
            ),
            Mistake(
                "3 not added back",
                'p·q is the distance from 3 stars (lesson 6, "A fourth person").',
                [0, -1.5 * 2 / 1.5, -1.5 * 4 / 5.5],
            ),
            Mistake(
                "first rating forgotten",
                "Each fold-in uses all the ratings so far, so the last has both D and E "
                '(lesson 6, "The ridge step, once more").',
                [3, 3 - 1.5 * 2 / 1.5, 3 - 1.5 * 2 / 4.5],
            ),
        ),
    ),
    FunctionQuestion(
        id="6.2",
        title="Fold in an item",
        points=4,
        answer="predict_new_item",
        reference=_new_item,
        cases=_item_cases,
        forbidden=(*RIDGE, *ALS),
        mistakes=(
            Mistake(
                "missing cells taken as 0",
                "A user who has not rated the item adds no term to the loss: drop their row "
                'of P (lesson 6, "Why zero?").',
                lambda P, column, reg: _new_item(P, np.nan_to_num(column), reg),
            ),
            Mistake(
                "mean for sum",
                "The loss is a sum, so nothing is divided by the number of ratings "
                '(lesson 6, "The ridge step, once more").',
                _new_item_with_mean,
            ),
            Mistake(
                "the vector returned",
                "That is the item's vector q. Each user's prediction is p·q "
                '(lesson 6, "Ask for a few ratings").',
                lambda P, c, reg: ridge_step(P[~np.isnan(c)], c[~np.isnan(c)], reg),
            ),
        ),
    ),
    FunctionQuestion(
        id="6.3",
        title="Find the bug: a flattering report",
        points=3,
        answer="newcomer_ratio",
        reference=_ratio,
        cases=_ratio_cases,
        mistakes=(
            Mistake(
                "baseline on other cells",
                'Score the guess on the new users\' rows too (lesson 6, "Worse than guessing?").',
                _ratio_over(lambda truth, new: rmse(0, truth)),
            ),
            Mistake(
                "standard deviation for the error of 0",
                "A standard deviation is the error of guessing the cells' own mean, which "
                'nobody knows beforehand. Guess 0 (lesson 6, "Worse than guessing?").',
                _ratio_over(lambda truth, new: float(truth[new].std())),
            ),
            Mistake(
                "the whole matrix's standard deviation",
                "Both faults are still there. Ask which guess the last line scores, and on "
                'which cells (lesson 6, "Worse than guessing?").',
                _ratio_over(lambda truth, new: float(truth.std())),
            ),
        ),
    ),
    FunctionQuestion(
        id="6.4",
        title="The penalty in a short interview",
        points=4,
        answer="interview_error",
        reference=_interview_error,
        cases=_interview_cases,
        forbidden=EXPERIMENTS,
        mistakes=(
            Mistake(
                "asked items scored",
                "The newcomers have told us those answers. Score only the other items "
                '(lesson 6, "How many should we ask for?").',
                partial(_interview_error, score_asked=True),
            ),
            Mistake(
                "folded in from the truth",
                "A newcomer gives noisy ratings: fit to `reported`, and keep `truth` for "
                'scoring (lesson 6, "How many should we ask for?").',
                lambda Q, reported, truth, *rest: _interview_error(Q, truth, truth, *rest),
            ),
            Mistake(
                "scored against the noisy ratings",
                "Fit to `reported`, but score against `truth` "
                '(lesson 6, "How many should we ask for?").',
                lambda Q, reported, truth, *rest: _interview_error(Q, reported, reported, *rest),
            ),
            Mistake(
                "RMSEs averaged",
                "Pool the squared errors of all users, then take one root "
                '(lesson 6, "How many should we ask for?").',
                partial(_interview_error, by_user=True),
            ),
        ),
    ),
    WrittenQuestion(id="6.5", title="When more is worse", points=2, answer="written_6_5"),
    FunctionQuestion(
        id="6.6",
        title="Choose the questions",
        points=5,
        answer="choose_questions",
        reference=_questions,
        cases=_question_cases,
        mistakes=(
            Mistake(
                "an item asked twice",
                "Leave the chosen items out of the candidates: a person rates an item once "
                '(lesson 6, "How many should we ask for?").',
                partial(_questions, repeat=True),
            ),
            Mistake(
                "each item judged alone",
                "That picks the longest vectors, even if all point one way. Judge a candidate "
                'together with the items already chosen (lesson 6, "Where it fails").',
                _longest,
            ),
        ),
    ),
)
