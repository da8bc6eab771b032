"""The one loop that every optimiser runs through, and the rules that end it."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from gdviz.data.dataset import Floats
from gdviz.descent.batches import Batches
from gdviz.descent.objective import Model, Objective
from gdviz.descent.optimizers import Optimizer, State
from gdviz.descent.trajectory import Ending, Trajectory

BLOW_UP = 1e6  # Times the starting loss.
STAY = 16  # Steps that a run must remain at the minimum, so that passing through is not arriving.
NOISY_BUDGET = 200_000


def descend(
    objective: Objective, optimizer: Optimizer, start: Floats, steps: int | None = None, seed: int = 0, label: str = ""
) -> Trajectory:
    """Makes `steps` updates unless the run diverges; with no `steps`, goes on until more would gain nothing."""
    batches = (
        Batches(len(objective.data), optimizer.batch, seed)
        if optimizer.batch and isinstance(objective, Model)
        else None
    )
    limit = optimizer.stable_limit(objective.stable_limit)
    too_fast = limit is not None and (optimizer.lr or 0) > limit
    may_hover = bool(batches or optimizer.method.adaptive or (too_fast and not objective.quadratic))
    budget = steps or min(objective.step_budget, NOISY_BUDGET if may_hover else objective.step_budget)
    points, losses = np.empty((budget + 1, 2)), np.empty(budget + 1)
    points[0], losses[0] = start, objective.loss(start)
    # Jitter is judged only once every row has had its say a few times.
    patience = max(150, min(3 * batches.per_epoch if batches else 0, 20_000)) if may_hover else np.inf
    walk = _walk(objective, optimizer, start, batches)
    count, ending = 1, None
    # Steps are made on floats, then judged a stretch at a time on arrays.
    with np.errstate(all="ignore"):
        while count <= budget and ending is None:
            first, count = count, min(count + max(2 * STAY, min(count // 4, 50_000)), budget + 1)
            points[first:count] = np.fromiter(islice(walk, 2 * (count - first)), float).reshape(-1, 2)
            losses[first:count] = objective.loss(points[first:count])
            end = find_breakdown(objective, points[:count], losses[:count], first)
            if end is None and steps is None:
                end = _find_rest(objective, points[:count], losses[:count], count > patience)
            if end:
                count, ending = end
        if ending is None:
            arrived = objective.arrived(points[count - 1 : count], losses[count - 1 : count])[0]
            doomed = too_fast and objective.quadratic
            hovers = count > patience and _hovers(objective, points[:count], losses[:count])
            outcomes = ((arrived, Ending.ARRIVED), (doomed, Ending.BLEW_UP), (hovers, Ending.HOVERING))
            ending = next((outcome for holds, outcome in outcomes if holds), Ending.OUT_OF_STEPS)
    return Trajectory(label or optimizer.name, objective, points[:count], losses[:count], ending, optimizer, batches)


def _walk(objective: Objective, optimizer: Optimizer, start: Floats, batches: Batches | None) -> Iterator[float]:
    """Yields both parameters of each step in turn."""
    update, hyper, rate = optimizer.method.update, tuple(optimizer.hyper.values()), optimizer.lr or 0.0
    gradient = objective.gradient
    if batches and isinstance(objective, Model):
        rows, of_batch = iter(batches), objective.batch_gradient

        def gradient(a: float, b: float) -> tuple[float, float]:
            return of_batch(a, b, next(rows))

    a, b = start.tolist()
    state_a: State = (0.0, 0.0, 0.0)
    state_b = state_a
    while True:
        by_a, by_b = gradient(a, b)
        step_a, state_a = update(by_a, state_a, hyper)
        step_b, state_b = update(by_b, state_b, hyper)
        a, b = a - rate * step_a, b - rate * step_b
        yield a
        yield b


def find_breakdown(objective: Objective, points: Floats, losses: Floats, first: int = 1) -> tuple[int, Ending] | None:
    """If the run breaks down at `first` or after: how many points to keep, all finite, and why."""
    ceiling = losses[0] + BLOW_UP * (abs(losses[0]) + objective.loss_scale)
    usable = (np.abs(losses[first:]) < 1e250) & (np.abs(points[first:]) < 1e125).all(axis=1)
    fallen = objective.fallen(points[first:], losses[first:])
    broken = ~usable | (losses[first:] > ceiling) | fallen
    if not broken.any():
        return None
    at = int(broken.argmax())
    if np.isnan(losses[first + at]) and not isinstance(objective, Model) and not np.isinf(points[first + at]).any():
        return first + at, Ending.UNDEFINED
    return first + at + int(usable[at]), Ending.FELL if fallen[at] else Ending.BLEW_UP


def _find_rest(objective: Objective, points: Floats, losses: Floats, may_hover: bool) -> tuple[int, Ending] | None:
    count = len(points)
    if objective.arrived(points[-STAY:], losses[-STAY:]).all():
        return objective.arrival(points, losses) + 1, Ending.ARRIVED
    if (points[-STAY:] == points[-1]).all():
        moved = np.flatnonzero((points != points[-1]).any(axis=1))
        return int(moved[-1]) + 2 if len(moved) else 1, Ending.STALLED
    if may_hover and _hovers(objective, points, losses):
        return count, Ending.HOVERING
    return None


def _hovers(objective: Objective, points: Floats, losses: Floats) -> bool:
    """Whether the loss has levelled off, and what is left of it is jitter rather than distance."""
    span = len(points) // 5
    recent, earlier = losses[-span:].mean(), losses[-2 * span : -span].mean()
    centre = float(objective.loss(points[-span:].mean(axis=0)))
    floors = objective.loss(objective.minima)
    if not (floors <= centre + 1e-12 * objective.loss_scale).any():
        return False
    floor = floors[floors <= centre + 1e-12 * objective.loss_scale].max()
    return bool(centre - floor < 0.25 * (recent - floor) and recent - floor > 0.7 * (earlier - floor))
