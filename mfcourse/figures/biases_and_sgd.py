"""Figures for lesson 7: biases, and walking downhill."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from mfcore.arrays import Matrix
from mfcourse.figures.canvas import (
    BLUE,
    GREY,
    ORANGE,
    RED,
    baseline,
    chart,
    number_grid,
    panels,
    picture,
)


@picture
def bias_table(R: Matrix) -> tuple[Figure, str]:
    """A 3 × 3 table of stars that biases alone explain."""
    figure, (axes,) = panels("Three users who agree on the order, but not on the stars", 1, 3.8)
    number_grid(axes, R, ["generous", "average", "harsh"], ["good", "fair", "poor"])
    axes.set(xlabel="film", ylabel="user")
    rows = "; ".join(", ".join(f"{stars:g}" for stars in row) for row in R)
    return figure, (
        f"Stars from a generous, an average and a harsh user for a good, a fair and a poor film: "
        f"{rows}. Each row is the one above it less one star."
    )


@picture
def descent_paths(
    f: Callable[[float], float], paths: Mapping[float, Sequence[float]]
) -> tuple[Figure, str]:
    """The values of p that gradient descent visits on `f`, one panel for each learning rate."""
    title = "Short steps creep, long steps zigzag, longer steps climb out"
    figure, all_axes = panels(title, len(paths), sharey=True)
    visited = np.concatenate([list(path) for path in paths.values()])
    grid = np.linspace(visited.min() - 0.2, visited.max() + 0.2, 100)
    for axes, (lr, path) in zip(all_axes, paths.items(), strict=True):
        heights = [f(p) for p in path]
        axes.plot(grid, [f(p) for p in grid], color=GREY, linewidth=1.4)
        axes.plot(path, heights, ".-", color=BLUE, linewidth=1.2, markersize=9)
        axes.plot(path[0], heights[0], "s", color=ORANGE, markersize=10, label="start")
        axes.plot(path[-1], heights[-1], "*", color=RED, markersize=16, label="end")
        axes.set(title=f"lr = {lr:g}", xlabel="Minh's p")
    all_axes[0].set_ylabel("loss f(p)")
    all_axes[0].legend(loc="upper center")
    ends = "; ".join(f"at lr = {lr:g} it ends at {path[-1]:.2f}" for lr, path in paths.items())
    return figure, f"Steps of gradient descent on a parabola, from p = 0: {ends}."


@picture
def stochastic_paths(paths: Mapping[float, Sequence[float]], best: float) -> tuple[Figure, str]:
    """p after each single-rating step, at a long and a short learning rate."""
    figure, axes = chart(
        "SGD hovers near the minimum; shorter steps hover closer, but later",
        "step (one rating each)",
        "Minh's p",
    )
    for (lr, path), colour, marker in zip(paths.items(), (ORANGE, BLUE), "so", strict=True):
        axes.plot(path, color=colour, marker=marker, ms=4, linewidth=1.2, label=f"lr = {lr:g}")
    baseline(axes, best, f"the minimum, {best:.2f}")
    axes.legend(loc="lower right", ncols=3)
    long, short = paths
    return figure, (
        f"p against the step. At lr = {long:g} it jumps from one side of {best:.2f} to the other "
        f"for ever. At lr = {short:g} it climbs slowly and then stays close."
    )


@picture
def error_ladder(errors: Mapping[str, float]) -> tuple[Figure, str]:
    """The validation RMSE of the mean, of the biases, and of the whole model."""
    figure, axes = chart(
        "Biases lower the error, and tastes lower it again", "validation RMSE (stars)", "model", 3.6
    )
    bars = axes.barh(list(errors), list(errors.values()), color=[GREY, ORANGE, BLUE], height=0.6)
    axes.bar_label(bars, fmt="%.2f", padding=4)
    axes.invert_yaxis()
    axes.margins(x=0.08)
    listed = "; ".join(f"{name}, {error:.2f}" for name, error in errors.items())
    return figure, f"Three bars of validation RMSE: {listed}."


@picture
def two_starts(random: Sequence[float], zero: Sequence[float]) -> tuple[Figure, str]:
    """The training RMSE by epoch, from small random factors and from zeros."""
    figure, axes = chart(
        "Factors that start at zero never move: only the biases learn",
        "epoch",
        "training RMSE (stars)",
    )
    axes.plot(zero, "--", color=ORANGE, label="P and Q start at zero")
    axes.plot(random, color=BLUE, label="P and Q start small and random")
    axes.set_ylim(bottom=0)
    axes.legend(loc="center right")
    return figure, (
        f"Training RMSE by epoch. From a random start it falls to {random[-1]:.2f}; "
        f"from zeros it stalls at {zero[-1]:.2f}."
    )
