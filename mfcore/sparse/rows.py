"""A matrix that stores only its filled cells, row after row."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mfcore.arrays import Mask, Matrix, Positions, Vector
from mfcore.sparse.padding import padded_groups, stable_order


@dataclass(frozen=True, eq=False)
class SparseRows:
    """Row u has `values[a:b]` in `columns[a:b]`, where a, b = starts[u], starts[u + 1].

        5 . 1       values  = 5 1 4     rows   = 0 0 1     counts = 2 1
        . 4 .       columns = 0 2 1     places = 0 1 0     starts = 0 2 3

    `X.T` and `X @ Y` are as for an array. `take` keeps some rows, and `only` some cells.
    """

    starts: Positions
    columns: Positions
    values: Vector
    n_columns: int

    @classmethod
    def of(
        cls, rows: Positions, columns: Positions, values: Vector, shape: tuple[int, int]
    ) -> Self:
        """The matrix in which cell (rows[n], columns[n]) holds values[n]."""
        order = stable_order(rows)
        starts = np.append(0, np.cumsum(np.bincount(rows, minlength=shape[0])))
        return cls(starts, columns[order], values[order], shape[1])

    @classmethod
    def added_up(
        cls, rows: Positions, columns: Positions, values: Vector, shape: tuple[int, int]
    ) -> Self:
        """The same, where a cell may be named more than once."""
        cells, places = np.unique(rows * shape[1] + columns, return_inverse=True)
        starts = np.searchsorted(cells, shape[1] * np.arange(shape[0] + 1))
        return cls(starts, cells % shape[1], np.bincount(places, values).astype(float), shape[1])

    @classmethod
    def of_one(cls, columns: ArrayLike, values: ArrayLike, n_columns: int) -> Self:
        """A matrix of one row."""
        filled = np.asarray(columns, dtype=np.intp)
        return cls(np.array([0, len(filled)]), filled, np.asarray(values, dtype=float), n_columns)

    @classmethod
    def stacked(cls, parts: "list[SparseRows]") -> Self:
        """The rows of the first part, then those of the second, and so on."""
        starts = np.append(0, np.cumsum(np.concatenate([part.counts for part in parts])))
        columns = np.concatenate([part.columns for part in parts])
        values = np.concatenate([part.values for part in parts])
        return cls(starts, columns, values, parts[0].n_columns)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.n_columns

    @cached_property
    def counts(self) -> Positions:
        """How many cells each row fills."""
        return np.diff(self.starts)

    @cached_property
    def rows(self) -> Positions:
        """The row of each filled cell."""
        return np.repeat(np.arange(len(self)), self.counts)

    @property
    def places(self) -> Positions:
        """How many filled cells of its own row stand before each one."""
        return np.arange(len(self.columns)) - self.starts[self.rows]

    @cached_property
    def T(self) -> Self:
        """The transpose."""
        return self.of(self.columns, self.rows, self.values, (self.n_columns, len(self)))

    def row(self, u: int) -> tuple[Positions, Vector]:
        """The columns that row u fills, and its values there."""
        cells = slice(self.starts[u], self.starts[u + 1])
        return self.columns[cells], self.values[cells]

    def dense(self) -> Matrix:
        """The ordinary array, with 0 in the other cells."""
        whole = np.zeros((len(self), self.n_columns))
        whole[self.rows, self.columns] = self.values
        return whole

    def holds(self, rows: Positions, columns: Positions) -> Mask:
        """Whether each of these cells is filled."""
        cells = rows * self.n_columns + columns
        places = np.searchsorted(self._sorted_cells, cells)
        if not len(self.columns):
            return np.zeros(cells.shape, dtype=bool)
        return np.asarray(self._sorted_cells.take(places, mode="clip") == cells)

    @cached_property
    def _sorted_cells(self) -> Positions:
        return np.sort(self.rows * self.n_columns + self.columns)

    def with_values(self, values: Vector) -> Self:
        """The same cells, holding other values."""
        return replace(self, values=values)

    def unit_rows(self) -> Self:
        """Each row scaled to length 1."""
        lengths = np.sqrt(np.bincount(self.rows, self.values**2, len(self)))
        return self.with_values(self.values / lengths[self.rows])

    def only(self, kept: Mask) -> Self:
        """The same matrix with some of its filled cells emptied."""
        starts = np.append(0, np.cumsum(kept))[self.starts]
        return replace(self, starts=starts, columns=self.columns[kept], values=self.values[kept])

    def take(self, rows: Positions) -> Self:
        """The matrix of just these rows."""
        counts = self.counts[rows]
        starts = np.append(0, np.cumsum(counts))
        cells = np.arange(starts[-1]) + np.repeat(self.starts[rows] - starts[:-1], counts)
        return replace(self, starts=starts, columns=self.columns[cells], values=self.values[cells])

    __getitem__ = take  # so that X[rows] is as for an array

    def sum_of_rows(self, rows: Positions, weights: Vector) -> tuple[Positions, Vector]:
        """Σ weights[n] · (row rows[n]), as the columns that it fills and its values there."""
        chosen = self.take(rows)
        terms = chosen.values * weights.repeat(chosen.counts)
        if 10 * len(terms) < self.n_columns:  # so few that sorting beats a pass over all columns
            columns, places = np.unique(chosen.columns, return_inverse=True)
            return columns, np.bincount(places, terms).astype(float)
        sums = np.bincount(chosen.columns, terms)
        columns = np.flatnonzero(sums != 0)
        return columns, sums[columns].astype(float)

    def __matmul__(self, other: "Matrix | SparseRows") -> Matrix:
        """The matrix product, as an ordinary array."""
        if isinstance(other, SparseRows):
            product = np.zeros((len(self), other.n_columns))
            for u in np.flatnonzero(self.counts).tolist():
                columns, sums = other.sum_of_rows(*self.row(u))
                product[u, columns] = sums
            return product
        if not isinstance(other, np.ndarray):
            return NotImplemented
        if other.shape[1] == 1:
            terms = self.values * other[:, 0].take(self.columns)
            return np.bincount(self.rows, terms, len(self)).astype(float)[:, None]
        other = np.ascontiguousarray(other)
        product = np.zeros((len(self), other.shape[1]), np.result_type(self.values, other))
        for group in padded_groups(self.rows, self.columns, other.shape[1]):
            padded = np.where(group.entries >= 0, self.values[group.entries], 0)
            product[group.rows] = (padded[:, None] @ other[group.columns])[:, 0]
        return product

    def __len__(self) -> int:
        return len(self.starts) - 1
