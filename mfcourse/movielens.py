"""The real ratings that ship with the course. Their terms are in data/NOTICE.md."""

import difflib
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.resources import files

import numpy as np

from mfcore import Ratings
from mfcore.arrays import Positions, Vector
from mfcore.ids import IdTable


@dataclass(frozen=True, repr=False)
class MovieLens:
    """MovieLens latest-small of October 2016 (GroupLens; Harper and Konstan, 2015).

    A film's id is its title, such as "The Matrix (1999)". `movie_ids`, `years` (NaN
    if unknown) and `genres` follow the order of `ratings.item_ids`.
    """

    ratings: Ratings
    movie_ids: Positions
    years: Vector
    genres: list[tuple[str, ...]]

    @cached_property
    def feature_names(self) -> list[str]:
        return [*sorted({genre for genres in self.genres for genre in genres}), "year"]

    @cached_property
    def features(self) -> dict[str, Vector]:
        """For each title, 1 or 0 for every genre, then the year (the median if unknown)."""
        flags = [[name in genres for name in self.feature_names[:-1]] for genres in self.genres]
        years = np.where(np.isnan(self.years), np.nanmedian(self.years), self.years)
        return dict(zip(self._titles, np.column_stack([flags, years]), strict=True))

    def search(self, words: str, top_n: int = 10) -> list[str]:
        """Titles that hold all the words, most rated first; failing that, near spellings."""
        wanted = _plain(words).split()
        found = [title for plain, title in self._index if all(word in plain for word in wanted)]
        if found:
            return found[:top_n]
        by_name = {plain.split(" (")[0]: title for plain, title in reversed(self._index)}
        near = difflib.get_close_matches(" ".join(wanted), by_name, max(top_n, 1), cutoff=0.75)
        return [by_name[name] for name in near][:top_n]

    @cached_property
    def _titles(self) -> list[str]:
        return list(map(str, self.ratings.item_ids))

    @cached_property
    def _index(self) -> list[tuple[str, str]]:
        most_rated_first = np.argsort(-self.ratings.item_counts, kind="stable")
        return [(_plain(self._titles[i]), self._titles[i]) for i in most_rated_first]


def load_movielens() -> MovieLens:
    """100,004 ratings by 671 users of 9,066 films, from 0.5 to 5 stars, sorted by user."""
    with (files("mfcourse") / "data" / "movielens.npz").open("rb") as file:
        data = dict(np.load(file))
    by_position = Ratings.from_columns(
        data["user_id"], data["film"], data["half_stars"] / 2, data["time"]
    )
    return MovieLens(
        replace(by_position, item_ids=IdTable(data["title"].tolist(), "item")),
        data["movie_id"].astype(np.intp),
        data["year"].astype(float),
        [tuple(filter(None, text.split("|"))) for text in data["genres"].tolist()],
    )


def _plain(text: str) -> str:
    """Lower case without accents, so that "amelie" finds "Amélie"."""
    letters = unicodedata.normalize("NFD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
