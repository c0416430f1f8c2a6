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
from mfcourse.language import _


@picture
def bias_table(R: Matrix) -> tuple[Figure, str]:
    """A 3 × 3 table of stars that biases alone explain."""
    figure, (axes,) = panels(_("Three users who agree on the order, but not on the stars"), 1, 3.8)
    number_grid(
        axes, R, [_("generous"), _("average"), _("harsh")], [_("good"), _("fair"), _("poor")]
    )
    axes.set(xlabel=_("film"), ylabel=_("user"))
    rows = "; ".join(", ".join(f"{stars:g}" for stars in row) for row in R)
    return figure, _(
        "Stars from a generous, an average and a harsh user for a good, a fair and a poor film: "
        "{rows}. Each row is the one above it less one star."
    ).format(rows=rows)


@picture
def descent_paths(
    f: Callable[[float], float], paths: Mapping[float, Sequence[float]]
) -> tuple[Figure, str]:
    """The values of p that gradient descent visits on `f`, one panel for each learning rate."""
    title = _("Short steps creep, long steps zigzag, longer steps climb out")
    figure, all_axes = panels(title, len(paths), sharey=True)
    visited = np.concatenate([list(path) for path in paths.values()])
    grid = np.linspace(visited.min() - 0.2, visited.max() + 0.2, 100)
    for axes, (lr, path) in zip(all_axes, paths.items(), strict=True):
        heights = [f(p) for p in path]
        axes.plot(grid, [f(p) for p in grid], color=GREY, linewidth=1.4)
        axes.plot(path, heights, ".-", color=BLUE, linewidth=1.2, markersize=9)
        axes.plot(path[0], heights[0], "s", color=ORANGE, markersize=10, label=_("start"))
        axes.plot(path[-1], heights[-1], "*", color=RED, markersize=16, label=_("end"))
        axes.set(title=f"lr = {lr:g}", xlabel=_("Minh's p"))
    all_axes[0].set_ylabel(_("loss f(p)"))
    all_axes[0].legend(loc="upper center")
    ends = "; ".join(
        _("at lr = {lr:g} it ends at {end:.2f}").format(lr=lr, end=path[-1])
        for lr, path in paths.items()
    )
    return figure, _("Steps of gradient descent on a parabola, from p = 0: {ends}.").format(
        ends=ends
    )


@picture
def stochastic_paths(paths: Mapping[float, Sequence[float]], best: float) -> tuple[Figure, str]:
    """p after each single-rating step, at a long and a short learning rate."""
    figure, axes = chart(
        _("SGD hovers near the minimum; shorter steps hover closer, but later"),
        _("step (one rating each)"),
        _("Minh's p"),
    )
    for (lr, path), colour, marker in zip(paths.items(), (ORANGE, BLUE), "so", strict=True):
        axes.plot(path, color=colour, marker=marker, ms=4, linewidth=1.2, label=f"lr = {lr:g}")
    baseline(axes, best, _("the minimum, {best:.2f}").format(best=best))
    axes.legend(loc="lower right", ncols=3)
    long, short = paths
    return figure, _(
        "p against the step. At lr = {long:g} it jumps from one side of {best:.2f} to the other "
        "for ever. At lr = {short:g} it climbs slowly and then stays close."
    ).format(long=long, best=best, short=short)


@picture
def error_ladder(errors: Mapping[str, float]) -> tuple[Figure, str]:
    """The validation RMSE of the mean, of the biases, and of the whole model."""
    figure, axes = chart(
        _("Biases lower the error, and tastes lower it again"),
        _("validation RMSE (stars)"),
        _("model"),
        3.6,
    )
    bars = axes.barh(list(errors), list(errors.values()), color=[GREY, ORANGE, BLUE], height=0.6)
    axes.bar_label(bars, fmt="%.2f", padding=4)
    axes.invert_yaxis()
    axes.margins(x=0.08)
    listed = "; ".join(f"{name}, {error:.2f}" for name, error in errors.items())
    return figure, _("Three bars of validation RMSE: {listed}.").format(listed=listed)


@picture
def two_starts(random: Sequence[float], zero: Sequence[float]) -> tuple[Figure, str]:
    """The training RMSE by epoch, from small random factors and from zeros."""
    figure, axes = chart(
        _("Factors that start at zero never move: only the biases learn"),
        _("epoch"),
        _("training RMSE (stars)"),
    )
    axes.plot(zero, "--", color=ORANGE, label=_("P and Q start at zero"))
    axes.plot(random, color=BLUE, label=_("P and Q start small and random"))
    axes.set_ylim(bottom=0)
    axes.legend(loc="center right")
    return figure, _(
        "Training RMSE by epoch. From a random start it falls to {random:.2f}; from zeros it "
        "stalls at {zero:.2f}."
    ).format(random=random[-1], zero=zero[-1])
