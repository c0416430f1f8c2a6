"""The way in says what the numbers mean. Where it does not, and they look odd, we ask."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import mfcore
from mfcore import EASERecommender, Ratings, evaluate_lists, read_ratings
from mfcore.worlds import shop_log

SHOP = shop_log(200, 40, 30)
STARS = [1, 2, 3, 4, 5, 4, 3, 5, 4, 2] * 30


def frame_of(values):
    n = np.arange(len(values))
    return pd.DataFrame({"user": n // 10, "item": n % 10, "rating": values})


@pytest.mark.parametrize(("low", "high", "scale"), [(1, 5, None), (1, 5, (1, 5)), (1, 2, None)])
def test_ratings_that_are_mostly_low_are_still_ratings(low, high, scale):
    rows = [(f"u{u}", f"horror {i}", low) for u in range(20) for i in range(7)]
    rows += [(f"u{u}", f"comedy {i}", high) for u in range(20) for i in range(3)]
    model = EASERecommender().fit(Ratings.from_triples(rows, scale))
    critic = model.fold_in({f"horror {i}": low for i in range(3)})
    assert [item[:6] for item, _ in critic.recommend(3)] == ["comedy"] * 3
    assert critic.explain("horror 5") == []


COUNTS = {
    "sparse": sparse.coo_array((SHOP.values, (SHOP.users, SHOP.items))),
    "with a 0": Ratings.from_triples([*SHOP.triples(), ("x", 0, 0)]),
    "dense": Ratings.from_matrix(np.nan_to_num(SHOP.to_matrix())),
    "minutes": Ratings.from_columns(SHOP.users, SHOP.items, 37.5 * SHOP.values),
}


@pytest.mark.parametrize("counts", COUNTS.values(), ids=COUNTS)
def test_bare_counts_stop_whatever_needs_likes(counts):
    train, test = mfcore.split(counts)
    for call in (
        lambda: EASERecommender().fit(train),
        lambda: mfcore.ALSRecommender().fit(train).recommend(0),
        lambda: evaluate_lists(mfcore.PopularityRecommender().fit(train), test),
        lambda: mfcore.tune(mfcore.ImplicitALSRecommender, counts, reg=[1, 2]),
    ):
        with pytest.raises(ValueError, match=r"look like counts.*as_log\(\).*scale="):
            call()
    assert mfcore.evaluate(mfcore.BaselineRecommender().fit(train), test).rmse > 0


def test_either_remedy_settles_it():
    log = COUNTS["with a 0"].as_log()
    assert EASERecommender().fit(log).counts.sum() == len(SHOP)
    ratings = Ratings.from_triples(SHOP.triples(), scale=(1, SHOP.values.max()))
    assert EASERecommender().fit(ratings).counts.sum() == np.sum(SHOP.values > SHOP.mean)


STRAYS = {
    "45": ([*STARS, 45], 45),
    "45 among a few": ([4, 5, 3, 45], 45),
    "10": ([*STARS, 10], 10),
    "6": ([*STARS, 6], 6),
    "88 among tens": ([2 * r for r in STARS] + [88] * 9, 88),
    "-1": ([2 * r for r in STARS] + [-1] * 70, -1),
    "zeros": ([2 * r for r in STARS] + [0] * 490, 0),
}


@pytest.mark.parametrize(("values", "stray"), STRAYS.values(), ids=STRAYS)
def test_a_stray_value_never_moves_the_scale(values, stray):
    frame, message = frame_of(values), rf"the rating {stray} stands apart.*missing=.*scale="
    with pytest.raises(ValueError, match=f"row {values.index(stray)}: {message}"):
        read_ratings(frame)
    with pytest.raises(ValueError, match=message):
        mfcore.ALSRecommender().fit(Ratings.from_triples(frame.to_numpy()))
    with pytest.warns(UserWarning, match="skipped"):
        assert stray not in read_ratings(frame, missing=stray).scale
    assert len(EASERecommender().fit(read_ratings(frame, scale=(-1, 99))).ratings) == len(values)


def test_a_slip_in_a_test_set_or_a_new_day_is_caught_too():
    with pytest.raises(ValueError, match="test set, the rating 45 stands apart"):
        mfcore.evaluate(mfcore.BaselineRecommender().fit(frame_of(STARS)), frame_of([4, 45]))
    longer = read_ratings(frame_of(STARS)).extended(Ratings.from_triples([(0, "new", 45)]))
    with pytest.raises(ValueError, match="the rating 45 stands apart"):
        mfcore.BaselineRecommender().fit(longer)


@pytest.mark.parametrize(
    "values",
    [STARS, [-1, 0, 1], [-2, -1, 0, 1, 2], [0, 0, 0, 1], [3, 4, 10], range(11), range(0, 101, 5)],
)
def test_usual_scales_raise_no_doubt(values):
    frame = frame_of(list(values) * 20)
    assert read_ratings(frame).scale == (min(values), max(values))
    assert Ratings.from_triples(frame.to_numpy()).doubt is None
