"""Classes as numpy matrices, one concept a row. numpy is imported only when one is asked for."""

from __future__ import annotations

import io
import warnings
from typing import TYPE_CHECKING, Any

from cexsearch.files import limits
from cexsearch.files.rows import flags
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.words import BINARY, MAX_LABELS, FiniteClass, Kind, WordClass, kind_of

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


def from_numpy(array: ArrayLike, labels: int | None = None, partial: bool = False) -> FiniteClass:
    """The class of the rows of a matrix of booleans, of 0 and 1, or of -1 and 1.

    With `labels` or `partial` it is a matrix of labels, in which NaN, None or a masked entry is undefined.
    """
    import numpy as np

    kind = kind_of(labels, partial)
    try:
        matrix = np.asarray(array)
        if matrix.dtype == object:  # a data frame with columns of several types
            matrix = np.array(np.where(matrix == None, np.nan, matrix).tolist())  # noqa: E711
    except (TypeError, ValueError) as error:
        raise InputError(f"a class needs a matrix with rows of one length: {error}") from None
    if matrix.ndim != 2 or not matrix.size:
        raise InputError(f"a class needs a matrix with a row for each concept, not shape {matrix.shape}")
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"a class needs booleans or numbers, not {matrix.dtype}")
    limits.LINES.check(len(matrix))
    limits.BYTES.check(matrix.size)
    if np.ma.is_masked(array):  # type: ignore[no-untyped-call, unused-ignore]
        matrix = np.where(np.ma.asarray(array).mask, np.nan, matrix)  # type: ignore[no-untyped-call, unused-ignore]
    return _concepts(matrix) if kind.is_binary else _words(matrix, kind)


def _concepts(matrix: NDArray[Any]) -> ConceptClass:
    import numpy as np

    inside = matrix == 1
    outside = matrix == (0 if (matrix == 0).any() else -1)
    _check(matrix, inside | outside, BINARY, "use 0 and 1, or -1 and 1")
    limits.ONES.check(int(np.count_nonzero(inside)))
    return ConceptClass((row.nonzero()[0].tolist() for row in inside), matrix.shape[1])


def _words(matrix: NDArray[Any], kind: Kind) -> WordClass:
    import numpy as np

    limits.CELLS.check(matrix.size)
    undefined = np.isnan(matrix)
    valid = np.isin(matrix, range(kind.labels)) | (undefined & kind.partial)
    _check(matrix, valid, kind, f"the labels are 0..{kind.labels - 1}")
    labels = np.where(undefined, 0, matrix).astype(int).astype(object)
    labels[undefined] = None
    return WordClass(labels.tolist(), *kind)


def _check(matrix: NDArray[Any], valid: NDArray[np.bool_], kind: Kind, rule: str) -> None:
    """Refuse the first entry that is not valid, and name the kind of class that has the matrix, if one does."""
    import numpy as np

    if valid.all():
        return
    row, point = divmod(int(valid.argmin()), matrix.shape[1])
    defined = matrix[~np.isnan(matrix)]
    if np.isin(defined, range(MAX_LABELS)).all():
        needed = Kind(
            max(kind.labels, int(defined.max(initial=0)) + 1), kind.partial or defined.size < matrix.size
        )
        keywords = f"labels={needed.labels}{', partial=True' if needed.partial else ''}"
        rule += f"; for this matrix use {flags(needed)} (in Python, {keywords})"
    entry = "nan or masked" if np.isnan(matrix[row, point]) else matrix[row, point]
    raise InputError(f"row {row}, point {point} is {entry}; {rule}")


def to_numpy(H: FiniteClass) -> NDArray[Any]:
    """The matrix of a class, with its rows in the order of `H.words`. A partial class has NaN where undefined."""
    import numpy as np

    limits.BYTES.check(len(H) * H.points)
    if isinstance(H, WordClass):
        return np.array(H.words, dtype=float if H.partial else np.int16)
    matrix = np.zeros((len(H), H.points), dtype=np.int8)
    for row, h in zip(matrix, H, strict=True):
        row[list(h)] = 1
    return matrix


def read(data: bytes, kind: Kind) -> FiniteClass:
    from numpy.lib.format import read_array

    try:
        with warnings.catch_warnings(action="ignore"):
            matrix = read_array(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # numpy lets out whatever its parse of a damaged header raised
        raise InputError(f"not a matrix of numbers from numpy.save ({str(error)[:200]})") from None
    return from_numpy(matrix, *kind)


def write(H: FiniteClass) -> bytes:
    import numpy as np

    data = io.BytesIO()
    np.save(data, to_numpy(H), allow_pickle=False)
    return data.getvalue()
