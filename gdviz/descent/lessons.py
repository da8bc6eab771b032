"""The runs that the teaching scenes make for themselves, on a study's data and from its start."""

from dataclasses import replace

from gdviz.descent.defaults import default_rate
from gdviz.descent.linear import LineFit
from gdviz.descent.loop import descend
from gdviz.descent.optimizers import Optimizer
from gdviz.descent.study import Study
from gdviz.digits import rounded
from gdviz.errors import InputError

RATE_STEPS = 24
# As shares of the stable limit.
RATES = {"too small": 0.02, "about right": 0.35, "oscillating": 0.92, "diverging": 1.08}


def _line_fit(study: Study) -> LineFit:
    assert isinstance(study.objective, LineFit)
    return study.objective


def first_steps(study: Study, count: int) -> Study:
    """Plain batch descent, at the study's own rate if that is what it ran."""
    fit, own = _line_fit(study), study.runs[0]
    rate = own.lr if own.optimizer and own.optimizer.name == "gd" else default_rate(fit, Optimizer(), own.points[0])
    run = descend(fit, Optimizer(lr=rate), own.points[0], count)
    if not run.last:
        raise InputError("The first step overflows, so there is nothing to work through. Lower --lr.")
    return replace(study, runs=(run,))


def four_rates(study: Study) -> Study:
    fit, start = _line_fit(study), study.runs[0].points[0]
    rates = {label: rounded(share * (fit.stable_limit or 0), 2) for label, share in RATES.items()}
    return replace(
        study,
        runs=tuple(descend(fit, Optimizer(lr=rate), start, RATE_STEPS, label=label) for label, rate in rates.items()),
    )


def raw_and_standardised(study: Study) -> Study:
    """From the same line, each at the rate that suits it."""
    fit, runs = _line_fit(study), []
    for label, standardised in (("x as it is", False), ("x standardised", True)):
        space = LineFit(fit.data, fit.cost, standardised)
        start = space.from_data_units(study.runs[0].params[0])
        runs.append(descend(space, Optimizer(lr=default_rate(space, Optimizer(), start)), start, label=label))
    return replace(study, objective=runs[0].objective, runs=tuple(runs))
