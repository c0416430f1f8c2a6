"""The three friends and their three films."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from mfcore.arrays import Matrix
from mfcourse.figures.canvas import ORANGE, number_grid, panels, picture
from mfcourse.language import _

NAMES = ("Lan", "Minh", "Hùng")
FILMS = ("A", "B", "C")
MINH_B = (1, 1)


@picture
def draw_friends(R: Matrix) -> tuple[Figure, str]:
    """The table of stars, with its empty cell."""
    figure, (axes,) = panels(_("Eight ratings are known, and we want the ninth"), 1, height=3.8)
    _table(axes, R)
    axes.set_ylabel(_("user"))
    return figure, _("Stars for films A, B and C. {table}.").format(table=_in_words(R))


@picture
def draw_factors(pattern: Matrix, p: Matrix, q: Matrix) -> tuple[Figure, str]:
    """A table of rank 1 beside the column `p` and the row `q` whose product it is."""
    title = _("Each cell is a number for the person times a number for the film")
    figure, (left, middle, right) = panels(title, 3, height=3.8, width_ratios=[1, 3, 3])
    number_grid(left, p, NAMES, [""], scale=(-2, 2))
    number_grid(middle, q.T, [""], FILMS, scale=(-2, 2))
    _table(right, pattern, scale=(-2, 2))
    left.set_title("P")
    middle.set(title=_("Q, transposed"), xlabel=_("film"))
    right.set_title(_("stars − 3"))
    for axes, sign, x in ((middle, "×", -0.12), (right, "=", -0.36)):
        axes.text(x, 0.5, sign, size=26, ha="center", va="center", transform=axes.transAxes)
    return figure, _(
        "A column with one number a person, times a row with one number a film, gives the table of "
        "stars minus 3. {table}."
    ).format(table=_in_words(pattern))


@picture
def draw_filled_fits(fits: Mapping[str, Matrix]) -> tuple[Figure, str]:
    """The fitted stars after each way of filling the empty cell."""
    title = _("What we write in the blank pulls the prediction towards itself")
    figure, all_axes = panels(title, len(fits), height=3.9)
    for axes, (label, fit) in zip(all_axes, fits.items(), strict=True):
        _table(axes, fit, decimals=1)
        axes.set_title(label)
    guesses = "; ".join(f"{label}: {fit[MINH_B]:.1f}" for label, fit in fits.items())
    return figure, _("Tables of fitted stars. The framed cell is Minh's film B. {guesses}.").format(
        guesses=guesses
    )


def _table(
    axes: Axes, values: Matrix, scale: tuple[float, float] = (1, 5), decimals: int = 0
) -> None:
    number_grid(axes, values, NAMES, FILMS, scale, decimals)
    corner = (MINH_B[1] - 0.5, MINH_B[0] - 0.5)
    axes.add_patch(Rectangle(corner, 1, 1, fill=False, edgecolor=ORANGE, linewidth=4))
    axes.set_xlabel(_("film"))


def _in_words(values: Matrix) -> str:
    rows = (", ".join(_("unknown") if np.isnan(v) else f"{v:g}" for v in row) for row in values)
    return ". ".join(f"{name}: {row}" for name, row in zip(NAMES, rows, strict=True))
