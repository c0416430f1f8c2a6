"""Numbers that describe items, such as their genres."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from mfcore.arrays import Matrix
from mfcore.data.ids import UNKNOWN, IdTable
from mfcore.data.matrices import is_frame, is_sparse, labelled_matrix, unmasked
from mfcore.data.ratings import Ratings

# {item id: numbers}, a frame with a row for each item, or a matrix.
Features: TypeAlias = Any


class ItemFeatures(NamedTuple):
    """A row of numbers for each item, and the ids of the rows if they came with any."""

    F: Matrix
    ids: IdTable | None

    @classmethod
    def of(cls, features: Features) -> Self:
        if isinstance(features, cls):
            return features
        rule, ids = "features must give every item the same number of finite numbers", None
        if isinstance(features, Mapping):
            features, ids = list(features.values()), IdTable(features, "item")
        elif is_frame(features):
            features, (labels, _) = labelled_matrix(features, "item")
            ids = None if isinstance(labels, range) else IdTable(labels, "item")
        try:
            F = np.array(unmasked(features.toarray() if is_sparse(features) else features))
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"{rule}; write a category as a column of 0 and 1. ({error})"
            ) from None
        if F.ndim != 2 or F.size == 0:
            raise ValueError(f"{rule}, but its shape is {F.shape}.")
        if not np.isfinite(F).all():
            i, column = np.argwhere(~np.isfinite(F))[0].tolist()
            raise ValueError(f"{rule}, but item {ids[i] if ids else i!r} has {F[i, column]}.")
        return cls(F, ids)

    def with_new_items(self, ratings: Ratings) -> Ratings:
        """The ratings, in a catalogue that also has the items that nobody has rated."""
        return ratings if self.ids is None else ratings.including(items=self.ids)

    def in_order(self, item_ids: IdTable) -> Matrix:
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
