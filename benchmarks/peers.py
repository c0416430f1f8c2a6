"""The other libraries, each fed the same triples by its quickest route."""

from itertools import chain
from typing import Any

import cmfrec
import myfm
import numpy as np
import surprise
from scipy.sparse import coo_matrix, csr_matrix

from benchmarks.inputs import Problem
from mfcore import Ratings, rmse


def surprise_svd(problem: Problem, scale: tuple[float, float] = (1, 5), **options: Any) -> Any:
    dataset = surprise.Dataset(surprise.Reader(rating_scale=scale))
    trainset = dataset.construct_trainset([(u, i, r, None) for u, i, r in problem.triples])
    return surprise.SVD(random_state=0, **options).fit(trainset)


def surprise_rmse(model: Any, test: Ratings) -> float:
    return rmse([model.predict(u, i).est for u, i, _ in test.triples()], test.values)


def cmfrec_als(problem: Problem, k: int, reg: float, iterations: int, threads: int) -> Any:
    """With the loss of `ALSRecommender`, and otherwise cmfrec's defaults (float32, CG)."""
    table = _as_array(problem)
    cells = table[:, 0].astype(np.int32), table[:, 1].astype(np.int32)
    model = cmfrec.CMF(
        k=k,
        lambda_=np.array([3, 3, reg, reg, reg, reg]),
        niter=iterations,
        nthreads=threads,
        verbose=False,
        precompute_for_predictions=False,
    )
    return model.fit(coo_matrix((table[:, 2], cells), (problem.n_users, problem.n_items)))


def cmfrec_rmse(model: Any, test: Ratings) -> float:
    return rmse(model.predict(test.users, test.items).clip(*test.scale), test.values)


def myfm_gibbs(problem: Problem, k: int, sweeps: int) -> Any:
    """With a prior for the users and one for the items, as its manual does for MovieLens."""
    (users, items, stars), shape = _as_array(problem).T, [problem.n_users, problem.n_items]
    X, model = _one_hot(users, items, *shape), myfm.MyFMRegressor(k)
    return model.fit(X, stars, n_iter=sweeps, group_shapes=shape, callback=lambda *_: (False, None))


def myfm_rmse(model: Any, test: Ratings) -> float:
    X = _one_hot(test.users, test.items, test.n_users, test.n_items)
    return rmse(model.predict(X).clip(*test.scale), test.values)


def _one_hot(users: np.ndarray, items: np.ndarray, n_users: int, n_items: int) -> csr_matrix:
    columns = np.column_stack([users, n_users + items]).astype(int).ravel()
    starts = np.arange(0, len(columns) + 1, 2)
    return csr_matrix((np.ones(len(columns)), columns, starts), (len(users), n_users + n_items))


def _as_array(problem: Problem) -> np.ndarray:
    return np.fromiter(chain.from_iterable(problem.triples), float).reshape(-1, 3)
