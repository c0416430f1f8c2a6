"""One judge for both uses: `call` is local in the self-check, and remote in the grader."""

from functools import cache
from typing import Any

import numpy as np

from mfcourse.checking.calling import Call, Reply, call_answer
from mfcourse.checking.plain import describe, difference, show, to_plain
from mfcourse.checking.project import ProjectQuestion, judge_project
from mfcourse.checking.question import (
    Case,
    FunctionQuestion,
    HandCalculation,
    Mistake,
    Question,
)
from mfcourse.checking.verdict import Verdict, refusal

SELF_CHECK_SEED = 0


def judge(question: Question, call: Call, seed: int = SELF_CHECK_SEED) -> Verdict:
    """Try an answer on the inputs that `seed` gives, and say what is wrong with it."""
    if isinstance(question, FunctionQuestion):
        return _judge_function(question, call, seed)
    if isinstance(question, ProjectQuestion):
        return judge_project(question, call, seed)
    reply = call({})
    if verdict := refusal(reply):
        return verdict
    if reply.kind == "error":
        return Verdict("wrong", f"{question.answer} cannot be read. {reply.value}")
    if isinstance(question, HandCalculation):
        return _judge_by_hand(question, reply.value)
    text = "" if reply.value is None else str(reply.value).strip()
    return Verdict("written", text) if text else Verdict("not attempted")


def _judge_by_hand(question: HandCalculation, got: Any) -> Verdict:
    def matches(got: Any, value: Any) -> bool:
        return difference(got, to_plain(value), question.tolerance, relative=False) is None

    expected = to_plain(question.expected)
    if matches(got, expected):
        return Verdict("correct", share=1)
    # The expected value is not shown: it is the whole answer.
    message = f"{question.answer} = {show(got)} is not right."
    for mistake in question.mistakes:
        if matches(got, mistake.wrong):
            return _named(message, mistake)
    if describe(got) != describe(expected):
        message += f" It should be {describe(expected)}, with a point for decimals."
    elif isinstance(expected, list):
        first = next(n for n, value in enumerate(expected) if not matches(got[n], value))
        message += f" Look again at entry {first + 1} of {len(expected)}."
    return Verdict("wrong", message)


def _judge_function(question: FunctionQuestion, call: Call, seed: int) -> Verdict:
    replies, failure = [], ""
    for case, right in zip(cases_of(question, seed), _ours(question, None, seed), strict=True):
        reply = call(case)
        if verdict := refusal(reply):
            return verdict
        replies.append(reply)
        failure = failure or _failure(question, case, reply, right)
    if not failure:
        return Verdict("correct", share=1)
    for number, mistake in enumerate(question.mistakes):
        pairs = zip(replies, _ours(question, number, seed), strict=True)
        if all(_same(question, *pair) for pair in pairs):
            return _named(failure, mistake)
    return Verdict("wrong", failure)


@cache
def cases_of(question: FunctionQuestion, seed: int) -> list[Case]:
    return list(question.cases(np.random.default_rng([seed, *question.id.encode()])))


@cache
def _ours(question: FunctionQuestion, mistake: int | None, seed: int) -> list[Reply]:
    """The replies of the reference, or of one named mistake."""
    answer = question.reference if mistake is None else question.mistakes[mistake].wrong
    replies = [call_answer(question, answer, c, trusted=True) for c in cases_of(question, seed)]
    if mistake is None and (faults := [reply for reply in replies if reply.kind != "value"]):
        raise RuntimeError(f"The reference of question {question.id} failed: {faults[0]}")
    return replies


def _same(question: FunctionQuestion, got: Reply, known: Reply) -> bool:
    if got.kind == known.kind == "error":
        return bool(got.value.split(":")[0] == known.value.split(":")[0])  # the error's type
    return got.kind == known.kind and not difference(got.value, known.value, question.tolerance)


def _failure(question: FunctionQuestion, case: Case, reply: Reply, right: Reply) -> str:
    if reply.kind == "error":
        lines = [f"your answer raised {reply.value}"]
    elif reply.kind == "changed":
        lines = [f"your answer changed its argument {reply.value}. Work on a copy."]
    elif where := difference(reply.value, right.value, question.tolerance):
        lines = [f"expected {show(right.value)}", f"but got  {show(reply.value)}"]
        lines += [f"so {where}."] if isinstance(right.value, (list, dict)) else []
        lines += ["Is a `return` missing?"] if reply.value is None and len(lines) == 2 else []
    else:
        return ""
    inputs = [f"    {name} = {_show_argument(value)}" for name, value in case.items()]
    return "\n".join(["With", *inputs, *lines])


def _show_argument(value: Any) -> str:
    try:
        return show(to_plain(value))
    except TypeError:
        return repr(value)


def _named(failure: str, mistake: Mistake) -> Verdict:
    message = f"{failure}\nLikely cause: {mistake.name}. {mistake.advice}"
    return Verdict("wrong", message, mistake=mistake.name)
