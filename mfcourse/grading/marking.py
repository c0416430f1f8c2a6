"""Marking one submission: run its statements in a worker, then judge each answer."""

import threading
import time
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from mfcore import Ratings
from mfcourse.checking.calling import Reply
from mfcourse.checking.judge import judge
from mfcourse.checking.project import ProjectQuestion
from mfcourse.checking.question import Case, CodeQuestion, Question
from mfcourse.checking.verdict import Verdict
from mfcourse.grading.statements import Statement, split_cells
from mfcourse.grading.submission import Submission, defines
from mfcourse.grading.supervisor import Worker
from mfcourse.problem_sets import questions_of

SECONDS_PER_STATEMENT = 10
# Past this, scratch work is no longer run: only definitions and answers are.
SECONDS_FOR_SCRATCH_WORK = 40

_splitting = threading.Lock()  # it silences warnings, which is a global setting


class Result(NamedTuple):
    """A verdict for each question id, and what went wrong in each faulty cell."""

    verdicts: dict[str, Verdict]
    notes: list[str]


@dataclass(frozen=True)
class Rules:
    """What, besides the notebook and the checks, decides the marks."""

    seed: int
    time_factor: float = 1
    project_ratings: Ratings | None = None

    def questions(self, set_number: int) -> list[Question]:
        return [
            replace(q, ratings=self.project_ratings) if isinstance(q, ProjectQuestion) else q
            for q in questions_of(set_number)
        ]


def mark(
    submission: Submission, questions: list[Question], rules: Rules, cancel: threading.Event
) -> Result:
    run = _Run(submission, [question.answer for question in questions], rules.time_factor, cancel)
    try:
        run.load()
        # + 1, so that no seed repeats the self-check's visible cases.
        verdicts = {q.id: judge(q, partial(run.call, q), rules.seed + 1) for q in questions}
    finally:
        run.close()
    return Result(verdicts, [f"Code cell {n} {fault}" for n, fault in sorted(run.faults.items())])


class _Run:
    """A notebook's state in a worker. If the worker dies, a new one replays what went well."""

    def __init__(
        self, submission: Submission, names: list[str], time_factor: float, cancel: threading.Event
    ) -> None:
        self._cells, self._names, self._time_factor = submission.cells, names, time_factor
        self._start_worker = partial(Worker, names, cancel)
        self._worker: Worker | None = None
        self._done: list[Statement] = []
        with _splitting:
            self._statements, self.faults = split_cells(submission.cells)

    def load(self) -> None:
        deadline = time.monotonic() + SECONDS_FOR_SCRATCH_WORK * self._time_factor
        too_early: list[Statement] = []
        for statement in self._statements:
            essential = statement.is_definition or statement.binds & set(self._names)
            # As in Jupyter, a fault ends its cell's work; but we still take its definitions.
            if essential or (statement.cell not in self.faults and time.monotonic() < deadline):
                too_early = [early for early in too_early if not early.binds & statement.binds]
                if self._execute(statement):
                    continue
            if statement.binds and self.faults.get(statement.cell, "").startswith("raised NameE"):
                too_early.append(statement)
        for statement in too_early:  # perhaps its cell was moved above what it needs
            if time.monotonic() < deadline:
                self._execute(statement)

    def call(self, question: Question, case: Case) -> Reply:
        seconds = question.seconds if isinstance(question, CodeQuestion) else SECONDS_PER_STATEMENT
        reply = self._ready().ask("call", (question.id, case), seconds * self._time_factor)
        if reply.kind == "missing":
            for number, fault in self.faults.items():
                in_own_cell = defines(self._cells[number - 1], question.answer)
                if in_own_cell and "NotImplementedError" not in fault:
                    return Reply("stopped", f"is in a cell that {fault}")
        return reply

    def close(self) -> None:
        if self._worker:
            self._worker.kill()

    def _execute(self, statement: Statement) -> bool:
        reply = self._run(self._ready(), statement)
        if reply.kind == "value":
            self._done.append(statement)
        else:
            fault = reply.value if reply.kind == "stopped" else f"raised {reply.value}"
            self.faults.setdefault(statement.cell, fault)
        return reply.kind == "value"

    def _ready(self) -> Worker:
        while not (self._worker and self._worker.alive):
            self._worker = self._start_worker()
            for statement in self._done:
                if self._run(self._worker, statement).kind == "stopped":
                    self._done.remove(statement)
                    break
        return self._worker

    def _run(self, worker: Worker, statement: Statement) -> Reply:
        return worker.ask("run", (statement.code,), SECONDS_PER_STATEMENT * self._time_factor)
