"""Lesson 14's demonstration: drag the weight of a pick, and watch a newcomer's list."""

from collections.abc import Callable, Sequence

import ipywidgets as widgets
import numpy as np

from mfcore import Ratings
from mfcore.arrays import Positions, Vector
from mfcourse.demos.demo import Demo
from mfcourse.figures.canvas import Picture
from mfcourse.figures.implicit_feedback import one_list
from mfcourse.language import N_, _

PEOPLE = {
    "Studio Ghibli": (
        "Spirited Away (Sen to Chihiro no kamikakushi) (2001)",
        "My Neighbor Totoro (Tonari no Totoro) (1988)",
        "Princess Mononoke (Mononoke-hime) (1997)",
    ),
    N_("horror"): ("Alien (1979)", "The Shining (1980)", "Psycho (1960)"),
    N_("cartoons"): ("Toy Story (1995)", "Finding Nemo (2003)", "Shrek (2001)"),
}


class DragTheWeight(Demo):
    """`scores(picked, c)` scores every film of `picks`; `offered` holds the ten now shown."""

    def __init__(
        self,
        picks: Ratings,
        scores: Callable[[Positions, float], Vector],
        weights: Sequence[float],
    ) -> None:
        self._picks, self._scores = picks, scores
        controls = {
            "c": widgets.SelectionSlider(options=list(weights), description=_("weight c")),
            "taste": widgets.Dropdown(
                options=[(_(taste), taste) for taste in PEOPLE], description=_("a fan of")
            ),
        }
        super().__init__(self._list_for, controls)

    def _list_for(self, c: float, taste: str) -> Picture:
        ids, counts = self._picks.item_ids, self._picks.item_counts
        picked = ids.positions(PEOPLE[taste])
        order = np.argsort(-self._scores(picked, c), kind="stable")
        self.offered = order[~np.isin(order, picked)][:10]
        titles = [str(ids[i]) for i in self.offered]
        return one_list(PEOPLE[taste], titles, counts[self.offered], int(counts.max()), c)
