"""The record of one run."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from gdviz.data.dataset import Floats
from gdviz.descent.batches import Batches
from gdviz.descent.objective import Objective
from gdviz.descent.optimizers import Optimizer
from gdviz.errors import InputError

MAX_RUNS = 9


def refuse_crowd(count: int) -> None:
    if count > MAX_RUNS:
        raise InputError(f"That makes {count:,} runs, and a race holds up to {MAX_RUNS}. Leave some out.")


class Ending(Enum):
    ARRIVED = auto()
    OUT_OF_STEPS = auto()
    HOVERING = auto()  # Jittering round the minimum, no nearer for more steps.
    STALLED = auto()  # On level ground that is no minimum.
    UNDEFINED = auto()  # The next step would leave the function's domain.
    BLEW_UP = auto()
    FELL = auto()  # Down a slope that has no bottom.


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Every step of a run, step 0 included. Its arrays are read-only."""

    label: str
    objective: Objective = field(repr=False)
    points: Floats = field(repr=False)  # In the space that was descended.
    loss: Floats = field(repr=False)
    ending: Ending
    optimizer: Optimizer | None = None  # None for a replayed path.
    batches: Batches | None = None
    logged_steps: Floats | None = field(default=None, repr=False)  # For a path that skips steps.

    def __post_init__(self) -> None:
        self.points.flags.writeable = self.loss.flags.writeable = False

    @cached_property
    def params(self) -> Floats:
        """Shaped (steps + 1, 2): intercept and slope in the data's own units, or a function's x and y."""
        params = self.objective.in_data_units(self.points)
        params.flags.writeable = False
        return params

    @property
    def last(self) -> int:
        return len(self.points) - 1

    @property
    def steps(self) -> int:
        return self.step_at(self.last)

    def step_at(self, index: int) -> int:
        return index if self.logged_steps is None else int(self.logged_steps[index])

    @property
    def lr(self) -> float | None:
        return self.optimizer.lr if self.optimizer else None

    @property
    def diverged(self) -> bool:
        return self.ending in (Ending.BLEW_UP, Ending.FELL)

    @property
    def status(self) -> str:
        """converged, stopped or diverged."""
        return "converged" if self.ending is Ending.ARRIVED else "diverged" if self.diverged else "stopped"

    @cached_property
    def converged_at(self) -> int | None:
        """The step from which the run stays at the minimum."""
        if self.ending is not Ending.ARRIVED:
            return None
        return self.step_at(self.objective.arrival(self.points, self.loss))
