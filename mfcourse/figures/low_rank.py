"""Lesson 1: how empty a rating matrix is, and how little of it a low rank needs."""

import numpy as np
from matplotlib.figure import Figure

from mfcore.arrays import Mask, Matrix
from mfcourse.figures.canvas import BLUE, chart, panels, picture


@picture
def draw_sparsity(observed: Mask, n_users: int = 100, n_items: int = 250) -> tuple[Figure, str]:
    """A square for each rating, among users and films picked at random."""
    rng = np.random.default_rng(0)
    users = rng.choice(observed.shape[0], n_users, replace=False)
    items = rng.choice(observed.shape[1], n_items, replace=False)
    rows, columns = np.nonzero(observed[np.ix_(users, items)])
    figure, axes = chart(
        "A real rating matrix is almost empty: each dot is a rating",
        f"{n_items} films, picked at random",
        f"{n_users} users, picked at random",
    )
    axes.scatter(columns, rows, s=9, marker="s", color=BLUE, linewidths=0)
    axes.set(xlim=(-1, n_items), ylim=(n_users, -1), xticks=[], yticks=[])
    axes.spines[:].set_visible(True)
    return figure, (
        f"A nearly blank grid of {n_users} users by {n_items} films with {len(rows)} dots, "
        "many of them along a few busy rows and columns."
    )


@picture
def draw_rebuilding(table: Matrix, rebuilt: Matrix, given: Mask) -> tuple[Figure, str]:
    """The cells that were given, the table rebuilt from them, and the true table."""
    title = f"A well-chosen {given.mean():.1%} of the cells rebuilds this table exactly"
    figure, all_axes = panels(title, 3, height=4.8, sharey=True)
    shown = {"given": np.where(given, table, np.nan), "rebuilt": rebuilt, "true": table}
    for axes, (label, values) in zip(all_axes, shown.items(), strict=True):
        image = axes.imshow(values, cmap="RdBu", vmin=-4, vmax=4, interpolation="nearest")
        axes.set(title=label, xlabel="item")
        axes.spines[:].set_visible(False)
    left = all_axes[0]
    left.set(ylabel="user", facecolor="#CCCCCC")
    k = int(given.all(axis=1).sum())
    n_users, n_items = table.shape
    arrow = {"arrowstyle": "->"}
    left.annotate(f"{k} rows", (n_items / 2, k), (n_items / 2, 50), ha="center", arrowprops=arrow)
    left.annotate(f"{k} columns", (k, 230), (40, 230), va="center", arrowprops=arrow)
    left.text(n_items / 2, n_users / 2, "hidden", size=16, ha="center")
    figure.colorbar(image, ax=all_axes, label="value of the cell", shrink=0.8, extend="both")
    return figure, (
        "Three tables. The first is blank but for thin strips along its top and left edges. "
        "The second, rebuilt from those strips, has the same woven pattern as the true third."
    )
