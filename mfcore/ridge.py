"""Lesson 3's ridge step: for one row, for all the rows of one side, and with a bias."""

from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mfcore import settings
from mfcore._speed.ridge_batches import RidgeBatches
from mfcore._speed.ridge_descent import RidgeDescent
from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.ratings import Ratings
from mfcore.factors import dots
from mfcore.sparse.padding import stable_order

# With fewer factors, or fewer ratings × factors, an exact step costs little more than a near one.
_MANY_FACTORS, _MUCH_WORK = 16, 100_000
_MUCH_WORK_FOR_ALL_THE_WAY = 1_000_000  # that takes several near steps
_NO_SINGLE_ANSWER = (
    "With reg={:g} many vectors fit a row equally well, because the vectors of what it rated "
    "are linearly dependent. Use a larger reg or fewer factors."
)


def ridge_step(Q_u: ArrayLike, r_u: ArrayLike, reg: float) -> Vector:
    """The user vector that best explains `r_u`, the item vectors held fixed.

        p_u = (Q_uᵀ Q_u + reg·I)⁻¹ Q_uᵀ r_u

    `Q_u` is (n_rated, k), the vectors of the items rated, and `r_u` is (n_rated,),
    their ratings. With no ratings the answer is 0.
    """
    Q_u, r_u = _checked(Q_u, r_u, reg)
    k = Q_u.shape[1]
    if len(r_u) == 0:
        return np.zeros(k)
    return np.asarray(np.linalg.solve(Q_u.T @ Q_u + reg * np.eye(k), Q_u.T @ r_u))


class RidgeRows:
    """`ridge_step` for every row of a sparse matrix at once.

    Rating n lies in row `rows[n]` and column `columns[n]`, and Q_u holds the vectors
    of the columns that row u rated. For the item side, swap the two. The time grows
    with the number of ratings, never with rows × columns.
    """

    def __init__(self, rows: Positions, columns: Positions, n_rows: int, k: int) -> None:
        self._rows, self._columns, self._k = _positions(rows), _positions(columns), k
        self.counts = np.bincount(self._rows, minlength=n_rows)

    def solve(self, Q: Matrix, r: Vector, reg: float, weights: Vector | None = None) -> Matrix:
        """The best vector for every row, (n_rows, k). A row with no rating gets 0.

        Q is (n_columns, k), and r holds one target for each rating. With `weights`,
        each rating's squared error counts that many times.
        """
        k = Q.shape[1]
        if reg == 0:
            _refuse_too_few_ratings(self.counts, k)
        P = np.zeros((len(self.counts), k))
        try:
            for rows, solutions in self._batches.ridge_steps(Q, r, reg, weights):
                P[rows] = solutions
        except np.linalg.LinAlgError:
            raise ValueError(_NO_SINGLE_ANSWER.format(reg)) from None
        return P

    def approach(
        self,
        P: Matrix,
        Q: Matrix,
        r: Vector,
        reg: float,
        weights: Vector | None = None,
        *,
        all_the_way: bool = False,
    ) -> Matrix:
        """`solve`, for the middle of ALS, where a P that is nearly the best will do.

        On a large problem it improves the last P, which is several times quicker.
        `all_the_way` keeps on until about six digits agree with `solve`.
        """
        better, much_work = None, _MUCH_WORK_FOR_ALL_THE_WAY if all_the_way else _MUCH_WORK
        if self._k >= _MANY_FACTORS and len(r) * self._k >= much_work:
            better = self._descent.improve(P, Q, r, reg, weights, all_the_way)
        return self.solve(Q, r, reg, weights) if better is None else better

    @cached_property
    def _batches(self) -> RidgeBatches:
        return RidgeBatches(self._rows, self._columns, self._k)

    @cached_property
    def _descent(self) -> RidgeDescent:
        return RidgeDescent(self._rows, self._columns, self._k)


class BiasedRows:
    """Ridge steps for every x_u = (b_u, p_u), with each y_i = (b_i, q_i) held fixed.

        r − μ − b_i ≈ x_u · (1, q_i)

    So the bias is one more factor, whose feature is always 1. `centred` is r − μ for
    each rating. For the item side, swap the roles.
    """

    def __init__(
        self, rows: Positions, columns: Positions, centred: Vector, n_rows: int, k: int
    ) -> None:
        rows, columns = _positions(rows), _positions(columns)
        self._order = order = stable_order(rows)  # so that a half-step reads memory end to end
        self._rows, self._columns, self._centred = rows[order], columns[order], centred[order]
        self._ridge = RidgeRows(self._rows, self._columns, n_rows, 1 + k)
        self.counts = self._ridge.counts

    @classmethod
    def both_sides(cls, ratings: Ratings, centred: Vector, k: int) -> tuple[Self, Self]:
        """One for the users and one for the items."""
        return (
            cls(ratings.users, ratings.items, centred, ratings.n_users, k),
            cls(ratings.items, ratings.users, centred, ratings.n_items, k),
        )

    def solve(
        self,
        Y: Matrix,
        regs: Vector,
        centres: Matrix | None = None,
        jitter: Vector | None = None,
        weights: Vector | None = None,
    ) -> Matrix:
        """The rows x that minimise Σ weight·e² + Σ_d regs[d]·(x[d] − centre[d])².

        The centres are 0 and the weights 1 unless given. `jitter` is random noise to add to
        the ratings: as it is for a weight of 1, and less for a rating that weighs more.
        """
        features, targets = self._regression_on(Y)
        if weights is not None:
            weights = weights[self._order]
        if jitter is not None:
            targets += jitter if weights is None else jitter / np.sqrt(weights)
        if centres is not None:
            targets -= dots(centres, features, self._rows, self._columns)
        # A penalty λ on a weight is a penalty 1 on the weight of its feature ÷ √λ.
        shrink = 1 / np.sqrt(regs)
        X = self._ridge.solve(features * shrink, targets, 1.0, weights) * shrink
        return X if centres is None else X + centres

    def approach(self, X: Matrix, Y: Matrix, regs: Vector) -> Matrix:
        """Nearly `solve`, from the last X, as in `RidgeRows.approach`."""
        features, targets = self._regression_on(Y)
        shrink = 1 / np.sqrt(regs)
        return self._ridge.approach(X / shrink, features * shrink, targets, 1.0) * shrink

    def _regression_on(self, Y: Matrix) -> tuple[Matrix, Vector]:
        """The features (1, q_i) of each item, and the target r − μ − b_i of each rating."""
        features = np.column_stack([np.ones(len(Y)), Y[:, 1:]])
        return features, self._centred - Y[:, 0].take(self._columns)


def biased_step(Y_u: Matrix, centred: Vector, regs: Vector, centre: Vector | float = 0) -> Vector:
    """`BiasedRows.solve` for one user, where Y_u holds (b_i, q_i) of the items that they rated."""
    features = np.column_stack([np.ones(len(Y_u)), Y_u[:, 1:]])
    targets = centred - Y_u[:, 0] - (features * centre).sum(axis=1)
    shrink = 1 / np.sqrt(regs)
    A = features * shrink
    if len(A) < A.shape[1]:  # with fewer ratings than factors, a smaller system gives the same x
        x: Vector = np.linalg.solve(A @ A.T + np.eye(len(A)), targets) @ A
    else:
        x = ridge_step(A, targets, 1.0)
    return centre + x * shrink


def _checked(Q_u: ArrayLike, r_u: ArrayLike, reg: float) -> tuple[Matrix, Vector]:
    Q, r = np.asarray(Q_u, dtype=float), np.asarray(r_u, dtype=float)
    if Q.ndim != 2 or Q.shape[1] == 0 or r.shape != Q.shape[:1]:
        raise ValueError(f"Q_u must be (n_rated, k) and r_u (n_rated,), not {Q.shape}, {r.shape}.")
    if not (np.isfinite(Q).all() and np.isfinite(r).all()):
        raise ValueError("Q_u or r_u holds NaN or infinity: keep only the rated items.")
    # A reg that is lost in the rounding of QᵀQ settles no more than reg=0 does.
    if len(r) and settings.non_negative("reg", reg) <= 1e-14 * np.sum(Q**2):
        if reg == 0:
            _refuse_too_few_ratings(np.array([len(r)]), Q.shape[1])
        if np.linalg.matrix_rank(Q, rtol=1e-7) < Q.shape[1]:
            raise ValueError(_NO_SINGLE_ANSWER.format(reg))
    return Q, r


def _refuse_too_few_ratings(counts: Positions, k: int) -> None:
    too_few = (counts > 0) & (counts < k)
    if too_few.any():
        row = too_few.argmax()
        raise ValueError(
            f"With reg=0, {k} factors need at least {k} ratings in each row and column, "
            f"but number {row} has {counts[row]}. Use reg above 0, such as 0.1."
        )


def _positions(numbers: ArrayLike) -> Positions:
    """Whole numbers of any width as the machine's own, in which no sum overflows."""
    given = np.asarray(numbers)
    positions = given.astype(np.intp, copy=False)
    if positions.min(initial=0) < 0 or (positions is not given and (positions != given).any()):
        raise ValueError("Rows and columns are positions: whole numbers, counted from 0.")
    return positions
