"""`check("3.2")`, as a student calls it."""

import sys
import textwrap
from dataclasses import dataclass
from functools import partial

from mfcourse.checking.calling import call_answer
from mfcourse.checking.judge import judge
from mfcourse.problem_sets import find_question


@dataclass(frozen=True)
class Outcome:
    """True if the answer is right, for `if check(...):`. It shows nothing in a notebook."""

    passed: bool

    def __bool__(self) -> bool:
        return self.passed

    def _ipython_display_(self) -> None:
        pass


def check(question_id: str) -> Outcome:
    """Try the answer that your notebook defines for this question, and print what was found."""
    question = find_question(question_id)
    answer = sys._getframe(1).f_globals.get(question.answer, ...)
    verdict = judge(question, partial(call_answer, question, answer))
    points = f"{question.points} point{'s' * (question.points != 1)}"
    mark, headline = {
        "correct": ("✓", f"correct ({points})"),
        "scored": ("◐", f"{verdict.share * question.points:.1f} of {points}"),
        "wrong": ("✗", "not right yet"),
        "not attempted": ("○", f"not attempted (complete {question.answer} and run its cell)"),
        "written": ("✎", f"written; your instructor will mark it ({points})"),
    }[verdict.status]
    print(f"{mark} {question.id} {question.title}: {headline}")
    if verdict.message and verdict.status != "written":
        print(textwrap.indent(verdict.message, "  "))
    return Outcome(verdict.status == "correct")
