"""`MatrixFactorizationRecommender`: the contract, and our decisions where it is silent."""

import numpy as np
import pytest

from mfcore import DivergenceError, MatrixFactorizationRecommender, Ratings, rmse
from tests.oracles import FRIENDS


def with_scores(scores):
    """A model whose user 0 has rated nothing, and has these unclipped scores."""
    model = MatrixFactorizationRecommender(epochs=0).fit([(1, 0, 3)], 2, len(scores))
    model.mu, model.b_i, model.P = 0.0, np.array(scores, dtype=float), 0 * model.P
    return model


def test_the_three_friends():
    model = MatrixFactorizationRecommender().fit(FRIENDS, 3, 3)
    assert round(model.predict(1, 1), 2) == 3.93
    assert model.recommend(1) == [(1, round(model.predict(1, 1), 4))]
    assert model.recommend(0) == model.recommend(2) == []


def test_results_are_plain_python():
    model = MatrixFactorizationRecommender().fit(np.array(FRIENDS), np.int64(3), 3)
    ((item, score),) = model.recommend(np.int64(1))
    values = [item, score, model.mu, model.predict(1, 1), with_scores([9]).predict(0, 0)]
    assert [type(value) for value in values] == [int, float, float, float, float]


def test_the_start_is_the_seeded_stream_and_global_state_is_untouched():
    np.random.seed(7)
    P, Q = np.random.normal(0, 0.1, (3, 4)), np.random.normal(0, 0.1, (5, 4))
    before = np.random.get_state()[1:3]
    model = MatrixFactorizationRecommender(epochs=0, random_state=7).fit(FRIENDS, 3, 5)
    np.testing.assert_equal((model.P, model.Q, model.mu), (P, Q, 25 / 8))
    np.testing.assert_equal(np.random.get_state()[1:3], before)


def test_predict_clips_one_pair_or_many():
    model = with_scores([0.2, 3.3, 7])
    assert [model.predict(0, i) for i in range(3)] == [1, 3.3, 5]
    assert model.predict(0, [0, 1, 2]).tolist() == [1, 3.3, 5]


def test_ties_are_in_the_returned_score_and_go_to_the_smaller_id():
    model = with_scores([4.00001, 5.2, 4.00004, 5.7, 2])
    assert model.recommend(0, 4) == [(1, 5), (3, 5), (0, 4), (2, 4)]
    assert model.recommend(0, 3)[-1] == (0, 4)


def test_rounding_is_pythons():
    half = next(
        x for x in np.arange(30005, 40000, 10) / 1e4 + 5e-5 if round(float(x), 4) != x.round(4)
    )
    assert with_scores([half]).recommend(0) == [(0, round(float(half), 4))]


def test_candidates_are_used_as_given_each_once():
    model = MatrixFactorizationRecommender().fit(FRIENDS, 3, 3)
    assert [item for item, _ in model.recommend(1, 5, [2, 0, 2])] == [0, 2]
    assert model.recommend(1, 3, []) == model.recommend(1, 0) == []


def test_other_scales():
    tens = [(u, i, 2 * r) for u, i, r in FRIENDS]
    with pytest.warns(UserWarning, match="rating_range") as caught:
        assert MatrixFactorizationRecommender().fit(tens, 3, 3).predict(0, 0) == 5
    assert len(caught) == 1
    assert MatrixFactorizationRecommender(rating_range=(0, 10)).fit(tens, 3, 3).predict(0, 0) > 9
    assert MatrixFactorizationRecommender().fit(Ratings.from_triples(tens)).predict(0, 0) > 9


def test_learning_curves_are_the_rmse_of_shorter_fits():
    model = MatrixFactorizationRecommender(epochs=6).fit(FRIENDS, 3, 3, validation=[(1, 1, 4)])
    users, items, values = zip(*FRIENDS, strict=True)
    assert len(model.train_rmse) == len(model.validation_rmse) == 7
    for epochs in (0, 3, 6):
        shorter = MatrixFactorizationRecommender(epochs=epochs).fit(FRIENDS, 3, 3)
        assert model.train_rmse[epochs] == pytest.approx(
            rmse(shorter.predict(users, items), values)
        )
        assert model.validation_rmse[epochs] == pytest.approx(abs(shorter.predict(1, 1) - 4))
    assert model.fit(FRIENDS, 3, 3).train_rmse == []


@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore:The ratings run")
@pytest.mark.parametrize(
    ("triples", "lr", "epochs"),
    [([(0, 0, 1), (0, 1, 660), (1, 0, 214)], 0.05, 50), (FRIENDS, 5, 50), (FRIENDS, 5, 1)],
)
def test_divergence_names_the_epoch_and_keeps_the_earlier_model(triples, lr, epochs):
    model = MatrixFactorizationRecommender().fit(FRIENDS, 3, 3, record=True)
    before = model.predict(1, 1), model.recommend(1), list(model.train_rmse)
    model.lr, model.epochs = lr, epochs
    with pytest.raises(DivergenceError, match=r"epoch \d+ .* Try lr="):
        model.fit(triples, 3, 3)
    assert (model.predict(1, 1), model.recommend(1), model.train_rmse) == before
