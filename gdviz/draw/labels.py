"""Labels that stand beside things, clear of the data and of each other."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from gdviz.data.dataset import Floats
from gdviz.draw.marks import SMALL, Mark, Text, shortened, text, width_of
from gdviz.draw.theme import Colour
from gdviz.story.geometry import Box, View, clip_segments


@dataclass(frozen=True, eq=False)
class Label:
    """Keeps its distance on screen from a point of the plane, as the view moves."""

    string: str
    colour: Colour
    anchor: Floats
    offset: Floats

    def seen_in(self, view: View) -> list[Text]:
        spot, room = view(self.anchor), view.box.inset(8)
        if not view.box.inset(-1).holds(spot):
            return []
        half = np.array([width_of(self.string, SMALL), SMALL]) / 2
        x, y = (spot + self.offset).clip(room[:2] + half, room[2:] - half).tolist()
        return [text(self.string, x, y, SMALL, self.colour, 0.5)]


class Labeller:
    """Finds room in one view for one label after another."""

    def __init__(self, view: View, avoid: Iterable[Floats] = (), taken: Iterable[Box] = ()) -> None:
        """`avoid` holds points on screen."""
        self.view, self.taken = view, list(taken)
        self._avoid = np.concatenate([np.empty((0, 2)), *avoid])

    def beside(self, string: str, colour: Colour, things: Floats, clearance: float, *, is_line: bool = False) -> Label:
        """Near the bulk of `things` or, for a line, hard by any one of them; all are points of the plane."""
        room = self.view.box.inset(8)
        string = shortened(string, SMALL, room.width)
        half = np.array([width_of(string, SMALL), SMALL]) / 2
        things = things.reshape(-1, 2)[:: 1 + things.size // 120]
        near = self.view(things)
        low = np.clip(near.min(axis=0) - half - 110, room[:2] + half, room[2:] - half)
        high = np.clip(near.max(axis=0) + half + 110, room[:2] + half, room[2:] - half)
        spots = np.stack(np.meshgrid(*np.linspace(low, high, 44 if len(near) > 1 else 33).T), axis=-1).reshape(-1, 2)

        def gaps(points: Floats) -> Floats:
            across, up = (np.maximum(np.abs(spots[:, None, axis] - points[:, axis]) - half[axis], 0) for axis in (0, 1))
            distances: Floats = np.sqrt(across**2 + up**2)
            return distances

        distances = np.sort(gaps(near), axis=1)
        cost = 6 * distances[:, 0] if is_line else distances[:, : 1 + len(near) // 8].mean(axis=1)
        cost += 300 * (distances[:, 0] < clearance)
        cost += 0.05 * np.hypot(*(spots - (near[-1] if is_line else np.median(near, axis=0))).T)
        nearby = self._avoid[Box(*(low - half - 30), *(high + half + 30)).holds(self._avoid)]
        crowding = gaps(nearby[:: 1 + len(nearby) // 1800])
        cost += 450 * np.sqrt((crowding < 10).sum(axis=1)) + 22 * np.sqrt((crowding < 34).sum(axis=1))
        for box in self.taken:
            cost += 1e5 * (np.abs(spots - box.centre) < half + np.array([box.width, box.height]) / 2 + 10).all(axis=1)
        spot = spots[cost.argmin()]
        self.taken.append(Box(*(spot - half), *(spot + half)))
        nearest = np.hypot(*(near - spot).T).argmin()
        return Label(string, colour, things[nearest], spot - near[nearest])


def along(segments: Floats, box: Box, spacing: float = 14) -> Floats:
    """Points strewn along the part of some segments that is in `box`, for labels to avoid."""
    segments = clip_segments(segments, box)
    ends = np.cumsum(np.hypot(*(segments[:, 1] - segments[:, 0]).T))
    if not len(ends) or not ends[-1]:
        return segments[:1, 0]
    distances = np.linspace(0, ends[-1], min(600, int(ends[-1] / spacing) + 2))
    places = np.interp(distances, [0, *ends], np.arange(len(ends) + 1)).clip(0, len(ends) - 1e-9)
    chosen = segments[places.astype(int)]
    points: Floats = chosen[:, 0] + (places % 1)[:, None] * (chosen[:, 1] - chosen[:, 0])
    return points


def apart(texts: Sequence[Text], margin: float = 3) -> list[Mark]:
    """Leaves out any text that would touch an earlier one."""
    kept: dict[Text, Box] = {}
    for each in texts:
        box = each.box
        if each.opacity > 0 and not any(map(box.inset(-margin).overlaps, kept.values())):
            kept[each] = box
    return list(kept)
