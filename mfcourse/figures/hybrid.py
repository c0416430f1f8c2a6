"""Lesson 10: content, collaboration and their blend, in the three cold starts."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mfcore.arrays import Vector
from mfcourse.figures.canvas import BLUE, GREEN, GREY, ORANGE, RED, baseline, chart, picture

# Each model keeps its colour, marker and dash throughout the lesson.
_LOOKS = {
    "baseline": (GREY, "--"),
    "content": (ORANGE, "s-."),
    "ALS": (BLUE, "^:"),
    "hybrid": (GREEN, "o-"),
}


def _draw_model(axes: Axes, name: str, x: Sequence[int], y: Vector) -> None:
    colour, style = _LOOKS[name]
    axes.plot(x, y, style, color=colour, label=name, markersize=7)


def _gains(axes: Axes, places: Sequence[object], errors: Mapping[str, Vector]) -> None:
    """How far each model's error is below the baseline's, at evenly spaced places."""
    baseline(axes, 0, "baseline")
    for name, error in errors.items():
        if name != "baseline":
            _draw_model(axes, name, range(len(places)), errors["baseline"] - error)
    axes.set_xticks(range(len(places)), map(str, places))
    axes.legend(loc="lower left")


@picture
def genre_tastes(genres: Sequence[str], shared: Vector, own: Vector) -> tuple[Figure, str]:
    """What each genre adds to a rating: for everyone, and for one user."""
    title = "A user's taste is the shared taste plus their own departure from it"
    figure, axes = chart(title, "genre", "stars that the genre adds", height=5)
    order = np.argsort(-shared)
    names, places = [genres[g] for g in order], np.arange(len(order))
    axes.axhline(0, color=GREY, linewidth=1)
    axes.bar(places, shared[order], color=BLUE, alpha=0.55, label="everyone: $w$")
    axes.vlines(places, shared[order], own[order], color=RED, linewidth=1.2)
    axes.plot(places, own[order], "D", color=RED, label="this user: $w + p_u$")
    axes.set_xticks(places, names, rotation=45, ha="right", rotation_mode="anchor")
    axes.legend(loc="upper right")
    return figure, (
        f"Bars of the shared weight of each genre, from {names[0]}, the highest, to {names[-1]}, "
        "the lowest. A diamond above or below each bar marks one user's weight."
    )


@picture
def switch_over(groups: Sequence[str], errors: Mapping[str, Vector]) -> tuple[Figure, str]:
    """`errors` holds each model's RMSE for each group of films, least rated first."""
    title = "ALS overtakes content after about two ratings; the blend keeps up with both"
    figure, axes = chart(title, "ratings of the film in training", "gain over the baseline (RMSE)")
    _gains(axes, groups, errors)
    return figure, (
        "Gain over the baseline against a film's number of ratings. Content starts highest and "
        "falls below the baseline at two ratings. ALS stays a little above the baseline. "
        "The hybrid is on or above both curves."
    )


@picture
def new_user(counts: Sequence[int], errors: Mapping[str, Vector]) -> tuple[Figure, str]:
    """Each model's RMSE after a newcomer has given each number of ratings."""
    title = "A newcomer's first ratings help the baseline almost as much as the hybrid"
    figure, axes = chart(title, "ratings that the newcomer has given", "RMSE on their other films")
    for name, error in errors.items():
        _draw_model(axes, name, counts, error)
    axes.legend(loc="upper right")
    return figure, (
        "Error against the number of ratings given. The baseline, ALS and the hybrid fall "
        f"together, the hybrid from {errors['hybrid'][0]:.2f} to {errors['hybrid'][-1]:.2f}. "
        "Content falls too, but stays above them."
    )


@picture
def new_system(sizes: Sequence[int], errors: Mapping[str, Vector]) -> tuple[Figure, str]:
    """Each model's RMSE when the whole system has each number of ratings."""
    title = "In a young system only the blend is clearly ahead of the baseline"
    figure, axes = chart(title, "ratings in the whole system", "gain over the baseline (RMSE)")
    _gains(axes, [f"{size:,}" for size in sizes], errors)
    return figure, (
        "Gain over the baseline against the size of the system. The hybrid leads throughout. "
        "Content starts level with the baseline and falls behind. ALS stays level with the "
        "baseline until the largest sizes."
    )
