"""A file's bytes become numbered rows of cells."""

import csv
import io
import re
import sys
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import webencodings

from gdviz.data.cells import is_number
from gdviz.errors import InputError, unknown

MAX_BYTES = 500_000_000
MAX_ROWS = 10_500_000  # Holds the longest trajectory that --save writes.
MAX_SHEET_CELLS = 20_000_000
SAMPLE_ROWS = 200
ALIGNED = "  "  # Runs of two or more spaces, so that names may hold single ones.

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Reading:
    """What the user says about a file that cannot speak for itself."""

    encoding: str = "utf-8"
    skip_rows: int = 0
    decimal: str | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Source:
    rows: Iterator[Row]
    delimiter: str = ","
    row_word: str = "line"


def open_source(path: Path, reading: Reading) -> Source:
    content = _read_bytes(path)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _open_workbook(path, content, reading)
    if reading.sheet:
        raise InputError(f"{path} is text, not a workbook. Leave out --sheet.")
    try:
        text = webencodings.decode(content, reading.encoding, errors="strict")[0]
    except LookupError:
        raise InputError(f"There is no encoding {reading.encoding!r}. Try utf-8, windows-1252 or shift_jis.") from None
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(
            f"{path} is not {reading.encoding} text. If it is a table, save it as UTF-8 or name its encoding, "
            "as in --encoding windows-1252."
        )
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS:
        raise InputError(f"{path} is longer than the limit of {MAX_ROWS:,} lines. Use a sample of its rows.")
    # StringIO would hold four bytes a character.
    content = text.rstrip("\x1a").encode()

    def lines() -> Iterator[str]:
        return islice(io.TextIOWrapper(io.BytesIO(content), "utf-8", newline=""), reading.skip_rows, None)

    sample = list(islice(filter(str.strip, lines()), SAMPLE_ROWS))
    delimiter = max(("\t", ";", ",", "|", ALIGNED, " "), key=lambda each: _fitness(sample, each))
    return Source(_split(lines(), delimiter, reading.skip_rows), delimiter)


def _read_bytes(path: Path) -> bytes:
    try:
        if str(path) == "-":
            content = sys.stdin.buffer.read(MAX_BYTES + 1)
        elif path.stat().st_size <= MAX_BYTES:
            with path.open("rb") as file:
                content = file.read(MAX_BYTES + 1)
        else:
            content = None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if content is None or len(content) > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB. Keep fewer rows or columns.")
    return content


def _split(lines: Iterable[str], delimiter: str, skipped: int = 0) -> Iterator[Row]:
    if delimiter == ALIGNED:
        lines, delimiter = (re.sub(r"\s{2,}", "\t", line.strip()) for line in lines), "\t"
    elif delimiter == " ":
        lines = (line.strip().replace("\t", " ") for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = skipped + 1
    try:
        for cells in reader:
            end = skipped + reader.line_num
            # An unclosed quote swallows the rows after it, and csv does not object.
            if end > start and _holds_rows(cells, delimiter):
                raise csv.Error
            yield start, cells
            start = end + 1
    except csv.Error:
        raise InputError(f"A quote on line {start} takes in the rows after it. Close or remove it.") from None


def _holds_rows(cells: list[str], delimiter: str) -> bool:
    inner = (line.split(delimiter) for cell in cells for line in cell.splitlines() if "\n" in cell or "\r" in cell)
    return any(len(parts) >= max(2, len(cells)) and sum(map(is_number, parts)) >= 2 for parts in inner)


def _fitness(sample: list[str], delimiter: str) -> tuple[int, int]:
    """How many digits end up in numeric cells of even rows, then how many rows are even."""
    try:
        rows = [cells for line in sample for _, cells in _split([line], delimiter)]
    except InputError:
        return 0, 0
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths:
        return 0, 0
    width, count = widths.most_common(1)[0]
    numeric = (cell for cells in rows if len(cells) == width for cell in cells[:50] if is_number(cell))
    return sum(sum(map(str.isdigit, cell)) for cell in numeric), count


def _open_workbook(path: Path, content: bytes, reading: Reading) -> Source:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if content.startswith(b"PK"):
            _check_extent(path, content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        if reading.sheet:
            keys = {str(position): name for position, name in enumerate(names, 1)}
            keys |= {name.strip().casefold(): name for name in book.sheet_names}
            if (key := reading.sheet.strip().casefold()) not in keys:
                raise unknown("sheet", reading.sheet, book.sheet_names)
            names = [keys[key]]
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in names
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"Cannot open {path} as a workbook: {error}. Save it again as .xlsx or .csv.") from None
    tables = [
        name
        for name, rows in sheets.items()
        if sum(any(map(is_number, map(_as_text, row))) for row in rows[:SAMPLE_ROWS]) > 1
    ]
    if len(tables) > 1:
        raise InputError(f"{path} has tables on several sheets: {', '.join(tables)}. Choose one with --sheet.")
    rows = sheets[(tables or names)[0]] if names else []
    numbered = ((number, [_as_text(cell) for cell in row]) for number, row in enumerate(rows, 1))
    return Source(islice(numbered, reading.skip_rows, None), row_word="row")


def _check_extent(path: Path, content: bytes) -> None:
    """A small workbook can unpack to gigabytes, or span billions of cells with one stray value."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        too_large = sum(member.file_size for member in archive.infolist()) > 2 * MAX_BYTES
        for member in (name for name in archive.namelist() if name.startswith("xl/worksheets/sheet")):
            with archive.open(member) as sheet:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096))
            if corner:
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(corner[1])))
                too_large |= columns * int(corner[2]) > MAX_SHEET_CELLS
    if too_large:
        raise InputError(f"{path} spans more than the limit of {MAX_SHEET_CELLS:,} cells. Save the table alone as CSV.")


def _as_text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else str(cell)
