"""The gradebook's rows: whose each hand-in is, and which of a student's files counts."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from mfcourse.grading.assignments import Assignments
from mfcourse.grading.intake.editions import language_of
from mfcourse.grading.people.claims import Claim
from mfcourse.grading.people.person import Person
from mfcourse.grading.people.register import Register
from mfcourse.grading.records import Answer, HandIn, Outline, QuestionOutline

HELD_BACK = "held back"


@dataclass
class Mark:
    """`own` is the instructor's mark, which replaces the judge's."""

    question: QuestionOutline
    answer: Answer
    own: float | None = None
    comment: str = ""

    @property
    def points(self) -> float:
        return round(self.answer.share * self.question.points, 2) if self.own is None else self.own

    @property
    def is_awaited(self) -> bool:
        return self.answer.status == "written" and self.own is None

    @property
    def outcome(self) -> str:
        if self.is_awaited:
            return "awaited"
        if self.points >= self.question.points:
            return "right"
        is_blank = self.answer.status == "not attempted"
        return "part" if self.points else "blank" if is_blank else "wrong"


class Adjustment(NamedTuple):
    points: float
    comment: str


@dataclass(eq=False)
class Entry:
    """One row of the gradebook. With no marks it has no score: that is not a 0."""

    person: Person
    set_number: int
    status: str
    hand_in: HandIn | None = None
    out_of: float | None = None
    marks: list[Mark] = field(default_factory=list)
    adjustments: list[Adjustment] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    counts: bool = True
    is_from_own_account: bool = True
    texts: list[tuple[str, str]] = field(default_factory=list)  # of its notebook's cells

    @cached_property
    def language(self) -> str:
        """Blank if there is no notebook to tell."""
        return language_of(self.texts) if self.texts else ""

    @property
    def path(self) -> str:
        return self.hand_in.path if self.hand_in else ""

    @property
    def notes(self) -> list[str]:
        return self.hand_in.result.notes if self.hand_in and self.hand_in.result else []

    @property
    def is_open(self) -> bool:
        """Whether it counts, or may do once its owner is known."""
        return self.counts or self.status == HELD_BACK

    @property
    def earned(self) -> float:
        return round(sum(mark.points for mark in self.marks), 2)

    @property
    def score(self) -> float | None:
        if not self.marks:
            return None
        adjusted = self.earned + sum(adjustment.points for adjustment in self.adjustments)
        return round(min(max(adjusted, 0), self.out_of or 0), 2)

    @property
    def awaited(self) -> float:
        return sum(mark.question.points for mark in self.marks if mark.is_awaited)

    @property
    def is_finished(self) -> bool:
        return bool(self.marks) and not any(mark.is_awaited for mark in self.marks)

    @property
    def is_struggling(self) -> bool:
        """Under half of the points that have been marked."""
        return bool(self.marks) and 2 * self.earned < (self.out_of or 0) - self.awaited


class Gradebook:
    def __init__(
        self,
        claims: dict[HandIn, Claim],
        register: Register,
        assignments: Assignments,
        sets: dict[int, Outline],
    ) -> None:
        self.register, self.assignments, self.sets = register, assignments, sets
        self.entries: list[Entry] = []
        self.files: dict[tuple[Person, int], list[Entry]] = defaultdict(list)
        self._unknown: dict[str, Person] = {}
        # A set that came only blank, or under another's assignment, is not yet due.
        self._due = {h.set_number for h in claims if h.is_attempted and not assignments.is_stray(h)}
        for hand_in, claim in claims.items():
            self._add_file(hand_in, claim)
        for group in self.files.values():
            if group[0].set_number:
                self._choose(group)
        for person in register.enrolled:
            for number in sorted(self._due):
                self.counted(person, number)

    @property
    def rows(self) -> list[Entry]:
        """Without those of format 1 whose files have been given again."""
        listed = [entry for entry in self.entries if not self.heirs(entry)]
        return sorted(listed, key=lambda e: (str(e.person).casefold(), e.set_number, e.path))

    @property
    def sets_in_use(self) -> list[int]:
        return sorted({entry.set_number for entry in self.entries if entry.is_open} - {0})

    @property
    def by_student(self) -> dict[Person, dict[int, Entry]]:
        """The rows that count, by student and set."""
        found: dict[Person, dict[int, Entry]] = defaultdict(dict)
        for entry in (entry for entry in self.rows if entry.counts):
            found[entry.person][entry.set_number] = entry
        return found

    @property
    def n_awaited(self) -> int:
        return sum(mark.is_awaited for entry in self.rows if entry.is_open for mark in entry.marks)

    def counted(self, person: Person, number: int) -> Entry:
        """The student's row for the set. If there was none, it says that nothing came."""
        if not self.files[person, number]:
            instead = [
                entry
                for other in (0, *self.sets)
                for entry in self.files.get((person, other), [])
                if entry.hand_in and number in (self.assignments.sets_of(entry.hand_in) or [number])
                if entry.hand_in.origin.system or not other
            ]
            status = "no gradable file" if instead else "nothing handed in"
            entry = Entry(person, number, status, out_of=self.sets[number].points)
            entry.flags = [f"handed in set {e.set_number} instead" for e in instead if e.set_number]
            self._add(entry)
        group = self.files[person, number]
        return next((entry for entry in group if entry.counts), group[0])

    def heirs(self, old: Entry) -> list[Entry]:
        """For a row of format 1, which kept no notebook, the rows of the same file given again."""
        if not (old.hand_in and old.hand_in.is_inherited):
            return []
        return [
            entry
            for entry in self.files[old.person, old.set_number]
            if entry.hand_in and not entry.hand_in.is_inherited
            if old.path.endswith(entry.path) or entry.path.endswith(old.path)
        ]

    def note_what_is_shown(self) -> None:
        shown = [(entry, entry.hand_in) for entry in self.entries if entry.hand_in]
        for entry, hand_in in shown:
            label = str(entry.person)
            hand_in.known_as = [*(old for old in hand_in.known_as if old != label), label]
            hand_in.counted = entry.counts

    def _add(self, entry: Entry) -> None:
        self.entries.append(entry)
        self.files[entry.person, entry.set_number].append(entry)

    def _add_file(self, hand_in: HandIn, claim: Claim) -> None:
        people, status, flag = claim.people, hand_in.fault or "ok", claim.flag
        is_settled = bool(people) and not claim.doubt
        if claim.doubt and hand_in.is_inherited:  # a mark that was given stays with its student
            label, is_settled, flag = (
                hand_in.inherited_from,
                True,
                "not matched to a listed student",
            )
            old = Person(hand_in.name, hand_in.number)
            old = old if str(old) == label else Person(place=label)
            listed = [person for person in self.register.people if str(person) == label]
            people = listed or [self._unknown.setdefault(label, old)]
        elif not is_settled:
            people = [
                self._unknown.setdefault(
                    hand_in.id, Person(accounts={"file": hand_in.id}, place=hand_in.path)
                )
            ]
            held = HELD_BACK if hand_in.is_attempted else "not counted"
            status, flag = (hand_in.fault or held) if claim.doubt else "ignored", claim.doubt
        for person in people:
            entry = Entry(person, hand_in.set_number, status, hand_in, counts=is_settled)
            is_sender = claim.sender is person if claim.sender else len(people) == 1
            entry.is_from_own_account = is_settled and is_sender
            if result := hand_in.result:
                outline = self.sets[hand_in.set_number]
                entry.out_of = outline.points
                entry.marks = [
                    Mark(q, result.answers.get(q.id, Answer())) for q in outline.questions
                ]
                entry.flags = list(filter(None, [flag, self.assignments.lateness(hand_in)]))
                entry.flags += result.flags
            self._add(entry)

    def _choose(self, group: list[Entry]) -> None:
        """The latest hand-in counts; of files that came together, the best."""
        files = {entry: entry.hand_in for entry in group if entry.hand_in and entry.counts}
        if not files:
            return
        strays = {entry for entry, h in files.items() if self.assignments.is_stray(h)}
        proper = {e: h for e, h in files.items() if e not in strays and h.is_attempted}
        is_due = group[0].set_number in self._due or not self._due
        fallback = {
            e: h for e, h in files.items() if h.is_attempted or (is_due and e not in strays)
        }
        current = _latest(proper or fallback)
        best = max(current, key=_merit, default=None)
        for entry, hand_in in files.items():
            entry.counts = entry is best
            if entry in strays:
                assigned = " and ".join(map(str, self.assignments.sets_of(hand_in)))
                entry.flags.append(f"handed in under set {assigned}")
            if entry in current and len({files[other].content for other in current}) > 1:
                entry.status = "duplicate: counted" if entry.counts else "duplicate: not counted"
            elif entry is not best:
                is_older = best is not None and _age(hand_in) < _age(files[best])
                entry.status = "replaced" if is_older else "not counted"
        if best and not files[best].is_attempted:
            best.flags.append("no question is attempted")
        earlier = [files[e] for e in files if e.status == "replaced" and not files[e].is_inherited]
        if best and any(h.is_attempted and h.content != files[best].content for h in earlier):
            best.flags.append("replaces an earlier hand-in")


def _age(hand_in: HandIn) -> tuple[str, int]:
    return hand_in.origin.attempt, hand_in.download.run


def _latest(files: dict[Entry, HandIn]) -> list[Entry]:
    """A file dates from when its content first came, so giving an old zip again undoes nothing."""
    arrived: dict[str, int] = {}
    for h in sorted(files.values(), key=lambda h: h.download):
        arrived.setdefault(h.content, h.download.run)
    order = {entry: (h.origin.attempt, arrived[h.content]) for entry, h in files.items()}
    newest = [files[entry] for entry in files if order[entry] == max(order.values())]
    return [
        entry
        for entry, h in files.items()
        if any(
            new.download in h.downloads and new.origin.attempt == h.origin.attempt for new in newest
        )
    ]


def _merit(entry: Entry) -> tuple[object, ...]:
    """Marks by hand play no part, so marking an answer never changes which file counts."""
    hand_in = entry.hand_in
    assert hand_in
    was_chosen = hand_in.is_inherited and hand_in.counted
    return was_chosen, entry.earned + entry.awaited, hand_in.download
