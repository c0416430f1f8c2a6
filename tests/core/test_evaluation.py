"""Splits, errors and the quality of lists."""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mfcore
from mfcore import Ratings, experiments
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


def test_split_by_user_holds_out_each_users_latest():
    ratings = Ratings.from_columns(list("aaabbc"), list("XYZXYX"), range(6), [3, 9, 1, 5, 6, 7])
    assert mfcore.split_by_user(ratings)[1].values.tolist() == [1, 4]
    assert mfcore.split_by_user(ratings, last=2)[1].values.tolist() == [0, 1]


def test_a_repeated_test_pair_counts_each_time():
    model = mfcore.PopularityRecommender().fit([(0, 0, 2), (0, 1, 2)], 1, 2)
    rows = [(0, 0, 1.0), (0, 0, 5.0)]
    for test in (rows, pd.DataFrame(rows, columns=["user", "item", "rating"])):
        assert mfcore.evaluate(model, test).mae == 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("judge", [mfcore.evaluate, mfcore.evaluate_lists])
def test_training_ratings_in_the_test_set_are_counted(judge):
    train, test = mfcore.split(SURVEY)
    model = mfcore.BaselineRecommender().fit(train)
    with pytest.warns(UserWarning, match=f"{len(train)} of the {len(SURVEY)} test ratings"):
        judge(model, SURVEY)
    options = {} if judge is mfcore.evaluate else {"repeats": True}
    for fine in (test, train, train.triples()):
        judge(model, fine, **options)


class Outsider:
    """Shares no code with mfcore's classes, and knows only the ids that it was trained on."""

    def __init__(self, model):
        self.model, self.asked = model, []

    def predict(self, user, item):
        return self.model.predict(user, item)

    def recommend(self, user, n):
        self.asked.append(user)
        return [str(item) for item, _ in self.model.recommend(user, n)]


def test_any_object_is_judged_as_ours_are():
    train, test = mfcore.split(SURVEY)
    ours = mfcore.ALSRecommender().fit(train)
    for judge in (mfcore.evaluate, mfcore.evaluate_lists):
        expected, got = judge(ours, test), judge(Outsider(ours), test, train=train)
        assert got == pytest.approx(expected) and repr(got) == repr(expected)
    alone = mfcore.evaluate_lists(Outsider(ours), test)
    assert alone.ndcg == expected.ndcg and np.isnan(alone.coverage)
    cold = mfcore.evaluate(Outsider(ours), [("new", 0, 5)], train=train)
    assert cold == pytest.approx((5 - ours.mu, 5 - ours.mu, 1))


def test_only_the_users_who_count_are_ranked():
    train, test = mfcore.split(SURVEY)
    few = [row for row in test.triples() if row[2] >= 4][:1]
    model, scored = mfcore.BaselineRecommender().fit(train), []
    outsider = Outsider(model)
    mfcore.evaluate_lists(outsider, few, train=train)
    model.score = lambda users: scored.extend(users) or model.factors.score_rows(users)
    mfcore.evaluate_lists(model, few)
    assert outsider.asked == scored == [few[0][0]]


def test_evaluate_copies_no_factors():
    model = mfcore.ALSRecommender(100, iterations=1).fit([(0, 0, 1), (1, 1, 5)], 20_000, 2)
    tracemalloc.start()
    mfcore.evaluate(model, [(0, 1, 3), ("new", 1, 3)])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < model.P.nbytes / 2


def test_standard_errors_say_how_far_other_samples_move_the_figure():
    ratings, _ = star_ratings(2000, 30, 0.5)
    train, test = mfcore.split(ratings, 0.5)
    model = mfcore.BaselineRecommender().fit(train)
    parts = [test.subset(test.users % 40 == n) for n in range(40)]
    for judge, name in (mfcore.evaluate, "rmse"), (mfcore.evaluate_lists, "ndcg"):
        results = [judge(model, part, standard_error=True) for part in parts]
        claimed = np.mean([getattr(result, f"{name}_se") for result in results])
        assert claimed == pytest.approx(np.std([getattr(r, name) for r in results]), rel=0.35)


def test_novelty_and_diversity_by_hand():
    crowd = [("a", "A", 5), ("b", "A", 5), ("c", "A", 5), ("a", "B", 5), ("d", "B", 5)]
    model = mfcore.PopularityRecommender().fit(Ratings.from_triples([*crowd, ("me", "C", 5)]))
    result = mfcore.evaluate_lists(model, [("me", "A", 5)], top_n=2)
    assert result.novelty == pytest.approx(-(np.log2(4 / 6) + np.log2(3 / 6)) / 2)
    assert result.diversity == pytest.approx(1 - 1 / np.sqrt(3 * 2))


def test_tune_chooses_on_a_validation_part_and_refits_on_everything():
    best, table = mfcore.tune(mfcore.ALSRecommender, SURVEY, reg=[0.01, 3, 1000], n_factors=3)
    fitted_on, validation = mfcore.split(SURVEY)
    middle = mfcore.evaluate(mfcore.ALSRecommender(3, 3).fit(fitted_on), validation).rmse
    assert table[1] == {"reg": 3, "rmse": middle} == min(table, key=lambda row: row["rmse"])
    assert (best.reg, best.n_factors, best.ratings) == (3, 3, SURVEY)


def test_tune_passes_over_a_setting_that_diverges():
    best, table = mfcore.tune(mfcore.MatrixFactorizationRecommender, SURVEY, lr=[5, 0.01])
    assert best.lr == 0.01 and np.isnan(table[0]["rmse"])


TRAIN, TEST = mfcore.split(SURVEY)
FITTED = mfcore.BaselineRecommender().fit(TRAIN)
LONG_CALLS = {
    "evaluate": partial(mfcore.evaluate, FITTED, TEST),
    "evaluate_lists": partial(mfcore.evaluate_lists, FITTED, TEST),
    "recommend_all": FITTED.recommend_all,
    "tune": partial(mfcore.tune, mfcore.ALSRecommender, TRAIN, reg=[1, 2]),
    "als": partial(mfcore.als, TRAIN, reg=[2, 1], iterations=2),
    "density": partial(experiments.density_experiment, iterations=1),
    "rank": partial(experiments.rank_experiment, iterations=1),
    "cold start": partial(experiments.cold_start_experiment, iterations=2),
}


@pytest.mark.parametrize("call", LONG_CALLS.values(), ids=LONG_CALLS)
def test_a_long_call_reports_rising_progress_to_the_end(call):
    shares = []
    call(progress=lambda done, total: shares.append(done / total))
    assert shares == sorted(shares) and shares[-1] == 1


@pytest.mark.parametrize("judge", [mfcore.evaluate, mfcore.evaluate_lists])
def test_a_test_set_with_other_ids_is_reported(judge):
    by_title = [(user, f"film {item}", stars) for user, item, stars in TEST.triples()]
    with pytest.warns(UserWarning, match="No item of the test set is known.*film 0"):
        judge(FITTED, by_title)
