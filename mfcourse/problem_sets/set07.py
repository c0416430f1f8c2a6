"""Checks for problem set 7: biases and SGD."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from mfcore.arrays import Matrix, Vector
from mfcourse.checking import finished
from mfcourse.checking.question import (
    Case,
    FunctionQuestion,
    HandCalculation,
    Mistake,
    WrittenQuestion,
)

# Each reference makes a classic mistake on request, through its keyword arguments.


def _draw(rng: np.random.Generator, *shape: int) -> Any:
    """Short numbers of either sign, none so near 0 that it would hide a term."""
    return rng.integers(2, 10, shape) * rng.choice([-1, 1], shape) / 10


def _update(sign: int = 1, reg: float = 0.1, new_p: bool = False) -> list[float]:
    r, mu, b_u, b_i, p, q, lr = 2, 3.5, 0.5, -1.0, 2.0, 0.5, 0.2
    e = sign * (r - (mu + b_u + b_i + p * q))
    p_after = p + lr * (e * q - reg * p)
    q_after = q + lr * (e * (p_after if new_p else p) - reg * q)
    return [b_u + lr * (e - reg * b_u), b_i + lr * (e - reg * b_i), p_after, q_after]


def _objective(
    ratings: list[tuple[int, int, float]],
    mu: float,
    b_u: Vector,
    b_i: Vector,
    P: Matrix,
    Q: Matrix,
    reg: float,
    *,
    once: bool = False,
    mean: bool = False,
    half: float = 0.5,
    biases: bool = True,
) -> float:
    users, items, r = map(np.array, zip(*ratings, strict=True))
    used = b_u[users], b_i[items], P[users], Q[items]
    e = r - (mu + used[0] + used[1] + np.sum(used[2] * used[3], axis=1))
    charged = (b_u, b_i, P, Q) if once else used
    penalty = sum(np.sum(part**2) for part in (charged if biases else charged[2:]))
    return float(half * (e @ e + reg * penalty) / (len(r) if mean else 1))


def _objective_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n_users, n_items, k, n in ((1, 2, 1, 2), (3, 2, 2, 5), (4, 5, 3, 9)):
        rows = rng.integers((0, 0, 1), (n_users, n_items, 6), (n, 3)).tolist()
        yield {
            "ratings": [(u, i, float(r)) for u, i, r in rows],
            "mu": int(rng.integers(25, 40)) / 10,
            "b_u": _draw(rng, n_users),
            "b_i": _draw(rng, n_items),
            "P": _draw(rng, n_users, k),
            "Q": _draw(rng, n_items, k),
            "reg": int(rng.integers(1, 6)) / 10,
        }


def _newcomer(
    rated: list[tuple[int, float]],
    mu: float,
    b_i: Vector,
    Q: Matrix,
    lr: float,
    reg: float,
    epochs: int,
    *,
    recompute: bool = False,
    outside: bool = False,
) -> tuple[float, Vector]:
    b, p = 0.0, np.zeros(Q.shape[1])
    for i, r in rated * epochs:
        e = r - (mu + b + b_i[i] + p @ Q[i])
        b += lr * (e - reg * b)
        if recompute:
            e = r - (mu + b + b_i[i] + p @ Q[i])
        p += lr * e * Q[i] - (1 if outside else lr) * reg * p
    return b, p


def _newcomer_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n_items, k, n, epochs in ((2, 1, 2, 1), (4, 2, 3, 2), (6, 3, 4, 5), (2, 2, 0, 3)):
        yield {
            "rated": [
                (i, float(rng.integers(1, 6))) for i in rng.permutation(n_items).tolist()[:n]
            ],
            "mu": 3.25,
            "b_i": _draw(rng, n_items),
            "Q": _draw(rng, n_items, k),
            "lr": int(rng.integers(5, 20)) / 100,
            "reg": int(rng.integers(1, 6)) / 10,
            "epochs": epochs,
        }


def _by_order(
    stars: list[float], mu: float, rates: list[float], epochs: int, *, restart: bool = True
) -> Matrix:
    b, table = 0.0, np.empty((len(rates), 2))
    for row, lr in enumerate(rates):
        for column, descending in enumerate((False, True)):
            b = 0.0 if restart else b
            for r in sorted(stars, reverse=descending) * epochs:
                b += lr * (r - mu - b)
            table[row, column] = b
    return table


def _order_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, n_rates, epochs in ((0, 1, 1), (2, 3, 2), (5, 4, 3)):
        yield {
            "stars": [4.0, 1.0, 5.0, *rng.integers(1, 6, n).astype(float).tolist()],
            "mu": int(rng.integers(25, 40)) / 10,
            "rates": (rng.choice(np.arange(1, 11), n_rates, replace=False) / 20).tolist(),
            "epochs": epochs,
        }


def _squashed(
    r: float,
    b_u: float,
    b_i: float,
    p: Vector,
    q: Vector,
    reg: float,
    *,
    chain: bool = True,
    stretch: int = 4,
    sign: int = 1,
) -> list[Any]:
    s = 1 / (1 + np.exp(-(b_u + b_i + p @ q)))
    pull = (r - 1 - 4 * s) * (stretch * s * (1 - s) if chain else 1)
    pairs: list[tuple[Any, Any]] = [(1, b_u), (1, b_i), (q, p), (p, q)]
    return [sign * (reg * own - pull * other) for other, own in pairs]


def _squashed_cases(rng: np.random.Generator) -> Iterator[Case]:
    for k, r in ((1, 5.0), (2, 1.0), (4, 4.0)):
        b_u, b_i = _draw(rng, 2).tolist()
        reg = int(rng.integers(1, 6)) / 10
        yield {"r": r, "b_u": b_u, "b_i": b_i, "p": _draw(rng, k), "q": _draw(rng, k), "reg": reg}


_UPDATES = "(lesson 7, 'The four updates')."

QUESTIONS = (
    HandCalculation(
        id="7.1",
        title="One step down",
        points=2,
        answer="by_hand_7_1",
        expected=_update(),
        mistakes=(
            Mistake(
                "Q updated from the new P",
                "q's update reads p as it was before the step (lesson 7, 'One update by hand').",
                _update(new_p=True),
            ),
            Mistake(
                "a flipped sign",
                "e is the rating less the score, so here it is negative "
                "(lesson 7, 'The objective').",
                _update(sign=-1),
            ),
            Mistake(
                "reg left out",
                f"The penalty pulls each parameter towards 0 {_UPDATES}",
                _update(reg=0),
            ),
        ),
    ),
    FunctionQuestion(
        id="7.2",
        title="The whole objective",
        points=3,
        answer="sgd_objective",
        reference=_objective,
        cases=_objective_cases,
        mistakes=(
            Mistake(
                "the penalty counted once a row",
                "That is ALS's penalty. Here a user or item pays once for each of its ratings "
                "(lesson 7, 'Where it fails').",
                partial(_objective, once=True),
            ),
            Mistake(
                "mean for sum",
                "Add the terms up, and do not divide by their number (lesson 7, 'The objective').",
                partial(_objective, mean=True),
            ),
            Mistake(
                "the ½ left out",
                "It halves both the squared error and the penalty (lesson 7, 'The objective').",
                partial(_objective, half=1),
            ),
            Mistake(
                "biases not penalised",
                "reg charges for the two biases as well as for the vectors "
                "(lesson 7, 'The objective').",
                partial(_objective, biases=False),
            ),
        ),
    ),
    FunctionQuestion(
        id="7.3",
        title="Find the bugs",
        points=4,
        answer="newcomer_by_sgd",
        reference=_newcomer,
        cases=_newcomer_cases,
        forbidden=finished.SGD,
        mistakes=(
            Mistake(
                "the error recomputed mid-step",
                f"Compute e once for each rating, and use it in both updates {_UPDATES}",
                partial(_newcomer, recompute=True),
            ),
            Mistake(
                "the penalty outside lr",
                f"lr multiplies the whole step, penalty included {_UPDATES}",
                partial(_newcomer, outside=True),
            ),
            Mistake(
                "both bugs left in",
                "Ask which values each update reads, and what lr multiplies " + _UPDATES,
                partial(_newcomer, recompute=True, outside=True),
            ),
        ),
    ),
    FunctionQuestion(
        id="7.4",
        title="Does the order matter?",
        points=4,
        answer="bias_by_order",
        reference=_by_order,
        cases=_order_cases,
        forbidden=finished.SGD,
        mistakes=(
            Mistake(
                "the bias carried over",
                "Each run starts again from b = 0, as each walk does in lesson 7, "
                "'One rating at a time'.",
                partial(_by_order, restart=False),
            ),
            Mistake(
                "the two orders swapped",
                "Column 0 is for the lowest rating first. The steps follow the order of the list "
                "(lesson 7, 'One epoch').",
                lambda *case: _by_order(*case)[:, ::-1],
            ),
        ),
    ),
    WrittenQuestion(id="7.5", title="What SGD remembers", points=2, answer="written_7_5"),
    FunctionQuestion(
        id="7.6",
        title="A gradient of your own",
        points=5,
        answer="squashed_gradient",
        reference=_squashed,
        cases=_squashed_cases,
        mistakes=(
            Mistake(
                "the chain rule left out",
                "The prediction no longer moves one for one with z: multiply e by its slope in z "
                "(lesson 7, 'The gradient').",
                partial(_squashed, chain=False),
            ),
            Mistake(
                "the factor 4 left out",
                "The prediction is 1 + 4σ(z), so its slope is four times that of σ. Measure it "
                "as in lesson 7, 'Checking a gradient'.",
                partial(_squashed, stretch=1),
            ),
            Mistake(
                "the error's minus sign lost",
                "e falls as the prediction rises, so its slope in z is negative "
                "(lesson 7, 'The gradient').",
                partial(_squashed, stretch=-4),
            ),
            Mistake(
                "a flipped sign",
                "That is the direction of the step. The gradient points the other way, uphill "
                "(lesson 7, 'The gradient').",
                partial(_squashed, sign=-1),
            ),
        ),
    ),
)
