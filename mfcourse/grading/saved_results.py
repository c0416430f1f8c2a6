"""What a run keeps in its output folder, so that it can be stopped, resumed and repeated."""

import hashlib
import json
import secrets
from pathlib import Path

import mfcore
import mfcourse
from mfcourse.checking.verdict import Verdict
from mfcourse.errors import CourseError
from mfcourse.grading.marking import Result, Rules
from mfcourse.grading.submission import Submission


def kept_seed(out: Path, given: int | None) -> int:
    """The seed that was given, else the folder's own, else a new secret one."""
    path = out / "seed.txt"
    if given is None:
        text = path.read_text(encoding="utf-8-sig").strip() if path.exists() else ""
        if text and not text.isdecimal():
            raise CourseError(f"{path} holds {text!r}, not a whole number. Pass --seed.")
        given = int(text) if text else secrets.randbelow(10**9)
    path.write_text(f"{given}\n", encoding="utf-8")
    return given


class SavedResults:
    """One file for each finished notebook, valid while its code, the rules and ours stand."""

    def __init__(self, out: Path, rules: Rules) -> None:
        self._folder = out / ".results"
        self._folder.mkdir(exist_ok=True)
        self._stamp = hashlib.sha256(f"{rules.seed} {rules.time_factor}".encode())
        if ratings := rules.project_ratings:
            for column in (ratings.users, ratings.items, ratings.values):
                self._stamp.update(column.tobytes())
        for package in (mfcore, mfcourse):
            for path in sorted(Path(package.__path__[0]).rglob("*.py")):
                self._stamp.update(path.read_bytes())

    def load(self, submission: Submission) -> Result | None:
        path = self._path(submission)
        if not path.exists():
            return None
        verdicts, notes = json.loads(path.read_bytes())
        return Result({key: Verdict(*fields) for key, fields in verdicts.items()}, notes)

    def save(self, submission: Submission, result: Result) -> None:
        draft = self._folder / f"{secrets.token_hex(8)}.draft"
        draft.write_text(json.dumps(result), encoding="utf-8")
        draft.replace(self._path(submission))  # all of it or none, even on Ctrl-C

    def _path(self, submission: Submission) -> Path:
        key = self._stamp.copy()
        key.update(json.dumps([submission.path, submission.set_number, submission.cells]).encode())
        return self._folder / f"{key.hexdigest()[:32]}.json"
