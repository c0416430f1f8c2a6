"""The mathematics of the course, in NumPy alone. It never prints or plots.

Where each lesson's algorithm is:

    lesson 2     the SVD                      algorithms/svd.py
    lesson 3     the ridge step, and ALS      ridge.py, algorithms/als.py
    lessons 4-6  the three experiments        experiments.py, worlds.py
    lesson 6     folding a new user in        ridge.py, models/newcomer.py
    lesson 7     SGD                          algorithms/sgd.py
    lesson 8     the full recommender         models/matrix_factorization.py, ranking/ranker.py
    lesson 9     ALS with biases              algorithms/biased_als.py
    lesson 10    content, and the hybrid      algorithms/content.py, models/hybrid.py
    lesson 11    the feedback loop            feedback.py
    lesson 12    Gibbs sampling               algorithms/gibbs.py, algorithms/averaging.py
    lesson 13    item neighbours, and NDCG    algorithms/neighbours.py, ranking/ndcg.py
    lesson 14    weighted ALS                 algorithms/implicit_als.py
    lesson 15    BPR, and EASE                algorithms/bpr.py, algorithms/ease.py
    lesson 16    would pick it × like it      ranking/pick_and_like.py
    lesson 17    buying again                 algorithms/habits.py
    lesson 18    what comes next              algorithms/softmax.py, algorithms/followers.py
    lesson 19    new items in a log           algorithms/content_of_picks.py, ranking/new_items.py
    appendix     SGD a level at a time        algorithms/levels.py

The folders are steps, and each can be read alone:

    data/        what happened: ratings, or a log's events. What the numbers mean is settled here
    algorithms/  the lessons' equations
    models/      from a user's history to scores
    ranking/     from scores to a list
    evaluation/  how good the scores and the lists are

You need never open `_speed/`.
"""

from mfcore.algorithms.als import FALLING_REG
from mfcore.algorithms.sgd import DivergenceError
from mfcore.algorithms.svd import truncated_svd
from mfcore.data.door import as_ratings
from mfcore.data.ratings import Ratings
from mfcore.data.reading import read_interactions, read_rating_table, read_ratings
from mfcore.data.splits import k_fold, split, split_by_time, split_by_user
from mfcore.data.words import word_features
from mfcore.evaluation.comparing import compare
from mfcore.evaluation.errors import evaluate, mae, rmse
from mfcore.evaluation.lists import evaluate_lists
from mfcore.evaluation.tuning import tune
from mfcore.models.als import ALSRecommender, noise_strength
from mfcore.models.baseline import BaselineRecommender
from mfcore.models.bayesian import BayesianRecommender
from mfcore.models.bpr import BPRRecommender
from mfcore.models.buy_again import BuyAgainRecommender
from mfcore.models.content import ContentRecommender
from mfcore.models.ease import EASERecommender
from mfcore.models.hybrid import HybridRecommender
from mfcore.models.implicit_als import ImplicitALSRecommender
from mfcore.models.item_knn import ItemKNNRecommender
from mfcore.models.loading import load
from mfcore.models.matrix_factorization import MatrixFactorizationRecommender
from mfcore.models.next_item import NextItemRecommender
from mfcore.models.plain_als import als, als_steps, loss
from mfcore.models.popularity import PopularityRecommender
from mfcore.models.recommender import Recommender
from mfcore.ridge import ridge_step

__all__ = [
    "FALLING_REG",
    "ALSRecommender",
    "BPRRecommender",
    "BaselineRecommender",
    "BayesianRecommender",
    "BuyAgainRecommender",
    "ContentRecommender",
    "DivergenceError",
    "EASERecommender",
    "HybridRecommender",
    "ImplicitALSRecommender",
    "ItemKNNRecommender",
    "MatrixFactorizationRecommender",
    "NextItemRecommender",
    "PopularityRecommender",
    "Ratings",
    "Recommender",
    "als",
    "als_steps",
    "as_ratings",
    "compare",
    "evaluate",
    "evaluate_lists",
    "k_fold",
    "load",
    "loss",
    "mae",
    "noise_strength",
    "read_interactions",
    "read_rating_table",
    "read_ratings",
    "ridge_step",
    "rmse",
    "split",
    "split_by_time",
    "split_by_user",
    "truncated_svd",
    "tune",
    "word_features",
]
