"""Lesson 3: edit the three friends' ratings and λ, and watch Minh's prediction."""

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from mfcore import Ratings, als
from mfcore.arrays import Matrix
from mfcourse.demos.demo import Demo
from mfcourse.figures.canvas import RED, Picture, number_grid, panels, picture
from mfcourse.figures.friends import FILMS, NAMES
from mfcourse.language import _

CHOICES = ("?", "1", "2", "3", "4", "5")
REGS = (0.01, 0.1, 0.5, 1.0, 2.0, 3.0, 5.0)


def predicted_stars(stars: Matrix, reg: float) -> Matrix:
    """Every cell, by ALS with one factor on the stars less 3."""
    seen = ~np.isnan(stars)
    if not seen.any():
        raise ValueError(_("The table is empty: give at least one rating."))
    P, Q = als(Ratings.from_matrix(stars - 3), n_factors=1, reg=reg, iterations=100)
    # `als` leaves an unrated row at its random start; the lesson's ridge step gives it 0.
    P[~seen.any(axis=1)], Q[~seen.any(axis=0)] = 0, 0
    return 3 + P @ Q.T


@picture
def _tables(stars: Matrix, reg: float) -> tuple[Figure, str]:
    predicted = predicted_stars(stars, reg)
    title = _("With λ = {reg:g}, ALS predicts {stars:.2f} stars for Minh and film B").format(
        reg=reg, stars=predicted[1, 1]
    )
    figure, (left, right) = panels(title, 2, 4.0)
    number_grid(left, stars, NAMES, FILMS)
    number_grid(right, predicted, NAMES, FILMS, decimals=2)
    right.add_patch(Rectangle((0.5, 0.5), 1, 1, fill=False, edgecolor=RED, linewidth=4))
    left.set_title(_("stars given"))
    right.set_title(_("stars predicted, k = 1"))
    return figure, _("The table of ratings beside the table of predictions. {title}.").format(
        title=title
    )


def edit_ratings(stars: Matrix) -> Demo:
    """A menu for each cell of the 3 × 3 table `stars`, and a slider for λ."""
    menus = {
        f"{NAMES[u]}, {FILMS[i]}": widgets.Dropdown(
            options=CHOICES,
            value="?" if np.isnan(value) else f"{value:.0f}",
            description=FILMS[i],
            layout={"width": "90px"},
        )
        for (u, i), value in np.ndenumerate(stars)
    }
    slider = widgets.SelectionSlider(options=REGS, value=0.1, description="λ")
    rows = [
        widgets.HBox(
            [widgets.Label(person, layout={"width": "50px"})]
            + [menus[f"{person}, {film}"] for film in FILMS]
        )
        for person in NAMES
    ]

    def draw(reg: float, **chosen: str) -> Picture:
        values = [np.nan if chosen[cell] == "?" else float(chosen[cell]) for cell in menus]
        return _tables(np.reshape(values, stars.shape), reg)

    return Demo(draw, menus | {"reg": slider}, widgets.VBox([*rows, slider]))
