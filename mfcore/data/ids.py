"""The table between people's ids ("Minh", 196, "0120735") and row numbers."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from itertools import islice, repeat
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mfcore.arrays import Positions

Id: TypeAlias = int | float | str
Ids: TypeAlias = Sequence[Id] | NDArray[Any]

UNKNOWN = -1
_LARGEST_DIRECT_ID = 4_000_000
_FLOATS = (float, np.floating)
_FLOAT_AS_TEXT = re.compile(r"-?\d+([.,]\d+([eE]\+?\d+)?|[eE]\+\d+)")  # not 12e45, a hash


class IdTable(Sequence[Id]):
    """Distinct ids in a fixed order: `table[n]` is the id of row n.

    Two ids are the same if they read the same, so 196 and "196" find one row.
    """

    def __init__(self, ids: Iterable[object], kind: str) -> None:
        self.kind = kind  # "user" or "item", for messages
        self._ids: Sequence[Id] = ids if isinstance(ids, range) else tuple(map(tidy, listed(ids)))
        if not isinstance(ids, range) and len(self._by_text) < len(self):
            twice = next(x for n, x in enumerate(self) if self._by_text[str(x)] != n)
            raise ValueError(f"The {kind} {twice!r} is listed twice: give each {kind} its own id.")

    @classmethod
    def of_column(cls, column: Ids, kind: str) -> tuple["IdTable", Positions]:
        """The sorted table of the ids in a column, and each entry's place in it."""
        column = as_ids(column)
        if isinstance(column, np.ndarray) and column.dtype.kind in "iu":
            distinct, places = np.unique(column, return_inverse=True)
            return cls(distinct.tolist(), kind), places
        place = {raw: n for n, raw in enumerate(dict.fromkeys(column))}
        by_text = {str(id_): id_ for id_ in map(tidy, place)}
        table = cls(sorted(by_text.values(), key=_numbers_first), kind)
        places = np.fromiter(map(place.__getitem__, column), np.intp, len(column))
        return table, table.find_all(list(place))[places]

    def including(self, ids: Ids) -> tuple["IdTable", Positions]:
        """A table that has these ids too, and the new row of each old one."""
        ids = [] if ids is self else as_ids(ids)
        new = [ids[n] for n in np.flatnonzero(self.find_all(ids) == UNKNOWN).tolist()]
        if not new:
            return self, np.arange(len(self))
        table, rows = IdTable.of_column([*self, *new], self.kind)
        return table, rows[: len(self)]

    def at(self, rows: Positions) -> list[Id]:
        """The id of each of these rows."""
        ids: list[Id] = self._as_array[rows].tolist()
        return ids

    def position(self, id_: Id) -> int:
        """The row of one id, or an error that shows what the ids look like."""
        row = self._by_id.get(id_, UNKNOWN) if type(id_) in (int, str, np.int64) else UNKNOWN
        if row == UNKNOWN:
            row = self._find_by_text(id_)
        if row == UNKNOWN:
            raise ValueError(f"There is no {self.kind} {_plain(id_)!r}: {self._describe(id_)}.")
        return row

    def positions(self, ids: Id | Iterable[Id]) -> Positions:
        """The row of each id; an unknown one is an error."""
        ids = as_ids(ids)
        rows = self.find_all(ids)
        if UNKNOWN in rows:
            self.position(ids[int(rows.argmin())])  # raises
        return rows

    def find_all(self, ids: Ids) -> Positions:
        """The row of each id, with UNKNOWN for those that the table lacks."""
        if ids is self:
            return np.arange(len(self))
        ids = as_ids(ids)
        if isinstance(ids, np.ndarray):
            if ids.dtype.kind == "i" and self._direct is not None:
                return np.where(ids < 0, UNKNOWN, self._direct.take(ids, mode="clip"))
            ids = ids.tolist()
        rows = np.fromiter(map(self._by_id.get, ids, repeat(UNKNOWN)), np.intp, len(ids))
        for n in np.flatnonzero(rows == UNKNOWN).tolist():
            rows[n] = self._find_by_text(ids[n])
        return rows

    def _find_by_text(self, id_: object) -> int:
        return self._by_text.get(str(tidy(id_)), UNKNOWN)

    @cached_property
    def _as_array(self) -> NDArray[Any]:
        return np.fromiter(self._ids, object, len(self))

    @cached_property
    def _by_id(self) -> dict[Id, int]:
        return {id_: row for row, id_ in enumerate(self._ids)}

    @cached_property
    def _by_text(self) -> dict[str, int]:
        return {str(id_): row for row, id_ in enumerate(self._ids)}

    @cached_property
    def _direct(self) -> Positions | None:
        """Where the ids are small whole numbers, an array that they can index."""
        ids = np.array([x if isinstance(x, int) else -1 for x in self._ids])
        if not len(ids) or ids.min() < 0 or ids.max() > _LARGEST_DIRECT_ID:
            return None
        rows = np.full(ids.max() + 2, UNKNOWN)  # the last entry answers for larger ids
        rows[ids] = np.arange(len(ids))
        return rows

    def _describe(self, unknown: Id) -> str:
        near = isinstance(unknown, str) and get_close_matches(
            unknown, islice(self._by_text, 20_000)
        )
        if near:
            return f"the nearest {self.kind} ids are {near}"
        if isinstance(self._ids, range):
            return f"{self.kind} ids are the whole numbers from 0 to {len(self) - 1}"
        return f"the {len(self):,} {self.kind} ids are {self!r}"

    def __getitem__(self, row: Any) -> Any:
        return self._ids[row]

    def __iter__(self) -> Iterator[Id]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Sequence) and list(self) == list(other))

    def __repr__(self) -> str:
        return "[" + ", ".join(map(repr, self[:6])) + (", …]" if len(self) > 6 else "]")


def tidy(id_: object) -> Id:
    """An id in its one spelling: accents composed (NFC), 3.0 as 3, no NumPy types."""
    if type(id_) is int:
        return id_
    refuse_rounded(id_)
    if isinstance(id_, str):
        return unicodedata.normalize("NFC", str(id_).strip())
    if isinstance(id_, Integral) and not isinstance(id_, bool):
        return int(id_)
    if isinstance(id_, _FLOATS) and math.isfinite(id_):
        return int(id_) if id_.is_integer() else float(id_)
    raise ValueError(f"{_plain(id_)!r} cannot be an id: use text or a finite number.")


def refuse_rounded(id_: object) -> None:
    """Floats from 2⁵³ up (2²⁴ in float32) skip whole numbers, so ids may have become one."""
    if isinstance(id_, str) and _FLOAT_AS_TEXT.fullmatch(id_.strip()):
        # Excel, with its capital E, saves only the six digits that it shows.
        is_rounded = "E+" in id_ or abs(float(id_.replace(",", "."))) >= 2**53
    else:
        is_rounded = isinstance(id_, _FLOATS) and (
            2 ** (np.finfo(type(id_)).nmant + 1) <= abs(float(id_)) < math.inf
        )
    if is_rounded:
        raise ValueError(
            f"the id {id_} was held as a float, which rounds long numbers, so several ids may have "
            "become one. Go back to the source and keep the ids as text: in pandas, where one "
            "blank makes a column float, read with dtype=str; in Excel, import the column as Text."
        )


def listed(values: Any) -> list[Any]:
    """A frame's column or any collection as a list, in which float32 stays float32."""
    dtype = getattr(values, "dtype", None)
    dtype = getattr(getattr(dtype, "categories", None), "dtype", dtype)
    if re.search(r"float(16|32|\[)", str(dtype).lower()):  # Arrow's is "float[pyarrow]"
        return list(np.asarray(values, np.float16 if "16" in str(dtype) else np.float32))
    return list(values.to_list() if hasattr(values, "to_list") else values)


def is_one_id(value: object) -> bool:
    return isinstance(value, (int, str, np.integer)) or not isinstance(value, Iterable)


def as_ids(value: Any) -> Ids:
    """One id, or any collection of ids, as a list or an array: by value, never by label."""
    if isinstance(value, np.ndarray) and value.dtype != object:
        if value.dtype == bool or value.ndim != 1:
            raise ValueError(
                f"Give a flat list of ids, not {value.dtype} values of shape {value.shape}."
            )
        if value.dtype.kind == "f":
            refuse_rounded(np.abs(value).max(initial=0, where=np.isfinite(value)))
        return value
    ids = [value] if is_one_id(value) else listed(value)
    types = set(map(type, ids))
    if {bool, np.bool_} & types:
        raise ValueError("True and False are not ids. Give a flat list of ids, not a mask.")
    if {list, set, dict, np.ndarray} & types:
        raise ValueError("One of these ids is itself a collection. Give a flat list of ids.")
    if any(issubclass(kind, _FLOATS) for kind in types):  # a dict would take 1e17 for 10**17
        for id_ in {id_ for id_ in ids if isinstance(id_, _FLOATS)}:
            refuse_rounded(id_)
    return ids


def _plain(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else value


def _numbers_first(id_: Id) -> tuple[float, str]:
    """Sort key under which 2 comes before 10, and "2" before "10"."""
    if isinstance(id_, str):
        return (float(id_) if id_.isdecimal() else math.inf), id_
    return id_, ""
