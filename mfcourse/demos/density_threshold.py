"""Lesson 4, live: drag the density and the rank across the threshold."""

import ipywidgets as widgets
from matplotlib.figure import Figure

from mfcore import FALLING_REG, als, rmse
from mfcore.worlds import independent_worlds
from mfcourse.demos.demo import Demo
from mfcourse.figures.canvas import BLUE, GREY, panels, picture, with_thousands
from mfcourse.figures.density_threshold import scatter_against_truth
from mfcourse.language import _

N_USERS, N_ITEMS = 300, 200
ITERATIONS = 70  # fewer than the lesson's 300, so that the figure keeps up with the slider


def threshold_demo() -> Demo:
    return Demo(
        _draw,
        {
            "percent": widgets.IntSlider(5, min=1, max=20, description=_("cells seen (%)")),
            "k": widgets.IntSlider(4, min=1, max=8, description=_("rank and k")),
            "falling": widgets.Checkbox(False, description=_("falling λ")),
        },
    )


@picture
def _draw(percent: int, k: int, falling: bool) -> tuple[Figure, str]:
    (world,) = independent_worlds(1, n_users=N_USERS, n_items=N_ITEMS, rank=k)
    seen = world.draws[-1] < percent / 100  # one set of draws, so dragging right only adds cells
    schedule = FALLING_REG if falling else FALLING_REG[-1:]
    each = ITERATIONS // len(schedule)
    P, Q = als(world.ratings(seen), n_factors=k, reg=schedule, iterations=each, random_state=1)
    predicted, truth = (P @ Q.T)[~seen], world.truth[~seen]
    ratio = rmse(predicted, truth) / world.truth.std()

    if round(ratio, 2) < 1:
        title = _("{percent}% seen, rank {k}: error ratio {ratio:.2f}, better than guessing 0")
    else:
        title = _("{percent}% seen, rank {k}: error ratio {ratio:.2f}, no better than guessing 0")
    title = title.format(percent=percent, k=k, ratio=ratio)
    figure, (count, cells) = panels(title, 2, height=4.2, width_ratios=(1, 2))
    ratings, unknowns = int(seen.sum()), k * (N_USERS + N_ITEMS - k)
    bars = count.bar([_("ratings"), _("unknowns")], [ratings, unknowns], color=[BLUE, GREY])
    count.bar_label(bars, fmt=with_thousands)
    count.set(
        title=_("{n_users} users × {n_items} items").format(n_users=N_USERS, n_items=N_ITEMS),
        ylabel=_("how many"),
        ylim=(0, 13_500),
    )
    count.set_yticks([])
    scatter_against_truth(cells, predicted, truth)
    method = _("a falling λ") if falling else f"λ = {schedule[0]}"
    cells.set_title(
        _("unseen cells after {iterations} iterations with {method}").format(
            iterations=ITERATIONS, method=method
        )
    )
    return figure, _(
        "Bars compare {ratings:,} ratings with {unknowns:,} unknowns, beside a scatter plot of "
        "prediction against truth on unseen cells. {title}."
    ).format(ratings=ratings, unknowns=unknowns, title=title)
