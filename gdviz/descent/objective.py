"""What is descended: a loss over two parameters."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from gdviz.data.dataset import Bools, Dataset, Floats, Ints
from gdviz.digits import Gauge, exponent, short

Pair = tuple[float, float]


class Objective(ABC):
    """Points are arrays whose last axis holds the two parameters, in the space that is descended."""

    names: tuple[str, str]
    loss_name: str
    minimum_name = "minimum"
    minima: Floats  # The known ones, lowest first; there may be none.
    loss_scale: float  # The size of an ordinary loss, against which a blow-up is judged.
    gauges: tuple[Gauge, Gauge]
    quadratic = False
    step_budget = 100_000  # Where a run ends if nothing ends it sooner.

    @abstractmethod
    def loss(self, points: Floats) -> Floats:
        """The value that is shown."""

    @abstractmethod
    def gradient(self, a: float, b: float) -> Pair:
        """Of the cost that is descended."""

    @abstractmethod
    def hessian(self, point: Floats) -> Floats:
        """Of the cost that is descended."""

    @abstractmethod
    def arrived(self, points: Floats, losses: Floats) -> Bools:
        """Which points are at a minimum, to the digits shown."""

    def arrival(self, points: Floats, losses: Floats) -> int:
        """The first of the points from which all are at a minimum."""
        block = 100_000  # Bounds the working memory of a long run.
        for first in reversed(range(0, len(points), block)):
            away = np.flatnonzero(~self.arrived(points[first : first + block], losses[first : first + block]))
            if len(away):
                return first + int(away[-1]) + 1
        return 0

    def fallen(self, points: Floats, losses: Floats) -> Bools:
        """Which points have left down a slope that has no bottom."""
        return np.zeros(len(points), bool)

    def nearest_minimum(self, point: Floats) -> Floats:
        nearest: Floats = self.minima[np.hypot(*(self.minima - point).T).argmin()]
        return nearest

    def drawn_loss(self, points: Floats) -> Floats:
        """The loss for a picture's grid, which may trade invisible precision for speed."""
        return self.loss(points)

    def in_data_units(self, points: Floats) -> Floats:
        return points

    def from_data_units(self, params: Floats) -> Floats:
        return params

    @property
    def axis_names(self) -> tuple[str, str]:
        return self.names

    @cached_property
    def least_loss(self) -> float | None:
        return float(self.loss(self.minima[0])) if len(self.minima) else None

    @cached_property
    def curvatures(self) -> Pair | None:
        """The least and the greatest, where there is a single minimum to take them at."""
        if len(self.minima) != 1:
            return None
        low, high = np.linalg.eigvalsh(self.hessian(self.minima[0])).tolist()
        return (low, high) if low > 1e-12 * high else None

    @property
    def stable_limit(self) -> float | None:
        """The rate above which plain descent cannot settle at the minimum."""
        return 2 / self.curvatures[1] if self.curvatures else None

    @property
    def condition_number(self) -> float | None:
        return self.curvatures[1] / self.curvatures[0] if self.curvatures else None


class Model(Objective):
    """A fit of intercept + slope·x to data, descended on x as it is or standardised."""

    names = ("intercept", "slope")

    def __init__(self, data: Dataset, standardised: bool) -> None:
        self.data, self.standardised = data, standardised
        self.shift, self.stretch = (float(data.x.mean()), float(data.x.std())) if standardised else (0.0, 1.0)
        self.x = (data.x - self.shift) / self.stretch if standardised else data.x
        self.x_mean, self.x_variance = float(self.x.mean()), float(self.x.var())

    @abstractmethod
    def predict(self, params: Floats, x: Floats) -> Floats:
        """With `params` and `x` in the data's own units."""

    @abstractmethod
    def batch_gradient(self, a: float, b: float, rows: Ints) -> Pair: ...

    @abstractmethod
    def baseline(self) -> Floats | None:
        """scikit-learn's fit, in the data's own units."""

    def in_data_units(self, points: Floats) -> Floats:
        if not self.standardised:
            return points
        slopes = points[..., 1] / self.stretch
        return np.stack([points[..., 0] - slopes * self.shift, slopes], axis=-1)

    def from_data_units(self, params: Floats) -> Floats:
        return np.stack([params[..., 0] + params[..., 1] * self.shift, params[..., 1] * self.stretch], axis=-1)

    @property
    def axis_names(self) -> tuple[str, str]:
        return ("intercept, x standardised", "slope, x standardised") if self.standardised else self.names

    @property
    def on_z(self) -> str:
        """Marks a parameter's name as that of the standardised space, where room is short."""
        return ", on z" * self.standardised

    @property
    def standardising(self) -> str:
        shift, stretch = (short(abs(value), 6).replace(",", "") for value in (self.shift, self.stretch))
        return f"z = (x {'+' if self.shift < 0 else '−'} {shift}) / {stretch}"

    def _set_gauges(self, spread: float) -> None:
        """`spread` is how far predictions range, which sizes a parameter whose best value is zero."""
        slope = spread / float(self.data.x.std())
        natural = (spread + slope * abs(float(self.data.x.mean())), slope)
        best = self.in_data_units(self.minima[0]).tolist() if len(self.minima) else natural
        sizes = (value if abs(value) > 1e-8 * size else size for value, size in zip(best, natural, strict=True))
        first, second = (Gauge(exponent(size * (1 + 1e-9))) for size in sizes)
        self.gauges = first, second

    def arrived(self, points: Floats, losses: Floats) -> Bools:
        if self.least_loss is None:
            return np.zeros(len(points), bool)
        # An exact fit leaves a loss of rounding error, which has no digits to agree with.
        negligible = (0 if self.least_loss else 1e-12 * self.loss_scale) + (1e-13 * float(self.minima[0, 0])) ** 2
        excess = losses - self.least_loss
        result = excess <= max(5e-5 * self.least_loss, negligible)
        near = np.flatnonzero(result)
        places = np.array([gauge.resolution for gauge in self.gauges])
        agree = _read_alike(self.in_data_units(points[near]), self.in_data_units(self.minima[0]), places).all(axis=1)
        loss_place = np.array(Gauge(exponent(self.least_loss)).resolution)
        result[near] = agree & (
            (excess[near] <= negligible) | _read_alike(losses[near], np.array(self.least_loss), loss_place)
        )
        return result


def _read_alike(values: Floats, target: Floats, place: Floats) -> Bools:
    # A target on a rounding boundary may be neared from the far side for ever.
    gap = np.abs(values - target) / place
    alike: Bools = ((np.round(values / place) == np.round(target / place)) & (gap <= 0.5)) | (gap < 1e-3)
    return alike
