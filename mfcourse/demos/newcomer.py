"""Lesson 6: give a new user ratings, one at a time."""

from collections.abc import Sequence

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mfcore import ridge_step, rmse
from mfcore.arrays import Matrix, Vector
from mfcore.worlds import World
from mfcourse.demos.demo import Demo
from mfcourse.figures.canvas import Picture, baseline, panels, picture
from mfcourse.figures.cold_start import against_truth
from mfcourse.language import _, ngettext

MOST_RATINGS = 20


def predictions_so_far(Q: Matrix, reported: Vector, n_ratings: int, reg: float) -> Matrix:
    """Row n holds every item's prediction once the first n items have been rated."""
    return np.array([Q @ ridge_step(Q[:n], reported[:n], reg) for n in range(n_ratings + 1)])


@picture
def _progress(truth: Vector, predictions: Matrix) -> tuple[Figure, str]:
    errors = [rmse(predicted, truth) for predicted in predictions]
    n, guess = len(errors) - 1, rmse(0, truth)
    title = ngettext(
        "After {n} rating the error is {error:.2f}; guessing 0 scores {guess:.2f}",
        "After {n} ratings the error is {error:.2f}; guessing 0 scores {guess:.2f}",
        n,
    ).format(n=n, error=errors[-1], guess=guess)
    figure, (cells, curve) = panels(title, 2, height=4.2)
    # Fixed margins keep the panels still as the slider moves, and are quicker to draw.
    figure.set_layout_engine(None)
    figure.subplots_adjust(left=0.09, right=0.98, bottom=0.14, top=0.88, wspace=0.27)
    limit = 1.1 * float(np.abs([truth, *predictions]).max())
    against_truth(cells, truth, predictions[-1], limit)
    baseline(curve, guess, _("guessing 0"))
    curve.plot(errors, "o-", label=_("fold-in"))
    curve.set(xlabel=_("ratings given"), ylabel=_("RMSE on the other items"))
    curve.set(xlim=(-0.5, MOST_RATINGS + 0.5), ylim=(0, 1.3 * max(errors)))
    curve.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    curve.legend(loc="upper right", ncols=2)
    return figure, _(
        "One newcomer's predictions against the truth, and the error so far. {title}."
    ).format(title=title)


def newcomer_demo(world: World, Q: Matrix, newcomers: Sequence[int], reg: float = 0.1) -> Demo:
    """A newcomer rates items 0, 1, 2, … and is scored on those that the slider never reaches."""

    def draw(user: int, n_ratings: int) -> Picture:
        predictions = predictions_so_far(Q, world.noisy[user], n_ratings, reg)
        return _progress(world.truth[user, MOST_RATINGS:], predictions[:, MOST_RATINGS:])

    controls = {
        "n_ratings": widgets.IntSlider(8, min=0, max=MOST_RATINGS, description=_("ratings given")),
        "user": widgets.Dropdown(options=list(newcomers), description=_("user")),
    }
    return Demo(draw, controls)
