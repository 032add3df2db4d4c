"""Loading and saving class files. The extension names the format, unless `format` overrides it."""

import gc
import gzip
import io
import os
import zlib
from pathlib import Path

from cexsearch.files import arrays, graphs, limits, witnesses
from cexsearch.files.rows import SPACES, fault, flags
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.family import Family
from cexsearch.model.words import BINARY, FiniteClass, Kind, WordClass, as_kind, kind_of

FORMATS = ("matrix", "sets", "edges", "masks")
#: The problem that the header of a graph names, for the extensions that call for one.
_PROBLEMS = {".gr": "tw", ".col": "edge", ".clq": "edge", ".dimacs": "edge"}
EXTENSIONS = {
    ".txt": "matrix",
    ".csv": "matrix",
    ".tsv": "matrix",
    ".dat": "sets",
    ".edgelist": "edges",
    ".edges": "edges",
    **dict.fromkeys(_PROBLEMS, "edges"),
    ".masks": "masks",
    ".json": "json",
    ".npy": "npy",
    ".tex": "latex",
}
#: The extensions of figures, which are written and not read.
DRAWN = (".svg", ".tikz", ".dot")
_SEPARATORS = {".csv": ",", ".tsv": "\t"}


class _File:
    """What a file's name and the `format` option say about its content."""

    def __init__(self, path: str | os.PathLike[str], format: str | None) -> None:
        if format not in (None, *FORMATS):
            raise InputError(f"the format is one of {', '.join(FORMATS)}, not {format!r}")
        name = Path(path).name.lower()
        self.extension = Path(name.removesuffix(".gz")).suffix
        self.gzipped = name.endswith(".gz")
        self.separator = _SEPARATORS.get(self.extension, SPACES)
        self.chosen = format
        self.format = format or EXTENSIONS.get(self.extension)
        if (format, self.extension) == ("matrix", ".npy"):
            self.format = "npy"

    def read(self, data: bytes, kind: Kind) -> FiniteClass | Family:
        """JSON says its own kind, and sets, edges and masks are binary."""
        if self.format == "npy":
            return arrays.read(data, kind)
        if self.format is None and b"\0" in data:
            raise _unknown_extension()
        text = _text(data)
        if self.format == "json" and witnesses.is_witness(text):
            return witnesses.read(text)
        limits.LINES.check(text.count("\n"))
        if self.chosen not in (None, "matrix"):
            return self._binary(text)
        if self.format in ("edges", "masks"):
            if not kind.is_binary:
                raise InputError(
                    f"its extension says {self.format}, and {flags(kind)} a matrix of labels; choose with --format"
                )
            return self._binary(text)
        if not kind.is_binary:
            from cexsearch.files import words

            return words.read(text, kind, self.separator)
        try:
            H = self._binary(text)
        except InputError as error:
            raise InputError("; ".join([str(error), *self._advice(text)])) from None
        has_a_bare_star = "*" in text and any("*" in part for part in text.split('"')[::2])
        if has_a_bare_star and (advice := self._advice(text, only_partial=True)):
            raise InputError(f"a * could be undefined, or a name, which needs quotation marks; {advice[0]}")
        return H

    def _advice(self, text: str, only_partial: bool = False) -> list[str]:
        """The options under which the text is a matrix of labels, if there are any."""
        from cexsearch.files import words

        kind = words.least_kind(text, self.separator) or BINARY
        if kind.is_binary or (only_partial and not kind.partial):
            return []
        return [f"if it is a matrix of labels, use {flags(kind)}"]

    def _binary(self, text: str) -> FiniteClass | Family:
        if self.format == "edges" and (graph := graphs.read_plain(text)):
            return graph
        from cexsearch.files import formats

        usual = self.format if self.format in FORMATS else None
        if H := formats.read(text, self.chosen, usual, self.separator):
            return H
        if self.format == "json":
            return witnesses.read(text)  # which says what is wrong
        if self.format == "latex":
            raise InputError("no tabular, matrix or list of sets stands here on its own")
        raise _unknown_extension()

    def write(self, H: FiniteClass) -> bytes:
        if self.format == "npy":
            return arrays.write(H)
        return self._written(H).encode(errors="replace")

    def _written(self, H: FiniteClass) -> str:
        from cexsearch.files import dimacs, masks, matrix, sets
        from cexsearch.show import latex

        if self.format is None:
            raise InputError(f"{_unknown_extension()}; a figure is one of {' '.join(DRAWN)}")
        if self.format == "matrix":
            return matrix.write(H, self.separator)
        if self.format == "json":
            return witnesses.write(H)
        if self.format == "latex":
            return latex.table(H)
        if isinstance(H, WordClass):
            raise InputError(
                f"the format `{self.format}` holds sets of points, and not {H.kind}; "
                "use .txt, .csv, .tsv, .json, .npy or .tex"
            )
        if self.format == "edges" and self.extension in _PROBLEMS:
            return dimacs.write(H, _PROBLEMS[self.extension])
        writers = {"sets": sets.write, "edges": graphs.write, "masks": masks.write}
        return writers[self.format](H)


def _unknown_extension() -> InputError:
    return InputError(
        f"the extension does not tell the format; use one of {' '.join(EXTENSIONS)} (from a spreadsheet, "
        "save as CSV), or name the format with --format"
    )


def _text(data: bytes) -> str:
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise fault(data.count(b"\n", 0, error.start) + 1, "not UTF-8 text; save the file as UTF-8") from None
    if "\0" in text:
        raise fault(text.count("\n", 0, text.index("\0")) + 1, "a zero byte; save the file as UTF-8 text")
    return text


def load(
    path: str | os.PathLike[str], format: str | None = None, labels: int | None = None, partial: bool = False
) -> FiniteClass | Family:
    """The class in a file, as one of the kind that `labels` and `partial` name. Only `.json` can hold a family."""
    kind = kind_of(labels, partial)
    collecting = gc.isenabled()
    gc.disable()  # millions of small lists and no cycles: looking for them would take most of the time
    try:
        file = _File(path, format)
        H = file.read(_bytes(path, file.gzipped), kind)
        if isinstance(H, Family):
            if not kind.is_binary:
                raise InputError(f"it holds a family, which is binary; leave out {flags(kind)}")
            return H
        if labels is None and isinstance(H, WordClass):
            kind = Kind(H.labels, H.partial or partial)
        return as_kind(H, kind)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    finally:
        if collecting:
            gc.enable()


def _bytes(path: str | os.PathLike[str], gzipped: bool) -> bytes:
    try:
        with gzip.open(path) if gzipped else open(path, "rb") as stream:
            data = stream.read(limits.BYTES.most + 1)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', None) or error}") from None
    limits.BYTES.check(len(data))
    return data


def content(
    H: FiniteClass | Family,
    path: str | os.PathLike[str],
    format: str | None = None,
    figure: str | None = None,
) -> bytes:
    """What a file of this name must hold for `load` to give the class back; or a LaTeX table, or a figure."""
    try:
        file = _File(path, format)
        is_drawn = file.extension in DRAWN and format is None
        if figure is not None and not is_drawn:
            raise InputError(f"a figure is written as {', '.join(DRAWN)}, with no other format named")
        if is_drawn and not isinstance(H, Family):
            from cexsearch.show import figures

            data = figures.written(as_kind(H), file.extension, figure).encode()
        else:
            data = _content(H, file)
    except InputError as error:
        raise InputError(f"cannot write {path}: {error}") from None
    return gzip.compress(data, mtime=0) if file.gzipped else data


def _content(H: FiniteClass | Family, file: _File) -> bytes:
    if isinstance(H, Family):
        if file.format != "json":
            raise InputError("only .json can hold a family; for other formats truncate it first")
        return witnesses.write(H).encode()
    H = as_kind(H)
    data = file.write(H)
    if file.format == "latex":
        return data
    limits.BYTES.check(len(data))
    try:
        if file.read(data, H.kind if isinstance(H, WordClass) else BINARY) == H:
            return data
    except InputError:
        if not (H.point_names or H.concept_names):
            raise
    if H.point_names or H.concept_names:  # names that would be misread, or would reorder the points
        unnamed = WordClass(H, *H.kind) if isinstance(H, WordClass) else ConceptClass(H, H.points)
        return _content(unnamed, file)
    raise InputError("this format would not give the same class back; use .json")
