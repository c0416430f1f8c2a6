"""The rating models' own lists are worth getting, and cost nothing until they are asked for."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from mfcore import (
    ALSRecommender,
    EASERecommender,
    PopularityRecommender,
    Ratings,
    evaluate_lists,
    load,
    split,
)
from mfcore.models import picker
from mfcore.worlds import star_ratings
from mfcourse import load_movielens

FILMS = load_movielens()
TRAIN, TEST = split(FILMS.ratings)
GENRES = ["Action", "Animation", "Children", "Comedy", "Crime", "Horror", "Romance", "Sci-Fi"]


@pytest.fixture(scope="module")
def model():
    return ALSRecommender().fit(TRAIN)


@pytest.fixture
def fits(monkeypatch):
    """The ratings that EASE has been fitted on."""
    seen, fit = [], EASERecommender.fit
    monkeypatch.setattr(EASERecommender, "fit", lambda m, data: seen.append(data) or fit(m, data))
    return seen


def test_the_default_list_is_twice_as_good_as_popularity(model):
    popular = evaluate_lists(PopularityRecommender().fit(TRAIN), TEST)
    assert evaluate_lists(model, TEST).ndcg > 2 * popular.ndcg


def test_a_fan_of_a_genre_is_offered_that_genre(model):
    rng, genres_of = np.random.default_rng(1), dict(zip(TRAIN.item_ids, FILMS.genres, strict=True))
    famous_first = [TRAIN.item_ids[i] for i in np.argsort(-TRAIN.item_counts, kind="stable")]
    found = []
    for genre in GENRES:
        known = [title for title in famous_first if genre in genres_of[title]][:30]
        fan = model.fold_in(dict.fromkeys(rng.choice(known, 8, replace=False), 5))
        found.append(sum(genre in genres_of[title] for title, _ in fan.recommend(10)))
    assert np.mean(found) >= 5


@pytest.mark.parametrize(
    "series",
    [
        ("The Godfather", "Godfather Part II"),
        ("Fellowship of the Ring", "Two Towers"),
        ("Star Wars New Hope", "Empire Strikes Back"),
    ],
)
@pytest.mark.parametrize("also_likes", [[], ["Raiders of the Lost Ark", "Goodfellas", "Matrix"]])
def test_five_stars_bring_the_sequel_and_one_star_does_not(model, series, also_likes):
    film, sequel = (FILMS.search(words)[0] for words in series)
    others = {FILMS.search(words)[0]: 5 for words in also_likes}
    fan, critic = (model.fold_in(others | {film: stars}) for stars in (5, 1))
    assert sequel in dict(fan.recommend(10)) and sequel not in dict(critic.recommend(10))
    assert fan.explain(sequel)[0][0] == film and film not in dict(critic.explain(sequel))


def test_a_weight_of_zero_ranks_by_the_rating_and_fits_nothing_more(fits):
    survey, _ = star_ratings(density=0.3)
    model = ALSRecommender().fit(survey)
    by_rating = model.recommend(0, 15, popularity_weight=0)
    assert [stars for _, stars in by_rating] == sorted(dict(by_rating).values(), reverse=True)
    assert fits == []
    assert dict(model.recommend(0, 15)) == dict(by_rating) and len(fits) == 1


def test_the_pick_model_is_fitted_once_for_each_fit(fits, tmp_path):
    survey, _ = star_ratings(density=0.3)
    model = ALSRecommender().fit(survey)
    early = model.fold_in({0: 5})
    offers = model.fold_in({0: 5}).recommend()
    model.recommend(0)
    model.save(tmp_path / "model")
    assert load(tmp_path / "model").fold_in({0: 5}).recommend() == offers and fits == [survey]
    other, _ = star_ratings(random_state=1)
    model.fit(other).recommend(0)
    assert early.recommend() == offers and fits == [survey, other]


def test_many_threads_wait_for_one_fit(fits, tmp_path):
    ALSRecommender().fit(TRAIN).save(tmp_path / "model")
    with ThreadPoolExecutor(8) as threads:
        lists = list(threads.map(load(tmp_path / "model").recommend, [15] * 8))
    assert len(fits) == 1 and lists == lists[:1] * 8


def test_past_the_size_for_ease_the_list_is_still_personal(monkeypatch):
    monkeypatch.setattr(picker, "_LARGEST_FOR_EASE", 5)
    rows = [(f"{c}{u}", f"{c}-{i}", 4 + i % 2) for c in "ab" for u in range(9) for i in range(6)]
    model = ALSRecommender().fit(Ratings.from_triples(rows))
    assert type(model.pick_model).__name__ == "ImplicitALSRecommender"
    assert {item[0] for item, _ in model.fold_in({"b-0": 5}).recommend(5)} == {"b"}
