"""Chooses a table's columns and checks that they can be fitted."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from gdviz.data.builtin import BUNDLED, bundled_table
from gdviz.data.cells import is_number
from gdviz.data.dataset import Dataset, Floats, Ints
from gdviz.data.files import FileTable
from gdviz.data.sources import Reading
from gdviz.data.table import Column, MemoryTable, Table, numbered
from gdviz.errors import InputError, unknown

MAX_GROUPS = 8
MAGNITUDE = 1e50  # Squares of ratios of such values still fit a float.


def data_file(data: object) -> Path | None:
    """The file that `data` names, if it names one."""
    if isinstance(data, os.PathLike) or (isinstance(data, str) and _bundled_name(data) not in BUNDLED):
        return Path(data).expanduser()
    return None


def _bundled_name(data: str) -> str:
    return data.lower().replace("_", "-")


def load(
    data: object = None,
    x: object = None,
    y: object = None,
    hue: object = None,
    *,
    two_classes: bool = False,
    reading: Reading = Reading(),
) -> Dataset:
    """`x`, `y` and `hue` name columns of `data` or, with no `data`, may be the columns themselves."""
    given = {role: value for role, value in (("x", x), ("y", y), ("hue", hue)) if value is not None}
    wanted = {role: str(value) for role, value in given.items()}
    table: Table
    if not all(isinstance(value, str | int) for value in given.values()):
        if data is not None or x is None or y is None:
            raise InputError("Give arrays as descend(x=..., y=...), or name columns as descend(data, 'area', 'price').")
        table, name = MemoryTable("the data", given), ""
        table.names = [str(getattr(value, "name", None) or role) for role, value in given.items()]
        return _dataset(table, name, dict(zip(given, range(3), strict=False)), two_classes)
    if path := data_file(data):
        if isinstance(data, str) and data.replace("-", "").isalpha() and len(data) < 99 and not path.exists():
            raise unknown("data set or file", data, BUNDLED, ", or the path of a table")
        table = FileTable(path, reading, list(wanted.values()))
        name = "" if str(path) == "-" else path.stem
    elif data is None or isinstance(data, str):
        table, usual = bundled_table(_bundled_name(data or "iris"), two_classes)
        name, wanted = table.name, {"x": usual.x, "y": usual.y} | ({"hue": usual.hue} if usual.hue else {}) | wanted
    else:
        table, name = MemoryTable("the data", data), ""
    positions = _positions(table, wanted, two_classes)
    is_example = not path and name == "Iris" and (positions["x"], positions["y"]) == (0, 3)
    return replace(_dataset(table, name, positions, two_classes), is_example=is_example)


def _positions(table: Table, wanted: dict[str, str], two_classes: bool) -> dict[str, int]:
    chosen = {role: table.find(name) for role, name in wanted.items()}
    candidates = [0, 1] if two_classes and len(table.names) == 2 else table.numeric
    open_roles = [role for role in "xy" if role not in chosen]
    spare = [position for position in candidates if position not in chosen.values()]
    if open_roles and len(spare) != len(open_roles):
        options = " and ".join("-" + role for role in open_roles)
        if len(spare) > len(open_roles):
            raise InputError(
                f"{table.name} has {len(table.numeric)} numeric columns, so choose with {options}. {table.listing()}"
            )
        example = f" Its first row reads {table.example!r}." * bool(table.example)
        raise InputError(
            f"{table.name} needs two columns of plain numbers, and has {len(table.numeric)}.{example} {table.listing()}"
        )
    if len(open_roles) == 2 and [table.names[position].lower() for position in spare] == ["y", "x"]:
        spare.reverse()
    return chosen | dict(zip(open_roles, spare, strict=False))


def _dataset(table: Table, name: str, positions: dict[str, int], two_classes: bool) -> Dataset:
    columns = dict(zip(positions, table.take(list(positions.values())), strict=True))
    notes, word, lines = list(table.notes), columns["x"].habits.row_word, columns["x"].lines
    x = columns["x"].numbers(notes)
    y, classes = _classes(columns["y"]) if two_classes else (columns["y"].numbers(notes), ())
    kept = ~(np.isnan(x) | np.isnan(y))
    dropped = np.flatnonzero(~kept)
    if len(dropped):
        places = numbered(word, [lines[row] for row in dropped[:21].tolist()])
        notes.append(f"Dropped {len(dropped):,} row{'s' * (len(dropped) > 1)} with no x or no y: {places}.")
    x, y = x[kept], y[kept]
    _check_fittable(x, y, columns["x"].name, columns["y"].name)
    for end in (0, -1) if len(x) > 4 and not two_classes else ():
        if _is_total(x, end) and _is_total(y, end):
            raise InputError(
                f"{word.capitalize()} {lines[int(np.flatnonzero(kept)[end])]} of {table.name} is the sum of the "
                "others: a totals row would bend the fit. Delete it or, if it is an ordinary row, move it inwards."
            )
    if two_classes and np.ptp(y) == 0:
        raise InputError(f"Only one class of {columns['y'].name!r} has an x value. A classifier needs rows of both.")
    groups, group_names = (y.astype(np.intp), classes) if classes else (np.zeros(len(x), np.intp), ())
    if "hue" in columns:
        groups, group_names = _groups(columns["hue"], kept.tolist())
    labels = columns["x"].name, columns["y"].name
    return Dataset(name, x, y, *labels, groups, group_names, classes, len(dropped), tuple(notes))


def _check_fittable(x: Floats, y: Floats, x_name: str, y_name: str) -> None:
    if len(x) < 2:
        raise InputError(
            f"{'Only one row has' if len(x) else 'No row has'} both {x_name!r} and {y_name!r}, so the slope is "
            "undefined. Give at least two rows."
        )
    for name, values in ((x_name, x), (y_name, y)):
        if (size := np.abs(values).max()) > MAGNITUDE or 0 < size < 1 / MAGNITUDE:
            raise InputError(f"Column {name!r} is outside the limits of 1e-50 to 1e50 in size. Change its unit.")
    if np.ptp(x) == 0:
        raise InputError(f"Every {x_name!r} is {x[0]:g}, so the slope is undefined. Choose an x column that varies.")
    if np.ptp(x) < 1e-13 * np.abs(x).max():
        raise InputError(f"Column {x_name!r} varies only past its 13th digit. Subtract {x.min():.13g} from it.")


def _is_total(values: Floats, row: int) -> bool:
    return bool(values[row] != 0 and np.isclose(values.sum() - values[row], values[row], rtol=1e-4, atol=0))


def _in_order(names: Sequence[str]) -> list[str]:
    try:
        return sorted(names, key=float) if all(map(is_number, names)) else sorted(names, key=str.casefold)
    except ValueError:
        return sorted(names)


def _classes(column: Column) -> tuple[Floats, tuple[str, ...]]:
    labels = column.labels()
    names = _in_order([name for name in dict.fromkeys(labels) if name])
    if len(names) != 2:
        raise InputError(
            f"--model logistic needs a y with two classes, but {column.name!r} has {len(names):,}: "
            f"{', '.join(names[:6])}{', …' * (len(names) > 6)}. Choose another -y, or keep the rows of two classes."
        )
    codes = {"": np.nan, names[0]: 0.0, names[1]: 1.0}
    return np.array([codes[label] for label in labels]), tuple(names)


def _groups(column: Column, kept: list[bool]) -> tuple[Ints, tuple[str, ...]]:
    labels = [label or "unknown" for label, keep in zip(column.labels(), kept, strict=True) if keep]
    names = list(dict.fromkeys(labels))
    if len(names) > MAX_GROUPS:
        raise InputError(
            f"--hue {column.name!r} has {len(names):,} values, and colours can tell {MAX_GROUPS} apart. "
            "Choose a column with fewer."
        )
    names = _in_order(names)
    codes = {name: code for code, name in enumerate(names)}
    titles = (f"{column.name} {name}" if is_number(name) else name for name in names)
    return np.array([codes[label] for label in labels], np.intp), tuple(titles)
