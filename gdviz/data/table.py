"""Named columns, whether they come from a file or from memory."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from gdviz.data.cells import Habits, is_missing, is_number, parse_column
from gdviz.data.dataset import Floats
from gdviz.errors import InputError

Cells = list[str] | NDArray[Any]  # Typed text, or an array that is already numeric.


@dataclass(frozen=True)
class Column:
    name: str
    cells: Cells
    lines: Sequence[int]
    habits: Habits

    def numbers(self, notes: list[str]) -> Floats:
        """NaN where a value is missing."""
        if isinstance(self.cells, list):
            return parse_column(self.name, self.cells, self.lines, self.habits, notes)
        if np.isinf(self.cells).any():
            row = self.lines[int(np.isinf(self.cells).argmax())]
            raise InputError(f"Column {self.name!r} is infinite in row {row}. Correct or drop that row.")
        return self.cells.astype(float)

    def labels(self) -> list[str]:
        """Empty where a value is missing."""
        cells = self.cells if isinstance(self.cells, list) else self.cells.tolist()
        spelled = {cell: (f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()) for cell in set(cells)}
        # As a group's name, "none" is a value like any other.
        spelled = {cell: "" if is_missing(name) and name.lower() != "none" else name for cell, name in spelled.items()}
        return [spelled[cell] for cell in cells]


def mostly_numeric(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if not is_missing(cell)]
    return bool(filled) and 2 * sum(map(is_number, filled)) >= len(filled)


class Table(ABC):
    name: str
    names: list[str]
    numeric: list[int]  # The columns that could be x or y; a row index is not among them.
    notes: list[str]
    example = ""  # Its first row, as typed.

    @abstractmethod
    def take(self, positions: Sequence[int]) -> list[Column]: ...

    def label(self, position: int) -> str:
        return self.names[position] or f"column {position + 1}"

    def listing(self) -> str:
        shown = [f"{position + 1}: {name}" if name else str(position + 1) for position, name in enumerate(self.names)]
        return "Its columns are " + ", ".join(shown[:40]) + (", …" if len(shown) > 40 else ".")

    def find(self, wanted: str) -> int:
        """A column by its name, failing that its position from 1, failing that its name without a unit."""
        for key in (str.strip, name_key):
            matches = [position for position, name in enumerate(self.names) if key(name) == key(wanted)]
            if len(matches) > 1:
                numbers = " and ".join(str(position + 1) for position in matches)
                raise InputError(f"Columns {numbers} of {self.name} are each named {wanted!r}. Choose by position.")
            if matches:
                return matches[0]
        if wanted.strip().isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(self.names):
            return int(wanted) - 1
        matches = [at for at, name in enumerate(self.names) if name_key(name.partition("(")[0]) == name_key(wanted)]
        if len(matches) == 1:
            return matches[0]
        turned = " If each variable is a row, transpose it." * (name_key(wanted) in name_key(self.example))
        raise InputError(f"{self.name} has no column {wanted!r}. {self.listing()}{turned}")


def numbered(word: str, lines: Sequence[int]) -> str:
    """Such as "lines 3, 4"."""
    return f"{word}{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:20]))}{', …' * (len(lines) > 20)}"


def name_key(name: str) -> str:
    return " ".join(normalize("NFKC", name).replace("_", " ").casefold().split())


class MemoryTable(Table):
    """A data frame, a mapping of names to columns, or a two-dimensional array."""

    def __init__(self, name: str, data: Any) -> None:
        try:
            if isinstance(data, Mapping) or hasattr(data, "columns"):
                pairs = [(str(key), data[key]) for key in getattr(data, "columns", data)]
            else:
                pairs = [("", column) for column in np.asarray(data).T]
            arrays = [
                np.ma.filled(column.astype(float), np.nan) if np.ma.isMA(column) else np.asarray(column)
                for _, column in pairs
            ]
            arrays = [array[:, 0] if array.shape[1:] == (1,) else array for array in arrays]
        except (TypeError, ValueError):
            arrays = []
        if not arrays or any(array.ndim != 1 or len(array) != len(arrays[0]) for array in arrays):
            raise InputError("The data must be a file, a data frame, or one-dimensional columns of equal length.")
        self.name, self.names, self.notes, self._arrays = name, [key for key, _ in pairs], [], arrays
        self.numeric = [
            position
            for position, array in enumerate(arrays)
            if array.dtype.kind in "iuf" or mostly_numeric([str(cell) for cell in array[:200]])
        ]

    def take(self, positions: Sequence[int]) -> list[Column]:
        lines, habits = range(1, len(self._arrays[0]) + 1), Habits(row_word="row")
        arrays = [self._arrays[position] for position in positions]
        cells = [
            array if array.dtype.kind in "iufb" else ["" if c is None else str(c) for c in array] for array in arrays
        ]
        return [Column(self.label(at), column, lines, habits) for at, column in zip(positions, cells, strict=True)]
