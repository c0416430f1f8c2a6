"""Figures for lesson 9: real ratings."""

import re
import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mfcore import MatrixFactorizationRecommender
from mfcore.arrays import Mask, Matrix, Positions
from mfcore.ranking.ranker import Recommendations
from mfcourse.figures.canvas import BLUE, GREEN, RED, SKY, baseline, chart, joined, panels, picture
from mfcourse.language import _


@picture
def long_tail(counts: Positions) -> tuple[Figure, str]:
    """Each film's number of ratings, from the most rated film to the least."""
    ordered, head = np.sort(counts)[::-1], round(len(counts) / 10)
    share = ordered[:head].sum() / ordered.sum()
    figure, axes = chart(
        _("A tenth of the films hold {share:.0%} of the ratings").format(share=share),
        _("films, from the most rated to the least"),
        _("ratings of the film"),
    )
    places = np.arange(1, len(ordered) + 1)
    axes.plot(places, ordered, color=BLUE)
    axes.fill_between(
        places[:head],
        ordered[:head],
        color=SKY,
        label=_("the head: {head:,} films").format(head=head),
    )
    baseline(
        axes,
        counts.mean(),
        _("if ratings were spread evenly: {mean:.0f} each").format(mean=counts.mean()),
    )
    once = int((counts == 1).sum())
    axes.annotate(
        _("{once:,} films have one rating").format(once=once),
        (len(counts) - once / 2, 1),
        (0, 55),
        textcoords="offset points",
        ha="center",
        arrowprops={"arrowstyle": "->"},
    )
    axes.set_ylim(bottom=0)
    axes.legend()
    return figure, _(
        "Ratings per film fall steeply from {most} for the most rated film into a long, flat tail. "
        "The first tenth of the films, shaded, hold {share:.0%} of the ratings."
    ).format(most=ordered[0], share=share)


@picture
def overfitting(model: MatrixFactorizationRecommender, to_beat: float) -> tuple[Figure, str]:
    """The learning curves that `fit(validation=...)` recorded, against the baseline's RMSE."""
    curve, best = model.validation_rmse, int(np.argmin(model.validation_rmse))
    figure, axes = chart(
        _(
            "The defaults are at their best after {best} epochs, and never reach the baseline"
        ).format(best=best),
        _("epoch"),
        _("RMSE (stars)"),
    )
    axes.plot(curve, color=RED, marker="o", markevery=[best], label=_("SGD, validation ratings"))
    baseline(axes, to_beat, _("baseline, validation ratings"))
    axes.plot(model.train_rmse, color=BLUE, linestyle=":", label=_("SGD, training ratings"))
    axes.legend(loc="center right", bbox_to_anchor=(1, 0.33))
    return figure, _(
        "The training RMSE falls to {train:.2f}. The validation RMSE dips to {lowest:.2f} at epoch "
        "{best}, then climbs to {last:.2f}, all the time above the baseline's {to_beat:.2f}."
    ).format(
        train=model.train_rmse[-1], lowest=curve[best], best=best, last=curve[-1], to_beat=to_beat
    )


@picture
def film_map(points: Matrix, titles: Sequence[str], series: Sequence[str]) -> tuple[Figure, str]:
    """Films in the plane. Those whose title starts with a name in `series` share a marker."""
    figure, axes = chart(
        _("From ratings alone, the films of a series end up side by side"),
        _("first direction"),
        _("second direction"),
        height=5.2,
    )
    # The sign of a singular vector is free: let each axis point to its farthest film.
    points = points * np.sign(points[np.abs(points).argmax(axis=0), [0, 1]])
    single = np.ones(len(titles), dtype=bool)
    for name, marker, colour in zip(series, "s^", (RED, GREEN), strict=True):
        chosen = np.array([title.startswith(name) for title in titles])
        axes.plot(*points[chosen].T, marker, markersize=8, color=colour, label=name, zorder=3)
        single &= ~chosen
    axes.plot(*points[single].T, "o", markersize=5, color=SKY)
    named = _name_the_outermost(axes, points, titles, single)
    axes.margins(0.14, 0.08)
    axes.legend(loc="upper right", frameon=True)
    return figure, _(
        "A scatter plot of {n} films. {series} each form a tight group. Around the edge lie "
        "{films}."
    ).format(n=len(titles), series=joined(series), films=", ".join(named[:6]))


def _name_the_outermost(
    axes: Axes, points: Matrix, titles: Sequence[str], wanted: Mask
) -> list[str]:
    """Write titles above the outer half of the points, wherever there is room."""
    places = points / np.ptp(points, axis=0)
    letter, line = 0.0145, 0.062  # about the size of the type, as a share of the map
    taken: list[tuple[float, float, float]] = []
    names = []
    for n in np.argsort(-np.linalg.norm(places, axis=1))[: len(places) // 2]:
        name, (x, y) = titles[n].split(" (")[0], places[n]
        half = letter * (len(name) + 1) / 2
        covers_a_point = any(abs(a - x) < half and 0.008 < b - y < line for a, b in places)
        covers_a_name = any(abs(a - x) < half + h and abs(b - y) < line for a, b, h in taken)
        if wanted[n] and not covers_a_point and not covers_a_name:
            axes.annotate(name, points[n], (0, 5), textcoords="offset points", ha="center", size=12)
            axes.plot(*points[n], "o", markersize=5, color=BLUE)
            taken.append((x, y, half))
            names.append(name)
    return names


@picture
def two_lists(mine: Recommendations, plain: Recommendations, n_rated: int) -> tuple[Figure, str]:
    """One person's list from ALS, beside the baseline's. Films on only one of them stand out."""
    shared = dict(mine).keys() & dict(plain).keys()
    figure, both = panels(
        _(
            "Films rated: {n_rated}. Your list differs from the baseline's "
            "in {differ} of {n} films (★)"
        ).format(n_rated=n_rated, differ=len(mine) - len(shared), n=len(mine)),
        2,
    )
    # Fixed margins, since working them out would double the time of a redraw.
    figure.set_layout_engine(None)
    figure.subplots_adjust(left=0.02, right=0.98, top=0.84, bottom=0.13, wspace=0.06)
    for axes, offers, name in zip(both, (mine, plain), ("ALS", _("baseline")), strict=True):
        colours = ["#E3E3E3" if title in shared else "#B5DDF5" for title in dict(offers)]
        axes.barh(range(len(offers)), list(dict(offers).values()), color=colours)
        for place, title in enumerate(dict(offers)):
            label = ("" if title in shared else "★ ") + _short(str(title))
            axes.text(0.06, place, label, va="center", size=12, parse_math=False)
        axes.set(title=name, xlabel=_("predicted stars"), xlim=(0, 5), yticks=[])
        axes.set_ylim(len(offers) - 0.5, -0.5)
    ours, theirs = ("; ".join(str(title) for title in dict(offers)) for offers in (mine, plain))
    return figure, _(
        "Two lists, best first. From ALS: {ours}. From the baseline: {theirs}."
    ).format(ours=ours, theirs=theirs)


def _short(title: str) -> str:
    """Without a second name in brackets, and cut to fit a panel."""
    return textwrap.shorten(re.sub(r" \(.*\) \(", " (", title), 44, placeholder="…")
