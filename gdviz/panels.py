"""The public parts for Manim scenes of your own. Importing this imports Manim."""

from gdviz.draw.contour import ContourPanel
from gdviz.draw.curves import LossPanel
from gdviz.draw.fit import FitPanel
from gdviz.draw.panel import Playback
from gdviz.draw.readouts import Readout
from gdviz.draw.snapshots import SnapshotsPanel
from gdviz.draw.surface import SurfacePanel
from gdviz.draw.theme import load_theme
from gdviz.story.geometry import Box
from gdviz.story.story import Story

__all__ = [
    "Box",
    "ContourPanel",
    "FitPanel",
    "LossPanel",
    "Playback",
    "Readout",
    "SnapshotsPanel",
    "Story",
    "SurfacePanel",
    "load_theme",
]
