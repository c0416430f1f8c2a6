"""Checks on settings, made at the door so that the mathematics need not make them."""

import math
from collections.abc import Callable, Iterable
from numbers import Integral, Real
from typing import Any, TypeAlias, TypeVar

import numpy as np

# Called as progress(done, total) during a long call.
Progress: TypeAlias = Callable[[int, int], object]
Scale: TypeAlias = tuple[float, float]
Checked = TypeVar("Checked")


def whole_number(name: str, value: object, least: int, most: float = math.inf) -> int:
    """`value` as an int, or an error that says what `name` may be."""
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    allowed = f"{least} or more" if most == math.inf else f"from {least} to {most:,}"
    raise ValueError(f"{name}={value!r} makes no sense: use a whole number, {allowed}.")


def non_negative(name: str, value: object) -> float:
    if isinstance(value, Real) and 0 <= float(value) < math.inf:
        return float(value)
    raise ValueError(f"{name}={value!r} makes no sense: use a finite number, 0 or more.")


def positive(name: str, value: object) -> float:
    if isinstance(value, Real) and 0 < float(value) < math.inf:
        return float(value)
    raise ValueError(f"{name}={value!r} makes no sense: use a finite number above 0.")


def optional(
    check: Callable[..., Checked], name: str, value: object, *limits: int
) -> Checked | None:
    """The same check, for a setting that may be None."""
    return None if value is None else check(name, value, *limits)


def switch(name: str, value: object, default: bool) -> bool:
    if value is None or isinstance(value, (bool, np.bool_)):
        return default if value is None else bool(value)
    raise ValueError(f"{name}={value!r} makes no sense: use True or False.")


def schedule(name: str, value: object) -> list[float]:
    """One non-negative number, or several to use in turn, as a list."""
    given = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not given:
        raise ValueError(f"{name} is an empty list: give at least one value, such as 0.1.")
    return [non_negative(name, number) for number in given]


def fraction(name: str, value: object) -> float:
    if isinstance(value, Real) and 0 < float(value) < 1:
        return float(value)
    raise ValueError(f"{name}={value!r} makes no sense: use a share between 0 and 1, such as 0.2.")


def seed(value: object) -> int:
    return whole_number("random_state", value, 0, 2**32 - 1)


def scale(name: str, value: Any) -> Scale:
    """The lowest and the highest rating, as two floats."""
    try:
        low, high = map(float, value)
    except (TypeError, ValueError):
        low = high = math.nan
    if not low < high:
        raise ValueError(f"{name}={value!r} makes no sense: use (lowest, highest), such as (1, 5).")
    return low, high


def progress(value: Progress | None) -> Progress:
    """A function that is always safe to call with (done, total)."""
    if value is None:
        return lambda done, total: None
    if callable(value):
        return value
    raise ValueError(f"progress={value!r} makes no sense: use a function of (done, total).")
