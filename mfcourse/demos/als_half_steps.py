"""Lesson 3: ALS on the three friends, one half-step at a time."""

from collections.abc import Sequence
from functools import partial

import ipywidgets as widgets
from matplotlib.figure import Figure

from mfcore import Ratings, als_steps, loss
from mfcore.algorithms.als import ALSState
from mfcore.arrays import Matrix
from mfcourse.demos.demo import Demo
from mfcourse.figures.canvas import BLUE, GREY, RED, number_grid, panels, picture
from mfcourse.figures.friends import FILMS, NAMES
from mfcourse.language import _

ITERATIONS = 5


def _labels(names: Sequence[str], symbol: str, factors: Matrix) -> list[str]:
    pairs = zip(names, factors[:, 0], strict=True)
    return [f"{name}\n{symbol} = {value:z.2f}".replace("-", "−") for name, value in pairs]


@picture
def _moment(states: Sequence[ALSState], losses: Sequence[float], step: int) -> tuple[Figure, str]:
    P, Q = states[step][:2]
    title = _("The start: small random factors, and a loss of {loss:.3f}").format(loss=losses[0])
    if step:
        held, solved = ("Q", "P") if step % 2 else ("P", "Q")
        title = _(
            "Half-step {step}: {held} held, {solved} solved; loss {before:.3f} → {after:.3f}"
        ).format(step=step, held=held, solved=solved, before=losses[step - 1], after=losses[step])
    figure, (table, curve) = panels(title, 2, 4.2)

    predicted = 3 + P @ Q.T
    number_grid(table, predicted, _labels(NAMES, "p", P), _labels(FILMS, "q", Q), decimals=2)
    table.set_title(_("stars predicted"))
    table.tick_params(labelsize=11)
    if step:
        # Mark the side that has just been solved.
        for label in table.get_yticklabels() if step % 2 else table.get_xticklabels():
            label.set(color=RED, fontweight="bold")

    curve.plot(losses, ":", color=GREY, linewidth=1.4)
    curve.plot(losses[: step + 1], "o-", color=BLUE)
    curve.plot(step, losses[step], "D", color=RED, markersize=10)
    curve.set(xlabel=_("half-step"), ylabel=_("loss"), ylim=(0, None))
    return figure, _(
        "{title}. Left: the factors and the predicted stars, {stars:.2f} for Minh and film B. "
        "Right: the loss after each half-step, which never rises."
    ).format(title=title, stars=predicted[1, 1])


def step_through(stars: Matrix, reg: float = 0.1) -> Demo:
    """A slider over the first half-steps of ALS, with one factor, on the 3 × 3 `stars` less 3."""
    ratings = Ratings.from_matrix(stars - 3)
    states = list(als_steps(ratings, n_factors=1, reg=reg, iterations=ITERATIONS))
    losses = [loss(ratings, *state) for state in states]
    slider = widgets.IntSlider(5, min=0, max=len(states) - 1, description=_("half-step"))
    return Demo(partial(_moment, states, losses), {"step": slider})
