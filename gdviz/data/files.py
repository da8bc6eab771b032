"""Finds the table in a file as people save it: under titles, among blank rows, with or without a header."""

import re
from array import array
from collections import Counter, deque
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path

from gdviz.data.cells import Habits, is_missing, is_number, marks_shown
from gdviz.data.sources import SAMPLE_ROWS, Reading, Row, open_source
from gdviz.data.table import Column, Table, mostly_numeric, name_key
from gdviz.errors import InputError

_INDEX_NAMES = {"", "index", "id", "#", "no", "no.", "row", "rownames", "unnamed: 0"}
_SUMMARY = re.compile(
    r"(grand |sub-?)?totals?( .*)?|sum|summe|gesamt|totale?|mean|average|avg|合計|итого", re.IGNORECASE
)


def _has_content(row: Row) -> bool:
    return bool("".join(row[1]).strip())


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("# ") or cells[0] == "#"


class FileTable(Table):
    def __init__(self, path: Path, reading: Reading, wanted: Sequence[str] = ()) -> None:
        """`wanted` are the columns that the user asked for, which help to tell the header from a title."""
        source = open_source(path, reading)
        self.name, self.notes = "standard input" if str(path) == "-" else path.name, []
        self._rest = filter(_has_content, source.rows)
        self._word, self._spaced = source.row_word, source.delimiter.isspace() and source.delimiter != "\t"
        sample = list(islice(self._rest, SAMPLE_ROWS))
        widths = Counter(len(cells) for _, cells in sample if len(cells) > 1 and any(map(is_number, cells)))
        if not widths:
            raise InputError(
                f"{self.name} holds no table of numbers. It needs two columns or more, "
                "separated by commas, semicolons, tabs or spaces."
            )
        width = widths.most_common(1)[0][0]
        even = [cells for _, cells in sample if len(cells) == width and any(map(is_number, cells))]
        numeric = [at for at in range(width) if mostly_numeric([cells[at] for cells in even])]
        first = _first_data_row(sample, numeric, width, wanted)
        header = self._header(sample[first - 1][1], even, source.delimiter) if first else []
        self._sample, self._width = sample[first:], len(header) if len(header) > 1 else width
        header += [""] * (self._width - len(header))
        if not self._sample:
            raise InputError(f"{self.name} has a header but no rows under it.")
        if skipped := [line for line, cells in sample[: max(0, first - 1)] if sum(map(is_number, cells)) > 1]:
            self.notes.append(f"Took {self._word} {skipped[0]} of {self.name} for a title, though it holds numbers.")

        # Sheets often leave their first columns empty; positions count from the table's own edge.
        self._margin = min(
            next(at for at, cell in enumerate(cells) if cell.strip()) for _, cells in sample[max(0, first - 1) :]
        )
        self.names = [" ".join(name.split()) for name in header[self._margin :]]
        self.numeric = [at - self._margin for at in numeric if self._margin <= at < self._width]
        if first and len(self.numeric) > 2 and self._starts_with_index():
            self.numeric = [at for at in self.numeric if at]
        shown = marks_shown(cells[at] for cells in even for at in numeric[:50])
        self._habits = Habits(reading.decimal, shown, source.delimiter, source.row_word)

    def _header(self, cells: list[str], even: list[list[str]], delimiter: str) -> list[str]:
        width = len(even[-1])
        if self._spaced and cells[0] == "#" and len(cells) > width:
            return cells[1:]
        if len(cells) == width - 1 > 1 and delimiter.isspace() and even[-1][-1].strip():
            return ["", *cells]  # R and pandas give row names no heading.
        if (sum(bool(cell.strip()) for cell in cells) == 1 and len(cells) != width) or (
            self._spaced and len(cells) != width
        ):
            return []  # A title above a table that has no header.
        return [cells[0].removeprefix("# "), *cells[1:]]

    def _starts_with_index(self) -> bool:
        cells = [row[self._margin].strip() for _, row in self._sample[:-1] if len(row) > self._margin]
        return name_key(self.names[0]) in _INDEX_NAMES and all(cell.isdecimal() or not cell for cell in cells)

    def take(self, positions: Sequence[int]) -> list[Column]:
        """Reads on through the file, keeping only these columns; so a table is taken once."""
        columns: list[list[str]] = [[] for _ in positions]
        keep = [(column.append, self._margin + at) for column, at in zip(columns, positions, strict=True)]
        lines, last = array("q"), deque[Row](maxlen=3)
        for row in chain(self._sample, self._rest):
            line, cells = row
            if len(cells) != self._width:
                if _is_comment(cells):
                    continue
                cells = self._evened(line, cells)
            lines.append(line)
            last.append(row)
            for append, at in keep:
                append(cells[at])
        self._refuse_summary(dict([*self._sample, *last]), {self._sample[0][0], *(line for line, _ in last)})
        return [
            Column(self.label(at), cells, lines, self._habits) for at, cells in zip(positions, columns, strict=True)
        ]

    def _place(self, line: int) -> str:
        return f"{self._word.capitalize()} {line} of {self.name}"

    def _evened(self, line: int, cells: list[str]) -> list[str]:
        count = f"{self._place(line)} has {len(cells)} cells, but the table has {self._width} columns."
        if "".join(cells[self._width :]).strip():
            raise InputError(
                f"{count} Put quotes round any value that holds the separator, or skip titles with --skip-rows."
            )
        if self._spaced and any(map(is_number, cells)):
            raise InputError(f"{count} Spaces do not show which is missing: write NA in its place.")
        return cells + [""] * (self._width - len(cells))

    def _refuse_summary(self, rows: dict[int, list[str]], at_the_ends: set[int]) -> None:
        found = [
            (line, word)
            for line, cells in rows.items()
            for cell in cells
            if _SUMMARY.fullmatch(word := cell.strip(" :"))
        ]
        # A word that recurs is a category, not the name of a summary.
        uses = Counter(word for _, word in found)
        for line, word in found:
            if word.lower().startswith("sub") or (line in at_the_ends and uses[word] == 1):
                raise InputError(
                    f"{self._place(line)} is a totals row ({word!r}), which would bend the fit. "
                    "Delete it or, if it is an ordinary row, rename it."
                )


def _first_data_row(sample: list[Row], numeric: list[int], width: int, wanted: Sequence[str]) -> int:
    """The row before it, if there is one, is the header."""
    rows = [cells + [""] * (width - len(cells)) for _, cells in sample]
    names = {name_key(name) for name in wanted if not (name.strip().isdecimal() and len(name) < 3)}
    for index, cells in enumerate(rows):
        if names and names <= {name_key(cell) for cell in cells}:
            return index + 1

    def is_data(index: int) -> bool:
        cells = [rows[index][at] for at in numeric]
        numbers = sum(map(is_number, cells))
        if _is_comment(rows[index]) or (index == 0 and _names_years(cells, [rows[-1][at] for at in numeric])):
            return False
        if index and _is_header(rows[index - 1], numeric):
            # Straight under a header even a faulty row is data, to be reported rather than passed over.
            return numbers > 0 or all(map(is_missing, cells))
        if rows[index][:3] == ["", "0", "1"]:
            return False  # The header that pandas gives unnamed columns.
        if len(sample[index][1]) < width and not all(map(is_number, sample[index][1])):
            return False
        starts_as_number = all(re.match(r"\W*\d", cell) or is_missing(cell) for cell in cells)
        return numbers > 0 and starts_as_number

    return next((index for index in range(len(rows)) if is_data(index)), len(rows))


def _is_header(cells: list[str], numeric: list[int]) -> bool:
    named = [cells[at] for at in numeric if cells[at].strip()]
    return len(named) >= min(2, len(numeric)) and not any(map(is_number, named))


def _names_years(cells: list[str], later: list[str]) -> bool:
    def are_years(row: list[str]) -> list[bool]:
        return [bool(re.fullmatch(r"(19|20)\d\d", cell.strip())) for cell in row]

    return len(cells) > 1 and all(are_years(cells)) and not any(are_years(later)) and cells == sorted(set(cells))
