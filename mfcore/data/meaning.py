"""The numbers' scale, and doubts about what they mean. A doubt never decides: it makes us ask."""

from typing import Any, NamedTuple

import numpy as np

from mfcore import settings
from mfcore.arrays import Vector
from mfcore.data.matrices import unmasked
from mfcore.settings import Scale

LARGEST_RATING = 1e100  # its square must still be a finite number
_USUAL_TOPS = (5, 10, 100)
# A slip of the finger is rare. One that lands at twice the top is a slip even if less rare.
_RARE, _RARE_IF_FAR = 0.01, 0.25
# On a scale, a value is seldom this many times as common as the next. A mark for "not rated" is.
_SPIKE, _FEWEST_FOR_A_SPIKE = 3, 10
# Counts pile up at the bottom, and leave less than this share in the upper half of their range.
_THIN_TAIL = 0.1
_IF_AMOUNTS = (
    "If they are amounts, pass Ratings.from_matrix(X).as_log() or Ratings.from_triples(X).as_log()."
)


class Doubt(NamedTuple):
    """Why these numbers may not be ratings on a scale that is their own range."""

    message: str
    are_counts: bool  # they can still be predicted, but say nothing of likes


def checked_values(values: Any) -> Vector:
    """A copy of the rating values, which are all finite numbers."""
    numbers = np.array(unmasked(values))
    if numbers.size == 0:
        raise ValueError("There are no ratings: give at least one.")
    if numbers.ndim != 1:
        raise ValueError(f"Give a flat list of ratings, not one of shape {numbers.shape}.")
    is_finite = np.abs(numbers) <= LARGEST_RATING
    if not is_finite.all():
        row = is_finite.argmin()
        raise ValueError(
            f"Row {row} has the rating {numbers[row]}: a rating must be a finite number "
            f"below {LARGEST_RATING:g}. If the rating is missing, leave the row out."
        )
    return numbers


def on_a_scale(values: Any, scale: Scale | None) -> tuple[Vector, Scale, Doubt | None]:
    """The checked values and their scale: the one given, or else their range, and any doubt."""
    numbers = checked_values(values)
    if scale is None:
        return numbers, (float(numbers.min()), float(numbers.max())), doubt_about(numbers)
    low, high = settings.scale("scale", scale)
    is_outside = (numbers < low) | (numbers > high)
    if is_outside.any():
        row = is_outside.argmax()
        raise ValueError(
            f"Row {row} has the rating {numbers[row]:g}, outside the scale {low:g} to {high:g}: "
            "correct the rating or the scale."
        )
    return numbers, (low, high), None


def doubt_about(values: Vector) -> Doubt | None:
    """For numbers that came with no scale, and no column's name to say what they are."""
    if _look_like_counts(values):
        what = f"These numbers, from {values.min():g} to {values.max():g}, look like counts."
        remedy = "If they are ratings, pass scale=(lowest, highest), and missing= if 0 means none."
        return Doubt(f"{what} {_IF_AMOUNTS} {remedy}", are_counts=True)
    stray = stray_rating(values)
    if stray is None:
        return None
    return Doubt(f"In these numbers, {about_stray(stray, values)} {_IF_AMOUNTS}", are_counts=False)


def stray_rating(values: Vector) -> float | None:
    """A value that would stretch the scale of all the others: a slip, or a mark for "none"."""
    if _top_that_few_pass(values):
        return float(values.max())
    lowest, others = float(values.min()), values[values > values.min()]
    if lowest > 0 or not len(others) or others.max() < 3 or not _are_stars(others):
        return None
    if lowest < 0:
        return lowest if others.min() >= 0 and lowest != -others.max() else None
    n_zeros, n_next = len(values) - len(others), np.sum(others == others.min())
    return 0.0 if n_zeros >= max(_FEWEST_FOR_A_SPIKE, _SPIKE * n_next) else None


def about_stray(stray: float, values: Vector) -> str:
    others = values[values != stray]
    return (
        f"the rating {stray:g} stands apart from the others, which are {others.min():g} to "
        f"{others.max():g}. Correct it; or pass missing={stray:g} if it means that there is none; "
        "or pass scale=(lowest, highest) if it is a true rating."
    )


def _top_that_few_pass(values: Vector) -> int | None:
    for top in _USUAL_TOPS:
        above = values[values > top]
        if not len(above):
            break
        rare = _RARE_IF_FAR if above.min() >= 2 * top else _RARE
        if len(above) <= rare * len(values) and _are_stars(values[values <= top]):
            return top
    return None


def _look_like_counts(values: Vector) -> bool:
    highest = values.max()
    if values.min() < 0 or highest < 3:
        return False
    has_thin_tail = np.mean(values > (1 + highest) / 2) < _THIN_TAIL
    if has_thin_tail and np.mean(values <= 1) > 0.5:
        return True
    if top := _top_that_few_pass(values):  # those few may be slips, so ask the rest
        return _look_like_counts(values[values <= top])
    return bool(highest > 100 or (highest > 10 and has_thin_tail))


def _are_stars(values: Vector) -> bool:
    """Whole and half numbers, as people give them."""
    return bool((np.rint(2 * values) == 2 * values).all())
