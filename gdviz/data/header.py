"""Tells a table's header from the titles above it and the rows below."""

import re
from collections.abc import Sequence

from gdviz.data.cells import is_missing, is_number
from gdviz.data.sources import Row
from gdviz.data.table import name_key


def first_data_row(sample: list[Row], numeric: list[int], width: int, wanted: Sequence[str]) -> int:
    """The row before it, if there is one, is the header. `wanted` are the columns that the user asked for."""
    rows = [cells + [""] * (width - len(cells)) for _, cells in sample]

    def is_data(index: int) -> bool:
        cells = [rows[index][at].strip() for at in numeric]
        numbers = sum(map(is_number, cells))
        if index == 0 and _names_years(cells, [rows[-1][at] for at in numeric]):
            return False
        if index and could_be_header(rows[index - 1], numeric):
            # Straight under a header even a faulty row is data, to be reported rather than passed over.
            named = any(cell[:1].isalpha() for cell in cells) and len(set(cells)) == len(cells)
            return (
                numbers > 0
                or (not named and any(cells))
                or (all(map(is_missing, cells)) and len(sample[index][1]) == width)
            )
        if rows[index][:3] == ["", "0", "1"]:
            return False  # The header that pandas gives unnamed columns.
        if len(sample[index][1]) < width and not all(map(is_number, sample[index][1])):
            return False
        return numbers > 0 and all(re.match(r"\W*\d", cell) or is_missing(cell) for cell in cells)

    first = next((index for index in range(len(rows)) if is_data(index)), len(rows))
    names = {name_key(name) for name in wanted if not (name.strip().isdecimal() and len(name) < 3)}
    # A row that looks like data is the header only if its numbers were asked for by name, as years are.
    for index, cells in enumerate(rows[: first + any(map(is_number, names))]):
        if names and names <= {name_key(cell) for cell in cells}:
            return index + 1
    return first


def could_be_header(cells: list[str], numeric: list[int]) -> bool:
    named = [cells[at] for at in numeric if at < len(cells) and cells[at].strip()]
    return len(named) >= min(2, len(numeric)) and not any(map(is_number, named))


def _names_years(cells: list[str], later: list[str]) -> bool:
    def are_years(row: list[str]) -> list[bool]:
        return [bool(re.fullmatch(r"(19|20)\d\d", cell.strip())) for cell in row]

    return len(cells) > 1 and all(are_years(cells)) and not any(are_years(later)) and cells == sorted(set(cells))
