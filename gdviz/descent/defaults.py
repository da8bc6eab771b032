"""Rates and starts that give a descent worth watching."""

import math

import numpy as np

from gdviz.data.dataset import Floats
from gdviz.descent.landscape import Landscape
from gdviz.descent.linear import LineFit
from gdviz.descent.objective import Model, Objective
from gdviz.descent.optimizers import Optimizer
from gdviz.digits import round_down, rounded

IRIS_START, IRIS_RATE = (2.0, -7.5), 0.01
PATIENCE = 100_000  # The most steps that --scale auto leaves to plain descent.


def is_iris_example(objective: Objective) -> bool:
    return isinstance(objective, LineFit) and objective.data.is_example and not objective.standardised


def default_start(objective: Objective, rate_given: bool) -> Floats:
    if isinstance(objective, Landscape):
        return objective.start
    if is_iris_example(objective):
        return np.array(IRIS_START)
    if rate_given or not isinstance(objective, Model):
        return np.zeros(2)
    # Low and leaning the wrong way, but still among the points.
    spread, centre = (
        (math.sqrt(objective.loss_scale), objective.y_mean) if isinstance(objective, LineFit) else (2.0, 0.0)
    )
    rising = np.dot(objective.x - objective.x_mean, objective.data.y - objective.data.y.mean()) >= 0
    slope = rounded((-0.6 if rising else 0.6) * spread / math.sqrt(objective.x_variance), 1)
    intercept = centre - 1.5 * spread - slope * objective.x_mean
    return np.array([round(intercept, 1 - math.floor(math.log10(spread))), slope])


def default_rate(objective: Objective, optimizer: Optimizer, start: Floats) -> float:
    method = optimizer.method
    if method.adaptive:
        return round_down(method.rate_share * _distance(objective, start))
    rate = _plain_rate(objective, start)
    if optimizer.batch and isinstance(objective, Model):
        # One far row curves its batch far more than the table as a whole.
        squares = 1 + objective.x**2
        weight = objective.weight_of(optimizer.batch) if isinstance(objective, LineFit) else 0.25
        # A long valley needs pace; a bowl can afford less jitter.
        boldness = 0.2 if (objective.condition_number or 0) > 25 or not objective.quadratic else 0.06
        rate = min(0.4, boldness * math.sqrt(optimizer.batch), optimizer.batch * float(squares.mean() / squares.max()))
        rate = round_down(rate / (weight * float(squares.mean())))
    return rounded(method.rate_share * rate, 2)


def _plain_rate(objective: Objective, start: Floats) -> float:
    if isinstance(objective, Landscape) and objective.classic:
        return objective.classic.rate
    if is_iris_example(objective) and (objective.stable_limit or 0) > 2 * IRIS_RATE:
        return IRIS_RATE
    # A sigmoid is at its most curved at the origin.
    places = [np.zeros(2)] if isinstance(objective, Model) else [start, *objective.minima]
    steepest = max(float(np.abs(np.linalg.eigvalsh(objective.hessian(place))).max()) for place in places)
    rates = [0.4 / steepest] if steepest else []
    if isinstance(objective, Model) and objective.curvatures:
        # It flattens towards its minimum, and any rate below 2 / steepest is stable all the way.
        rates = [min(1.3 / steepest, 0.4 / objective.curvatures[1])]
    if not isinstance(objective, Model) and (slope := math.hypot(*objective.gradient(*start.tolist()))):
        rates.append(_distance(objective, start) / slope / (3 if steepest else 30))
    return round_down(min(rates, default=0.1))


def _distance(objective: Objective, start: Floats) -> float:
    if len(objective.minima):
        return float(np.abs(objective.minima - start).max(axis=1).min()) or 1.0
    return float(np.ptp(objective.region, axis=0).max()) / 3 if isinstance(objective, Landscape) else 5.0


def steps_needed(model: Model, rate: float, start: Floats) -> float:
    """About how many steps plain descent takes from `start`: its slowest direction decides."""
    if model.curvatures is None or model.least_loss is None:
        return math.inf
    shrinkage = min(-math.log1p(-min(rate * each, 2 - rate * each, 1 - 1e-9)) for each in model.curvatures)
    gaps = np.abs(model.in_data_units(start) - model.in_data_units(model.minima[0]))
    digits = max(gap / (gauge.resolution / 3) for gap, gauge in zip(gaps.tolist(), model.gauges, strict=True))
    excess = (float(model.loss(start)) - model.least_loss) / (5e-5 * model.least_loss or 1e-12 * model.loss_scale)
    return math.log(max(digits, math.sqrt(max(excess, 0)), 2)) / shrinkage if shrinkage > 0 else math.inf


def too_slow_unscaled(model: Model) -> bool:
    if is_iris_example(model):
        return False
    start = default_start(model, rate_given=False)
    if model.least_loss is None:
        return True  # With no minimum to measure by, only the standardised slope grows at a pace that shows.
    return steps_needed(model, default_rate(model, Optimizer(), start), start) > min(PATIENCE, model.step_budget / 2)
