"""The scenes that exist, read from their source so that listing them needs no Manim."""

import ast
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from gdviz.errors import InputError, unknown


@dataclass(frozen=True)
class SceneEntry:
    name: str
    summary: str
    needs: str  # The module's NEEDS: "data", "line" (a line fit), or empty for any objective.


@cache
def scenes() -> dict[str, SceneEntry]:
    entries = {}
    for path in sorted(Path(str(files("gdviz.scenes"))).glob("[a-z]*.py")):
        module = ast.parse(path.read_bytes())
        assignments = (node for node in module.body if isinstance(node, ast.Assign))
        needs = [ast.literal_eval(node.value) for node in assignments if ast.unparse(node.targets[0]) == "NEEDS"]
        entries[path.stem] = SceneEntry(path.stem, (ast.get_docstring(module) or "").partition("\n")[0], "".join(needs))
    return entries


def scene(name: str) -> SceneEntry:
    if not isinstance(name, str):
        raise InputError(f'Name each scene by itself, as in render(study, "fit", "loss"), not {name!r}.')
    if name.lower() not in scenes():
        raise unknown("scene", name, scenes())
    return scenes()[name.lower()]
