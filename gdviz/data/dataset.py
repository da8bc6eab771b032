"""The points to fit."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    x: Floats
    y: Floats
    x_label: str
    y_label: str
    groups: Ints  # Each row's index into group_names; all zero when there are none.
    group_names: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()  # What y = 0 and y = 1 stand for, in a classifier's data.
    rows_dropped: int = 0
    notes: tuple[str, ...] = ()
    is_example: bool = False  # Iris on its usual columns, which has its own start and rate.

    def __post_init__(self) -> None:
        for array in (self.x, self.y, self.groups):
            array.flags.writeable = False

    def __len__(self) -> int:
        return len(self.x)
