"""The Python front. Options are those of the command, with underscores for dashes."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gdviz import checks
from gdviz.errors import InputError
from gdviz.plan import Plan, plan_scenes
from gdviz.settings import MAX_JOBS, ClipSettings, RunSettings

if TYPE_CHECKING:
    from gdviz.descent.study import Study
    from gdviz.production import Rendered

PathLike = str | os.PathLike[str]


def descend(data: object = None, x: object = None, y: object = None, **options: object) -> "Study":
    """Runs gradient descent on a file, a built-in set, a data frame, arrays `x` and `y`, or a `function=` formula."""
    from gdviz.descent.study import conduct

    return conduct(RunSettings.of({"data": data, "x": x, "y": y, **options}))


def summary(study: "Study") -> dict[str, Any]:
    """The numbers that `gdviz run --json` prints."""
    from gdviz.descent import report

    return report.summary(study)


def save(study: "Study", path: PathLike) -> Path:
    """Writes every step as CSV, which `path=` replays."""
    from gdviz.descent.paths import write_paths
    from gdviz.staging import staged

    target = checks.file("--save", path)
    with staged(target.parent, [target.name], study.inputs) as stage:
        write_paths(study.runs, stage / target.name)
    return target


def render(
    study: "Study", *scenes: str, output: PathLike = "videos", jobs: int | None = None, **options: object
) -> "Rendered":
    """Renders scenes of a study into a folder, or one scene to the file that `output` names."""
    from gdviz.descent.study import Study

    if not isinstance(study, Study):
        raise InputError('render takes a study first, as in gdviz.render(gdviz.descend(), "fit").')
    has_data = study.data is not None
    return carry_out(
        plan_scenes(scenes, study, ClipSettings.of(options), checks.file("output", output), has_data=has_data), jobs
    )


def build(
    recipe: PathLike, output: PathLike = "videos", film: bool | None = None, jobs: int | None = None, **options: object
) -> "Rendered":
    """Renders a recipe, built in or a TOML file. `options` override its settings."""
    from gdviz.recipe import plan_recipe

    return carry_out(plan_recipe(os.fspath(recipe), options, checks.file("output", output), film), jobs)


def carry_out(plan: Plan, jobs: object, progress: Callable[[float], None] = lambda share: None) -> "Rendered":
    from gdviz.video.pool import Pool

    with Pool(len(plan.orders), None if jobs is None else checks.whole(1, MAX_JOBS)("--jobs", jobs)) as pool:
        from gdviz.production import produce  # After the workers start, so that both import at once.

        return produce(plan, pool, progress)
