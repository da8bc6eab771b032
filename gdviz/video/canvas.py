"""A frame that is redrawn only where its marks have changed."""

from collections.abc import Iterable, Sequence

import cairo
import numpy as np
from numpy.typing import NDArray

from gdviz.draw.marks import Mark
from gdviz.draw.theme import Colour
from gdviz.story.geometry import Box
from gdviz.video.painter import paint

Pixels = NDArray[np.uint8]  # Rows of BGRA.
Patch = tuple[int, int, int, int]  # Left, top, right and bottom, in pixels.
GRID = 32  # Patches snap to it, so that few sizes occur and colour samples are never split.


class _Layer:
    def __init__(self, width: int, height: int) -> None:
        self.pixels: Pixels = np.zeros((height, width, 4), np.uint8)
        self.context = cairo.Context(
            cairo.ImageSurface.create_for_data(self.pixels.data, cairo.FORMAT_ARGB32, width, height)
        )
        self.marks: dict[Mark, Box] = {}

    def replace(self, marks: Sequence[Mark]) -> list[Box]:
        """Returns where the old marks and the new differ."""
        old, self.marks = self.marks, {}
        changed = []
        for mark in marks:
            if (box := old.pop(mark, None)) is None:
                changed.append(box := mark.box)
            self.marks[mark] = box
        return [*changed, *old.values()]

    def repaint(self, patch: Patch, zoom: float) -> None:
        left, top, right, bottom = patch
        self.context.rectangle(left, top, right - left, bottom - top)
        self.context.clip()
        area = Box(left / zoom, top / zoom, right / zoom, bottom / zoom).inset(-1 / zoom)
        for mark, box in self.marks.items():
            if box.overlaps(area):
                paint(self.context, mark, zoom)
        self.context.reset_clip()


class Canvas:
    def __init__(self, width: int, height: int, background: Colour) -> None:
        self.width, self.height, self.zoom = width, height, width / Box.stage(width, height).width
        self._back, self._front = _Layer(width, height), _Layer(width, height)
        self._background = np.array([*(round(255 * part) for part in background[::-1]), 255], np.uint8).view(np.uint32)
        self._blank = True

    @property
    def pixels(self) -> Pixels:
        return self._front.pixels

    def draw(self, backdrop: Sequence[Mark], action: Sequence[Mark]) -> list[Patch]:
        """Returns the patches that may have changed."""
        stale = self._patches(self._back.replace(backdrop))
        if self._blank:
            stale, self._blank = [(0, 0, self.width, self.height)], False
        for left, top, right, bottom in stale:
            self._back.pixels.view(np.uint32)[top:bottom, left:right] = self._background
            self._back.repaint((left, top, right, bottom), self.zoom)
        patches = _merged([*stale, *self._patches(self._front.replace(action))])
        for left, top, right, bottom in patches:
            self._front.pixels[top:bottom, left:right] = self._back.pixels[top:bottom, left:right]
            self._front.repaint((left, top, right, bottom), self.zoom)
        return patches

    def _patches(self, boxes: Iterable[Box]) -> list[Patch]:
        zoom = self.zoom
        return _merged(
            (
                max(0, int((box.left * zoom - 1) // GRID) * GRID),
                max(0, int((box.top * zoom - 1) // GRID) * GRID),
                min(self.width, int((box.right * zoom + 1) // GRID + 1) * GRID),
                min(self.height, int((box.bottom * zoom + 1) // GRID + 1) * GRID),
            )
            for box in boxes
            if box.width or box.height
        )


def _merged(patches: Iterable[Patch]) -> list[Patch]:
    """Joins those that overlap, until none does."""
    done: list[Patch] = []
    waiting = [patch for patch in set(patches) if patch[0] < patch[2] and patch[1] < patch[3]]
    while waiting:
        a = waiting.pop()
        b = next((b for b in done if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]), None)
        if b is None:
            done.append(a)
        else:
            done.remove(b)
            waiting.append((min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])))
    return done
