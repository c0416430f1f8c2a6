"""Problem set 3: ridge steps, alternating them, and the scale of the factors."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from mfcore import Ratings, als_steps, ridge_step, truncated_svd
from mfcore.arrays import Matrix, Vector
from mfcourse.checking.finished import ALS, RIDGE
from mfcourse.checking.question import (
    Case,
    FunctionQuestion,
    HandCalculation,
    Mistake,
    WrittenQuestion,
)


def _factors(rng: np.random.Generator, n: int, k: int) -> Matrix:
    """Short numbers, none near 0, around a diagonal that keeps the columns independent."""
    sizes = rng.uniform(0.3, 1.0, (n, k)) + 2 * np.eye(n, k)
    factors: Matrix = np.round(sizes * rng.choice([-1, 1], (n, k)), 1)
    return factors


def _table(rng: np.random.Generator, n_users: int, n_items: int) -> Matrix:
    """Stars less 3, with one cell missing from each row."""
    R: Matrix = rng.choice([-2.0, -1.0, 1.0, 2.0], (n_users, n_items))
    R[np.arange(n_users), np.arange(n_users) % n_items] = np.nan
    return R


def _weighted_ridge(Q_u: Matrix, r_u: Vector, w: Vector, reg: float) -> Vector:
    return ridge_step(np.sqrt(w)[:, None] * Q_u, np.sqrt(w) * r_u, reg)


def _weighted_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, k in ((2, 1), (3, 2), (2, 3), (6, 3)):
        w = rng.uniform(1.5, 4, n).round(1)
        if n == 6:
            w[:2] = 0, 0.5
        yield {
            "Q_u": _factors(rng, n, k),
            "r_u": rng.choice([-2.0, -1.0, 1.0, 2.0], n),
            "w": w,
            "reg": round(rng.uniform(0.2, 2), 1),
        }


def _ridge_without_identity(Q_u: Matrix, r_u: Vector, reg: float) -> Vector:
    return np.linalg.solve(Q_u.T @ Q_u + reg, Q_u.T @ r_u).astype(float)


def _iteration(
    R: Matrix,
    P: Matrix,
    Q: Matrix,
    reg_users: float,
    reg_items: float,
    ridge: Callable[[Matrix, Vector, float], Vector] = ridge_step,
    stale: bool = False,
) -> tuple[Matrix, Matrix]:
    def solve(table: Matrix, held: Matrix, reg: float) -> Matrix:
        rows = zip(table, ~np.isnan(table), strict=True)
        return np.array([ridge(held[seen], row[seen], reg) for row, seen in rows])

    new_P = solve(R, Q, reg_users)
    return new_P, solve(R.T, P if stale else new_P, reg_items)


def _pair_and_penalties(rng: np.random.Generator, n_users: int, n_items: int, k: int) -> Case:
    return {
        "P": _factors(rng, n_users, k),
        "Q": _factors(rng, n_items, k),
        "reg_users": round(rng.uniform(0.1, 0.5), 2),
        "reg_items": round(rng.uniform(1, 2), 2),
    }


def _iteration_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n_users, n_items, k in ((2, 3, 1), (4, 4, 2), (6, 5, 3)):
        yield {"R": _table(rng, n_users, n_items)} | _pair_and_penalties(rng, n_users, n_items, k)


def _size_ratios(
    R: Matrix, k: int, reg: float, iterations: int, first: int = 2, stride: int = 2
) -> list[float]:
    states = list(als_steps(Ratings.from_matrix(R), n_factors=k, reg=reg, iterations=iterations))
    return [float(np.linalg.norm(P) / np.linalg.norm(Q)) for P, Q, _ in states[first::stride]]


def _ratio_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n_users, n_items, k, iterations in ((3, 3, 1, 2), (5, 4, 2, 3), (6, 7, 2, 5)):
        R, reg = _table(rng, n_users, n_items), round(rng.uniform(0.1, 0.5), 2)
        yield {"R": R, "k": k, "reg": reg, "iterations": iterations}


def _rescaled(
    P: Matrix, Q: Matrix, reg_users: float, reg_items: float, axis: int | None = None
) -> tuple[Matrix, Matrix]:
    """The cheapest (cP, Q/c); with axis=0, each factor has a c of its own."""
    c = (reg_items * np.sum(Q**2, axis) / (reg_users * np.sum(P**2, axis))) ** 0.25
    return c * P, Q / c


def _cheapest(P: Matrix, Q: Matrix, reg_users: float, reg_items: float) -> tuple[Matrix, Matrix]:
    return _rescaled(*truncated_svd(P @ Q.T, P.shape[1]), reg_users, reg_items)


def _product_and_penalty(
    answer: Any, P: Matrix, Q: Matrix, reg_users: float, reg_items: float
) -> dict[str, Any]:
    """What all right answers share, however they are rotated."""
    new_P, new_Q = map(np.asarray, answer(P, Q, reg_users, reg_items))
    return {
        "shapes": [new_P.shape, new_Q.shape],
        "penalty": reg_users * np.sum(new_P**2) + reg_items * np.sum(new_Q**2),
        "product": new_P @ new_Q.T,
    }


QUESTIONS = (
    HandCalculation(
        id="3.1",
        title="A newcomer's ridge step",
        points=2,
        answer="by_hand_3_1",
        expected=[4 / 5.5, 3 + 1.5 * 4 / 5.5],
        tolerance=0.011,  # p may be rounded before it is multiplied
        mistakes=(
            Mistake(
                "λ left out",
                'Add λ to the denominator (lesson 3, "Minh\'s step, by hand").',
                [0.8, 4.2],
            ),
            Mistake(
                "missing cells taken as 0",
                "Film B is unrated, so its factor belongs in neither sum "
                '(lesson 3, "Ridge regression").',
                [4 / 7.75, 3 + 1.5 * 4 / 7.75],
            ),
            Mistake(
                "3 not subtracted",
                'The model works on stars less 3 (lesson 3, "The three friends again").',
                [1 / 5.5, 1.5 / 5.5],
            ),
            Mistake(
                "3 added but never subtracted",
                "Take 3 from each rating before the ridge step "
                '(lesson 3, "The three friends again").',
                [1 / 5.5, 3 + 1.5 / 5.5],
            ),
            Mistake(
                "3 not added back",
                'p·q is on the scale of stars less 3 (lesson 3, "Minh\'s step, by hand").',
                [4 / 5.5, 1.5 * 4 / 5.5],
            ),
        ),
    ),
    FunctionQuestion(
        id="3.2",
        title="Some ratings count more",
        points=3,
        answer="weighted_ridge",
        reference=_weighted_ridge,
        cases=_weighted_cases,
        forbidden=RIDGE,
        mistakes=(
            Mistake(
                "λ left out",
                'The penalty adds λI to the matrix (lesson 3, "Ridge regression").',
                lambda Q_u, r_u, w, reg: np.linalg.solve(Q_u.T * w @ Q_u, Q_u.T * w @ r_u),
            ),
            Mistake(
                "weights squared",
                "Multiplying both a row of Q_u and its rating by w multiplies the squared error "
                'by w². Set the gradient to zero, as in lesson 3, "Ridge regression".',
                lambda Q_u, r_u, w, reg: _weighted_ridge(Q_u, r_u, w**2, reg),
            ),
            Mistake(
                "only the ratings weighted",
                "A rating that counts twice is not a rating twice as large: the weights enter "
                'the matrix too. Set the gradient to zero, as in lesson 3, "Ridge regression".',
                lambda Q_u, r_u, w, reg: ridge_step(Q_u, w * r_u, reg),
            ),
            Mistake(
                "only the matrix weighted",
                "A rating that counts twice enters both sums twice: the weights belong in the "
                'right-hand side too (lesson 3, "Ridge regression").',
                lambda Q_u, r_u, w, reg: np.linalg.solve(
                    Q_u.T * w @ Q_u + reg * np.eye(Q_u.shape[1]), Q_u.T @ r_u
                ),
            ),
        ),
    ),
    FunctionQuestion(
        id="3.3",
        title="Find the bugs",
        points=4,
        answer="two_penalty_iteration",
        reference=_iteration,
        cases=_iteration_cases,
        forbidden=(*RIDGE, *ALS),
        mistakes=(
            Mistake(
                "Q solved from the old P",
                "The second half-step must build on the first, or the loss can rise "
                '(lesson 3, "The loss never rises").',
                partial(_iteration, stale=True),
            ),
            Mistake(
                "λ added to every entry",
                "Adding a number to a matrix changes all its entries, but λI has λ only on the "
                'diagonal (lesson 3, "Ridge regression in NumPy").',
                partial(_iteration, ridge=_ridge_without_identity),
            ),
            Mistake(
                "both bugs remain",
                'Compare the matrix with lesson 3, "Ridge regression", and what each loop holds '
                'still with "Taking turns".',
                partial(_iteration, ridge=_ridge_without_identity, stale=True),
            ),
        ),
    ),
    FunctionQuestion(
        id="3.4",
        title="Watching the two sides",
        points=3,
        answer="size_ratios",
        reference=_size_ratios,
        cases=_ratio_cases,
        mistakes=(
            Mistake(
                "half-steps counted as iterations",
                "An iteration is two half-steps: keep only the states in which Q has just been "
                'solved (lesson 3, "Taking turns").',
                partial(_size_ratios, first=1, stride=1),
            ),
            Mistake(
                "the start counted as an iteration",
                "The first state is the random start, before any half-step: leave it out "
                '(lesson 3, "Taking turns").',
                partial(_size_ratios, first=0),
            ),
            Mistake(
                "measured before Q is solved",
                "State 1 follows the users' half-step. The first iteration ends at state 2 "
                '(lesson 3, "Taking turns").',
                partial(_size_ratios, first=1),
            ),
            Mistake(
                "square root left out",
                'The sum of the squares is ‖P‖², not ‖P‖ (lesson 3, "A loss, but no method yet").',
                lambda *case: np.square(_size_ratios(*case)),
            ),
        ),
    ),
    WrittenQuestion(id="3.5", title="Why the sizes even out", points=3, answer="written_3_5"),
    FunctionQuestion(
        id="3.6",
        title="The cheapest factors",
        points=5,
        answer="cheapest_factors",
        reference=_cheapest,
        cases=lambda rng: [
            _pair_and_penalties(rng, *sizes) for sizes in ((2, 2, 1), (3, 2, 2), (4, 6, 3))
        ],
        probe=_product_and_penalty,
        mistakes=(
            Mistake(
                "only rescaled",
                "One number c is enough for k = 1. With more factors, stretching and shearing can "
                'save more (lesson 3, "Factors are fixed only up to rotation", and hint 2).',
                _rescaled,
            ),
            Mistake(
                "each factor rescaled alone",
                "Columns that overlap waste penalty, so they must be mixed as well as scaled "
                '(lesson 3, "Factors are fixed only up to rotation", and hint 2).',
                partial(_rescaled, axis=0),
            ),
            Mistake(
                # Too large a c, the square of the best, has just the same penalty as c = 1.
                "the two sides out of balance",
                'Equal sizes are best only under one λ (lesson 3, "The shape of the loss"). Here '
                "the two terms of the penalty should be equal. If you scale by c, remember that "
                "they change by c² and 1/c².",
                lambda P, Q, reg_users, reg_items: _cheapest(P, Q, 1, 1),
            ),
            Mistake(
                "the two penalties swapped",
                "The side with the larger λ pays more for its size, so it should be the smaller "
                '(lesson 3, "A loss, but no method yet").',
                lambda P, Q, reg_users, reg_items: _cheapest(P, Q, reg_items, reg_users),
            ),
        ),
    ),
)
