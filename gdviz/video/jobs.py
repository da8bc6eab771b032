"""What a worker is asked for, and what it reports."""

from dataclasses import dataclass, field
from pathlib import Path

from gdviz.descent.study import Study
from gdviz.draw.theme import Theme
from gdviz.settings import ClipSettings


@dataclass(frozen=True)
class Job:
    name: str  # Of its files, without the extension.
    scene: str
    study: Study
    settings: ClipSettings
    theme: Theme
    kinds: frozenset[str]  # Among mp4, webm, gif and png.
    encoder_threads: int


@dataclass(frozen=True)
class Clip:
    """A rendered scene."""

    name: str
    title: str
    subtitle: str
    captions: tuple[str, ...]
    description: str  # Says in words what the clip shows.
    duration: float
    size: tuple[int, int]
    notes: tuple[str, ...] = ()
    study: Study | None = field(default=None, repr=False)  # Only if the scene made runs of its own.

    def file(self, folder: Path, kind: str) -> Path:
        return folder / f"{self.name}.{kind}"
