"""Lesson 3: one ridge step, the loss that ALS descends, and what it leaves undecided."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from mfcore.arrays import Matrix, Vector
from mfcourse.figures.canvas import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    RED,
    baseline,
    chart,
    panels,
    picture,
    with_thousands,
)
from mfcourse.language import _


@picture
def ridge_parabolas(
    loss: Callable[[Vector, float], Vector], best: Mapping[float, float]
) -> tuple[Figure, str]:
    """Minh's `loss(p, λ)` for each λ in `best`, which maps it to the best p."""
    figure, axes = chart(
        _("A larger λ pulls Minh's best p towards 0"), _("Minh's taste p"), _("his loss")
    )
    p = np.linspace(-0.2, 1.6, 200)
    styles = zip(best.items(), (GREEN, BLUE, RED), (":", "-", "--"), "sDo", strict=True)
    for (reg, lowest), colour, dash, marker in styles:
        axes.plot(p, loss(p, reg), dash, color=colour, label=f"λ = {reg:g}: p = {lowest:.3f}")
        axes.plot(lowest, loss(np.array([lowest]), reg), marker, color=colour, markersize=9)
    axes.set_ylim(-0.15, 3.2)
    axes.legend(loc="upper center", bbox_to_anchor=(0.4, 1))
    places = ", ".join(
        _("p = {lowest:.3f} for λ = {reg:g}").format(lowest=lowest, reg=reg)
        for reg, lowest in best.items()
    )
    return figure, _(
        "Three parabolas of Minh's loss against p. They are lowest at {places}."
    ).format(places=places)


@picture
def loss_surface(
    loss: Callable[[Matrix, Matrix], Matrix], paths: Sequence[Matrix], best: float
) -> tuple[Figure, str]:
    """Contours of `loss(p, q)` with ALS's `paths`, and the cut through the minima ±(best, best)."""
    figure, (above, cut) = panels(_("The loss has two valleys, and the start decides which"), 2)
    grid = np.linspace(-3.2, 3.2, 161)
    p, q = np.meshgrid(grid, grid)
    heights = np.log(loss(p, q))
    above.contourf(p, q, heights, levels=12, cmap="Blues_r", alpha=0.6)
    above.plot(grid, grid, "--", color=GREY, linewidth=1.2)
    for path in paths:
        above.plot(*path.T, color=RED, linewidth=1.8)
        above.plot(*path[0], "o", color=RED)
        above.annotate(_("start"), path[0], (0, 8), textcoords="offset points", ha="center")
    ends = np.array([-best, best])
    above.plot(ends, ends, "*", color="k", markersize=13)
    above.set(xlabel="p", ylabel="q", aspect="equal", title=_("From above (darker is lower)"))

    line = np.linspace(-2.1, 2.1, 200)
    cut.plot(line, loss(line, line), color=BLUE)
    cut.plot(ends, loss(ends, ends), "*", color="k", markersize=13)
    cut.set(xlabel="p = q", ylabel=_("loss"), title=_("Along the dashed line"), ylim=(0, None))
    return figure, _(
        "Left: a map of the loss over p and q, with two curved valleys in opposite corners. Two "
        "ALS paths move in horizontal and vertical steps, each to the bottom of a different "
        "valley. Right: along the line p = q the loss is shaped like a W, with a hump at 0."
    )


@picture
def turned_factors(first: Matrix, second: Matrix, turned: Matrix) -> tuple[Figure, str]:
    """The item vectors of two runs, and the second run's `turned` onto the first's."""
    title = _("Two starts find the same map of the films, on different axes")
    figure, (left, middle, right) = panels(title, 3, 4.2, sharex=True, sharey=True)
    for axes in (left, right):
        axes.plot(*first.T, "o", color=BLUE, markerfacecolor="none", markersize=10)
    middle.plot(*second.T, "x", color=RED, markeredgewidth=2)
    right.plot(*turned.T, "x", color=RED, markeredgewidth=2)
    reach = 1.2 * np.linalg.norm(first, axis=1).max()
    farthest = int(np.linalg.norm(first, axis=1).argmax())
    names = (_("seed 0"), _("seed 1"), _("seed 1 turned onto seed 0"))
    for axes, Q, name in zip((left, middle, right), (first, second, turned), names, strict=True):
        axes.plot([0, Q[farthest, 0]], [0, Q[farthest, 1]], color=GREY, linewidth=1.2, zorder=1)
        axes.set(xlabel=_("factor 1"), title=name, box_aspect=1)
        axes.set(xlim=(-reach, reach), ylim=(-reach, reach))
    left.set_ylabel(_("factor 2"))
    left.legend([left.lines[-1]], [_("to the same film")], loc="upper left", fontsize=11)
    return figure, _(
        "Three scatter plots of {n} film vectors. Those from seeds 0 and 1 lie in different "
        "places. Once seed 1's are turned, each falls on its partner from seed 0."
    ).format(n=len(first))


@picture
def many_starts(plenty: Matrix, few: Matrix) -> tuple[Figure, str]:
    """The loss by half-step, one row a start, on a well-filled table and on a sparse one."""
    figure, both = panels(_("With few ratings, where ALS ends depends on where it starts"), 2)
    cases = zip(
        both, (plenty, few), (_("70% filled"), _("30% filled")), (BLUE, ORANGE), strict=True
    )
    for axes, curves, name, colour in cases:
        axes.loglog(np.arange(1, curves.shape[1]), curves[:, 1:].T, color=colour, linewidth=1.3)
        baseline(axes, curves[:, -1].min(), _("lowest loss found"))
        axes.set(
            xlabel=_("half-step (log scale)"),
            title=_("{name}, {n} starts").format(name=name, n=len(curves)),
        )
        ticks, counts = [40, 60, 100, 200, 400], [1, 10, 100, 1000]
        axes.set_yticks(ticks, map(str, ticks))
        axes.yaxis.set_minor_formatter(NullFormatter())
        axes.set_xticks(counts, map(with_thousands, counts))
        axes.set_ylim(0.85 * few.min(), 1.2 * plenty[:, 1:].max())
        axes.legend()
    both[0].set_ylabel(_("loss (log scale)"))
    return figure, _(
        "Falling loss curves from {n} starts. With 70% of the cells filled they all end at "
        "{loss:.0f}. With 30% they level off at different heights, from {low:.0f} to {high:.0f}."
    ).format(n=len(few), loss=plenty[:, -1].min(), low=few[:, -1].min(), high=few[:, -1].max())
