"""Lesson 5: how the error depends on the number of factors."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from mfcore.arrays import Matrix, Vector
from mfcourse.figures.canvas import BLUE, GREEN, GREY, ORANGE, RED, baseline, chart, picture

_LOOKS = ((RED, "o-"), (BLUE, "s--"), (GREEN, "^-."))


def _against_k(title: str, ylabel: str, ranks: Sequence[int]) -> tuple[Figure, Axes]:
    figure, axes = chart(title, "number of factors k (log scale)", ylabel)
    axes.set_xscale("log")
    axes.set_xticks(ranks, [str(k) for k in ranks])
    axes.minorticks_off()
    return figure, axes


def _ring_lowest(axes: Axes, ranks: Sequence[int], errors: Vector) -> None:
    axes.plot(ranks[int(errors.argmin())], errors.min(), "ko", markersize=16, fillstyle="none")


@picture
def plot_seen_and_unseen(
    ranks: Sequence[int], seen: Vector, unseen: Vector, noise: float
) -> tuple[Figure, str]:
    title = f"Past k = {ranks[int(unseen.argmin())]} the fit improves and the predictions get worse"
    figure, axes = _against_k(title, "RMSE", ranks)
    axes.plot(ranks, seen, "s--", color=ORANGE, label="seen cells, against the noisy ratings")
    axes.plot(ranks, unseen, "o-", color=BLUE, label="unseen cells, against the truth")
    baseline(axes, noise, "size of the noise")
    _ring_lowest(axes, ranks, unseen)
    axes.set_ylim(0)
    axes.legend()
    return figure, (
        "RMSE against k. On seen cells it falls all the way, to below the noise. On unseen "
        "cells it falls steeply to a minimum at the true rank and then rises."
    )


@picture
def plot_bias_and_variance(ranks: Sequence[int], parts: Matrix) -> tuple[Figure, str]:
    """`parts` has a row (bias², variance) for each k."""
    title = "Too few factors cost bias; too many cost variance"
    figure, axes = chart(title, "number of factors k", "mean squared error on unseen cells")
    names, (bias, variance) = [str(k) for k in ranks], parts.T
    axes.bar(names, bias, color=BLUE, label="bias²")
    tops = axes.bar(names, variance, bottom=bias, color=ORANGE, hatch="//", label="variance")
    axes.bar_label(tops, [f"{total:.2f}" for total in bias + variance], padding=2)
    axes.set_ylim(0, 1.1 * (bias + variance).max())
    axes.legend()
    return figure, (
        "Stacked bars of squared error for each k. The tall bars at small k are almost all "
        "bias; the bars that grow again at large k are mostly variance."
    )


@picture
def plot_validation(
    ranks: Sequence[int], training: Vector, validation: Vector, truth: Vector, noise: float
) -> tuple[Figure, str]:
    title = f"Validation finds k = {ranks[int(validation.argmin())]} without seeing the truth"
    figure, axes = _against_k(title, "RMSE", ranks)
    axes.plot(ranks, validation, "D-", color=GREEN, label="validation ratings")
    axes.plot(ranks, training, "s--", color=ORANGE, label="training ratings")
    axes.plot(ranks, truth, "o:", color=BLUE, label="the truth (unknown in real life)")
    baseline(axes, noise, "size of the noise")
    _ring_lowest(axes, ranks, validation)
    axes.set_ylim(0)
    axes.legend()
    return figure, (
        "Three curves of RMSE against k. The validation curve lies above the error against the "
        "truth, but has its minimum at the same k. The training curve only falls."
    )


@picture
def plot_k_by_reg(ranks: Sequence[int], regs: Sequence[float], grid: Matrix) -> tuple[Figure, str]:
    """`grid` holds a validation RMSE for each k (row) and λ (column)."""
    title = "The more spare factors, the larger the best λ (boxed)"
    figure, axes = chart(title, "λ", "number of factors k")
    image = axes.imshow(grid, cmap="Oranges", origin="lower", aspect="auto")
    for (row, column), error in np.ndenumerate(grid):
        colour = "w" if error > grid.min() + 0.65 * np.ptp(grid) else "k"
        axes.text(column, row, f"{error:.3f}", ha="center", va="center", color=colour)
    for row, column in enumerate(grid.argmin(axis=1)):
        axes.add_patch(Rectangle((column - 0.45, row - 0.42), 0.9, 0.84, fill=False, linewidth=2))
    axes.set_xticks(range(len(regs)), [f"{reg:g}" for reg in regs])
    axes.set_yticks(range(len(ranks)), [str(k) for k in ranks])
    figure.colorbar(image, label="validation RMSE")
    return figure, (
        "A grid of validation errors by k and λ, with the best of each row boxed. The boxes "
        "move to larger λ as k grows, and at the largest λ the rows are alike."
    )


@picture
def plot_best_k_by_density(
    ranks: Sequence[int], curves: Mapping[float, Vector], true_rank: int
) -> tuple[Figure, str]:
    """`curves` maps a density to the validation RMSE of each k."""
    title = "One world, three amounts of data: the best k (ringed) grows with the data"
    figure, axes = _against_k(title, "validation RMSE", ranks)
    for (density, errors), (colour, style) in zip(curves.items(), _LOOKS, strict=True):
        axes.plot(ranks, errors, style, color=colour, label=f"{density:.0%} seen")
        _ring_lowest(axes, ranks, errors)
    axes.axvline(true_rank, color=GREY, linestyle=":", label="true rank")
    axes.set_ylim(0)
    axes.legend(loc="lower left", ncols=4, columnspacing=1)
    return figure, (
        "Validation RMSE against k at three densities. The minimum moves to larger k as the "
        "density rises, and stays below the true rank."
    )
