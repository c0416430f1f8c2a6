import numpy as np

from mfcourse import load_movielens

FILMS = load_movielens()


def test_the_published_counts():
    ratings = FILMS.ratings
    assert (len(ratings), ratings.n_users, ratings.n_items) == (100_004, 671, 9_066)
    assert ratings.scale == (0.5, 5)
    assert ratings.item_counts[np.isnan(FILMS.years)].sum() == 7


def test_features_are_genres_and_year():
    row = dict(zip(FILMS.feature_names, FILMS.features["The Matrix (1999)"], strict=True))
    assert {name: x for name, x in row.items() if x} == {
        "Action": 1, "Sci-Fi": 1, "Thriller": 1, "year": 1999,
    }  # fmt: skip


def test_search_forgives_case_accents_and_a_slip():
    assert FILMS.search("MATRIX the")[0] == "The Matrix (1999)"
    assert "Amélie" in FILMS.search("amelie")[0]
    assert FILMS.search("forest gump") == ["Forrest Gump (1994)"]
    assert FILMS.search("qqqq") == []
