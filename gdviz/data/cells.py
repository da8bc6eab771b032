"""A column of typed cells becomes numbers, where the column leaves no doubt."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from gdviz.data.dataset import Floats
from gdviz.errors import InputError

MISSING = frozenset(
    [
        "",
        "na",
        "n/a",
        "n.a.",
        "#n/a",
        "<na>",
        "nan",
        "nat",
        "null",
        "none",
        "missing",
        "?",
        ".",
        "..",
        "-",
        "--",
        "–",
        "—",
    ]
)
_SIGN = re.compile(r"(?:US|R|A|C|NZ|HK)?\$|[€£¥₹₩₽₺₪%]|USD|EUR|GBP|CHF")
_PLAIN = dict(zip("−–－\u00a0\u202f\u2009’０１２３４５６７８９．，", "---   '0123456789.,", strict=True))
_PLAIN |= {"- ": "-", "+ ": "+", "( ": "(", " )": ")"}
_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}|\d{4}-\d\d$|\d{1,2}:\d\d"
    r"|(\d{1,2}[- ])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-. ]+\d",
    re.IGNORECASE,
)


def _pattern(decimal: str) -> str:
    point, mark = re.escape(decimal), "[, ']" if decimal == "." else "[. ']"
    # The two-digit groups are the Indian style: 12,34,567.
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{mark}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    return rf"[-+]?(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?"


# Whole columns are searched as one text, a cell to a line, which keeps a million rows quick.
_MISFIT = {mark: re.compile(rf"^(?!{_pattern(mark)}$)", re.MULTILINE | re.ASCII) for mark in ".,"}


def _bare(text: str, signs: set[str] | None = None) -> str:
    """With one way to write a negative, and without currency and per cent signs, which go into `signs`."""
    if not re.search(r"[^-+0-9.,eE\n]", text) and "-\n" not in text + "\n":
        return text
    while sign := _SIGN.search(text):
        text = text.replace(sign[0], "")
        if signs is not None:
            signs.add(sign[0])
    for odd, plain in _PLAIN.items():
        text = text.replace(odd, plain)
    text = "\n".join([line.strip(" '") for line in text.split("\n")])
    if "(" in text or "-\n" in text + "\n":
        text = re.sub(r"(?m)^(?:\(([\d., ]+)\)|([\d.,]+)-)$", r"-\1\2", text)
    return text


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def is_number(cell: str) -> bool:
    bare = _bare(cell.strip())
    return any(not misfit.search(bare) for misfit in _MISFIT.values())


def marks_shown(cells: Iterable[str]) -> frozenset[str]:
    """The decimal marks that these cells prove to be in use."""
    readings = ([mark for mark in ".," if not _MISFIT[mark].search(_bare(cell.strip()))] for cell in cells)
    return frozenset(marks[0] for marks in readings if len(marks) == 1)


@dataclass(frozen=True)
class Habits:
    """What the rest of a file tells about how its numbers are written."""

    decimal: str | None = None  # As the user stated it.
    shown: frozenset[str] = frozenset()
    delimiter: str = ","
    row_word: str = "line"


def parse_column(name: str, cells: Sequence[str], lines: Sequence[int], habits: Habits, notes: list[str]) -> Floats:
    """The cells as floats, NaN where missing."""
    cells = list(map(str.strip, cells))
    present = [cell.lower() not in MISSING for cell in cells]
    values = np.full(len(cells), np.nan)
    filled = list(compress(cells, present))
    if not filled:
        return values
    text = "\n".join(filled)
    if text.count("\n") >= len(filled):
        text = "\n".join(cell.replace("\n", "¶") for cell in filled)
    signs: set[str] = set()
    bare = _bare(text, signs)

    def where(row: int) -> str:
        return f"{filled[row][:40]!r} on {habits.row_word} {lines[int(np.flatnonzero(present)[row])]}"

    if len(signs) > 1:
        raise InputError(f"Column {name!r} mixes {' and '.join(sorted(signs))}. Convert it to one unit.")
    if "%" in signs:
        if text.count("%") < len(filled):
            row = next(row for row, cell in enumerate(filled) if "%" not in cell)
            raise InputError(f"Column {name!r} holds percentages, but not {where(row)}. Write all of them alike.")
        notes.append(f"Column {name!r} is read in per cent: 12% is 12.")

    misfits = {}
    for mark in habits.decimal or ".,":
        if found := _MISFIT[mark].search(bare):
            misfits[mark] = bare.count("\n", 0, found.start())
    marks = [mark for mark in habits.decimal or ".," if mark not in misfits]
    if not marks:
        row = max(misfits.values())
        raise _not_a_number(name, filled[row], where(row), habits)
    mark = marks[0]
    if len(marks) == 2 and (doubt := re.search("[.,]", bare)):
        settled = _settle(doubt[0], bare, signs, habits)
        if settled is None:
            raise InputError(
                f"Column {name!r}: in {where(bare.count(chr(10), 0, doubt.start()))}, the {doubt[0]!r} could mark "
                "decimals or thousands. Say which is the decimal mark: --decimal . or --decimal ,"
            )
        mark = settled
        if mark == "." and "," in habits.shown:
            notes.append(
                f"Column {name!r} is read with decimal points, though other columns use decimal commas. "
                "If its points mark thousands, add --decimal ,"
            )
    plain = bare.translate({ord(other): None for other in "., '"} | {ord(mark): "."})
    parsed = np.array(plain.split("\n"), dtype=float)
    if np.isinf(parsed).any():
        raise InputError(f"Column {name!r}: {where(int(np.isinf(parsed).argmax()))} is too large. Correct it.")
    values[present] = parsed
    return values


def _settle(seen: str, bare: str, signs: set[str], habits: Habits) -> str | None:
    """The decimal mark of a column like 1,250 or 1.250, if anything else decides it."""
    other = "," if seen == "." else "."
    if signs & {"$", "US$", "£", "¥", "₹"}:
        return "."
    # Whoever leaves the decimals off 950 would not pad 1,200 with zeros.
    padded_beside_whole = re.search(r"(?m)^-?\d{3}$", bare) and re.search(r"(?m)[.,]\d\d0$", bare)
    if seen == "." and habits.delimiter == ",":
        return "."
    if padded_beside_whole:
        return other
    if seen == "." and habits.delimiter != ";" and "," not in habits.shown:
        return "."
    if habits.shown == {seen}:
        return seen
    if habits.shown == {"."} or (habits.shown == {","} and habits.delimiter == ";"):
        return other
    return None


def _not_a_number(name: str, cell: str, where: str, habits: Habits) -> InputError:
    if _DATE.match(cell):
        return InputError(
            f"Column {name!r} holds dates or times, such as {where}. "
            "Choose a numeric column, or add one such as the year or the days since the first date."
        )
    if not is_number(cell):
        return InputError(
            f"Column {name!r}: {where} is not a number. Correct it, empty it or delete that {habits.row_word}, "
            "or choose another column."
        )
    if habits.decimal:
        return InputError(f"Column {name!r}: {where} does not fit --decimal {habits.decimal} . Correct one of them.")
    return InputError(f"Column {name!r} mixes decimal points and commas: see {where}. Use one mark throughout.")
