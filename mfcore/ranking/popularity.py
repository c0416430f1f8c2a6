"""Lesson 13's weight for popularity: rank by predicted stars + w · sd · ln(number of ratings)."""

import numpy as np

from mfcore.arrays import Matrix
from mfcore.data.ratings import Ratings

# With nothing known about a user, an item that many have rated is the safer offer. In lesson 13,
# this weight gets nearly all that any weight gains, with twice as many items as the best one.
WEIGHT_FOR_STRANGERS = 0.3
_COUNT_IF_UNRATED = 0.999999  # a hair below 1, so that such an item loses a tie


def with_popularity(scores: Matrix, ratings: Ratings, weight: float | Matrix) -> Matrix:
    """`weight` is one number, or a column with a number for each row of scores."""
    counts = np.maximum(ratings.item_counts, _COUNT_IF_UNRATED)
    return np.asarray(scores + weight * ((ratings.sd or 1) * np.log(counts)))
