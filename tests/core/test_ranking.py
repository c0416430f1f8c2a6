"""One order for each user, which filters keep, whichever way the list is asked for."""

from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mfcore
from mfcore import ALSRecommender, Recommender
from mfcore.ranking.ranker import Request, plain_list, rounded, top_items
from mfcore.sparse import SparseRows
from mfcore.worlds import shop_log, star_ratings

STARS, _ = star_ratings(60, 40, density=0.5)
LOG = shop_log(150, 40, 14)
FEATURES = np.random.default_rng(0).random((40, 3))
OF_STARS = {
    "sgd": mfcore.MatrixFactorizationRecommender,
    "baseline": mfcore.BaselineRecommender,
    "als": ALSRecommender,
    "als and neighbours": lambda: ALSRecommender(pick_model=mfcore.ItemKNNRecommender()),
    "bayes": lambda: mfcore.BayesianRecommender(2, sweeps=8),
    "content": lambda: mfcore.ContentRecommender(FEATURES),
    "hybrid": lambda: mfcore.HybridRecommender(FEATURES),
}
OF_PICKS = {
    "popularity": mfcore.PopularityRecommender,
    "neighbours": mfcore.ItemKNNRecommender,
    "weighted als": mfcore.ImplicitALSRecommender,
    "bpr": lambda: mfcore.BPRRecommender(4, epochs=5),
    "ease": mfcore.EASERecommender,
}
MODELS = {name: (make, STARS) for name, make in (OF_STARS | OF_PICKS).items()}
MODELS |= {f"{name} on a log": (make, LOG) for name, make in OF_PICKS.items()}
MODELS |= {
    "content on a log": (OF_STARS["content"], LOG),
    "hybrid on a log": (OF_STARS["hybrid"], LOG.subset(LOG.items < 34)),
    "next": (lambda: mfcore.NextItemRecommender(4, 2), replace(LOG, times=LOG.pairs % 7.0)),
}
ONLY, EXCLUDE = {*range(0, 40, 2), "unknown"}, ["4", 5, 6, 999]
ALLOWED = set(range(0, 40, 2)) - {4, 6}


@pytest.fixture(scope="module", params=MODELS.values(), ids=MODELS)
def model(request):
    make, data = request.param
    return make().fit(data)


def history(model, user):
    return {item: value for u, item, value in model.ratings.triples() if u == user}


@given(st.integers(0, 99), st.integers(1, 1500), st.integers(0, 12), st.sampled_from([1, 12]))
def test_the_quick_ranker_equals_the_plain_one(seed, n_items, top_n, decimals):
    rng = np.random.default_rng(seed)
    keys = rng.normal(size=(3, n_items)).round(2)
    keys[0, ::2], keys[1, ::50] = -np.inf, np.inf
    owned, allowed = rng.random((3, n_items)) < 0.2, rng.random(n_items) < rng.random()
    histories = SparseRows.of(*np.nonzero(owned), np.ones(owned.sum()), owned.shape)
    lists = top_items(keys, histories, Request(top_n, allowed, False), decimals)
    for u in range(3):
        expected = plain_list(keys[u], np.flatnonzero(allowed & ~owned[u]), top_n, decimals)
        assert lists.row(u)[0].tolist() == expected


@given(st.lists(st.floats(allow_nan=False) | st.integers(0, 10**6).map(lambda n: n / 1e5)))
def test_rounding_is_pythons(values):
    assert rounded(np.array(values, float), 4).tolist() == [round(x, 4) for x in values]


def test_filters_keep_the_order(model):
    askers = [(lambda **options: model.recommend(3, 40, **options), history(model, 3))]
    for own in [{}, history(model, 3)] * hasattr(model, "fold_in"):
        askers.append((lambda own=own, **options: model.fold_in(own).recommend(40, **options), own))
    for ask, own in askers:
        everything = ask(repeats=True)

        def just(items, everything=everything):
            return [offer for offer in everything if offer[0] in items]

        assert len(everything) == 40 and ask() == just(set(range(40)) - set(own))
        assert ask(only=ONLY, exclude=EXCLUDE) == just(ALLOWED - set(own))
        assert ask(only=iter(ONLY), exclude=EXCLUDE, repeats=True) == just(ALLOWED)
        assert ask(repeats="only") == just(own)
        assert ask(candidate_items=ALLOWED) == just(ALLOWED) and ask(only=[]) == []


@pytest.mark.parametrize("options", [{}, {"only": ONLY, "exclude": EXCLUDE, "repeats": True}])
def test_every_way_to_a_list_gives_the_same(model, options):
    users = list(model.ratings.user_ids)
    lists = {user: model.recommend(user, 5, **options) for user in users}
    assert model.recommend_all(5, **options) == lists
    assert list(model.recommend_each(users, 5, **options)) == list(lists.values())
    rows = [(user, n, *offer) for user in users for n, offer in enumerate(lists[user], 1)]
    table = model.recommend_table(5, **options)
    assert list(pd.DataFrame(table).itertuples(index=False)) == pl.DataFrame(table).rows() == rows
    assert list(table) == ["user", "rank", "item", "score"]


def test_similar_items_are_filtered_likewise(model):
    everything = model.similar_items(3, 40) if hasattr(model, "similar_items") else []
    if everything:
        some = model.similar_items(3, 40, only=ONLY, exclude=EXCLUDE)
        assert some == [pair for pair in everything if pair[0] in ALLOWED] and len(some) > 3
    else:
        assert type(model).__name__[:3] in ("Mat", "Bas", "Pop")


def test_settings_fit_the_same_model_and_leave_nothing_to_choose(model):
    again = type(model)(**model.settings).fit(model.ratings)
    everyone = np.arange(model.ratings.n_users)
    np.testing.assert_array_equal(again.score(everyone), model.score(everyone))
    assert again.recommend_all() == model.recommend_all() and again.settings == model.settings
    unused = {"rating_range", "features"} | ({"reg"} if hasattr(model, "room") else set())
    assert {name for name, value in model.settings.items() if value is None} <= unused


@pytest.mark.parametrize("name", list(OF_PICKS)[1:])
def test_reasons_and_their_remainder_add_up_to_the_score(name):
    model = OF_PICKS[name]().fit(LOG.including(items=["never picked"]))
    user = int(np.argmax(LOG.user_counts == 10))
    ((item, score),) = model.recommend(user, 1)
    reasons = model.explain(user, item, 2)
    assert len(reasons) == 2 and reasons.score == score
    assert sum(dict(reasons).values()) + reasons.remainder == pytest.approx(score)
    assert model.similar_items("never picked") == []

    # All the shares together are the whole of what is personal in a newcomer's score.
    picks = model.picks_in(LOG.by_user.take(np.array([user])))
    personal = model.plain_scores(picks) - model.plain_scores(picks.only(picks.values < 0))
    assert model.shares(picks, item).values.sum() == pytest.approx(personal[0, item])


class Contrary:
    def score(self, users):
        return 6 - super().score(users)


class ByMixin(Contrary, ALSRecommender):
    pass


class ByItself(ALSRecommender):
    def score(self, users):
        return 6 - super().score(users)


@pytest.mark.parametrize("Model", [ByMixin, ByItself, type("Grandchild", (ByItself,), {})])
def test_a_subclasss_score_is_the_only_way_to_a_score(Model):
    model, parent = Model().fit(STARS), ALSRecommender().fit(STARS)
    expected = 6 - parent.predict(STARS.users, STARS.items)
    np.testing.assert_allclose(model.predict(STARS.users, STARS.items), expected)
    assert model.predict(0, 1) == pytest.approx(6 - parent.predict(0, 1))
    assert mfcore.evaluate(model, STARS).rmse == pytest.approx(mfcore.rmse(expected, STARS.values))
    with pytest.raises(ValueError, match="has a score of its own"):
        model.fold_in({0: 5})


def test_the_base_class_leaves_every_private_name_to_the_student():
    assert [name for name in vars(Recommender) if name[0] == "_" != name[1]] == ["_abc_impl"]
