from importlib.resources import files

import numpy as np
import pytest

from mfcore import BuyAgainRecommender, PopularityRecommender, evaluate_lists, split_by_user
from mfcourse import load_groceries

DATA = files("mfcourse") / "data"
BANANAS = "bananas, 40 lb [1082185]"


@pytest.fixture(scope="module")
def shop():
    return load_groceries()


def test_it_is_small_and_is_what_the_notice_says(shop):
    log, notice = shop.log, " ".join((DATA / "NOTICE.md").read_text(encoding="utf-8").split())
    assert len((DATA / "groceries.npz").read_bytes()) < 2_000_000
    assert (
        f"{len(log.events):,} purchases of {log.n_items:,} products by {log.n_users} households, "
        f"of which {len(shop.households)} have details"
    ) in notice
    assert log.is_log and np.ptp(log.events.times) / 86_400 == pytest.approx(365, abs=1)


def test_words_and_details_belong_to_their_ids(shop):
    assert list(shop.texts) == list(shop.vectors) == list(shop.log.item_ids)
    assert all(name.startswith(text.split(",")[0]) for name, text in shop.texts.items())
    assert shop.log.item_ids[shop.log.item_counts.argmax()] == BANANAS
    assert set(shop.households) < set(shop.log.user_ids)
    assert (shop.households[1]["age"], shop.households[1]["income"]) == ("65+", "35-49K")


def test_the_vectors_know_what_the_words_mean(shop):
    def cosine_with_bananas(word):
        vectors = [shop.vectors[name] for name in shop.texts if name.startswith(word)]
        return np.array(vectors) @ shop.vectors[BANANAS]

    assert cosine_with_bananas(BANANAS) == pytest.approx([1])
    assert cosine_with_bananas("strawberries").min() > cosine_with_bananas("baby diapers").max()


def test_habit_beats_the_best_sellers_on_the_next_basket(shop):
    past, future = split_by_user(shop.log)
    habit, best_sellers = (
        evaluate_lists(model.fit(past), future, repeats=True).ndcg
        for model in (BuyAgainRecommender(), PopularityRecommender())
    )
    assert habit > 2 * best_sellers
