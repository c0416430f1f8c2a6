"""How far predictions are from ratings."""

import numpy as np
from numpy.typing import ArrayLike

from mfcore import settings
from mfcore.arrays import Vector
from mfcore.factors import dots
from mfcore.ratings import Ratings
from mfcore.triples import Triples, as_ratings


def loss(ratings: Ratings | Triples, P: ArrayLike, Q: ArrayLike, reg: float) -> float:
    """Σ over ratings (r − p·q)² + reg·(‖P‖² + ‖Q‖²): a sum, on observed cells only."""
    P, Q = np.asarray(P, dtype=float), np.asarray(Q, dtype=float)
    if P.ndim != 2 or P.shape[1:] != Q.shape[1:]:
        raise ValueError(f"P must be (n_users, k) and Q (n_items, k), not {P.shape}, {Q.shape}.")
    data = as_ratings(ratings, len(P), len(Q))
    errors = data.values - dots(P, Q, data.users, data.items)
    penalty = settings.non_negative("reg", reg) * (np.sum(P**2) + np.sum(Q**2))
    return float(np.sum(errors**2) + penalty)


def rmse(predicted: ArrayLike, actual: ArrayLike) -> float:
    """Root mean squared error. `predicted` may be one number, the same guess for all."""
    return float(np.sqrt(np.mean(_errors(predicted, actual) ** 2)))


def mae(predicted: ArrayLike, actual: ArrayLike) -> float:
    """Mean absolute error. `predicted` may be one number, the same guess for all."""
    return float(np.mean(np.abs(_errors(predicted, actual))))


def _errors(predicted: ArrayLike, actual: ArrayLike) -> Vector:
    guess, truth = np.asarray(predicted, dtype=float), np.asarray(actual, dtype=float)
    if guess.ndim and guess.shape != truth.shape:
        raise ValueError(f"The shapes {guess.shape} and {truth.shape} differ: pair them up first.")
    if truth.size == 0:
        raise ValueError("There is nothing to compare: give at least one rating.")
    errors: Vector = guess - truth
    if not np.isfinite(errors).all():
        raise ValueError("A value is NaN or infinite: compare only the cells that are known.")
    return errors
