"""Lesson 2: the SVD of a full table, and what filling the blanks does to it."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from mfcore.arrays import Vector
from mfcourse.figures.canvas import BLUE, GREEN, GREY, ORANGE, RED, baseline, chart, panels, picture

# Filled with 0, filled with the mean, observed cells only: always in this order.
_METHOD_STYLES = ((RED, "s"), (ORANGE, "^"), (BLUE, "o"))


@picture
def draw_singular_values(values: Vector, k: int, shown: int = 20) -> tuple[Figure, str]:
    """The largest singular values, with the first `k` marked as the pattern."""
    figure, axes = chart(
        f"{k} layers stand far above the rest",
        f"layer (the {shown} strongest of {len(values)})",
        "singular value",
    )
    layers = np.arange(1, shown + 1)
    axes.bar(layers[:k], values[:k], color=BLUE, label="tastes")
    axes.bar(layers[k:], values[k:shown], color="w", edgecolor=GREY, hatch="//", label="noise")
    axes.set_xticks(layers)
    axes.legend()
    return figure, (
        f"A bar chart of the {shown} largest singular values. The first {k} lie between "
        f"{values[k - 1]:.0f} and {values[0]:.0f}; the others are {values[k]:.0f} or less."
    )


@picture
def draw_predictions(
    truth: Vector, predictions: Mapping[str, Vector], most: int = 1500
) -> tuple[Figure, str]:
    """Predicted against true scores for a sample of hidden cells, a panel for each method."""
    title = "Only the fit to the observed cells follows the truth"
    figure, all_axes = panels(title, len(predictions), height=4.2, sharey=True)
    sample = np.random.default_rng(0).permutation(len(truth))[:most]
    methods = zip(all_axes, predictions.items(), _METHOD_STYLES, strict=True)
    for axes, (label, predicted), (colour, _) in methods:
        axes.scatter(truth[sample], predicted[sample], s=7, color=colour, alpha=0.5, linewidths=0)
        axes.axline((0, 0), slope=1, color=GREY, linestyle="--", linewidth=1.4, label="perfect")
        axes.set(title=label, xlabel="true score (stars)", xlim=(-0.5, 6.5), ylim=(-0.5, 6.5))
        axes.set(xticks=range(7), yticks=range(7))
    all_axes[0].set_ylabel("prediction (stars)")
    all_axes[0].legend(loc="upper left")
    return figure, (
        "Three scatter plots of predicted against true score. Filled with 0, the points lie "
        "far below the diagonal. Filled with the mean, they form an almost flat band near 3. "
        "Fitted to the observed cells only, they follow the diagonal."
    )


@picture
def draw_filling_errors(
    densities: Sequence[float], errors: Mapping[str, Sequence[float]], guessing: float
) -> tuple[Figure, str]:
    """The error of each method at each density, against that of `guessing` the mean."""
    figure, axes = chart(
        "The emptier the table, the worse the SVD predicts after filling",
        "cells observed (%)",
        "RMSE on hidden cells (stars)",
    )
    percent = 100 * np.array(densities)
    for (label, values), (colour, marker) in zip(errors.items(), _METHOD_STYLES, strict=True):
        axes.plot(percent, values, color=colour, marker=marker, markersize=8, label=label)
    baseline(axes, guessing, "always guess the mean")
    axes.set(xlim=(0, 100), ylim=(0, None))
    axes.legend()
    ends = "; ".join(f"{label}: {v[0]:.2f} to {v[-1]:.2f}" for label, v in errors.items())
    return figure, (
        f"RMSE as the observed share grows from {percent[0]:.0f}% to {percent[-1]:.0f}%. "
        f"{ends}. Guessing the mean scores {guessing:.2f}."
    )


@picture
def draw_loss_parts(stars: Vector, errors: Vector, penalties: Vector) -> tuple[Figure, str]:
    """The loss of fits that differ only in the `stars` that they predict for Minh."""
    best = int(np.argmin(errors + penalties))
    figure, axes = chart(
        f"The errors cannot choose; the penalty picks {stars[best]:g} stars",
        "stars that the factors predict for Minh and film B",
        "loss",
    )
    axes.plot(stars, errors + penalties, color=BLUE, label="squared errors + penalty")
    axes.plot(stars, errors, color=GREEN, linestyle="--", label="squared errors alone")
    lowest = errors[best] + penalties[best]
    axes.plot(stars[best], lowest, "o", color=BLUE, markersize=10)
    axes.annotate(
        "lowest", (stars[best], lowest), (0, -24), textcoords="offset points", ha="center"
    )
    axes.set_xticks(range(1, 6))
    axes.legend(loc="center left")
    return figure, (
        "The squared errors are a flat line at 0 for every prediction from 1 to 5 stars. "
        f"With the penalty added the curve is a shallow V, lowest at {stars[best]:g} stars."
    )
