"""A function of x and y to descend: one of the classics, or the user's formula."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from gdviz.data.dataset import Bools, Floats
from gdviz.descent.objective import Objective, Pair
from gdviz.digits import Gauge, exponent, rounded
from gdviz.errors import InputError, unknown

if TYPE_CHECKING:
    from gdviz.descent.formula import Compiled


@dataclass(frozen=True)
class Classic:
    title: str
    formula: str
    start: Pair
    region: tuple[Pair, Pair]  # Its lower and upper corners.
    rate: float


CLASSICS = {
    "bowl": Classic("a bowl", "x^2 + y^2", (-4, 2.5), ((-5, -3), (5, 3)), 0.05),
    "ravine": Classic("a ravine", "0.1*x^2 + 2*y^2", (-5, -2), ((-6, -2.6), (3, 2.6)), 0.4),
    "saddle": Classic("a saddle", "x^2 - y^2", (-2, 0.01), ((-2.5, -1.6), (2.5, 1.6)), 0.02),
    "rosenbrock": Classic(
        "the Rosenbrock function", "(1 - x)^2 + 100*(y - x^2)^2", (-1.5, 2), ((-2, -0.7), (2, 2.8)), 0.001
    ),
    "himmelblau": Classic(
        "the Himmelblau function", "(x^2 + y - 11)^2 + (x + y^2 - 7)^2", (-0.5, -0.5), ((-5, -4.5), (5, 4.5)), 0.005
    ),
    "beale": Classic(
        "the Beale function",
        "(1.5 - x + x*y)^2 + (2.25 - x + x*y^2)^2 + (2.625 - x + x*y^3)^2",
        (1, 1.5),
        ((-0.5, -1.2), (4, 1.9)),
        0.005,
    ),
}


def grid_over(corners: Floats, across: int, up: int) -> Floats:
    """Points shaped (up, across, 2)."""
    low, high = corners
    return np.stack(np.meshgrid(np.linspace(low[0], high[0], across), np.linspace(low[1], high[1], up)), axis=-1)


class Landscape(Objective):
    names = ("x", "y")
    loss_name = "f"

    def __init__(self, function: str, start: Pair | None = None) -> None:
        name = function.strip().lower()
        self.classic = CLASSICS.get(name)
        if not self.classic and name.isalpha() and len(name) > 2:
            raise unknown("function", function, CLASSICS, ', or a formula such as "0.1*x^2 + 2*y^2"')
        self.formula = (
            self.classic.formula if self.classic else " ".join(re.sub(r"^\s*(z|\w\(x, ?y\))\s*=", "", function).split())
        )
        self.quadratic = self._compiled.quadratic
        self.gauges = Gauge(0), Gauge(0)
        near = np.array(start or (0.0, 0.0))
        region = np.array(self.classic.region) if self.classic else near + np.array([[-5.0], [5.0]])
        self.minima = self._find_minima(region, near)
        self.start = np.array(start or (self.classic.start if self.classic else self._choose_start()), float)
        if not np.isfinite([float(self.loss(self.start)), *self.gradient(*self.start.tolist())]).all():
            raise InputError(
                f"The function or its slope is undefined at {tuple(self.start.tolist())}. Choose another --start."
            )
        if not self.classic:
            centre = self.nearest_minimum(self.start) if len(self.minima) else self.start / 2
            reach = 1.3 * float(np.abs(self.start - centre).max()) or 3.0
            region = centre + np.array([[-reach], [reach]])
            self.gauges = (Gauge(min(0, exponent(reach))),) * 2
        self.region: Floats = np.array([np.minimum(region[0], self.start), np.maximum(region[1], self.start)])
        values = self.loss(grid_over(self.region, 41, 41))
        values = np.append(values[np.isfinite(values)], [self.loss(self.start), *self.loss(self.minima)])
        self._lowest = float(values.min())
        self.loss_scale = float(np.quantile(values, 0.9)) - self._lowest or 1.0

    @cached_property
    def _compiled(self) -> "Compiled":
        from gdviz.descent.formula import compile_formula  # SymPy is slow to import, and data never needs it.

        return compile_formula(self.formula)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_compiled"}

    def loss(self, points: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.asarray(self._compiled.value(points[..., 0], points[..., 1]), float)

    def gradient(self, a: float, b: float) -> Pair:
        try:
            by_a, by_b = self._compiled.gradient(a, b)
            return float(by_a), float(by_b)
        except OverflowError:
            return math.inf, math.inf
        except (ValueError, ZeroDivisionError, TypeError):  # TypeError: a power gave a complex number.
            return math.nan, math.nan

    def _derivatives(self, points: Floats) -> Floats:
        with np.errstate(all="ignore"):
            values = self._compiled.derivatives(points[..., 0], points[..., 1])
        return np.array(np.broadcast_arrays(*values, points[..., 0])[:5], float)

    def hessian(self, point: Floats) -> Floats:
        xx, xy, yy = self._derivatives(point)[2:]
        return np.asarray(np.nan_to_num([[xx, xy], [xy, yy]], posinf=0, neginf=0))

    def _newton(self, points: Floats) -> tuple[Floats, Bools]:
        """The step to the nearest level point, and whether the surface curves up all round."""
        x, y, xx, xy, yy = self._derivatives(points)
        with np.errstate(all="ignore"):
            # The nudge lets a flat-bottomed trough count as a minimum.
            nudge = 1e-9 * (np.abs(xx) + np.abs(yy))
            xx, yy = xx + nudge, yy + nudge
            determinant = xx * yy - xy**2
            step = np.stack([xy * y - yy * x, xy * x - xx * y], axis=-1) / determinant[..., None]
        return step, (determinant > 0) & (xx > 0)

    def arrived(self, points: Floats, losses: Floats) -> Bools:
        step, bowl = self._newton(points)
        arrived: Bools = bowl & (np.abs(step) < 0.2 * self.gauges[0].resolution).all(axis=-1)
        return arrived

    def fallen(self, points: Floats, losses: Floats) -> Bools:
        outside = ((points < self.region[0]) | (points > self.region[1])).any(axis=-1)
        fallen: Bools = outside & (losses < self._lowest - 2 * self.loss_scale)
        return fallen

    def _polished(self, points: Floats) -> Floats:
        """The minima that Newton's method reaches from these points."""
        with np.errstate(all="ignore"):
            for _ in range(80):
                points = points + self._newton(points)[0]
            found: Floats = points[self.arrived(points, points[:, 0]) & np.isfinite(self.loss(points))].round(9) + 0.0
        return found

    def learn_minima_near(self, points: Floats) -> None:
        """The first search keeps only a few minima, and runs may end at others."""
        for minimum in self._polished(points[self._newton(points)[1]]):
            if not (np.abs(self.minima - minimum).max(axis=1) < 1e-3).any():
                self.minima = np.vstack([self.minima, minimum])

    def _find_minima(self, region: Floats, near: Floats) -> Floats:
        points = self._polished(grid_over(region + np.array([[0.013], [-0.007]]), 15, 15).reshape(-1, 2))
        points = points[np.unique(points.round(3) + 0.0, axis=0, return_index=True)[1]]
        inside = ((points >= region[0]) & (points <= region[1])).all(axis=1)
        points = points[inside] if inside.any() else points[np.argsort(np.hypot(*(points - near).T))[:1]]
        return points[np.lexsort((np.hypot(*(points - near).T), self.loss(points).round(9)))][:6]

    def _choose_start(self) -> Floats:
        centre = self.minima[0].round(1) if len(self.minima) else np.zeros(2)
        offsets = np.array([(-1, -0.6), (1, 0.6), (-1, 0.6), (1, -0.6)])
        candidates = np.concatenate([centre + reach * offsets for reach in (2.5, 1, 0.5, 10)])
        for point in candidates:
            slope = np.hypot(*self.gradient(*point.tolist()))
            if np.isfinite([self.loss(point), slope]).all() and slope > 0.01:
                return np.array([rounded(value, 6) for value in point])
        return np.asarray(candidates[0])
