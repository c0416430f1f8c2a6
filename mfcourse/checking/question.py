"""A question is data: what it is worth, how to try it, and how it is commonly got wrong."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

# The arguments of one call, in order. The names are for feedback only.
Case: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Mistake:
    """A classic mistake: `wrong` is the function, class or value that makes it."""

    name: str
    advice: str
    wrong: Any


@dataclass(frozen=True, eq=False, kw_only=True)
class Question:
    """`answer` is the name that the student's notebook must define.

    Students' stored notebooks depend on `id` and `answer`: never change either.
    """

    id: str
    title: str
    points: int
    answer: str


@dataclass(frozen=True, eq=False, kw_only=True)
class WrittenQuestion(Question):
    """Text for the instructor to mark."""


@dataclass(frozen=True, eq=False, kw_only=True)
class HandCalculation(Question):
    """A number, or a list of numbers, right to within `tolerance`."""

    expected: Any
    mistakes: tuple[Mistake, ...] = ()
    tolerance: float = 0.0051  # two decimals


def call_directly(answer: Any, *arguments: Any) -> Any:
    return answer(*arguments)


@dataclass(frozen=True, eq=False, kw_only=True)
class CodeQuestion(Question):
    """An answer that is run.

    `probe(answer, *case)` uses it and returns numbers, text, or lists and dicts of
    them. `forbidden` lists the functions and classes that would do the work for it.
    The grader allows `seconds` for each call.
    """

    probe: Callable[..., Any] = call_directly
    forbidden: tuple[Any, ...] = ()
    seconds: float = 10


@dataclass(frozen=True, eq=False, kw_only=True)
class FunctionQuestion(CodeQuestion):
    """A function or class that must agree with `reference` on `cases(rng)`, smallest first."""

    reference: Any
    cases: Callable[[np.random.Generator], Iterable[Case]]
    mistakes: tuple[Mistake, ...] = ()
    tolerance: float = 1e-6
