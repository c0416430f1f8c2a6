"""The three experiments of lessons 4 to 6. With no arguments, each gives the published figures.

Pass a world to repeat one elsewhere:

    [density_experiment(world) for world in independent_worlds(10)]

Errors on unseen cells are against the noise-free truth; on seen cells, against
the noisy values that ALS was given.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mfcore import settings
from mfcore.arrays import Mask, Matrix, Vector
from mfcore.evaluation.errors import rmse
from mfcore.models.plain_als import als
from mfcore.settings import Progress
from mfcore.worlds import DENSITIES, World, draw_world, independent_worlds, textbook_world

__all__ = [
    "DENSITIES",
    "RANKS",
    "ColdStartResult",
    "DensityResult",
    "RankResult",
    "World",
    "cold_start_experiment",
    "density_experiment",
    "draw_world",
    "independent_worlds",
    "rank_experiment",
    "textbook_world",
]

RANKS = (1, 2, 3, 4, 6, 10, 20)


class DensityResult(NamedTuple):
    """One entry for each density. `ratio` is `unseen` over the truth's sd: 1 is a blind guess."""

    densities: Vector
    ratings_per_user: Vector
    unseen: Vector
    ratio: Vector


class RankResult(NamedTuple):
    """One entry for each k. `unseen_noisy` scores the unseen cells against noisy values."""

    ranks: tuple[int, ...]
    unseen: Vector
    seen: Vector
    unseen_noisy: Vector


class ColdStartResult(NamedTuple):
    """RMSE and mean ‖p‖ of old and new users. `guess_rmse` is guessing 0 for the new ones."""

    old_rmse: float
    new_rmse: float
    old_norm: float
    new_norm: float
    guess_rmse: float


def density_experiment(
    world: World | None = None,
    densities: Sequence[float] = DENSITIES,
    n_factors: int = 4,
    reg: float | Sequence[float] = 0.1,
    iterations: int = 300,
    random_state: int = 1,
    *,
    progress: Progress | None = None,
) -> DensityResult:
    """How the error on unseen cells depends on the share of cells seen, for these `densities`."""
    world = world or textbook_world()
    report = settings.progress(progress)
    per_user, unseen = [], []
    for density in densities:
        seen = world.observed(density)
        _, predicted = _complete(world, seen, n_factors, reg, iterations, random_state)
        per_user.append(seen.sum(axis=1).mean())
        unseen.append(rmse(predicted[~seen], world.truth[~seen]))
        report(len(unseen), len(densities))
    errors = np.array(unseen)
    return DensityResult(
        np.array(densities), np.array(per_user), errors, errors / world.truth.std()
    )


def rank_experiment(
    world: World | None = None,
    ranks: Sequence[int] = RANKS,
    density: float = 0.3,
    reg: float | Sequence[float] = 0.1,
    iterations: int = 300,
    random_state: int = 2,
    *,
    progress: Progress | None = None,
) -> RankResult:
    """How the errors on seen and unseen cells depend on k, for each k in `ranks`."""
    world = world or textbook_world()
    seen = world.observed(density)
    errors, report = np.empty((3, len(ranks))), settings.progress(progress)
    for n, k in enumerate(ranks):
        _, predicted = _complete(world, seen, k, reg, iterations, random_state)
        errors[:, n] = (
            rmse(predicted[~seen], world.truth[~seen]),
            rmse(predicted[seen], world.noisy[seen]),
            rmse(predicted[~seen], world.noisy[~seen]),
        )
        report(n + 1, len(ranks))
    return RankResult(tuple(ranks), *errors)


def cold_start_experiment(
    world: World | None = None,
    n_new_users: int = 10,
    density: float = 0.3,
    n_factors: int = 4,
    reg: float | Sequence[float] = 0.1,
    iterations: int = 300,
    random_state: int = 3,
    *,
    progress: Progress | None = None,
) -> ColdStartResult:
    """What ALS predicts for the last `n_new_users`, whose ratings are all taken away."""
    world = world or textbook_world()
    n_old = len(world.P) - settings.whole_number("n_new_users", n_new_users, 1, len(world.P) - 1)
    old, new = slice(None, n_old), slice(n_old, None)
    seen = world.observed(density)
    seen[new] = False
    P, predicted = _complete(world, seen, n_factors, reg, iterations, random_state, progress)
    norms = np.linalg.norm(P, axis=1)
    return ColdStartResult(
        old_rmse=rmse(predicted[old][~seen[old]], world.truth[old][~seen[old]]),
        new_rmse=rmse(predicted[new], world.truth[new]),
        old_norm=float(norms[old].mean()),
        new_norm=float(norms[new].mean()),
        guess_rmse=rmse(0, world.truth[new]),
    )


def _complete(
    world: World,
    seen: Mask,
    k: int,
    reg: float | Sequence[float],
    iterations: int,
    seed: int,
    progress: Progress | None = None,
) -> tuple[Matrix, Matrix]:
    """P, and the whole matrix as ALS predicts it from the seen cells."""
    P, Q = als(world.ratings(seen), None, None, k, reg, iterations, seed, progress=progress)
    return P, P @ Q.T
