"""The words of a clip. Each is computed from its runs, and true of them."""

import re
from dataclasses import replace

import numpy as np

from gdviz.descent.diagnosis import is_separable, limit_digits, passed_limit, valley_ratio, valley_words
from gdviz.descent.landscape import Landscape
from gdviz.descent.linear import LineFit
from gdviz.descent.objective import Model
from gdviz.descent.optimizers import plain
from gdviz.descent.trajectory import Ending, Trajectory
from gdviz.digits import SUPERSCRIPTS, counted, number, short
from gdviz.story.framing import knots
from gdviz.story.race import race_beats
from gdviz.story.story import MOST_DOTS, Story

Beats = list[tuple[float, str]]  # When each caption appears.
READING_TIME = 1.6
_COUNTS = dict(enumerate(("Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"), 2))


def subject(story: Story) -> str:
    """Such as " on Iris"; empty for data with no name."""
    objective = story.objective
    if isinstance(objective, Landscape):
        return f" on {objective.classic.title}" if objective.classic else ""
    return f" on {story.model.data.name}" if story.model.data.name else ""


def title(story: Story) -> str:
    optimizers = [run.optimizer for run in story.runs if run.optimizer]
    names = {optimizer.method.title for optimizer in optimizers}
    if len(names) > 1:
        return f"{_COUNTS[len(story.runs)]} optimisers{subject(story)}"
    if len({replace(optimizer, lr=None) for optimizer in optimizers}) == 1 < len(optimizers):
        return f"{_COUNTS[len(story.runs)]} learning rates{subject(story)}"
    if not names:
        return f"A recorded descent{subject(story)}"
    if optimizers[0].method.update is plain:
        sizes = {optimizer.batch for optimizer in optimizers}
        kind = "Batch gradient" if sizes == {None} else "Stochastic gradient" if sizes == {1} else "Mini-batch gradient"
        names = {f"{kind if isinstance(story.objective, Model) and len(sizes) == 1 else 'Gradient'} descent"}
    return names.pop() + subject(story)


def subtitle(story: Story, *, on_z: bool = False) -> str:
    """`on_z` is for scenes whose numbers are all in the space that is descended."""
    objective, run = story.objective, story.runs[0]
    facts = [f"learning rate {short(run.lr)}"] if run.lr and not story.is_race else []
    if isinstance(objective, Landscape):
        pretty = objective.formula.replace("**", "^").replace("*", "·").replace("-", "−")
        facts.insert(0, "f = " + _raise_small_powers(pretty))
    if isinstance(objective, Model):
        rows = len(objective.data)
        facts.append(counted(rows, "row") + (f" (a sample of {MOST_DOTS:,} is drawn)" if rows > MOST_DOTS else ""))
        if run.batches and not story.timeline.per_epoch:
            facts.append(f"{run.batches.size:,} to a batch")
        if isinstance(objective, LineFit) and objective.cost != "half-mse":
            facts.append(f"descending the {objective.cost.upper()}")
        if objective.standardised:
            units = "" if story.is_race else " (read-out in the data’s units)"
            facts.append(objective.standardising if on_z else "x standardised" + units)
    return ", ".join(facts)


def _raise_small_powers(formula: str) -> str:
    return re.sub(r"\^(\d)(?![\d.^])", lambda power: SUPERSCRIPTS[int(power[1])], formula)


def beats(story: Story, shows_ground: bool = True) -> Beats:
    timeline = story.timeline
    opening, (turn, middle), closing = race_beats(story) if story.is_race else _solo(story, story.runs[0], shows_ground)
    turn = min(max(turn, READING_TIME + timeline.begin), timeline.finish)
    middles = [(turn, middle)] if middle and timeline.finish - turn >= READING_TIME else []
    return [(0.0, opening), *middles, (timeline.finish, closing)]


def _solo(story: Story, run: Trajectory, shows_ground: bool) -> tuple[str, tuple[float, str], str]:
    timeline, name = story.timeline, run.objective.loss_name
    opening = (
        run.optimizer.method.trait if run.optimizer else f"The path is replayed from {name} = {number(run.loss[0])}."
    )
    halfway, middle = (timeline.begin + timeline.finish) / 2, ""
    is_plain = run.optimizer is not None and run.optimizer.method.update is plain
    if run.batches:
        opening = f"Each step sees only {run.batches.size:,} of the {run.batches.rows:,} rows."
        middle = "No batch agrees exactly with the whole table, so the path jitters."
    if run.ending is Ending.BLEW_UP:
        if limit := passed_limit(run):
            opening = (
                f"The rate {short(run.lr or 0, 12)} is above the stable limit of {short(limit, limit_digits(run))}."
            )
        middle = "Each step overshoots by more than the last." if limit and is_plain and run.objective.quadratic else ""
    elif is_plain and not run.batches and run.last > 1 and run.loss[-1] < run.loss[0]:
        fallen = (run.loss[0] - run.loss[knots(run.last)]) / (run.loss[0] - run.loss[-1])
        plunge = int(knots(run.last)[(fallen >= 0.999).argmax()])
        bounces = bool(np.dot(*np.diff(run.points[:3], axis=0)) < 0)
        if bounces:
            opening = "The first steps overshoot, and bounce from wall to wall."
        elif plunge <= 40 and plunge < run.last / 10:
            opening = f"The first {counted(plunge, 'step')} will make 99.9% of the fall in {name}."
            opening = opening.replace("first 1 step", "first step")
        crawls = valley_ratio(run) >= 5 and run.lr and run.objective.curvatures
        floor_reached = 4 / min(1, (run.lr or 1) * (run.objective.curvatures or (1, 1))[1])
        if crawls and run.objective.quadratic and run.last > 10 * floor_reached:
            halfway = timeline.time_of(run, 1.2 * floor_reached) + 0.3
            middle = f"Now it crawls: the valley is {valley_words(run)} times longer than it is wide."
            middle = (
                middle
                if shows_ground
                else f"Now it crawls, shown in fast motion: the run takes {run.steps:,} steps in all."
            )
        elif run.ending is Ending.ARRIVED:
            middle = "The gradient fades near the minimum, so the steps shrink."
    return opening, (halfway, middle), outcome(run)


def outcome(run: Trajectory) -> str:
    objective, steps = run.objective, counted(run.steps, "step")
    loss = f"{objective.loss_name} {number(run.loss[-1])}"
    if run.ending is Ending.ARRIVED:
        where = (
            "the least-squares line"
            if isinstance(objective, LineFit)
            else "the best fit"
            if isinstance(objective, Model)
            else "a minimum"
        )
        return f"Converged to {where} in {counted(run.converged_at or 0, 'step')}."
    if run.ending is Ending.BLEW_UP:
        limit = passed_limit(run)
        return f"Diverged: {loss} after {steps}." + (
            f" The rate must be below {short(limit, limit_digits(run))}." if limit else ""
        )
    if is_separable(run):
        return "The classes are separable: steeper always fits better, so there is no minimum."
    best = (
        f"; the least is {number(objective.least_loss)}"
        if isinstance(objective, Model) and objective.least_loss is not None
        else ""
    )
    return {
        Ending.FELL: f"After {steps} it is out of view and still falling.",
        Ending.HOVERING: f"After {steps} it jitters round the minimum and comes no closer.",
        Ending.STALLED: f"Stuck after {steps}: the steps have vanished, but not at a minimum.",
        Ending.UNDEFINED: f"Stopped after {steps}: the next lands where f is undefined.",
    }.get(run.ending, f"Stopped after {steps} at {loss}{best}.")


def journey(run: Trajectory) -> str:
    objective = run.objective
    start, end = (
        [*(gauge(run.params[at, axis]) for axis, gauge in enumerate(objective.gauges)), number(run.loss[at])]
        for at in (0, -1)
    )
    changes = zip((*objective.names, objective.loss_name), start, end, strict=True)
    return f"For {run.label}, " + ", ".join(f"{name} goes from {first} to {last}" for name, first, last in changes)
