"""Lesson 2: the SVD of a full table, and what filling the blanks does to it."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from mfcore.arrays import Vector
from mfcourse.figures.canvas import BLUE, GREEN, GREY, ORANGE, RED, baseline, chart, panels, picture
from mfcourse.language import _

# Filled with 0, filled with the mean, observed cells only: always in this order.
_METHOD_STYLES = ((RED, "s"), (ORANGE, "^"), (BLUE, "o"))


@picture
def draw_singular_values(values: Vector, k: int, shown: int = 20) -> tuple[Figure, str]:
    """The largest singular values, with the first `k` marked as the pattern."""
    figure, axes = chart(
        _("{k} layers stand far above the rest").format(k=k),
        _("layer (the {shown} strongest of {n})").format(shown=shown, n=len(values)),
        _("singular value"),
    )
    layers = np.arange(1, shown + 1)
    axes.bar(layers[:k], values[:k], color=BLUE, label=_("tastes"))
    axes.bar(layers[k:], values[k:shown], color="w", edgecolor=GREY, hatch="//", label=_("noise"))
    axes.set_xticks(layers)
    axes.legend()
    return figure, _(
        "A bar chart of the {shown} largest singular values. The first {k} lie between {low:.0f} "
        "and {high:.0f}; the others are {rest:.0f} or less."
    ).format(shown=shown, k=k, low=values[k - 1], high=values[0], rest=values[k])


@picture
def draw_predictions(
    truth: Vector, predictions: Mapping[str, Vector], most: int = 1500
) -> tuple[Figure, str]:
    """Predicted against true scores for a sample of hidden cells, a panel for each method."""
    title = _("Only the fit to the observed cells follows the truth")
    figure, all_axes = panels(title, len(predictions), height=4.2, sharey=True)
    sample = np.random.default_rng(0).permutation(len(truth))[:most]
    methods = zip(all_axes, predictions.items(), _METHOD_STYLES, strict=True)
    for axes, (label, predicted), (colour, _marker) in methods:
        axes.scatter(truth[sample], predicted[sample], s=7, color=colour, alpha=0.5, linewidths=0)
        axes.axline((0, 0), slope=1, color=GREY, linestyle="--", linewidth=1.4, label=_("perfect"))
        axes.set(title=label, xlabel=_("true score (stars)"), xlim=(-0.5, 6.5), ylim=(-0.5, 6.5))
        axes.set(xticks=range(7), yticks=range(7))
    all_axes[0].set_ylabel(_("prediction (stars)"))
    all_axes[0].legend(loc="upper left")
    return figure, _(
        "Three scatter plots of predicted against true score. Filled with 0, the points lie far "
        "below the diagonal. Filled with the mean, they form an almost flat band near 3. Fitted "
        "to the observed cells only, they follow the diagonal."
    )


@picture
def draw_filling_errors(
    densities: Sequence[float], errors: Mapping[str, Sequence[float]], guessing: float
) -> tuple[Figure, str]:
    """The error of each method at each density, against that of `guessing` the mean."""
    figure, axes = chart(
        _("The emptier the table, the worse the SVD predicts after filling"),
        _("cells observed (%)"),
        _("RMSE on hidden cells (stars)"),
    )
    percent = 100 * np.array(densities)
    for (label, values), (colour, marker) in zip(errors.items(), _METHOD_STYLES, strict=True):
        axes.plot(percent, values, color=colour, marker=marker, markersize=8, label=label)
    baseline(axes, guessing, _("always guess the mean"))
    axes.set(xlim=(0, 100), ylim=(0, None))
    axes.legend()
    ends = "; ".join(
        _("{label}: {first:.2f} to {last:.2f}").format(label=label, first=v[0], last=v[-1])
        for label, v in errors.items()
    )
    return figure, _(
        "RMSE as the observed share grows from {first:.0f}% to {last:.0f}%. {ends}. Guessing the "
        "mean scores {guessing:.2f}."
    ).format(first=percent[0], last=percent[-1], ends=ends, guessing=guessing)


@picture
def draw_loss_parts(stars: Vector, errors: Vector, penalties: Vector) -> tuple[Figure, str]:
    """The loss of fits that differ only in the `stars` that they predict for Minh."""
    best = int(np.argmin(errors + penalties))
    figure, axes = chart(
        _("The errors cannot choose; the penalty picks {stars:g} stars").format(stars=stars[best]),
        _("stars that the factors predict for Minh and film B"),
        _("loss"),
    )
    axes.plot(stars, errors + penalties, color=BLUE, label=_("squared errors + penalty"))
    axes.plot(stars, errors, color=GREEN, linestyle="--", label=_("squared errors alone"))
    lowest = errors[best] + penalties[best]
    axes.plot(stars[best], lowest, "o", color=BLUE, markersize=10)
    axes.annotate(
        _("lowest"), (stars[best], lowest), (0, -24), textcoords="offset points", ha="center"
    )
    axes.set_xticks(range(1, 6))
    axes.legend(loc="center left")
    return figure, _(
        "The squared errors are a flat line at 0 for every prediction from 1 to 5 stars. With the "
        "penalty added the curve is a shallow V, lowest at {stars:g} stars."
    ).format(stars=stars[best])
