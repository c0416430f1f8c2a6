"""Other libraries' matrices and frames, recognised by what they offer and never imported."""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.ids import listed
from mfcore.data.names import columns_for

Labels: TypeAlias = tuple[Sequence[Any], Sequence[Any]]  # of the rows, and of the columns


class Cells(NamedTuple):
    """The known cells of a matrix, and the labels of all its rows and columns."""

    rows: Positions
    columns: Positions
    values: Vector
    row_ids: Sequence[Any]
    column_ids: Sequence[Any]


def is_frame(data: object) -> bool:
    """A pandas or polars DataFrame."""
    return hasattr(type(data), "columns") and hasattr(data, "to_numpy")


def is_sparse(data: object) -> bool:
    """A SciPy sparse matrix or array."""
    return hasattr(data, "tocsr")


def is_pivot(frame: Any) -> bool:
    """pandas names both axes of a pivot after the columns that they came from."""
    axes = [getattr(frame, axis, None) for axis in ("index", "columns")]
    return all(getattr(axis, "names", [None])[-1] is not None for axis in axes)


def unmasked(numbers: Any) -> Matrix:
    """Floats, with NaN in place of whatever a mask hides."""
    if isinstance(numbers, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(numbers), np.nan, np.asarray(numbers, dtype=float))
    return np.asarray(numbers, dtype=float)


def known_cells(R: Any, missing: float | None) -> Cells:
    """The cells of a dense, masked, sparse or labelled matrix that hold a rating."""
    labels = None
    if is_frame(R):
        _refuse_long_frame(R)
        R, labels = _without_margins(*labelled_matrix(R, "user"))
    if not is_sparse(R):
        R = unmasked(R)
    if R.ndim != 2:
        raise ValueError(f"A rating matrix has two dimensions, but this has shape {R.shape}.")
    if is_sparse(R):
        in_order = R.tocsr(copy=True)
        in_order.sum_duplicates()
        if in_order.nnz < R.nnz:
            message = f"{R.nnz - in_order.nnz} value(s) were added to another of the same cell"
            warnings.warn(f"{message}, as in any sparse matrix.", stacklevel=3)
        stored = in_order.tocoo()
        rows, columns, values = stored.row, stored.col, stored.data.astype(float)
    else:
        rows, columns = np.nonzero(~np.isnan(R))
        values = R[rows, columns]
    known = ~np.isnan(values) & (values != (np.nan if missing is None else float(missing)))
    rows, columns = rows[known].astype(np.intp), columns[known].astype(np.intp)
    row_ids, column_ids = labels or map(range, R.shape)
    return Cells(rows, columns, values[known], row_ids, column_ids)


def labelled_matrix(frame: Any, kind: str) -> tuple[Matrix, Labels]:
    """A frame's numbers, and the labels of its rows (users or items) and of its columns.

    The rows are labelled by a first column that names them, or else by pandas's index.
    """
    names = listed(frame.columns)
    if len(set(names)) < len(names):
        raise ValueError(f"Two columns of the frame have one name: {names}. Give each its own.")
    columns = [frame[name] for name in names]
    row_ids: Sequence[Any]
    has_own_index = hasattr(frame, "index") and not _is_numbered(frame.index)
    if columns and not has_own_index and _holds_labels(str(names[0]), columns[0], kind):
        row_ids, names, columns = listed(columns[0]), names[1:], columns[1:]
    elif hasattr(frame, "index"):
        row_ids = listed(frame.index) if has_own_index else range(len(frame))
    else:
        raise ValueError(
            f"Cannot tell whether the first of the columns {names[:5]} names the {kind}s. "
            f"If it does, rename it to {kind!r}; if not, pass frame.to_numpy()."
        )
    numbers = np.empty((len(frame), len(names)))
    for n, column in enumerate(columns):
        try:
            numbers[:, n] = _floats(column)
        except (TypeError, ValueError):
            raise ValueError(f"The column {names[n]!r} does not hold numbers: drop it.") from None
    # pivot() without values= labels each column ("rating", item).
    return numbers, (row_ids, [name[-1] if isinstance(name, tuple) else name for name in names])


def _without_margins(R: Matrix, labels: Labels) -> tuple[Matrix, Labels]:
    """`pivot_table(margins=True)` adds a last row and a last column of totals."""
    rows, columns = labels
    if R.size and rows[-1] == columns[-1] and rows[-1] in ("All", "Total"):
        return R[:-1, :-1], (rows[:-1], columns[:-1])
    return R, labels


def _is_numbered(index: Any) -> bool:
    return index.name is None and index.to_list() == list(range(len(index)))


def _holds_labels(name: str, column: Any, kind: str) -> bool:
    is_text = any(isinstance(cell, str) for cell in column.to_list())
    return is_text or name == "Unnamed: 0" or bool(columns_for(kind, [name]))


def _floats(column: Any) -> Vector:
    if column.to_numpy().dtype.kind in "mM":
        raise TypeError("dates are not numbers")
    if hasattr(column, "isna"):  # pandas has a missing value of its own
        return np.asarray(column.to_numpy(dtype=float, na_value=np.nan))
    return np.asarray(column.to_numpy(), dtype=float)


def _refuse_long_frame(frame: Any) -> None:
    names = list(map(str, frame.columns))
    roles = [role for role in ("user", "item", "rating", "amount") if columns_for(role, names)]
    if not is_pivot(frame) and (len(roles) > 1 or "rating" in roles):
        raise ValueError(
            f"A frame with the columns {names} has one rating a row, and is no users × items "
            "matrix. Pass it to fit as it is, or to read_ratings."
        )
