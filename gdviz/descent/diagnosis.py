"""Why a run ended as it did, and what would help."""

import math

import numpy as np

from gdviz.descent.defaults import default_rate, steps_needed
from gdviz.descent.logistic import LogisticFit
from gdviz.descent.objective import Model
from gdviz.descent.optimizers import plain
from gdviz.descent.study import Study
from gdviz.descent.trajectory import Ending, Trajectory
from gdviz.digits import counted, rounded, short
from gdviz.settings import MAX_STEPS


def stable_limit(run: Trajectory) -> float | None:
    return run.optimizer.stable_limit(run.objective.stable_limit) if run.optimizer else None


def passed_limit(run: Trajectory) -> float | None:
    """The stable limit, if the run's rate is above it."""
    limit = stable_limit(run)
    return limit if limit and run.lr and run.lr > limit else None


def limit_digits(run: Trajectory) -> int:
    """Enough to show that the stable limit is below the run's rate."""
    return next(
        (digits for digits in range(4, 16) if rounded(stable_limit(run) or 0, digits) < rounded(run.lr or 0, digits)),
        16,
    )


def is_separable(run: Trajectory) -> bool:
    return isinstance(run.objective, LogisticFit) and run.objective.separable


def valley_ratio(run: Trajectory) -> float:
    """How many times longer than wide the rings round the minimum are."""
    return math.sqrt(run.objective.condition_number or 1)


def valley_words(run: Trajectory) -> str:
    return short(rounded(valley_ratio(run), 2))


def remarks(study: Study) -> list[str]:
    """All that the user should be told beside the numbers."""
    advice = ((run.label, diagnose(run)) for run in study.runs)
    return [*study.notes, *(f"{label}: {text}" if len(study.runs) > 1 else text for label, text in advice if text)]


def diagnose(run: Trajectory) -> str | None:
    after = f"after {counted(run.steps, 'step')}"
    if run.ending is Ending.ARRIVED:
        return None
    if run.ending is Ending.FELL:
        return f"The run left the view {after}, still falling. If there is a minimum, put --start nearer to it."
    if run.ending is Ending.UNDEFINED:
        return f"Stopped {after}: the next step lands where the function is undefined. Lower --lr or move --start."
    if is_separable(run):
        return (
            "The two classes are separable: a threshold on x parts them, so a steeper sigmoid always fits better "
            f"and there is no minimum. The run stopped {after}."
        )
    if run.optimizer is None:
        return None
    objective = run.objective
    can_scale = isinstance(objective, Model) and not objective.standardised and valley_ratio(run) > 5
    or_scale = ", or standardise x with --scale standard" if can_scale else ""
    if run.diverged or passed_limit(run):
        safe = min(default_rate(objective, run.optimizer, run.points[0]), (run.lr or 0) / 2)
        limit = passed_limit(run)
        cause = (
            f"is above the stable limit of {limit:.{limit_digits(run)}g}"
            if limit
            else "is too high for the slopes that it met"
        )
        verb = "diverges" if run.diverged else "cannot settle"
        return f"The run {verb}: the rate {run.lr:.15g} {cause}. Lower it, as in --lr {safe:g}{or_scale}."
    if run.ending is Ending.HOVERING:
        cure = "A lower --lr or a larger batch" if run.batches else "A lower --lr"
        return (
            f"Stopped {after}: the run jitters round the minimum and comes no closer. {cure} would narrow the jitter."
        )
    if run.ending is Ending.STALLED:
        return f"Stopped {after}: the steps have shrunk to nothing, but not at a minimum. Move --start or raise --lr."
    return f"Stopped short {after}: {_why_short(run, or_scale)}"


def _why_short(run: Trajectory, or_scale: str) -> str:
    objective, limit = run.objective, stable_limit(run)
    if run.batches:
        cause = "it crawls along a narrow valley" if or_scale else "it was still on its way"
        return f"{cause}. Raise --steps{or_scale}."
    if run.last > 2 and np.dot(*np.diff(run.points[-3:], axis=0)) < 0 and not objective.quadratic:
        return "it bounces back and forth. Lower --lr."
    if not (
        isinstance(objective, Model) and limit and run.lr and run.optimizer and run.optimizer.method.update is plain
    ):
        return "it had not reached a minimum. Give it more --steps, or try another --lr."
    needed = run.steps + steps_needed(objective, run.lr, run.points[-1])
    if run.lr > 0.98 * limit:
        cause, cure = f"the rate is so near the stable limit of {limit:.4g} that it bounces", "Lower --lr"
    elif run.lr < limit / 20:
        cause, cure = f"the rate is far below the stable limit of {limit:.4g}", "Raise --lr"
    elif valley_ratio(run) > 5:
        cause, cure = f"the valley is {valley_words(run)} times longer than it is wide, so descent crawls", ""
    else:
        cause, cure = "it was still on its way", ""
    cures = [cure] * bool(cure) + ["raise --steps"] * (needed < MAX_STEPS)
    advice = (" or ".join(cures) + or_scale).removeprefix(", or ")
    estimate = f" It needs about {counted(rounded(needed, 2) // 1, 'step')} in all." if math.isfinite(needed) else ""
    return f"{cause}.{estimate} {advice[:1].upper()}{advice[1:]}."
