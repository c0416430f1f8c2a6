"""Marking many notebooks, on every core."""

import signal
import threading
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from tqdm import tqdm

import mfcore
import mfcourse
from mfcore import Ratings
from mfcourse.checking.calling import Call
from mfcourse.checking.judge import judge
from mfcourse.checking.key import Key
from mfcourse.checking.question import Metric
from mfcourse.checking.verdict import Verdict
from mfcourse.grading.files import code_for
from mfcourse.grading.intake.editions import language_of
from mfcourse.grading.intake.notebooks import Notebook
from mfcourse.grading.ledger import Ledger
from mfcourse.grading.records import HandIn, Outline, QuestionOutline
from mfcourse.grading.running.marking import mark
from mfcourse.language import speaking
from mfcourse.problem_sets import ProblemSet
from mfcourse.problem_sets.loading import FIRST_OWN_NUMBER
from mfcourse.problem_sets.own_numbers import StudentNumber, number_in


@dataclass(frozen=True)
class Rules:
    """What, besides the notebook, decides the marks."""

    sets: dict[int, ProblemSet]
    seed: int
    time_factor: float
    private: dict[Metric, tuple[str, Ratings]]  # the data that score projects, with their names

    @property
    def judging_seed(self) -> int:
        return self.seed + 1  # so that no seed repeats the self-check's visible cases

    def judge(self, problem_set: ProblemSet, own: dict[str, Key], id_: str, call: Call) -> Verdict:
        question, seed = problem_set.questions[id_], self.judging_seed
        key = own.get(id_) if id_ in problem_set.personal else problem_set.key(id_, seed)
        _, ratings = self.private.get(question.metric, ("", None))
        return judge(question, key, call, seed, ratings)

    def stamp(self, number: int) -> str:
        """What the instructor has chosen. If that changes, the set is judged again."""
        own = self.sets[number].fingerprint if number >= FIRST_OWN_NUMBER else ""
        metrics = {q.metric for q in self.sets[number].questions.values() if q.kind == "project"}
        ratings = " ".join(sorted({self.private[m][0] for m in metrics & self.private.keys()}))
        return code_for(f"{self.seed} {ratings} {own}")

    def version(self, number: int) -> str:
        """What an upgrade changes. Marks that were given stay, until --regrade."""
        return code_for(_our_code() + self.sets[number].fingerprint)

    def needs_marking(self, hand_in: HandIn, regrade: bool) -> bool:
        result, number = hand_in.result, hand_in.set_number
        if hand_in.is_inherited or number not in self.sets:
            return False
        if result is None or result.rules != self.stamp(number):
            return True
        if result.troubled and (regrade or self.time_factor > result.time_factor):
            return True
        return regrade and result.version != self.version(number)


def outline_of(problem_set: ProblemSet) -> Outline:
    questions = [
        QuestionOutline(q.id, q.title, q.points, *problem_set.texts[q.id])
        for q in problem_set.questions.values()
    ]
    source = str(problem_set.path.resolve()) if problem_set.number >= FIRST_OWN_NUMBER else ""
    return Outline(problem_set.title, questions, source)


def mark_all(waiting: list[HandIn], ledger: Ledger, rules: Rules, workers: int) -> None:
    """Each thread only waits on its worker process, so threads are enough to use every core."""
    if not waiting:
        return
    cancel = threading.Event()

    # Here, because an author's code may not run in several threads at once.
    typed = {h: _student_number(h, ledger) for h in waiting}
    own_keys = {
        h: rules.sets[h.set_number].own_keys(typed[h], rules.judging_seed)
        for h in waiting
        if rules.sets[h.set_number].personal
    }

    def mark_and_save(hand_in: HandIn) -> None:
        number, problem_set = hand_in.set_number, rules.sets[hand_in.set_number]
        notebook = Notebook(ledger.notebook_path(hand_in).read_bytes())
        verdict_on = partial(rules.judge, problem_set, own_keys.get(hand_in, {}))
        result = mark(notebook, hand_in.modules, problem_set, verdict_on, rules.time_factor, cancel)
        result.student_number = str(typed[hand_in])
        result.rules, result.version = rules.stamp(number), rules.version(number)
        if not cancel.is_set():  # whatever stopped the run may have spoilt the result
            ledger.save_result(hand_in, result)

    editions = defaultdict(list)
    for hand_in in waiting:
        editions[language_of(ledger.texts(hand_in))].append(hand_in)
    bar = tqdm(desc="Grading", total=len(waiting), unit=" notebooks")
    with bar, _stop_like_ctrl_c(), ThreadPoolExecutor(workers) as pool:
        try:
            # All threads speak one language, so one edition is finished before the next begins.
            for lang, hand_ins in editions.items():
                with speaking(lang):
                    for job in as_completed([pool.submit(mark_and_save, h) for h in hand_ins]):
                        job.result()
                        bar.update()
        finally:
            cancel.set()
            pool.shutdown(cancel_futures=True)


def _student_number(hand_in: HandIn, ledger: Ledger) -> StudentNumber:
    code = "\n".join(text for kind, text in ledger.texts(hand_in) if kind == "code")
    return number_in(code) or hand_in.number


@cache
def _our_code() -> str:
    folders = [Path(package.__path__[0]) for package in (mfcore, mfcourse)]
    paths = [path for folder in folders for path in sorted(folder.rglob("*.p[yo]"))]
    return code_for(b"".join(path.read_bytes() for path in paths))


@contextmanager
def _stop_like_ctrl_c() -> Iterator[None]:
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)
