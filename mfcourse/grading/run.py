"""One run of the grader: add what is new to the ledger, mark it, and write the reports."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from mfcore import Ratings, read_interactions, read_ratings, split
from mfcore.data.reading.layout import FOR_A_LOG
from mfcourse.checking.contests import has_last_baskets
from mfcourse.checking.question import Metric
from mfcourse.errors import CourseError
from mfcourse.grading.by_hand.marks_file import MarksFile
from mfcourse.grading.by_hand.page_files import PageFiles
from mfcourse.grading.command import Options
from mfcourse.grading.files import code_for, read_text, write_whole
from mfcourse.grading.intake.collecting import collect
from mfcourse.grading.intake.hand_ins import read_hand_ins
from mfcourse.grading.ledger import INDEX, Ledger
from mfcourse.grading.migration import from_format_1, from_format_2
from mfcourse.grading.people.rosters import Roster
from mfcourse.grading.people.who_is_who import WhoIsWho
from mfcourse.grading.records import HandIn, RosterFile
from mfcourse.grading.reports.writing import write_reports, write_unfinished
from mfcourse.grading.running.batch import Rules, mark_all, outline_of
from mfcourse.grading.running.guard import what_is_in_force
from mfcourse.grading.running.supervisor import worker_environment
from mfcourse.problem_sets import ProblemSet, load_sets


def grade_class(options: Options) -> str:
    """Returns a few lines for the instructor."""
    out = options.out
    # Whatever can be wrong with the input is found before the marks folder is touched.
    _check_settings(options)
    rosters = [RosterFile(0, path.name, read_text(path)) for path in options.roster]
    for roster in rosters:
        Roster(roster)
    files = []
    if source := options.submissions:
        marks_folders = [index.parents[1] for index in source.glob(f"**/{INDEX}")]
        files = list(collect(source, skip=[out, *options.roster, *marks_folders]))
        if not files:
            raise CourseError(f"{source} holds no files to grade, outside of --out.")
    elif not (out / INDEX).exists() and not (out / "gradebook.csv").exists():
        raise CourseError(f"{out} holds no marks yet. Give a folder, a zip or a notebook to grade.")

    with _locked(out), worker_environment():
        ledger = Ledger(out)
        sets = _sets(ledger, options.questions)
        if ledger.is_new and (out / "gradebook.csv").exists():
            from_format_1(ledger, sets)
        elif ledger.format == 2:
            from_format_2(ledger)
        given = ledger.admit(read_hand_ins(files, sets))
        for roster in rosters:
            ledger.add_roster(roster.name, roster.text)
        ledger.columns |= dict(map(_column, options.column))
        rules = _rules(ledger, sets, options)
        waiting = _waiting(ledger, rules, (given or ledger.hand_ins) if options.regrade else [])
        # A slip in one of the instructor's files is reported before the long wait.
        MarksFile(out, ledger.sets)
        PageFiles(options.marks, ledger)
        WhoIsWho(out)
        write_whole(out / "seed.txt", f"{rules.seed}\n")
        ledger.save()
        try:
            mark_all(waiting, ledger, rules, options.workers or os.cpu_count() or 1)
        except KeyboardInterrupt:
            write_unfinished(ledger)
            raise
        report = write_reports(ledger, options.marks)
        return f"{report}\n{what_is_in_force()}" if waiting else report


def _check_settings(options: Options) -> None:
    if options.workers is not None and options.workers < 1:
        raise CourseError("--workers must be at least 1.")
    if not 0 < options.time_factor < float("inf"):
        raise CourseError("--time-factor must be a number above 0.")
    if options.seed is not None and options.seed < 0:
        raise CourseError("--seed must be at least 0.")
    for path in (*options.roster, *options.marks):
        if not path.exists():
            raise CourseError(f"There is no {path}.")
    if options.project_ratings:
        try:
            split(_read_private(options.project_ratings))
        except ValueError as error:
            raise CourseError(f"--project-ratings: {error}") from None


@contextmanager
def _locked(out: Path) -> Iterator[None]:
    out.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(out / ".lock", timeout=0):
            yield
    except Timeout:
        raise CourseError(f"Another run is grading into {out}. Wait for it to end.") from None


def _column(option: str) -> tuple[str, str]:
    number, _, title = map(str.strip, option.partition("="))
    if not number.isdecimal() or not title:
        raise CourseError(f'--column {option!r} should be like "3=Homework 2".')
    return str(int(number)), title


def _sets(ledger: Ledger, folder: Path | None) -> dict[int, ProblemSet]:
    """The course's and the instructor's own, whose folder is remembered while it is there."""
    if folder:
        ledger.questions_folder = str(folder.resolve())
    elif ledger.questions_folder and Path(ledger.questions_folder).is_dir():
        folder = Path(ledger.questions_folder)
    return load_sets(folder)


def _rules(ledger: Ledger, sets: dict[int, ProblemSet], options: Options) -> Rules:
    """The seed and the private ratings that were given, else those that the folder has kept."""
    seed, kept = options.seed, ledger.out / "seed.txt"
    if seed is None:
        text = read_text(kept).strip() if kept.exists() else ""
        if text and not text.isdecimal():
            raise CourseError(f"{kept} holds {text!r}, not a whole number. Pass --seed.")
        seed = int(text) if text else secrets.randbelow(10**9)
    if path := options.project_ratings:
        name = f"ratings-{code_for(path.read_bytes())}{path.suffix}"
        write_whole(ledger.folder / name, path.read_bytes())
        if _read_private(path).is_log:
            ledger.project_log = name
        else:
            ledger.project_ratings = name
    names: dict[Metric, str] = {
        "rmse": ledger.project_ratings,  # a log has no stars to predict
        "ndcg": ledger.project_log or ledger.project_ratings,
    }
    read = {name: _read_private(ledger.folder / name) for name in names.values() if name}
    private = {metric: (name, read[name]) for metric, name in names.items() if name}
    if ledger.project_log and has_last_baskets(read[ledger.project_log]):
        private["basket"] = private["ndcg"]
    return Rules(sets, seed, options.time_factor, private)


def _read_private(path: Path) -> Ratings:
    """A file with no column of ratings is a log. Any other fault in ratings is an error."""
    try:
        return read_ratings(path)
    except ValueError as error:
        if FOR_A_LOG not in str(error):
            raise
    return read_interactions(path)


def _waiting(ledger: Ledger, rules: Rules, to_regrade: list[HandIn]) -> list[HandIn]:
    """The hand-ins to be judged now. Their sets are made ready, and their outlines stored."""
    again = set(to_regrade)
    if lost := {h.set_number for h in again if not h.is_inherited} - {0, *rules.sets}:
        raise CourseError(
            f"Set {min(lost)} cannot be judged again: {ledger.sets[min(lost)].source} is not there "
            "any more. Say where it is now, with --questions FOLDER."
        )
    waiting = [h for h in ledger.hand_ins if rules.needs_marking(h, regrade=h in again)]
    for number in {hand_in.set_number for hand_in in waiting}:
        new, old = outline_of(rules.sets[number]), ledger.sets.get(number)
        if old and old.is_of_another_set_than(new):
            raise CourseError(
                f"{ledger.out} already has a set {number}, {old.title!r}, and {new.source} seems "
                "to be another. Give its questions another number, or choose another --out."
            )
        rules.sets[number].prepare(rules.judging_seed)
        ledger.sets[number] = new
    return waiting
