"""What a model learned from, which its judge needs to know."""

from typing import Any

from mfcore.data.door import Data, as_test
from mfcore.data.ratings import Ratings
from mfcore.models.recommender import Recommender


def training_set(model: Any, train: Data) -> Ratings | None:
    """Ours know it, and others may be told."""
    if isinstance(model, Recommender):
        return model.ratings
    return None if train is None else as_test(train)
