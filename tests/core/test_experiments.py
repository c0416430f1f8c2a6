"""The three experiments against the textbook's published figures."""

import numpy as np

from mfcore import experiments


def test_density():
    result = experiments.density_experiment()
    assert result.ratings_per_user.round(1).tolist() == [4.1, 5.9, 10.1, 19.8, 39.6, 80.5]
    assert result.unseen.round(4).tolist() == [2.4759, 3.0167, 3.5444, 0.3048, 0.1834, 0.1237]
    assert result.ratio.round(2).tolist() == [1.19, 1.45, 1.71, 0.15, 0.09, 0.06]
    assert round(experiments.textbook_world().truth.std(), 4) == 2.0772


def test_rank():
    result = experiments.rank_experiment()
    unseen = [1.8073, 1.4764, 1.0569, 0.1448, 0.2217, 0.3501, 0.6291]
    seen = [1.7769, 1.4206, 1.0128, 0.3762, 0.3535, 0.3076, 0.1903]
    assert (result.unseen.round(4).tolist(), result.seen.round(4).tolist()) == (unseen, seen)


def test_cold_start():
    result = experiments.cold_start_experiment()
    rounded = [round(x, digits) for x, digits in zip(result, (4, 4, 4, 3, 4), strict=True)]
    assert rounded == [0.1459, 2.2364, 2.0841, 0.154, 2.2472]


def test_only_a_world_that_shares_als_seed_hides_the_threshold():
    def ratio(world):
        return experiments.density_experiment(world, [0.05], random_state=1).ratio[0]

    assert ratio(experiments.draw_world(np.random.default_rng(1))) < 0.6
    worlds = experiments.independent_worlds(3, random_state=1)
    assert min(map(ratio, worlds)) > 1
    assert len({world.P[0, 0] for world in worlds}) == 3
