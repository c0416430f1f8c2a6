"""A log remembers its lines, and a split cuts them before it adds them up."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

import mfcore
from mfcore import Ratings, read_interactions, read_ratings, split_by_time, split_by_user

pytestmark = pytest.mark.filterwarnings("ignore:.*left out")

COLUMNS = ["user", "item", "date", "quantity"]
MILK = [
    ("a", "milk", "2026-01-01", 1),
    ("a", "tea", "2026-01-02", 1),
    ("b", "milk", "2026-01-03", 1),
    ("b", "jam", "2026-02-01", 1),
    ("a", "milk", "2026-03-01", 2),
]


def log_of(rows):
    return read_interactions(pd.DataFrame(rows, columns=COLUMNS))


def till(seed=0):
    """A year of baskets, with many repeats and some returns."""
    rng, rows = np.random.default_rng(seed), []
    for _ in range(600):
        user, day = (
            rng.integers(80),
            pd.Timestamp("2026-01-01") + pd.Timedelta(days=rng.integers(365)),
        )
        items = (user % 4 * 15 + rng.geometric(0.12, rng.integers(1, 7))) % 70
        rows += [(f"c{user}", f"p{item}", day, rng.choice([1, 1, 2, 6, -1])) for item in items]
    return pd.DataFrame(rows, columns=COLUMNS)


def test_events_are_every_line_in_order_of_time():
    log = log_of([*MILK[::-1], ("c", "salt", "2026-02-15", -1)])
    assert log.events.triples() == [
        *[(user, item, 1) for user, item, _, _ in MILK[:4]],
        ("c", "salt", -1),
        ("a", "milk", 2),
    ]
    assert (len(log), log.n_users) == (4, 2) and ("a", "milk", 3) in log.triples()
    assert sorted(log.events.as_log().triples()) == sorted(log.triples())


@pytest.mark.parametrize("at", ["2026-02-01", date(2026, 2, 1), np.datetime64("2026-02"), 20260201])
@pytest.mark.parametrize("change", [lambda log: log, lambda log: log.including(items=["new"])])
def test_what_was_bought_before_the_cut_trains_even_if_it_is_bought_again(at, change):
    log = change(log_of(MILK))
    for past, future in split_by_time(log, at=at), split_by_time(log, 0.4), split_by_user(log):
        assert past.triples() == [("a", "milk", 1), ("a", "tea", 1), ("b", "milk", 1)]
        assert future.triples() == [("a", "milk", 2), ("b", "jam", 1)]
        assert past.is_log and future.is_log and past.item_ids == future.item_ids == log.item_ids


def test_a_rating_that_is_given_again_leaves_the_first_in_the_past():
    ratings = Ratings.from_columns(list("aab"), list("XXY"), [2, 5, 3], times=[1, 9, 2])
    past, future = split_by_time(ratings, at=5)
    assert (past.triples(), future.triples()) == ([("a", "X", 2), ("b", "Y", 3)], [("a", "X", 5)])


def test_a_part_can_be_cut_again():
    frame = till()
    kept, _ = mfcore.split(split_by_time(read_interactions(frame), at="2026-10-01")[0])
    past, _ = split_by_time(kept, at="2026-05-01")
    sums = frame[frame.date < "2026-05-01"].groupby(["user", "item"]).quantity.sum()
    pairs = {(user, item) for user, item, _ in kept.triples()}
    assert set(past.triples()) == {
        (*pair, n) for pair, n in sums.items() if n > 0 and pair in pairs
    }


def test_a_log_with_other_amounts_keeps_its_times_and_one_with_other_times_takes_them():
    log = log_of(MILK)
    ones = replace(log, values=np.ones(4)).as_log()
    assert ones.values.tolist() == [1] * 4
    assert ("a", "milk", 0.5) in split_by_user(ones)[0].triples()
    backwards = replace(log, times=-log.times)
    assert split_by_user(backwards)[1].triples() == [("a", "tea", 1), ("b", "milk", 1)]


@pytest.mark.parametrize("cut", [split_by_time, split_by_user, lambda log: split_by_user(log, 3)])
def test_no_basket_is_parted_and_the_order_of_rows_does_not_matter(cut):
    frame = till()
    orders = frame, frame[::-1], frame.sample(frac=1, random_state=0)
    (past, future), *others = [cut(read_interactions(rows)) for rows in orders]
    for other in others:
        assert [part.triples() for part in other] == [past.triples(), future.triples()]
    before, after = ({*zip(p.events.users, p.events.times, strict=True)} for p in (past, future))
    assert after and not before & after and len(past.events) + len(future.events) == len(frame)


def test_a_return_cancels_the_purchase_that_it_follows():
    rows = [("a", "hat", "2026-01-01", 2), ("a", "hat", "2026-03-01", -2)]
    rows += [("a", "hat", "2026-03-02", 1), ("a", "map", "2026-03-02", 1)]
    rows += [("a", "map", "2026-03-09", -1)]
    past, future = split_by_time(log_of(rows), at="2026-02-01")
    assert (past.triples(), future.triples()) == ([("a", "hat", 2)], [("a", "hat", 1)])
    past, future = split_by_user(log_of(rows))  # the last line is no basket
    assert (past.triples(), future.triples()) == ([], [("a", "hat", 1)])


def test_the_reported_ndcg_is_that_of_the_raw_lines():
    frame = till()
    past, future = split_by_time(read_interactions(frame), at="2026-09-01")
    model = mfcore.EASERecommender().fit(past)
    owned, bought = (
        {pair for pair, n in lines.groupby(["user", "item"]).quantity.sum().items() if n > 0}
        for _, lines in frame.groupby(frame.date >= "2026-09-01")
    )
    ndcgs, earns = {}, 1 / np.log2(np.arange(2, 12))
    for user in {user for user, _ in owned} & {user for user, _ in bought - owned}:
        wanted = {item for buyer, item in bought - owned if buyer == user}
        hits = [item in wanted for item, _ in model.recommend(user, 10)]
        ndcgs[user] = earns @ hits / earns[: len(wanted)].sum()
    result = mfcore.evaluate_lists(model, future)
    by_user = pd.DataFrame(result.by_user).set_index("user").ndcg
    assert by_user.to_dict() == pytest.approx(ndcgs) and result.ndcg == pytest.approx(
        by_user.mean()
    )


def test_extending_a_log_day_by_day_is_reading_it_whole():
    frame = till().sort_values("date")
    whole, log = read_interactions(frame), read_interactions(frame[:700])
    for rows in frame[700:1400], frame[1400:]:
        log = log.extended(read_interactions(rows))
    assert log.triples() == whole.triples() and log.events.triples() == whole.events.triples()
    assert (log.times.tolist(), repr(log)) == (whole.times.tolist(), repr(whole))


def test_a_day_of_returns_alone_extends_a_log():
    day = log_of([("a", "tea", "2026-04-01", -1)])
    assert log_of(MILK).extended(day).item_ids == ["jam", "milk"]
    with pytest.raises(ValueError, match="amount above 0"):
        mfcore.EASERecommender().fit(day)


def test_extended_ratings_keep_the_later_and_ids_meet_in_either_spelling():
    old = Ratings.from_columns([1, 2], [10, 10], [5, 3], times=[8, 1])
    new = Ratings.from_columns(["1", "2", "x"], ["10", "10", "7A"], [1, 4, 2], times=[2, 3, 4])
    both = old.extended(new)
    assert both.triples() == [(1, 10, 5), (2, 10, 4), ("x", "7A", 2)]
    assert (both.replaced, both.scale) == (2, (1, 5))


def test_the_amounts_of_repeated_triples_add_up():
    rows = [("a", "milk", 2), ("b", "milk", 1), ("a", "milk", 3)]
    assert Ratings.from_triples(rows).as_log().triples() == [("b", "milk", 1), ("a", "milk", 5)]
    with pytest.warns(UserWarning, match="replaced"):
        read = read_ratings(pd.DataFrame(rows, columns=["user", "item", "rating"]))
    assert read.as_log().values.tolist() == [1, 5]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda log: split_by_time(log, 0.5, at="2026-02-01"), "not both"),
        (lambda log: split_by_time(log, at="2025-01-01"), "one side empty"),
        (lambda log: split_by_time(log, at="01/02/2026"), "day or the month"),
        (lambda log: split_by_time(replace(log, times=np.ones(4))), "same time"),
        (lambda log: split_by_user(log, last=3), "No user has more than last=3 baskets"),
        (lambda log: log.extended(Ratings.from_triples([("a", "x", 1)])), "as_log"),
        (lambda log: log.extended(Ratings.from_triples([("a", "x", 1)]).as_log()), "has times"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call(log_of(MILK))
