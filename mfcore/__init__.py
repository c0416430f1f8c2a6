"""The mathematics of the course, in NumPy alone. It never prints or plots."""

from mfcore.alternating import FALLING_REG, als, als_steps
from mfcore.baseline import BaselineRecommender, PopularityRecommender
from mfcore.bayesian import BayesianRecommender
from mfcore.biased_als import ALSRecommender, noise_strength
from mfcore.content import ContentRecommender
from mfcore.evaluation import evaluate, evaluate_lists
from mfcore.hybrid import HybridRecommender
from mfcore.matrix_factorization import DivergenceError, MatrixFactorizationRecommender
from mfcore.metrics import loss, mae, rmse
from mfcore.ratings import Ratings
from mfcore.reading import read_rating_table, read_ratings
from mfcore.recommender import Recommender
from mfcore.ridge import ridge_step
from mfcore.splits import k_fold, split, split_by_time
from mfcore.svd import truncated_svd
from mfcore.triples import as_ratings

__all__ = [
    "FALLING_REG",
    "ALSRecommender",
    "BaselineRecommender",
    "BayesianRecommender",
    "ContentRecommender",
    "DivergenceError",
    "HybridRecommender",
    "MatrixFactorizationRecommender",
    "PopularityRecommender",
    "Ratings",
    "Recommender",
    "als",
    "als_steps",
    "as_ratings",
    "evaluate",
    "evaluate_lists",
    "k_fold",
    "loss",
    "mae",
    "noise_strength",
    "read_rating_table",
    "read_ratings",
    "ridge_step",
    "rmse",
    "split",
    "split_by_time",
    "truncated_svd",
]
