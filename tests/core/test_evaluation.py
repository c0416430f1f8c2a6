"""Splits, errors and the quality of lists."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mfcore
from mfcore import Ratings
from mfcore.worlds import star_ratings

SURVEY, _ = star_ratings()


@given(st.floats(0.01, 0.99), st.integers(0, 1000))
def test_a_split_is_a_repeatable_partition_with_the_same_tables(share, seed):
    train, test = mfcore.split(SURVEY, share, seed)
    assert sorted(train.triples() + test.triples()) == SURVEY.triples()
    assert len(test) == round(share * len(SURVEY))
    assert test.triples() == mfcore.split(SURVEY, share, seed)[1].triples()
    assert (test.user_ids, test.item_ids, test.scale) == (SURVEY.user_ids, SURVEY.item_ids, (1, 5))


def test_k_fold_holds_each_rating_out_once():
    folds = list(mfcore.k_fold(SURVEY, 4))
    assert sorted(row for _, test in folds for row in test.triples()) == SURVEY.triples()
    assert {len(train) + len(test) for train, test in folds} == {len(SURVEY)}


def test_split_by_time_holds_out_the_latest():
    ratings = Ratings.from_columns(list("abcd"), list("AAAA"), [1, 2, 3, 4], times=[5, 9, 1, 7])
    assert mfcore.split_by_time(ratings, 0.5)[1].values.tolist() == [2, 4]


def test_rmse_and_mae():
    assert (mfcore.rmse([1, 7], [0, 0]), mfcore.mae(0, [1, -7])) == (5, 4)


def test_evaluation_joins_by_id_and_falls_back_on_the_known_bias():
    train = Ratings.from_triples([("a", "X", 5), ("a", "Y", 4), ("b", "X", 1)])
    model = mfcore.BaselineRecommender().fit(train)
    test = Ratings.from_triples([("b", "Y", 2), ("b", "New", 2), ("0", "X", 2)])
    expected = [model.predict("b", "Y"), model.mu + model.b_u[1], model.mu + model.b_i[0]]
    result = mfcore.evaluate(model, test)
    assert result == pytest.approx(
        (mfcore.rmse(expected, [2] * 3), mfcore.mae(expected, [2] * 3), 2)
    )


def test_list_quality_by_hand():
    counts = {"A": 4, "B": 3, "C": 2, "D": 1}
    crowd = [(f"crowd{n}", item, 3) for item, count in counts.items() for n in range(count)]
    model = mfcore.PopularityRecommender().fit(Ratings.from_triples([*crowd, ("me", "A", 5)]))
    test = [("me", "C", 5), ("me", "D", 4), ("me", "New", 5), ("me", "B", 1), ("stranger", "A", 5)]
    second = 1 / np.log2(3)  # the list is B, C
    expected = (1 / 2, 1 / 3, second / (1 + second), 2 / 4, 1)
    assert mfcore.evaluate_lists(model, test, top_n=2, liked_from=4) == pytest.approx(expected)


def test_popularity_weight_adds_the_log_of_the_count():
    model = mfcore.ALSRecommender().fit(SURVEY)
    keys = model.factors.score_rows(np.array([0]))[0]
    keys += 5 * SURVEY.values.std() * np.log(SURVEY.item_counts)
    listed = model.recommend(0, 15, range(15), popularity_weight=5)
    assert [item for item, _ in listed] == np.argsort(-keys).tolist()
    assert listed != model.recommend(0, 15, range(15))
