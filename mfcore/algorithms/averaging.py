"""Lesson 12: the prediction is the mean of the samples' predictions.

Keeping every sample would take too much memory, and the mean of their factors is no use, because
factors turn as the chain goes. But they turn slowly. So cut the chain into a few stretches, and
average the factors within each. The mean of the stretches' scores is then one long dot product:

    (p₁·q₁ + p₂·q₂) / 2  =  (p₁/2, p₂/2) · (q₁, q₂)
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mfcore.arrays import Matrix, Stack
from mfcore.factors import Factors, as_factors
from mfcore.settings import Progress

_STRETCHES = 4


def plain_mean_scores(X: Stack, Y: Stack) -> Matrix:
    """Every b_u + b_i + p·q, averaged over the samples (X[0], Y[0]), (X[1], Y[1]) and so on."""
    users = np.arange(X.shape[1])
    scores = [as_factors(0, X_s, Y_s).score_rows(users) for X_s, Y_s in zip(X, Y, strict=True)]
    return np.asarray(np.mean(scores, axis=0))


def side_by_side(mu: float, sd: float, X: Stack, Y: Stack) -> Factors:
    """One model whose scores are mu + sd × `plain_mean_scores`: back in the ratings' own units.

    X is (stretches, users, 1 + k), and P comes out as (users, stretches × k). Likewise Y and Q.
    """
    b_u, b_i = sd * X[..., 0].mean(axis=0), sd * Y[..., 0].mean(axis=0)
    return Factors(
        mu, b_u, b_i, sd / len(X) * np.hstack(list(X[..., 1:])), np.hstack(list(Y[..., 1:]))
    )


class Summary(NamedTuple):
    """What is kept of a chain."""

    means: dict[str, Stack]  # of each thing that a sweep draws, with an entry for each stretch
    X_samples: Stack  # a few evenly spaced samples, to three digits
    Y_samples: Stack


def summary_of(
    chain: Iterator[dict[str, Matrix]], sweeps: int, n_samples: int, progress: Progress
) -> Summary:
    """Run the chain, whose draws include "X" and "Y". The first quarter only warms up."""
    warm_up = sweeps // 4
    for sweep in range(warm_up):
        next(chain)
        progress(sweep + 1, sweeps)

    to_keep = np.linspace(warm_up, sweeps - 1, n_samples).round()
    means, X_samples, Y_samples = [], [], []
    for stretch in np.array_split(np.arange(warm_up, sweeps), min(_STRETCHES, sweeps - warm_up)):
        mean: dict[str, Matrix] = {}
        for sweep in stretch.tolist():
            drawn = next(chain)
            mean = {name: mean.get(name, 0) + drawn[name] / len(stretch) for name in drawn}
            if sweep in to_keep:
                X_samples.append(drawn["X"].astype(np.float16))
                Y_samples.append(drawn["Y"].astype(np.float16))
            progress(sweep + 1, sweeps)
        means.append(mean)
    by_name = {name: np.array([mean[name] for mean in means]) for name in means[0]}
    return Summary(by_name, np.array(X_samples), np.array(Y_samples))
