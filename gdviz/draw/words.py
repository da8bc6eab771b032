"""The heading, live numbers and captions round a scene's panels."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdviz.descent.trajectory import Ending, Trajectory
from gdviz.digits import fixed, number, short
from gdviz.draw.marks import BODY, LARGE, SMALL, Dots, Mark, Shape, Text, shortened, text, width_of, wrapped
from gdviz.draw.panel import Panel
from gdviz.draw.theme import Colour, Theme
from gdviz.story.captions import Beats
from gdviz.story.framing import knots
from gdviz.story.geometry import Box, ramp
from gdviz.story.story import Story

CAPTION, CAPTION_LINE = 40, 48


class Notice(Panel):
    """Marks that never change."""

    def __init__(self, story: Story, box: Box, theme: Theme, marks: list[Mark]) -> None:
        super().__init__(story, box, theme)
        self._marks = marks

    def backdrop(self, time: float) -> list[Mark]:
        return self._marks


def heading(title: str, subtitle: str, box: Box, theme: Theme) -> tuple[list[Mark], float]:
    """The marks, and where they end below."""
    size = next((size for size in (54, 48, 42) if width_of(title, size) <= box.width), 42)
    marks: list[Mark] = []
    y = box.top
    for lines, font, colour in (
        (wrapped(title, size, box.width, 2), size, theme.ink),
        (wrapped(subtitle, 32, box.width, 2), 32, theme.muted),
    ):
        for line in lines:
            marks.append(text(line, box.left, y + 0.5 * font, font, colour))
            y += 1.25 * font
        y += 4
    return marks, y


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


_ZEROS = str.maketrans("123456789", "0" * 9)  # Figures share one width, so few readings need measuring.


class RaceTable(Panel):
    """Each run's name, its live loss, and how it ended once it has."""

    ROW = 78

    @staticmethod
    def cell_width(story: Story) -> float:
        losses = {
            number(loss).translate(_ZEROS) for run in story.runs for loss in run.loss[knots(run.last, 20, 30)].tolist()
        }
        names = max(width_of(run.label, SMALL) for run in story.runs)
        return round(max(min(names, 260) + max(width_of(loss, SMALL) for loss in losses) + 56, 350))

    def prepare(self) -> None:
        runs, box = self.story.runs, self.box
        across = max(1, min(len(runs), int((box.width + 30) / (self.cell_width(self.story) + 30))))
        down = -(-len(runs) // across)
        self._pitch = min(self.ROW + 10, (box.height - 40) / down) if across == 1 else self.ROW
        self._roomy = self._pitch >= 68
        self.bottom = box.top + 40 + down * self._pitch
        columns = box.columns(*[1] * across, gap=30)
        self._cells = [
            columns[at // down]._replace(top=box.top + 58 + at % down * self._pitch) for at in range(len(runs))
        ]
        name = self.story.objective.loss_name
        self._backdrop: list[Mark] = [
            text(name, each.right, box.top + 16, SMALL, self.theme.muted, 1)
            for each in columns[: -(-len(runs) // down)]
        ]
        for run, cell in zip(runs, self._cells, strict=True):
            room = min(260.0, cell.width)
            self._backdrop.append(Dots(np.array([cell.left + 10, cell.top]), self.colour_of(run), 10))
            self._backdrop.append(
                text(shortened(run.label, SMALL, room), cell.left + 32, cell.top, SMALL, self.colour_of(run))
            )

    def backdrop(self, time: float) -> list[Mark]:
        return self._backdrop

    def action(self, time: float) -> list[Mark]:
        marks: list[Mark] = []
        for run, cell in zip(self.story.runs, self._cells, strict=True):
            index = self.story.recorded(run, time)
            marks.append(text(number(run.loss[index]), cell.right, cell.top, SMALL, self.theme.ink, 1))
            if self._roomy:
                state = shortened(_state(run, index), 28, cell.width - 32)
                marks.append(text(state, cell.left + 32, cell.top + 33, 28, self.theme.muted))
        return marks


def _state(run: Trajectory, index: int) -> str:
    if run.converged_at is not None and run.step_at(index) >= run.converged_at:
        return f"converged at step {run.converged_at:,}"
    if index == run.last:
        return f"{'fell away' if run.ending is Ending.FELL else run.status} at step {run.steps:,}"
    return (f"rate {short(run.lr)}" if run.lr else "") + (f", batch {run.batches.size:,}" if run.batches else "")


class Captions(Panel):
    """One line for each beat, at the foot of its box."""

    def __init__(self, story: Story, box: Box, theme: Theme, beats: Beats) -> None:
        super().__init__(story, box, theme)
        size = CAPTION if all(width_of(caption, CAPTION) <= box.width for _, caption in beats) else BODY
        captions = [wrapped(caption, size, box.width) for _, caption in beats]
        self.top = box.bottom - CAPTION_LINE * max(map(len, captions))
        self._begins = [begin for begin, _ in beats]
        self._lines: list[list[Text]] = [
            [
                text(line, box.centre[0], self.top + CAPTION_LINE * (row + 0.5), size, theme.ink, 0.5)
                for row, line in enumerate(lines)
            ]
            for lines in captions
        ]

    def action(self, time: float) -> list[Mark]:
        beat, fade = sum(begin <= time for begin in self._begins[1:]), min(0.15, self.story.timeline.duration / 60)
        opacity = ramp(time, self._begins[beat], self._begins[beat] + fade) if beat else 1.0
        if beat + 1 < len(self._begins):
            opacity *= 1 - ramp(time, self._begins[beat + 1] - fade, self._begins[beat + 1])
        return [line.faded(opacity) for line in self._lines[beat]]


class TitleCard(Panel):
    def __init__(self, story: Story, theme: Theme, title: str) -> None:
        super().__init__(story, None, theme)
        lines, (x, y) = wrapped(title, 80, self.box.width - 80), self.box.centre
        self._lines = [
            text(line, x, y - 30 - 100 * row, 80, theme.ink, 0.5) for row, line in enumerate(reversed(lines))
        ]

    def backdrop(self, time: float) -> list[Mark]:
        return list(self._lines)

    def action(self, time: float) -> list[Mark]:
        (x, y), reach = self.box.centre, 160 * ramp(time, 0, 0.6 * self.story.timeline.duration)
        return [Shape(np.array([[[x - reach, y + 50], [x + reach, y + 50]]]), self.theme.runs[0], 4)]
