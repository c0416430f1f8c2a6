"""A matrix that stores only its filled cells, row after row."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mfcore.arrays import Mask, Matrix, Positions, Vector
from mfcore.sparse.padding import padded_groups, stable_order

_CELL = np.dtype([("column", np.intp), ("value", float)])
_SLOTS_PER_CELL = 16  # so that about one empty cell in 16 needs a search
_PADDING = 16_384  # a product's groups serve only once, so fewer pay even with more padding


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
        cells = np.asarray(rows * self.n_columns + columns)
        filled, slots = self._index
        is_filled = slots[cells % len(slots)]
        maybe = cells[is_filled]
        is_filled[is_filled.copy()] = (
            filled.take(np.searchsorted(filled, maybe), mode="clip") == maybe
        )
        return np.asarray(is_filled)

    @cached_property
    def _index(self) -> tuple[Positions, Mask]:
        """The filled cells' numbers in order, and their remainders, which rule most others out."""
        filled = np.sort(self.rows * self.n_columns + self.columns)
        slots = np.zeros(_SLOTS_PER_CELL * len(filled) + 1, dtype=bool)
        slots[filled % len(slots)] = True
        return filled, slots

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

    def terms_of_sum(self, rows: Positions, weights: Vector) -> tuple[Positions, Vector]:
        """Σ weights[n] · (row rows[n]), not yet added up: each term's column, and the term."""
        row_bytes = self._row_bytes
        cells = np.frombuffer(b"".join([row_bytes[u] for u in rows.tolist()]), _CELL)
        return cells["column"], cells["value"] * weights.repeat(self.counts[rows])

    @cached_property
    def _row_bytes(self) -> list[bytes]:
        """Joining bytes is the quickest way to put many short rows end to end."""
        cells = np.empty(len(self.columns), _CELL)
        cells["column"], cells["value"] = self.columns, self.values
        whole = cells.tobytes()
        return [whole[a:b] for a, b in pairwise((self.starts * _CELL.itemsize).tolist())]

    def __matmul__(self, other: "Matrix | SparseRows") -> Matrix:
        """The matrix product, as an ordinary array."""
        if isinstance(other, SparseRows):
            precision = np.result_type(self.values, other.values, np.float32)
            product = np.zeros((len(self), other.n_columns), precision)
            for u in np.flatnonzero(self.counts).tolist():
                product[u] = np.bincount(*other.terms_of_sum(*self.row(u)), other.n_columns)
            return product
        if not isinstance(other, np.ndarray):
            return NotImplemented
        if other.shape[1] == 1:
            terms = self.values * other[:, 0].take(self.columns)
            return np.bincount(self.rows, terms, len(self)).astype(float)[:, None]
        other = np.ascontiguousarray(other)
        product = np.zeros((len(self), other.shape[1]), np.result_type(self.values, other))
        for group in padded_groups(self.rows, self.columns, other.shape[1], most_padding=_PADDING):
            padded = np.where(group.entries >= 0, self.values[group.entries], 0)
            product[group.rows] = (padded[:, None] @ other[group.columns])[:, 0]
        return product

    def __len__(self) -> int:
        return len(self.starts) - 1
