"""Problem set 12: three short questions on posteriors and intervals, then the open project."""

import math
from collections.abc import Iterator

import numpy as np

from mfcore.arrays import Stack, Vector
from mfcourse.checking import finished
from mfcourse.checking.project import ProjectQuestion
from mfcourse.checking.question import (
    Case,
    FunctionQuestion,
    HandCalculation,
    Mistake,
    WrittenQuestion,
)


def _posterior(reg: float, centre: float = 3) -> list[float]:
    """Mean and sd of p for the numbers of question 12.1."""
    q, r, sigma = np.array([1.0, -0.5]), np.array([5.0, 2.0]) - centre, 0.8
    return [q @ r / (q @ q + reg), sigma / math.sqrt(q @ q + reg)]


_MEAN, _SD = _posterior(0.8**2 / 0.5**2)


def _forecast(
    Ps: Stack, Qs: Stack, u: int, i: int, sigma: float, ddof: int = 1
) -> tuple[float, float]:
    scores = np.vecdot(Ps[:, u], Qs[:, i])
    return float(scores.mean()), math.hypot(scores.std(ddof=ddof), sigma)


def _factors_averaged(Ps: Stack, Qs: Stack, u: int, i: int, sigma: float) -> tuple[float, float]:
    return Ps[:, u].mean(axis=0) @ Qs[:, i].mean(axis=0), _forecast(Ps, Qs, u, i, sigma)[1]


def _sds_added(Ps: Stack, Qs: Stack, u: int, i: int, sigma: float) -> tuple[float, float]:
    mean, s = _forecast(Ps, Qs, u, i, 0)
    return mean, s + sigma


def _both_bugs(Ps: Stack, Qs: Stack, u: int, i: int, sigma: float) -> tuple[float, float]:
    return _factors_averaged(Ps, Qs, u, i, sigma)[0], _sds_added(Ps, Qs, u, i, sigma)[1]


def _forecast_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, n_users, n_items, k in (2, 1, 1, 1), (3, 2, 3, 2), (6, 4, 3, 3):
        yield {
            "Ps": rng.normal(size=(n, n_users, k)).round(2),
            "Qs": rng.normal(size=(n, n_items, k)).round(2),
            "u": int(rng.integers(n_users)),
            "i": int(rng.integers(n_items)),
            "sigma": round(rng.uniform(0.3, 0.9), 2),
        }


def _smallest_covering(misses: Vector, level: float) -> float:
    return float(np.sort(misses)[math.ceil(level * len(misses)) - 1])


def _multiplier(errors: Vector, sds: Vector, level: float) -> float:
    return _smallest_covering(abs(errors) / sds, level)


def _one_too_many(errors: Vector, sds: Vector, level: float) -> float:
    return float(np.sort(abs(errors) / sds)[min(int(level * len(sds)), len(sds) - 1)])


def _multiplier_cases(rng: np.random.Generator) -> Iterator[Case]:
    # level · n is either exact in binary or far from a whole number. The sds are powers of two,
    # so that error / sd * sd is exactly the error, and the definition can be coded as it stands.
    for n, level in (4, 0.5), (5, 0.7), (8, 0.75), (13, 0.9), (24, 0.8), (3, 1.0):
        yield {
            "errors": rng.normal(size=n).round(2),
            "sds": rng.choice([0.25, 0.5, 1.0, 2.0], n),
            "level": level,
        }


QUESTIONS = (
    HandCalculation(
        id="12.1",
        title="A posterior by hand",
        points=2,
        answer="by_hand_12_1",
        expected=[_MEAN, _SD],
        mistakes=(
            Mistake(
                "λ left out",
                "The prior adds λ to both denominators (lesson 12, 'What λ was all along').",
                _posterior(0),
            ),
            Mistake(
                "sds for variances",
                "λ is a ratio of variances: square σ and τ (lesson 12, 'What λ was all along').",
                _posterior(0.8 / 0.5),
            ),
            Mistake(
                "λ upside down",
                "More noise must mean a larger λ, so σ² goes on top "
                "(lesson 12, 'What λ was all along').",
                _posterior(0.5**2 / 0.8**2),
            ),
            Mistake(
                "ratings not centred",
                "Subtract 3 from each rating first (lesson 12, 'Minh's one number').",
                _posterior(0.8**2 / 0.5**2, centre=0),
            ),
            Mistake(
                "variance for sd",
                "The second number is the variance: take its square root "
                "(lesson 12, 'What λ was all along').",
                [_MEAN, _SD**2],
            ),
        ),
    ),
    FunctionQuestion(
        id="12.2",
        title="Find the bugs in a forecast",
        points=3,
        answer="forecast_rating",
        reference=_forecast,
        cases=_forecast_cases,
        mistakes=(
            Mistake(
                "neither bug mended",
                "Both numbers are still those of the faulty code. Start with the mean: what may "
                "be averaged over samples? (lesson 12, 'ALS plus noise')",
                _both_bugs,
            ),
            Mistake(
                "factors averaged",
                "The sd is right. But factors turn and change sign from sample to sample: "
                "multiply first, then average (lesson 12, 'ALS plus noise').",
                _factors_averaged,
            ),
            Mistake(
                "sds added",
                "The mean is right. But independent errors add their variances, not their sds "
                "(lesson 12, 'How sure are we?').",
                _sds_added,
            ),
            Mistake(
                "noise left out",
                "That is the sd of the score. A rating is the score plus noise "
                "(lesson 12, 'How sure are we?').",
                lambda Ps, Qs, u, i, sigma: _forecast(Ps, Qs, u, i, 0),
            ),
            Mistake(
                "divided by n",
                "The question takes s with ddof=1, as `uncertainty` does "
                "(lesson 12, 'How sure are we?').",
                lambda Ps, Qs, u, i, sigma: _forecast(Ps, Qs, u, i, sigma, ddof=0),
            ),
        ),
    ),
    FunctionQuestion(
        id="12.3",
        title="Make the intervals keep their word",
        points=2,
        answer="honest_multiplier",
        reference=_multiplier,
        cases=_multiplier_cases,
        mistakes=(
            Mistake(
                "signs kept",
                "A rating can miss on either side, so take the size of each error "
                "(lesson 12, 'Do the intervals keep their word?').",
                lambda errors, sds, level: _smallest_covering(errors / sds, level),
            ),
            Mistake(
                "errors not measured in sds",
                "Each interval has a width of its own: divide each error by its sd "
                "(lesson 12, 'How sure are we?').",
                lambda errors, sds, level: _smallest_covering(abs(errors), level),
            ),
            Mistake(
                "quantile interpolated",
                "By default np.quantile answers between two values, but coverage changes only at "
                "a value itself (lesson 12, 'Do the intervals keep their word?').",
                lambda errors, sds, level: np.quantile(abs(errors) / sds, level),
            ),
            Mistake(
                "count rounded down",
                "At least that share must be covered, so round level · n up "
                "(lesson 12, 'Do the intervals keep their word?').",
                lambda errors, sds, level: np.sort(abs(errors) / sds)[int(level * len(sds)) - 1],
            ),
            Mistake(
                "one rating too many",
                "When level · n is a whole number, covering exactly that many is enough "
                "(lesson 12, 'Do the intervals keep their word?').",
                _one_too_many,
            ),
        ),
    ),
    ProjectQuestion(
        id="12.4",
        title="The project: beat the baseline",
        points=10,
        answer="fit_project_model",
        full_marks_gain=0.015,
        forbidden=finished.MODELS,
    ),
    WrittenQuestion(id="12.5", title="The report", points=3, answer="written_12_5"),
)
