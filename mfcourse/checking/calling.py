"""Trying one answer on one case, in the process that holds the answer."""

import contextlib
import io
import traceback
from collections.abc import Callable
from copy import deepcopy
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from mfcourse.checking.plain import difference, to_plain
from mfcourse.checking.question import Case, CodeQuestion, FunctionQuestion, Question
from mfcourse.checking.watching import watch


class Reply(NamedTuple):
    """`value` is the plain result, or else the detail of what went wrong."""

    kind: Literal["value", "missing", "error", "forbidden", "changed", "stopped"]
    value: Any = None


Call: TypeAlias = Callable[[Case], Reply]


class _Silence(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


def call_answer(question: Question, answer: Any, case: Case, trusted: bool = False) -> Reply:
    """Run `answer` on a copy of `case`. `...` stands for no answer; ours are `trusted`."""
    if answer is ...:
        return Reply("missing")
    arguments, used = deepcopy(case), list[str]()
    try:
        if isinstance(question, CodeQuestion):
            forbidden = () if trusted else _forbidden(question)
            with contextlib.redirect_stdout(_Silence()), np.errstate(all="ignore"):  # noqa: SIM117
                with watch(forbidden) as used:
                    answer = question.probe(answer, *arguments.values())
        reply = Reply("value", to_plain(answer))
    except NotImplementedError:
        return Reply("missing")
    except (Exception, SystemExit) as error:
        reply = Reply("error", _explain(error))
    if used:
        return Reply("forbidden", used[0])
    changed = [name for name in case if _differs(arguments[name], case[name])]
    return Reply("changed", changed[0]) if changed and reply.kind == "value" else reply


def _forbidden(question: CodeQuestion) -> tuple[Any, ...]:
    ours = (question.reference,) if isinstance(question, FunctionQuestion) else ()
    return (*question.forbidden, *ours)


def _differs(after: Any, before: Any) -> bool:
    if isinstance(before, np.ndarray):
        return bool(after.shape != before.shape or after.tobytes() != before.tobytes())
    try:
        return difference(to_plain(after), to_plain(before), 0) is not None
    except TypeError:  # not plain data, such as a Ratings
        return isinstance(before, set) and after != before


def _explain(error: BaseException) -> str:
    """The error, with the student's own line that raised it."""
    lines = [
        (frame, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") == "__main__"
    ]
    text = f"{type(error).__name__}: {str(error)[:300]}"
    for place in traceback.StackSummary.extract(iter(lines[-1:])):
        text += f"\nin {place.name}, at: {place.line}" if place.line else ""
    return text
