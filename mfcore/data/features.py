"""Numbers that describe items, such as their genres or their words."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np

from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.ids import UNKNOWN, Id, IdTable
from mfcore.data.matrices import is_frame, is_sparse, known_cells, labelled_matrix, unmasked
from mfcore.data.ratings import Ratings
from mfcore.sparse import SparseRows

# {item id: numbers}, a frame with a row for each item, or a matrix.
Features: TypeAlias = Any
Rows: TypeAlias = Matrix | SparseRows

MOST_FEATURES = 10_000  # a ridge step on them takes their square: 800 MB

_RULE = "features must give every item the same number of finite numbers"


class ItemFeatures(Mapping[Id, Vector]):
    """{item id: numbers}, held as one matrix F. With no `ids`, its rows are the items in order."""

    def __init__(self, F: Rows, ids: IdTable | None, words: list[str] | None = None) -> None:
        self.F, self.ids, self.words = F, ids, words

    @classmethod
    def of(cls, features: Features) -> "ItemFeatures":
        """Whatever a caller may give, checked."""
        if isinstance(features, cls):
            return features
        ids = None
        if isinstance(features, Mapping):
            features, ids = list(features.values()), IdTable(features, "item")
        elif is_frame(features):
            features, (labels, _) = labelled_matrix(features, "item")
            ids = None if isinstance(labels, range) else IdTable(labels, "item")
        F = _from_scipy(features) if is_sparse(features) else _from_numbers(features, ids)
        if F.shape[1] > MOST_FEATURES:
            raise ValueError(
                f"There are {F.shape[1]:,} features, and the limit is {MOST_FEATURES:,}. "
                "Keep the commonest."
            )
        return cls(F, ids)

    def with_new_items(self, ratings: Ratings) -> Ratings:
        """The ratings, in a catalogue that also has the items that nobody has rated."""
        return ratings if self.ids is None else ratings.including(items=self.ids)

    def in_order(self, item_ids: IdTable) -> Rows:
        """A row for each of these items."""
        if self.ids is None:
            if len(self.F) != len(item_ids):
                raise ValueError(
                    f"features has {len(self.F)} rows for {len(item_ids)} items: "
                    "give one row for each item, or a dict {item id: numbers}."
                )
            return self.F
        rows = self.ids.find_all(item_ids)
        if UNKNOWN in rows:
            raise ValueError(f"The item {item_ids[rows.argmin()]!r} has no features: add them.")
        return self.F[rows]

    def of_length_1(self, item_ids: IdTable) -> Rows:
        """`in_order`, with each row scaled to length 1.

        First, a column that goes past ±1, as a year does, is centred and divided by its range.
        """
        F = self.in_order(item_ids)
        if isinstance(F, SparseRows):
            return F.unit_rows()
        is_large = np.abs(F).max(axis=0) > 1
        F = np.where(is_large, (F - F.mean(axis=0)) / np.ptp(F, axis=0).clip(1), F)
        return np.asarray(F / np.linalg.norm(F, axis=1, keepdims=True).clip(np.finfo(float).tiny))

    def __getitem__(self, item_id: Id) -> Vector:
        row: Positions = self._table().find_all([item_id])
        if row[0] == UNKNOWN:
            raise KeyError(item_id)
        return np.asarray(dense(self.F[row])[0])

    def __iter__(self) -> Iterator[Id]:
        return iter(self._table())

    def __len__(self) -> int:
        return len(self.F)

    def __eq__(self, other: object) -> bool:
        return self is other

    def __repr__(self) -> str:
        return f"ItemFeatures({len(self):,} items, {self.F.shape[1]:,} numbers each)"

    def _table(self) -> IdTable:
        return IdTable(range(len(self)), "item") if self.ids is None else self.ids


def dense(F: Rows) -> Matrix:
    return F.dense() if isinstance(F, SparseRows) else F


def _from_scipy(matrix: Any) -> SparseRows:
    if not np.isfinite(matrix.tocsr().data).all():
        raise ValueError(f"{_RULE}, but some are NaN or infinite.")
    cells = known_cells(matrix, missing=0)
    return SparseRows.of(cells.rows, cells.columns, cells.values, matrix.shape)


def _from_numbers(rows: Any, ids: IdTable | None) -> Matrix:
    try:
        F = np.array(unmasked(rows))
    except (TypeError, ValueError) as error:
        advice = "for texts or categories, pass word_features({item id: text})"
        raise ValueError(f"{_RULE}; {advice}. ({error})") from None
    if F.ndim != 2 or F.size == 0:
        raise ValueError(f"{_RULE}, but its shape is {F.shape}.")
    if not np.isfinite(F).all():
        i, column = np.argwhere(~np.isfinite(F))[0].tolist()
        raise ValueError(f"{_RULE}, but item {ids[i] if ids else i!r} has {F[i, column]}.")
    return F
