"""Lesson 9's demonstration: search for films, rate them, and see your list."""

import html
from collections.abc import Mapping

import ipywidgets as widgets

from mfcore import ALSRecommender, BaselineRecommender
from mfcore.data.ids import Id
from mfcourse.demos.demo import Demo
from mfcourse.demos.my_ratings import MyRatings
from mfcourse.figures.canvas import Picture
from mfcourse.figures.real_ratings import two_lists
from mfcourse.language import _
from mfcourse.movielens import MovieLens

POPULARITY_WEIGHT = 0.3


class RateFilms(Demo):
    """`ratings` is {title: stars}. The buttons change it, and it is kept in my-ratings.json."""

    def __init__(
        self, movielens: MovieLens, model: ALSRecommender, sample: Mapping[Id, float]
    ) -> None:
        self._movielens, self._kept = movielens, MyRatings(sample)
        self.ratings = self._kept.stars
        self._model, self._baseline = model, BaselineRecommender().fit(model.ratings)
        self.words = widgets.Text(
            placeholder=_("Type a title, press Enter"), continuous_update=False
        )
        self.found = widgets.Dropdown(options=movielens.search(""))
        self.stars = widgets.FloatSlider(4, min=0.5, max=5, step=0.5, description=_("stars"))
        self.rated = widgets.Dropdown(description=_("you rated"), layout={"width": "600px"})
        self.all_ratings = widgets.HTML()
        self.rate = widgets.Button(description=_("Rate"), button_style="primary")
        self.forget = widgets.Button(description=_("Remove"))
        self.clear = widgets.Button(description=_("Remove all"))

        self.words.observe(self._search, "value")
        self.rate.on_click(self._rate)
        self.forget.on_click(self._forget)
        self.clear.on_click(self._clear)
        rows = (
            [self.words, self.found, self.stars, self.rate],
            [self.rated, self.forget, self.clear],
        )
        boxes = [widgets.HBox(row, layout={"flex_flow": "row wrap"}) for row in rows]
        super().__init__(self._compare, {}, widgets.VBox([*boxes, self.all_ratings]))

    def _compare(self) -> Picture:
        newest_first = reversed(self.ratings.items())
        self.rated.options = [(f"{stars:g}: {title}", title) for title, stars in newest_first]
        self.rated.index = 0 if self.ratings else None
        best_first = sorted(self.ratings.items(), key=lambda rating: -rating[1])
        entries = [f"<b>{stars:g}</b> {html.escape(str(title))}" for title, stars in best_first]
        self.all_ratings.value = f'<div style="columns: 22em">{"<br>".join(entries)}</div>'
        self.mine = self._model.fold_in(self.ratings).recommend(10)
        stranger = self._baseline.fold_in(self.ratings)
        self.plain = stranger.recommend(10, popularity_weight=POPULARITY_WEIGHT)
        return two_lists(self.mine, self.plain, len(self.ratings))

    def _search(self, _event: object) -> None:
        titles = self._movielens.search(self.words.value)
        self.found.options = titles
        self.found.index = 0 if titles else None
        self.message.value = "" if titles else _("No such title. The films end in 2016.")

    def _rate(self, _event: object) -> None:
        if self.found.value is not None:
            self.ratings[self.found.value] = self.stars.value
            self._keep_and_redraw()

    def _forget(self, _event: object) -> None:
        self.ratings.pop(self.rated.value, None)
        self._keep_and_redraw()

    def _clear(self, _event: object) -> None:
        self.ratings.clear()
        self._keep_and_redraw()

    def _keep_and_redraw(self) -> None:
        problem = ""
        try:
            self._kept.save()  # first, in case the kernel is stopped while it draws
        except OSError as error:
            problem = _("Your ratings could not be kept for next time: {error}").format(error=error)
        self._redraw()
        self.message.value = problem
