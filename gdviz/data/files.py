"""Finds the table in a file as people save it: under titles, among blank rows, with or without a header."""

import re
from array import array
from collections import Counter, deque
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path

from gdviz.data.cells import Habits, is_number, marks_shown
from gdviz.data.header import could_be_header, first_data_row
from gdviz.data.sources import SAMPLE_ROWS, Reading, Row, open_source
from gdviz.data.table import Column, Table, mostly_numeric, name_key, numbered
from gdviz.errors import InputError

_INDEX_NAMES = {"", "index", "id", "#", "no", "no.", "row", "rownames", "unnamed: 0"}
_TOTAL = re.compile(r"(.* |sub-?)?totals?( .*)?", re.IGNORECASE)
_SUMMARY = re.compile(r"sum|summe|gesamt|totale|mean|median|average|avg|min(imum)?|std|合計|итого", re.IGNORECASE)


class FileTable(Table):
    def __init__(self, path: Path, reading: Reading, wanted: Sequence[str] = ()) -> None:
        """`wanted` are the columns that the user asked for, which help to tell the header from a title."""
        source = open_source(path, reading)
        self.name, self.notes = "standard input" if str(path) == "-" else path.name, []
        self._comments: list[int] = []
        self._past_header = False
        self._rest = filter(self._has_content, source.rows)
        self._word, self._spaced = source.row_word, source.delimiter.isspace() and source.delimiter != "\t"
        sample = list(islice(self._rest, SAMPLE_ROWS))
        widths = Counter(len(cells) for _, cells in sample if len(cells) > 1 and any(map(is_number, cells)))
        if not widths:
            raise InputError(
                f"{self.name} holds no table of numbers. It needs two columns or more, "
                "separated by commas, semicolons, tabs or spaces."
                + (f" Its {self._word} {sample[-1][0]} reads {' | '.join(sample[-1][1])[:60]!r}." if sample else "")
            )
        width = widths.most_common(1)[0][0]
        even = [cells for _, cells in sample if len(cells) == width and any(map(is_number, cells))]
        numeric = [at for at in range(width) if mostly_numeric([cells[at] for cells in even])]
        first = first_data_row(sample, numeric, width, wanted)
        header = self._header(sample[first - 1][1], even, source.delimiter) if first else []
        self._past_header = True
        self._sample, self._width = (
            list(filter(self._has_content, sample[first:])),
            len(header) if len(header) > 1 else width,
        )
        header += [""] * (self._width - len(header))
        if not self._sample:
            raise InputError(f"{self.name} has a header but no rows under it.")
        self._note_doubts(sample[: max(0, first - 1)], numeric, has_header=bool(first))

        # Sheets often leave their first columns empty; positions count from the table's own edge.
        self._margin = min(
            next(at for at, cell in enumerate(cells) if cell.strip()) for _, cells in sample[max(0, first - 1) :]
        )
        self.names = [" ".join(name.split()) for name in header[self._margin :]]
        self.numeric = [at - self._margin for at in numeric if self._margin <= at < self._width]
        if first and len(self.numeric) > 2 and self._starts_with_index():
            self.numeric = [at for at in self.numeric if at]
        shown = marks_shown(cells[at] for cells in even for at in numeric[:50])
        self.example = " | ".join(self._sample[0][1][self._margin :])[:80]
        self._habits = Habits(reading.decimal, shown, source.delimiter, source.row_word)

    def _has_content(self, row: Row) -> bool:
        line, cells = row
        if cells and cells[0][:2] in ("# ", "#"):
            # With no numbers it may yet be the header, as NumPy writes it.
            if any(map(is_number, [cells[0][1:], *cells[1:]])):
                self._comments.append(line)
                return False
            return len(cells) > 1 and not self._past_header
        return bool("".join(cells).strip())

    def _note_doubts(self, titles: list[Row], numeric: list[int], has_header: bool) -> None:
        for line, cells in titles[::-1]:
            if sum(map(is_number, cells)) > 1 or could_be_header(cells, numeric):
                self.notes.append(f"{self._place(line)} was taken for a title, and passed over.")
                break
        (line, top), (_, second) = self._sample[0], self._sample[min(1, len(self._sample) - 1)]
        if (
            not has_header
            and top == [str(at) for at in range(len(top))]
            and not re.fullmatch(r"[01](\..*)?", second[0])
        ):
            self.notes.append(f"{self._place(line)} was read as data. If it is a header, add --skip-rows {line}.")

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
        return [re.sub("^# (?!of )", "", cells[0]), *cells[1:]]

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
                cells = self._evened(line, cells)
            lines.append(line)
            last.append(row)
            for append, at in keep:
                append(cells[at])
        if self._comments:
            self.notes.append(
                f"Passed over what starts with '# ' as a comment: {numbered(self._word, self._comments)}."
            )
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
        words = [(line, cell.strip(" :")) for line, cells in rows.items() for cell in cells]
        # A word that recurs is a category, not the name of a summary.
        uses = Counter(word for _, word in words)
        for line, word in words:
            is_total = (
                len(word) < 40 and _TOTAL.fullmatch(word) and (line in at_the_ends or word.lower().endswith("total"))
            )
            is_summary = is_total or (line in at_the_ends and _SUMMARY.fullmatch(word))
            if is_summary and (uses[word] == 1 or word.lower().startswith("sub")):
                raise InputError(
                    f"{self._place(line)} is a totals row ({word!r}), which would bend the fit. "
                    "Delete it or, if it is an ordinary row, rename it."
                )
