"""Classes as numpy matrices, one concept a row. numpy is imported only when one is asked for."""

from __future__ import annotations

import io
import warnings
from typing import TYPE_CHECKING

from cexsearch.files import limits
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


def from_numpy(array: ArrayLike) -> ConceptClass:
    """The class of the rows of a matrix of booleans, of 0 and 1, or of -1 and 1."""
    import numpy as np

    try:
        matrix = np.asarray(array)
        if matrix.dtype == object:  # a data frame with columns of several types
            matrix = np.array(matrix.tolist())
    except (TypeError, ValueError) as error:
        raise InputError(f"a class needs a matrix with rows of one length: {error}") from None
    if matrix.ndim != 2 or not matrix.size:
        raise InputError(f"a class needs a matrix with a row for each concept, not shape {matrix.shape}")
    if matrix.dtype.kind not in "biuf" or np.ma.is_masked(array):  # type: ignore[no-untyped-call, unused-ignore]
        raise InputError(f"a class needs booleans or numbers, none of them masked, not {matrix.dtype}")
    limits.LINES.check(len(matrix))
    limits.BYTES.check(matrix.size)
    inside = matrix == 1
    outside = matrix == (0 if (matrix == 0).any() else -1)
    if not (valid := inside | outside).all():
        row, point = divmod(int(valid.argmin()), matrix.shape[1])
        raise InputError(f"row {row}, point {point} is {matrix[row, point]}; use 0 and 1, or -1 and 1")
    limits.ONES.check(int(np.count_nonzero(inside)))
    return ConceptClass((row.nonzero()[0].tolist() for row in inside), matrix.shape[1])


def to_numpy(H: ConceptClass) -> NDArray[np.int8]:
    """The 0/1 matrix of a class, with its rows in the order of `H.concepts`."""
    import numpy as np

    limits.BYTES.check(len(H) * H.points)
    matrix = np.zeros((len(H), H.points), dtype=np.int8)
    for row, h in zip(matrix, H, strict=True):
        row[list(h)] = 1
    return matrix


def read(data: bytes) -> ConceptClass:
    from numpy.lib.format import read_array

    try:
        with warnings.catch_warnings(action="ignore"):
            matrix = read_array(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # numpy lets out whatever its parse of a damaged header raised
        raise InputError(f"not a matrix of numbers from numpy.save ({str(error)[:200]})") from None
    return from_numpy(matrix)


def write(H: ConceptClass) -> bytes:
    import numpy as np

    data = io.BytesIO()
    np.save(data, to_numpy(H), allow_pickle=False)
    return data.getvalue()
