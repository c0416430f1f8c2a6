"""The process in which one student's code runs. It is told no seed and no expected result."""

import __future__

import builtins
import faulthandler
import json
import linecache
import os
import random
import sys
from multiprocessing.connection import Connection
from types import ModuleType
from typing import Any

import numpy as np

import mfcourse
from mfcourse.checking.calling import Reply, call_answer
from mfcourse.checking.question import Case
from mfcourse.checking.self_check import Outcome
from mfcourse.problem_sets import find_question


class _Nothing:
    """Stands in for IPython's shell: magics, `!commands` and `display` do nothing."""

    def __getattr__(self, name: str) -> "_Nothing":
        return self

    def __call__(self, *args: object, **kwargs: object) -> "_Nothing":
        return self


class _Notebook:
    """The student's namespace, and every value that each answer's name has had in it."""

    def __init__(self, answer_names: list[str]) -> None:
        self.module = sys.modules["__main__"] = ModuleType("__main__")
        self.history: dict[str, list[Any]] = {name: [] for name in answer_names}

    def run(self, code: str) -> Reply:
        name = f"<statement {len(linecache.cache)}>"
        linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
        # Annotations stay unevaluated, so a definition survives the loss of an import.
        exec(compile(code, name, "exec", __future__.annotations.compiler_flag), vars(self.module))
        for answer, values in self.history.items():
            value = vars(self.module).get(answer, ...)
            is_blank = value is ... or (isinstance(value, str) and not value.strip())
            if not is_blank and not (values and values[-1] is value):
                values.append(value)
        return Reply("value")

    def call(self, question_id: str, case: Case) -> Reply:
        """The last definition wins, unless it is a leftover stub or an import for comparison."""
        question = find_question(question_id)
        for answer in sorted(reversed(self.history[question.answer]), key=_is_from_mfcore):
            reply = call_answer(question, answer, case)
            if reply.kind != "missing":
                return reply
        return Reply("missing")


def _is_from_mfcore(answer: object) -> bool:
    return str(getattr(answer, "__module__", "")).startswith("mfcore")


def serve(connection: Connection, folder: str, answer_names: list[str]) -> None:
    """Answer requests (method, arguments, seconds) with JSON until the grader hangs up."""
    if hasattr(os, "setsid"):
        os.setsid()  # a group of its own, so that whatever it starts can be killed with it
    os.chdir(folder)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    sys.argv = [""]
    random.seed(0)
    np.random.seed(0)
    vars(builtins).update(get_ipython=_Nothing(), display=_Nothing())
    vars(mfcourse)["check"] = lambda *_: Outcome(False)

    notebook, own_pid = _Notebook(answer_names), os.getpid()
    connection.send_bytes(json.dumps(Reply("value")).encode())
    while True:
        faulthandler.cancel_dump_traceback_later()
        method, arguments, seconds = connection.recv()
        # If the grader is killed outright, this still ends an endless loop.
        faulthandler.dump_traceback_later(seconds + 2, file=nowhere, exit=True)
        try:
            reply = json.dumps(getattr(notebook, method)(*arguments))
        except BaseException as error:
            reply = json.dumps(Reply("error", f"{type(error).__name__}: {str(error)[:300]}"))
        if os.getpid() != own_pid:  # the student's code has forked
            os._exit(0)
        connection.send_bytes(reply.encode())
