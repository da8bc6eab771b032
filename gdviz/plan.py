"""What to render and where: the form that a command, a recipe and a Python call all reduce to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from gdviz import catalogue
from gdviz.errors import InputError
from gdviz.settings import FORMATS, ClipSettings, RunSettings

if TYPE_CHECKING:
    from gdviz.descent.study import Study

_OTHER_MEDIA = ("mov", "avi", "mkv", "m4v", "jpg", "jpeg", "svg", "pdf", "webp", "ppt", "htm")


@dataclass(frozen=True)
class Order:
    name: str  # Of its files, without the extension.
    scene: str
    source: "RunSettings | Study"
    settings: ClipSettings
    notes: str = ""  # For the speaker.


@dataclass(frozen=True)
class Plan:
    orders: tuple[Order, ...]
    folder: Path
    name: str  # Of the files that hold all the clips.
    title: str = ""
    is_recipe: bool = False  # Then the clips share one page, and their numbers are written beside them.
    film: bool = False
    inputs: tuple[Path, ...] = ()


def plan_scenes(
    scenes: Sequence[str], source: "RunSettings | Study", settings: ClipSettings, output: Path, *, has_data: bool
) -> Plan:
    """`output` is a folder or, by its extension, the one file to write."""
    names = list(dict.fromkeys(catalogue.scene(name).name for name in scenes))
    names = names or (["fit", "contour"] if has_data else ["contour", "loss"])
    kind = output.suffix[1:].lower()
    if kind in _OTHER_MEDIA and not output.is_dir():
        raise InputError(f"gdviz does not write {output.suffix} files. End the name in one of: {', '.join(FORMATS)}.")
    if kind not in FORMATS or output.is_dir():
        return Plan(tuple(Order(name, name, source, settings) for name in names), output, "slides")
    if len(names) > 1 and kind != "pptx":
        raise InputError(
            f"{output} can hold one scene, not {' and '.join(names)}. Name one scene, or give -o a folder."
        )
    if settings.format and kind not in settings.format:
        raise InputError(f"-o {output} and -f {settings.format[0]} name different formats. Leave out -f.")
    settings = replace(settings, format=settings.format or (kind,))
    orders = tuple(Order(output.stem if len(names) == 1 else name, name, source, settings) for name in names)
    return Plan(orders, output.parent, output.stem)
