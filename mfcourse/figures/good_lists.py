"""Figures for lesson 13: what makes a good list."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from mfcore.arrays import Vector
from mfcore.evaluation.results import ListQuality
from mfcourse.figures.canvas import BLUE, GREY, ORANGE, baseline, chart, panels, picture
from mfcourse.language import _


@picture
def error_against_lists(
    errors: Mapping[str, float], ndcgs: Mapping[str, float]
) -> tuple[Figure, str]:
    """Each model's RMSE beside its NDCG, with the winner of each in colour."""
    figure, (left, right) = panels(_("The model with the worst RMSE makes the best lists"), 2)
    for axes, values, best, label in (
        (left, errors, min(errors.values()), _("RMSE (lower is better)")),
        (right, ndcgs, max(ndcgs.values()), _("NDCG at 10 (higher is better)")),
    ):
        colours = [BLUE if value == best else "#BBBBBB" for value in values.values()]
        axes.bar_label(axes.bar(list(values), list(values.values()), color=colours), fmt="%.3f")
        axes.tick_params("x", labelsize=11)
        axes.set(xlabel=_("model"), ylabel=label)
        axes.margins(y=0.1)
    scores = "; ".join(
        _("{name} {rmse:.3f} and {ndcg:.3f}").format(name=name, rmse=errors[name], ndcg=ndcgs[name])
        for name in errors
    )
    return figure, _("Two bar charts, of RMSE and of NDCG: {scores}.").format(scores=scores)


@picture
def rated_and_blank(rated: Vector, blank: Vector) -> tuple[Figure, str]:
    """How the true stars are spread in the cells that were rated, and in the others."""
    figure, axes = chart(
        _("The ratings that we see are kinder than those that we do not"),
        _("stars"),
        _("share of cells"),
    )
    stars = np.arange(1, 6)
    for values, shift, colour, label in (
        (rated, -0.2, BLUE, _("rated: mean {rated:.1f}").format(rated=rated.mean())),
        (blank, 0.2, ORANGE, _("blank: mean {blank:.1f}").format(blank=blank.mean())),
    ):
        shares = (values[:, None] == stars).mean(axis=0)
        axes.bar(stars + shift, shares, 0.4, color=colour, label=label)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(loc="upper left")
    return figure, _(
        "Bars for 1 to 5 stars. The rated cells crowd at 4 and 5, with a mean of {rated:.1f}. The "
        "blanks peak at 3, with a mean of {blank:.1f}."
    ).format(rated=rated.mean(), blank=blank.mean())


@picture
def weight_trade_off(
    by_weight: Mapping[float, ListQuality], popular: ListQuality, n_films: int
) -> tuple[Figure, str]:
    """NDCG and variety at each popularity weight, against popularity alone."""
    figure, (left, right) = panels(
        _("The weight lifts NDCG to about popularity's level, and costs variety"), 2
    )
    ndcgs = [quality.ndcg for quality in by_weight.values()]
    variety = [quality.coverage * n_films for quality in by_weight.values()]
    for axes, values, level, label in (
        (left, ndcgs, popular.ndcg, _("NDCG at 10")),
        (right, variety, popular.coverage * n_films, _("different films in all the lists")),
    ):
        axes.plot(list(by_weight), values, marker="o", label="ALS")
        baseline(axes, level, _("popularity alone"))
        axes.set(xlabel=_("popularity weight w"), ylabel=label, ylim=(0, 1.1 * max(values)))
        axes.legend(loc="lower right")
    return figure, _(
        "As the weight grows, NDCG climbs from {first:.3f} and levels off near popularity's "
        "{popular:.3f}, while the number of different films falls from {start:.0f} to {end:.0f}."
    ).format(first=ndcgs[0], popular=popular.ndcg, start=variety[0], end=variety[-1])


@picture
def two_splits(by_split: Mapping[str, Mapping[str, ListQuality]]) -> tuple[Figure, str]:
    """Two models' NDCG under each way of holding ratings out."""
    figure, axes = chart(
        _("On each user's last films, both models lose over half of their NDCG"),
        _("ratings held out from each user"),
        _("NDCG at 10"),
    )
    places, in_words = np.arange(len(by_split)), []
    models = next(iter(by_split.values()))
    for name, shift, colour in zip(models, (-0.18, 0.18), (GREY, BLUE), strict=True):
        ndcgs = [row[name].ndcg for row in by_split.values()]
        axes.bar_label(axes.bar(places + shift, ndcgs, 0.36, color=colour, label=name), fmt="%.3f")
        in_words.append(
            _("{name} falls from {first:.3f} to {last:.3f}").format(
                name=name, first=ndcgs[0], last=ndcgs[-1]
            )
        )
    axes.set_xticks(places, list(by_split))
    axes.margins(y=0.1)
    axes.legend()
    first, second = in_words
    return figure, _(
        "Bars of NDCG. From a random split to one by time, {first}, and {second}."
    ).format(first=first, second=second)
