"""Grading a class: collect, mark on every core, and report."""

import os
import signal
import threading
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from mfcore import read_ratings, settings, split
from mfcourse.errors import CourseError
from mfcourse.grading import tables
from mfcourse.grading.collecting import collect
from mfcourse.grading.gradebook import make_entries
from mfcourse.grading.marking import Rules, mark
from mfcourse.grading.own_marks import OwnMarks
from mfcourse.grading.reports import write_reports
from mfcourse.grading.saved_results import SavedResults, kept_seed
from mfcourse.grading.spreadsheets import write_csv
from mfcourse.grading.students import read_roster
from mfcourse.grading.submission import Submission, read_submissions
from mfcourse.grading.supervisor import worker_environment


def grade_class(
    source: Path,
    out: Path,
    *,
    seed: int | None = None,
    roster: Path | None = None,
    project_ratings: Path | None = None,
    regrade: bool = False,
    workers: int | None = None,
    time_factor: float = 1,
) -> str:
    """Write the gradebook into `out`, and return a few lines for the instructor."""
    if (out / "gradebook.csv").exists() and not regrade:
        raise CourseError(
            f"{out} already has a gradebook. Pass --regrade to replace it "
            "(instructor-marks.csv is kept), or choose another --out."
        )
    with _as_course_error():  # everything that can be wrong with the input, before any work
        workers = (os.cpu_count() or 1) if workers is None else workers
        settings.whole_number("--workers", workers, 1)
        settings.positive("--time-factor", time_factor)
        settings.whole_number("--seed", seed or 0, 0)
        listed = read_roster(roster) if roster else []
        ratings = read_ratings(project_ratings) if project_ratings else None
        if ratings:
            split(ratings)
        submissions = [s for file in collect(source, skip=out) for s in read_submissions(file)]
        if not submissions:
            raise CourseError(f"{source} holds no files to grade, outside of --out.")
        out.mkdir(parents=True, exist_ok=True)
        OwnMarks(out / "instructor-marks.csv")
    rules = Rules(kept_seed(out, seed), time_factor, ratings)
    saved, partial = SavedResults(out, rules), out / "gradebook-unfinished.csv"

    try:
        _mark_all(submissions, rules, saved, workers)
    finally:
        results = [(s, saved.load(s)) for s in submissions]
        finished = [(s, result) for s, result in results if result or s.fault]
        with _as_course_error():
            own_marks = OwnMarks(out / "instructor-marks.csv")  # it may have been edited meanwhile
            entries, warnings = make_entries(
                finished, listed if finished == results else [], own_marks
            )
        if finished != results:
            write_csv(partial, tables.gradebook(entries, {}))

    awaited = [(e.student, m.question) for e in entries for m in e.marks if m.is_awaited]
    own_marks.add_blank_rows(awaited)
    write_reports(out, entries, warnings)
    partial.unlink(missing_ok=True)
    statuses = Counter(entry.status for entry in entries)
    return "\n".join(
        [
            f"Wrote {out / 'gradebook.csv'}. Start with summary.html beside it.",
            *(f"{count:5} {status}" for status, count in statuses.most_common()),
            f"{sum(bool(entry.flags) for entry in entries):5} flagged",
            f"{len(set(awaited)):5} written answers await your marks in {own_marks.path.name}",
            *warnings,
        ]
    )


def _mark_all(
    submissions: list[Submission], rules: Rules, saved: SavedResults, workers: int
) -> None:
    """Each thread only waits on its worker process, so threads are enough to use every core."""
    waiting = [s for s in submissions if not s.fault and not saved.load(s)]
    questions = {number: rules.questions(number) for number in {s.set_number for s in waiting}}
    cancel = threading.Event()

    def mark_and_save(submission: Submission) -> None:
        saved.save(submission, mark(submission, questions[submission.set_number], rules, cancel))

    with worker_environment(), _stop_like_ctrl_c(), ThreadPoolExecutor(workers) as pool:
        try:
            jobs = [pool.submit(mark_and_save, submission) for submission in waiting]
            for job in tqdm(as_completed(jobs), "Grading", len(jobs), unit=" notebooks"):
                job.result()
        finally:
            cancel.set()
            pool.shutdown(cancel_futures=True)


@contextmanager
def _stop_like_ctrl_c() -> Iterator[None]:
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)


@contextmanager
def _as_course_error() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        # The reader's advice on its own arguments does not apply to the command.
        raise CourseError(str(error).partition(", or name its encoding")[0]) from None
