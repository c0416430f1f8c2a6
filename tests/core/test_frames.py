"""pandas, polars, masked arrays and SciPy go in with their ids, and are taken by value."""

from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import mfcore
from mfcore import ALSRecommender, Ratings, as_ratings, read_interactions, read_ratings

ROWS = [("007", 10, 5.0), ("007", 30, 0.0), ("Lan", 20, 3.5), ("Lan", 30, 2.0)]
NAMES = ["userId", "movieId", "rating"]
PANDAS, POLARS = pd.DataFrame(ROWS, columns=NAMES), pl.DataFrame(ROWS, NAMES, orient="row")
PIVOT = PANDAS.pivot(index="userId", columns="movieId", values="rating")
BY_POSITION = [(0, 0, 5), (0, 2, 0), (1, 1, 3.5), (1, 2, 2)]

pytestmark = pytest.mark.filterwarnings("error")

WITH_IDS = {
    "pandas": PANDAS,
    "polars": POLARS,
    "another order and index": PANDAS[NAMES[::-1]].set_axis([3, 2, 1, 0]),
    "nullable types": PANDAS.convert_dtypes(),
    "categories": PANDAS.astype({"userId": "category", "movieId": "category"}),
    "ids in the index": PANDAS.set_index(NAMES[:2]),
    "a pivot": PIVOT,
    "a pivot with margins": PANDAS.pivot_table("rating", *NAMES[:2], margins=True),
    "a nullable pivot": PIVOT.convert_dtypes(),
    "a pivot with no values=": PANDAS.pivot(index="userId", columns="movieId"),
}


@pytest.mark.parametrize("frame", WITH_IDS.values(), ids=WITH_IDS)
def test_a_frame_fits_as_its_triples_do(frame):
    model = ALSRecommender().fit(frame)
    assert model.ratings.triples() == ROWS
    assert model.predict("Lan", 10) == ALSRecommender().fit(Ratings.from_triples(ROWS)).predict(
        "Lan", 10
    )


@pytest.mark.parametrize(
    "pivot", [PIVOT, PIVOT.reset_index(), POLARS.pivot("movieId", index="userId", values="rating")]
)
def test_a_pivot_keeps_its_labels(pivot):
    triples = Ratings.from_matrix(pivot).triples()
    assert sorted((user, int(item), stars) for user, item, stars in triples) == ROWS


@pytest.mark.parametrize("kind", [sparse.coo_matrix, sparse.csr_array, sparse.csc_matrix])
def test_a_sparse_matrixs_gaps_are_missing_and_a_stored_zero_is_a_rating(kind):
    users, items, values = zip(*BY_POSITION, strict=True)
    assert as_ratings(kind((values, (users, items)))).triples() == BY_POSITION


def test_a_mask_or_a_marker_hides_a_cell():
    R = np.array([[5, -1, 0], [-1, 3.5, 2]])
    assert as_ratings(np.ma.masked_equal(R, -1)).triples() == BY_POSITION
    assert Ratings.from_matrix(R, missing=-1).triples() == BY_POSITION


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Ratings.from_matrix(PANDAS), "one rating a row"),
        (lambda: Ratings.from_matrix(POLARS), "one rating a row"),
        (lambda: Ratings.from_matrix(pl.DataFrame({"a": [1], "b": [2]})), "names the users"),
        (lambda: Ratings.from_triples(PANDAS), "read_ratings"),
        (lambda: as_ratings(PANDAS.set_axis(list("abc"), axis=1)), r"\['a', 'b', 'c'\]"),
        (
            lambda: ALSRecommender().fit(PANDAS.rename(columns={"rating": "qty"}).head(1)),
            "is a log",
        ),
        (lambda: as_ratings(PANDAS.replace("Lan", None)), "row 2: the user is blank"),
        (lambda: as_ratings(PIVOT.to_numpy()), "Ratings.from_matrix"),
        (lambda: Ratings.from_columns("ab", "ab", [1, 2]), "equally long"),
        (lambda: Ratings.from_columns([1, 2], [1, 2], [1, 2], [5, np.nan]), "Row 1 .* time"),
        (lambda: Ratings.from_columns([1], [1], [1], pd.Series([pd.NaT])), "Row 0 .* time"),
        (lambda: Ratings.from_columns([1], [1], [1], ["01/02/2024"]), "day or the month"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("library", [pd, pl])
def test_a_frame_of_purchases_is_a_log(library):
    big = 2**60 + 1
    columns = {"buyer": [big, big, None], "sku": ["x", "x", "y"], "qty": [2, 3, 1]}
    if library is pd:
        columns["buyer"] = pd.array(columns["buyer"], dtype="Int64")
    frame = library.DataFrame(columns | {"date": [date(1970, 1, day) for day in (3, 2, 1)]})
    with pytest.warns(UserWarning, match="skipped 1"):
        log = as_ratings(frame)
    assert (log.triples(), log.is_log, log.times.tolist()) == ([(big, "x", 5)], True, [2 * 86400])


def test_a_frames_columns_can_be_named():
    frame = PANDAS.set_axis(list("abc"), axis=1)
    assert read_ratings(frame, user="a", item="b", rating="c").triples() == ROWS
    assert read_interactions(frame[2:], user="a", item="b", amount="c").triples() == ROWS[2:]


@pytest.mark.parametrize(
    "times",
    [
        ["2024-03-01", "2024-01-05T10:00:00+07:00"],
        pd.to_datetime(["2024-03-01", "2024-01-05"]),
        pd.Series(pd.to_datetime(["2024-03-01", "2024-01-05"], utc=True), index=[1, 0]),
        pl.Series([date(2024, 3, 1), date(2024, 1, 5)]),
    ],
)
def test_dates_of_any_kind_say_which_rating_is_later(times):
    ratings = Ratings.from_columns([1, 1], [1, 1], [5, 2], times)
    assert (ratings.values.tolist(), ratings.times.tolist()) == ([5], [1709251200])


def test_a_series_is_taken_by_value():
    ratings = as_ratings(PANDAS).including(items=pd.Series([10, "new"], index=[1, 0]))
    assert ratings.item_ids == [10, 20, 30, "new"]
    model = ALSRecommender().fit(ratings)
    backwards = PANDAS.iloc[::-1]
    expected = model.predict(PANDAS.userId, PANDAS.movieId)[::-1]
    np.testing.assert_equal(model.predict(backwards.userId, backwards.movieId), expected)
    stars = pd.Series({30: 5})
    assert model.fold_in(stars.rename_axis("id")).p.tolist() == model.fold_in({30: 5}).p.tolist()
    with pytest.raises(ValueError, match="ids or row numbers"):
        mfcore.EASERecommender().fit(ratings).fold_in(stars)


@pytest.mark.parametrize("mask", [[True, False], pd.Series([True]), list(np.array([True]))])
def test_a_mask_is_not_a_list_of_ids(mask):
    model = mfcore.BaselineRecommender().fit(BY_POSITION, 2, 3)
    with pytest.raises(ValueError, match="not ids"):
        model.recommend(0, candidate_items=mask)
    with pytest.raises(ValueError, match="cannot be an id"):
        model.predict(True, 0)


def test_features_in_a_frame_are_matched_by_id():
    features = {30: [1, 5], 20: [0, 7], 10: [1, 2], 40: [0, 0]}
    frame = pd.DataFrame.from_dict(features, orient="index")
    lists = [mfcore.ContentRecommender(f).fit(PANDAS).recommend_all() for f in (features, frame)]
    assert lists[0] == lists[1]


def test_a_sparse_cell_that_is_stored_twice_is_reported():
    with pytest.warns(UserWarning, match="1 value.* added"):
        assert as_ratings(sparse.coo_array(([4, 5], ([0, 0], [0, 0])))).values.tolist() == [9]


NOON = pd.Series(pd.to_datetime(["2024-03-01 12:00:00.5", "2024-01-05 12:00:00.0"]))


@pytest.mark.parametrize(
    "times",
    [
        NOON,
        NOON.dt.tz_localize("UTC").dt.tz_convert("Asia/Ho_Chi_Minh"),
        ["2024-03-01T12:00:00.5Z", "2024-01-05 12:00:00"],
        ["2024-03-01T19:00:00.5+07:00", "2024-01-05"],
        pd.array([1709294400.5, 1], dtype="Float64"),
    ],
)
def test_a_frames_column_of_times_is_read_in_utc(times):
    frame = pd.DataFrame({"user": 1, "item": [1, 2], "rating": [5, 2], "time": times})
    assert read_ratings(frame).times[0] == 1709294400.5


@pytest.mark.parametrize("times", [NOON.where([True, False]), ["2024-03-01", "2024-02-30"]])
def test_a_missing_or_impossible_time_is_named_by_its_row(times):
    frame = pd.DataFrame({"user": 1, "item": [1, 2], "rating": [5, 2], "time": times})
    with pytest.raises(ValueError, match="row 1: the time"):
        read_ratings(frame, time="time")
