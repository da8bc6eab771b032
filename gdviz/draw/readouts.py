"""Live numbers: one run's read-out, and a race's table."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdviz.descent.trajectory import Ending, Trajectory
from gdviz.digits import fixed, number, short
from gdviz.draw.marks import BODY, LARGE, SMALL, Dots, Mark, shortened, text, width_of
from gdviz.draw.panel import Panel
from gdviz.draw.theme import Colour
from gdviz.story.framing import knots
from gdviz.story.story import Story

_ZEROS = str.maketrans("123456789", "0" * 9)  # Figures share one width, so few readings need measuring.
_NAME_ROOM = 340


@dataclass(frozen=True)
class _Column:
    name: str
    colour: Colour
    reading: Callable[[float], str]


class Readout(Panel):
    """The clock and, for a single run, its parameters and loss at the latest recorded step."""

    HEIGHT = 96

    def prepare(self) -> None:
        story, run, objective = self.story, self.story.runs[0], self.story.objective
        columns = [_Column(story.timeline.unit, self.theme.ink, self._clock)]
        if not story.is_race:
            colour, (first, second) = self.colour_of(run), objective.gauges
            columns += [
                _Column(objective.names[0], colour, lambda time: first(run.params[story.recorded(run, time), 0])),
                _Column(objective.names[1], colour, lambda time: second(run.params[story.recorded(run, time), 1])),
                _Column(objective.loss_name, colour, lambda time: number(run.loss[story.recorded(run, time)])),
            ]
        times = np.linspace(0, story.timeline.duration, 90).tolist()
        readings = [{column.reading(time).translate(_ZEROS) for time in times} for column in columns]
        for self._size in (LARGE, BODY, SMALL):
            widths = [
                max(width_of(column.name, SMALL), *(width_of(reading, self._size) for reading in seen)) + self._size
                for column, seen in zip(columns, readings, strict=True)
            ]
            if sum(widths) <= min(self.box.width + self._size, 900):
                break
        self.room = sum(widths) - self._size
        self._columns = list(
            zip(columns, (self.box.right - sum(widths[at + 1 :]) for at in range(len(widths))), strict=True)
        )

    def _clock(self, time: float) -> str:
        timeline = self.story.timeline
        if timeline.per_epoch:
            epochs = int(timeline.clock(time) + 1e-9) / timeline.per_epoch
            return fixed(epochs, 2) if epochs < 10 else fixed(int(epochs), 0)
        return fixed(max(run.step_at(self.story.recorded(run, time)) for run in self.story.runs), 0)

    def backdrop(self, time: float) -> list[Mark]:
        return [
            text(column.name, right, self.box.top + 16, SMALL, self.theme.muted, 1) for column, right in self._columns
        ]

    def action(self, time: float) -> list[Mark]:
        return [
            text(column.reading(time), right, self.box.top + 66, self._size, column.colour, 1)
            for column, right in self._columns
        ]


class RaceTable(Panel):
    """Each run's name, its live loss, and how it ended once it has. In a wide box, it runs in columns."""

    @staticmethod
    def cell_width(story: Story) -> float:
        readings = {
            number(loss).translate(_ZEROS) for run in story.runs for loss in run.loss[knots(run.last, 20, 30)].tolist()
        }
        names = min(_NAME_ROOM, max(width_of(run.label, SMALL) for run in story.runs))
        states = max(width_of(_state(run, index), 28) for run in story.runs for index in (0, run.last))
        return round(34 + max(names + 24 + max(width_of(each, SMALL) for each in {*readings, "diverged"}), states))

    def prepare(self) -> None:
        runs, box, name = self.story.runs, self.box, self.story.objective.loss_name
        down = -(-len(runs) // max(1, int((box.width + 30) / (self.cell_width(self.story) + 30))))
        columns = box.columns(*[1] * -(-len(runs) // down), gap=30)
        # Across the top of a frame, it may take only a part of the height.
        room = box.height * (1 if box.width < 800 else 0.3) - 40
        self._roomy = room / down >= 68
        pitch = min(88, room // down) if self._roomy else 38
        self.bottom = box.top + 46 + down * pitch
        self._cells = [columns[at // down]._replace(top=box.top + 58 + at % down * pitch) for at in range(len(runs))]
        self._backdrop: list[Mark] = [
            text(name, each.right, box.top + 16, SMALL, self.theme.muted, 1) for each in columns
        ]
        for run, cell in zip(runs, self._cells, strict=True):
            colour, label = self.colour_of(run), shortened(run.label, SMALL, _NAME_ROOM)
            self._backdrop += [
                Dots(np.array([cell.left + 10, cell.top]), colour, 10),
                text(label, cell.left + 32, cell.top, SMALL, colour),
            ]

    def backdrop(self, time: float) -> list[Mark]:
        return self._backdrop

    def action(self, time: float) -> list[Mark]:
        marks: list[Mark] = []
        for run, cell in zip(self.story.runs, self._cells, strict=True):
            index = self.story.recorded(run, time)
            reading, state, ink = number(run.loss[index]), _state(run, index), self.theme.ink
            if self._roomy:
                marks.append(text(state, cell.left + 32, cell.top + 33, 28, self.theme.muted))
            elif " at step " in state:
                reading, ink = "diverged" if run.diverged else reading, self.theme.muted
            marks.append(text(reading, cell.right, cell.top, SMALL, ink, 1))
        return marks


def _state(run: Trajectory, index: int) -> str:
    if run.converged_at is not None and run.step_at(index) >= run.converged_at:
        return f"converged at step {run.converged_at:,}"
    if index == run.last:
        return f"{'fell away' if run.ending is Ending.FELL else run.status} at step {run.steps:,}"
    return (f"rate {short(run.lr)}" if run.lr else "") + (f", batch {run.batches.size:,}" if run.batches else "")
