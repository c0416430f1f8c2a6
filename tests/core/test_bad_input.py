"""Every refusal names the value and the remedy."""

import numpy as np
import pytest

import mfcore
from mfcore import MatrixFactorizationRecommender as Model
from mfcore import Ratings, als
from tests.oracles import FRIENDS


def fitted():
    return Model(epochs=1).fit(FRIENDS, 3, 3)


REFUSALS = [
    (lambda: Model(n_factors=0), "n_factors=0 .* 1 or more"),
    (lambda: Model(n_factors=2.5), "n_factors=2.5 .* whole number"),
    (lambda: Model(reg=-1), "reg=-1 .* 0 or more"),
    (lambda: Model(lr=np.nan), "lr=nan"),
    (lambda: Model(epochs=-1), "epochs=-1"),
    (lambda: Model(rating_range=(5, 1)), r"rating_range=\(5, 1\) .*lowest, highest"),
    (lambda: Model().fit([], 3, 3), "no ratings"),
    (lambda: Model().fit(FRIENDS), "n_users and n_items"),
    (lambda: Model().fit(FRIENDS, 10**12, 3), "from 1 to 20,000,000"),
    (lambda: Model().fit("ratings.csv"), "read_ratings"),
    (lambda: Model().fit(np.ones((4, 5)), 4, 5), "from_matrix"),
    (lambda: Model().fit([(0, 0, 3), (0, 1, np.nan)], 3, 3), "Row 1 .* nan"),
    (lambda: Model().fit([(0, 0, np.inf)], 3, 3), "Row 0 .* inf"),
    (lambda: Model().fit([(0, 0, 3), (0, 1), (2, 1, 2, 2)], 3, 3), r"Row 1 is \(0, 1\)"),
    (lambda: Model().fit([("Lan", "A", 5)], 3, 3), "Row 0 .*from_triples"),
    (lambda: Model().fit([(1, 0, 3), (3, 1, 4)], 3, 3), "user id 3.* count from 1"),
    (lambda: Model().fit([(0, -1, 3)], 3, 3), "item id -1"),
    (lambda: Model().fit([(0.5, 1, 3)], 3, 3), "user id 0.5"),
    (lambda: fitted().predict(-1, 0), "no user -1: .* 0 to 2"),
    (lambda: fitted().predict(0, 1.5), "no item 1.5"),
    (lambda: fitted().predict(np.array([0, -1]), np.array([0, 0])), "no user -1"),
    (lambda: fitted().predict(np.array([0, 0]), np.array([0, 99])), "no item 99"),
    (lambda: fitted().predict([0], [0, 1]), "do not pair up"),
    (lambda: fitted().predict(0, np.array([True, False])), "flat list of ids"),
    (lambda: fitted().recommend(0, exclude=[{1}]), "flat list of ids"),
    (lambda: mfcore.EASERecommender().fit(FRIENDS, 3, 3).fold_in([0, [1]]), "flat list of ids"),
    (lambda: fitted().recommend(3), "no user 3"),
    (lambda: fitted().recommend(0, top_n=-1), "top_n=-1 .* 0 or more"),
    (lambda: fitted().recommend(0, 3, [7]), "no item 7"),
    (lambda: fitted().recommend(0, 3, 1), r"write \[1\]"),
    (lambda: als(FRIENDS, 3, 3, n_factors=0), "n_factors=0"),
    (lambda: als(FRIENDS, 3, 3, reg=[1, -0.1]), "reg=-0.1"),
    (lambda: als(FRIENDS, 3, 3, n_factors=3, reg=0), "at least 3 ratings.* has 2.* above 0"),
    (lambda: mfcore.ridge_step([[1, 2], [2, 4]], [1, 2], 0), "linearly dependent"),
    (lambda: mfcore.truncated_svd([[1, np.nan]], 1), r"Cell \(0, 1\) .* Use als"),
    (lambda: mfcore.truncated_svd(np.eye(2), 3), "n_factors=3 .* 1 to 2"),
    (lambda: mfcore.rmse(np.ones((3, 1)), np.ones(3)), "shapes"),
    (lambda: mfcore.split(Ratings.from_triples(FRIENDS), 20), "test_fraction=20"),
    (lambda: mfcore.split(Ratings.from_triples(FRIENDS), 0.01), "one side empty"),
    (lambda: mfcore.split_by_time(Ratings.from_triples(FRIENDS)), "no times"),
    (lambda: Ratings.from_triples(FRIENDS, scale=(1, 4)), "Row 0 .* outside the scale"),
    (lambda: mfcore.ContentRecommender({0: [1], 1: [1, 2]}), "same number"),
    (lambda: mfcore.ContentRecommender({0: [1]}).fit(FRIENDS, 3, 3), "item 1 has no features"),
    (lambda: mfcore.ALSRecommender().fit(FRIENDS, 3, 3).fold_in({0: np.nan}), "nan"),
]


@pytest.mark.parametrize(("call", "message"), REFUSALS, ids=[text for _, text in REFUSALS])
def test_refusal(call, message):
    with pytest.raises(ValueError, match=message):
        call()
