"""Which set an LMS's download was for, and which of Moodle's worksheets goes with it."""

import re
from collections import Counter, defaultdict

from mfcourse.grading.people.names import same_name
from mfcourse.grading.people.rosters import Roster
from mfcourse.grading.records import Download, HandIn
from mfcourse.grading.spreadsheets import Line

# An assignment is for one set, or now and then for several.
Sets = tuple[int, ...]

# As in "Submitted for grading - 2 days 3 hours late - Graded". An extension's date has a colon.
_LATE = re.compile(r" - ([^\d:-]*\d+ [^:-]+?)(?= - |$)")


class Assignments:
    """`worksheets` holds each assignment's, oldest first; the `unmatched` fit no download."""

    def __init__(self, hand_ins: list[HandIn], rosters: list[Roster]) -> None:
        self._files: dict[Download, list[HandIn]] = defaultdict(list)
        for hand_in in (h for h in hand_ins if h.origin.system):
            for download in hand_in.downloads:
                self._files[download].append(hand_in)
        self._sets: dict[HandIn, Sets] = {}
        for download, files in sorted(self._files.items()):
            self._sets = dict.fromkeys(files, self._main_sets(files, download)) | self._sets
        self.worksheets: dict[Sets, list[Roster]] = {}
        self.unmatched: list[Roster] = []
        self._lines: dict[HandIn, tuple[Roster, Line]] = {}
        for worksheet in (roster for roster in rosters if roster.system == "Moodle"):
            self._match(worksheet)

    def sets_of(self, hand_in: HandIn) -> Sets:
        """Those of the assignment that it came under. With no LMS, none are known."""
        return self._sets.get(hand_in, ())

    def is_stray(self, hand_in: HandIn) -> bool:
        return hand_in.set_number not in (self.sets_of(hand_in) or [hand_in.set_number])

    def worksheet_line(self, hand_in: HandIn) -> Line | None:
        return self._lines[hand_in][1] if hand_in in self._lines else None

    def lateness(self, hand_in: HandIn) -> str:
        """In the LMS's own words; blank if it was on time, or the LMS does not say."""
        if hand_in in self._lines:
            worksheet, line = self._lines[hand_in]
            for column in worksheet.table.columns("status") or range(len(line.cells))[1:6]:
                if late := _LATE.search(line[column]):
                    return f"late: {late[1].removesuffix(' late')}"
        return "late" if hand_in.origin.late else ""

    def _main_sets(self, files: list[HandIn], download: Download) -> Sets:
        """What most students handed in, less old work that came along in their folders."""
        attempts = {(h.origin.account, h.set_number) for h in files if h.is_attempted}
        counts = Counter(number for _, number in attempts)
        common = {number for number in counts if 2 * counts[number] > max(counts.values())}
        earlier = [h for h in self._sets if h.download.run < download.run]
        old = {n for h in earlier for n in self._sets[h]}
        old -= {n for h in earlier if download in h.downloads for n in self._sets[h]}
        return tuple(sorted(common - old or common))

    def _match(self, worksheet: Roster) -> None:
        rows = {row.person.accounts["Moodle"]: row for row in worksheet.rows}
        lines = {}
        for hand_in in (h for h in self._sets if h.origin.system == "Moodle"):
            # The name must agree too: a group's folder has a number of another kind.
            name, row = hand_in.origin.name, rows.get(hand_in.origin.account)
            if row and (not name or same_name(name, row.person.name) or row.person.name in name):
                lines[hand_in] = row.line
        fitting = {d: [h for h in files if h in lines] for d, files in self._files.items()}
        sizes = {d: len({h.origin.account for h in files}) for d, files in fitting.items()}
        # Not a straggler's download, in which the only file may be of the wrong set.
        large = [download for download in sizes if 2 * sizes[download] > max(sizes.values())]
        main = min(large, key=lambda d: (abs(d.run - worksheet.run), -d.run), default=None)
        if not main or not (sets := self._main_sets(fitting[main], main)):
            self.unmatched.append(worksheet)
            return
        self.worksheets.setdefault(sets, []).append(worksheet)
        for download, files in fitting.items():
            if download not in large or self._main_sets(files, download) == sets:
                self._sets |= dict.fromkeys(files, sets)
                self._lines |= {hand_in: (worksheet, lines[hand_in]) for hand_in in files}
