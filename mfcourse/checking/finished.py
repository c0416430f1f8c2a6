"""The finished work in `mfcore`, in groups for a question to forbid."""

import mfcore
from mfcore import biased_rows, experiments, gibbs, ridge, sgd

RIDGE = (mfcore.ridge_step, ridge.RidgeRows, biased_rows.BiasedRows, biased_rows.solve_one)
ALS = (mfcore.als, mfcore.als_steps)
SGD = (mfcore.MatrixFactorizationRecommender, sgd.descend)
EXPERIMENTS = (
    experiments.density_experiment,
    experiments.rank_experiment,
    experiments.cold_start_experiment,
)
# Every model that learns tastes; the two baselines stay free to use.
MODELS = (
    *SGD,
    mfcore.ALSRecommender,
    mfcore.BayesianRecommender,
    mfcore.ContentRecommender,
    mfcore.HybridRecommender,
    gibbs.gibbs_sweeps,
)
