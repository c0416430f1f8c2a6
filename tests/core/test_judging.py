"""Who is judged, on what, and whether a difference is more than chance."""

import numpy as np
import pandas as pd
import pytest

import mfcore
from mfcore import EASERecommender, PopularityRecommender, Ratings, compare, evaluate_lists, tune
from tests.core.test_logs import till

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*left out")


def log_of(text, time):
    users, items = zip(*text.split(), strict=True)
    return Ratings.from_columns(users, items, [1] * len(users), [time] * len(users)).as_log()


PAST, FUTURE = mfcore.split_by_time(log_of("aX aY aZ bX bY cX", 1).extended(log_of("cX cZ dX", 2)))
POPULAR = PopularityRecommender().fit(PAST)


@pytest.fixture(scope="module")
def shop():
    return mfcore.split_by_user(mfcore.read_interactions(till()))


def test_users_with_no_history_are_counted_apart():
    result = evaluate_lists(POPULAR, FUTURE)
    assert (result.n_users, result.n_cold, result.by_user["user"]) == (1, 1, ["c"])
    with pytest.warns(UserWarning, match="No user can be judged: 2 have no history"):
        result = evaluate_lists(POPULAR, log_of("dX eX", 2))
    assert np.isnan(result.ndcg) and (result.n_users, result.n_cold) == (0, 2)


def test_what_may_not_be_offered_is_no_miss():
    second, third = 1 / np.log2([3, 4])  # c has X, and buys X and Z; the order is X, Y, Z
    assert evaluate_lists(POPULAR, FUTURE).ndcg == second
    assert evaluate_lists(POPULAR, FUTURE, repeats=True).ndcg == (1 + third) / (1 + second)
    assert evaluate_lists(POPULAR, FUTURE, exclude=["Y"]).ndcg == 1
    assert evaluate_lists(POPULAR, FUTURE, only=iter("YXW"), repeats=True).recall == 1


def test_buying_again_is_no_leak_but_the_same_lines_are():
    evaluate_lists(POPULAR, log_of("aX cZ", 2))
    with pytest.warns(UserWarning, match="1 of the 2 test ratings are also in the training"):
        evaluate_lists(POPULAR, log_of("aX cZ", 1))


def test_compare_pairs_the_users(shop):
    past, future = shop
    models = {
        "popular": PopularityRecommender(),
        "EASE": EASERecommender(),
        "twin": EASERecommender(),
    }
    table = compare({name: model.fit(past) for name, model in models.items()}, future, top_n=5)
    low, high = (evaluate_lists(models[name], future, 5) for name in ("popular", "EASE"))
    gaps = low.by_user["ndcg"] - high.by_user["ndcg"]
    margin = 2 * gaps.std(ddof=1) / np.sqrt(len(gaps))
    expected = {"model": "popular", "ndcg": low.ndcg, "difference": gaps.mean(), "margin": margin}
    assert table[0] == pytest.approx(expected | {"tie": False})
    assert (table.against, table.n_users) == ("EASE", low.n_users)
    assert pd.DataFrame(table).tie.tolist() == [False, True, True]
    assert f"{gaps.mean():+.3f} ± {margin:.3f}\n" in str(table) and str(table).endswith("≈")
    by_results = compare({"popular": low, "EASE": high}, against="popular")
    assert by_results[1]["difference"] == pytest.approx(-gaps.mean())


def test_compare_counts_only_users_whom_all_know(shop):
    past, future = shop
    fewer = PopularityRecommender().fit(past.subset(past.users > 9))
    table = compare({"all": PopularityRecommender().fit(past), "fewer": fewer}, future)
    assert table.n_users == evaluate_lists(fewer, future).n_users


def test_compare_asks_every_model_the_same(shop):
    past, future = shop
    model = PopularityRecommender().fit(past)
    assert compare({"a": model, "b": model}, future, exclude=iter(["p1", "p16"]))[1]["margin"] == 0
    with pytest.raises(ValueError, match="different lengths"):
        compare({"a": evaluate_lists(model, future), "b": model}, future, top_n=5)
    with pytest.warns(UserWarning, match="not all asked"):
        compare({"a": evaluate_lists(model, future), "b": model}, future, repeats=True)


def test_popularity_counts_users_not_lines():
    triples = [(0, 0, 1), (1, 0, 1), (1, 1, 1), (1, 1, 1), (1, 1, 1)]
    assert PopularityRecommender().fit(triples, 3, 2).counts.tolist() == [2, 1]


def test_tune_validates_as_it_is_told_and_refits_on_all_that_it_was_given(shop):
    known, _ = shop
    train, validation = mfcore.split_by_user(known)
    expected = evaluate_lists(EASERecommender(5).fit(train), validation, 3).ndcg
    for given in (
        {"train": known, "split": mfcore.split_by_user},
        {"train": train, "validation": validation},
    ):
        best, table = tune(EASERecommender, **given, top_n=3, reg=[5, 50])
        assert table[0] == {"reg": 5, "ndcg": expected}
        assert sorted(best.ratings.triples()) == sorted(known.triples())


def test_errors_are_kept_for_each_user():
    model = PopularityRecommender().fit([(0, 0, 2), (1, 0, 4)], 2, 3)
    by_user = mfcore.evaluate(model, [(0, 1, 4), (1, 1, 3), (1, 2, 5)]).by_user
    assert pd.DataFrame(by_user).to_numpy().tolist() == [[0, 1, 1], [1, 2**0.5, 1]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: compare([POPULAR, POPULAR], FUTURE), "by name"),
        (lambda: compare({"a": POPULAR, "b": POPULAR}), "test set too"),
        (lambda: compare({"a": POPULAR, "b": POPULAR}, FUTURE, against="c"), "none of the models"),
        (lambda: POPULAR.recommend("c", only=pd.DataFrame({"item": ["X"]})), "are the item ids"),
        (lambda: POPULAR.recommend("c", exclude=pd.Series([3], pd.Index(["X"], name="id"))), "ids"),
        (lambda: tune(EASERecommender, PAST, split="time"), "cuts ratings in two"),
        (lambda: evaluate_lists(POPULAR, FUTURE, repeats="no"), "True or False"),
        (lambda: tune(EASERecommender, PAST, split=mfcore.split, validation=FUTURE), "not both"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()
