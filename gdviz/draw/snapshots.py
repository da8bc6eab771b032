"""The line at a handful of labelled steps."""

import numpy as np

from gdviz.data.dataset import Floats
from gdviz.descent.trajectory import Trajectory
from gdviz.digits import number
from gdviz.draw.fit import FitPanel
from gdviz.draw.marks import SMALL, Mark, Shape, text, width_of
from gdviz.draw.theme import mix
from gdviz.story.geometry import Box, View, joined, ramp
from gdviz.story.snapshots import snapshot_steps, spread
from gdviz.story.views import scatter_shot

LEADER = 44


class SnapshotsPanel(FitPanel):
    """Each run leaves its line behind at chosen steps, so that the last frame works as a still figure."""

    shows_residuals = False

    def plot_area(self) -> Box:
        story = self.story
        self._two_lines = not story.is_race
        room = int((self.box.height - 100) / (76 if self._two_lines else 38))
        view = View(self.box, scatter_shot(story).close)
        most = max(1, min(6, room // len(story.runs), 8 // len(story.runs)))
        self._shots = [(run, step) for run in story.runs for step in snapshot_steps(run, view, most)]
        widest = max(width_of(line, SMALL) for run, step in self._shots for line in self._caption(run, step))
        return self.box._replace(right=round(self.box.right - widest - LEADER))

    def _caption(self, run: Trajectory, step: int) -> list[str]:
        lines = [f"step {run.step_at(step):,}", f"{run.objective.loss_name} {number(run.loss[step])}"]
        return lines[: 1 + self._two_lines]

    def lines_to_avoid(self) -> list[Floats]:
        return [*super().lines_to_avoid(), *(run.params[step] for run, step in self._shots)]

    def prepare(self) -> None:
        super().prepare()
        view = self.axes.last_view
        self._shots = [(run, step) for run, step in self._shots if len(self.curve(run.params[step], view))]
        self._times = [self.story.timeline.time_of(run, step) for run, step in self._shots]
        self._ends = [self.curve(run.params[step], view)[-1, 1] for run, step in self._shots]
        gap = 76 if self._two_lines else 38
        # Lines that leave by the same edge keep the order in which they leave it.
        heights = [float(y + (view.box.right - x) * np.sign(y - view.box.centre[1]) / 1000) for x, y in self._ends]
        self._heights = spread(heights, gap, view.box.top + 10, view.box.bottom - gap + 30) if heights else []

    def action(self, time: float) -> list[Mark]:
        view, theme, timeline = self.axes.view(time), self.theme, self.story.timeline
        lines: list[Mark] = []
        labels: list[Mark] = []
        for (run, step), taken, end, height in zip(self._shots, self._times, self._ends, self._heights, strict=True):
            if time < taken:
                continue
            own = [each for other, each in self._shots if other is run]
            colour = self.colour_of(run)
            shade = mix(colour, theme.background, 0.55 * (1 - (own.index(step) + 1) / len(own)))
            lines.append(Shape(self.curve(run.params[step], view), shade, 3.5))
            settled = max(taken, self.axes.shot.move_ends)
            opacity = ramp(time, settled, settled + 0.025 * timeline.duration)
            edge = view.box.right
            leader = np.array([end, (edge + 4, end[1]), (edge + LEADER - 10, height), (edge + LEADER, height)])
            labels.append(Shape(joined(leader), shade, 1.5, opacity))
            for row, (string, ink) in enumerate(zip(self._caption(run, step), (colour, theme.muted), strict=False)):
                labels.append(text(string, edge + LEADER + 8, height + 32 * row, SMALL, ink).faded(opacity))
        return [*lines, *super().action(time), *labels]
