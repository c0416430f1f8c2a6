"""Names for the kinds of array that the course passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = NDArray[np.float64]  # one dimension
Matrix: TypeAlias = NDArray[np.float64]  # two dimensions
Stack: TypeAlias = NDArray[np.float64]  # many matrices of one shape
Positions: TypeAlias = NDArray[np.intp]  # row numbers, counted from 0
Mask: TypeAlias = NDArray[np.bool_]


def single(numbers: NDArray[Any]) -> NDArray[Any]:
    """In single precision: half the memory to move, where seven digits are enough."""
    return numbers.astype(np.float32, copy=False)
