"""Outputs appear whole or not at all."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from gdviz.errors import GdvizError, InputError


@contextmanager
def staged(folder: Path, names: Iterable[str], inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yields a private folder in which to write `names`; they move into `folder` once all are there."""
    targets, inputs = [folder / name for name in names], list(inputs)
    with ExitStack() as cleanup:
        try:
            for target in targets:
                _check_replaceable(target, inputs)
            for new in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
                cleanup.callback(_remove_if_empty, new)
            folder.mkdir(parents=True, exist_ok=True)
            stage = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix=".gdviz-", dir=folder))).absolute()
        except OSError as error:
            reason = "It is a file" if isinstance(error, FileExistsError) else error.strerror
            raise InputError(f"Cannot write in {folder}: {reason}. Choose another place.") from None
        try:
            yield stage
            for target in targets:
                (stage / target.name).replace(target)
        except OSError as error:
            raise GdvizError(
                f"Could not write in {folder}: {error.strerror}. Free space or choose another place."
            ) from None


def _check_replaceable(target: Path, inputs: list[Path]) -> None:
    if not target.exists():
        return
    if any(source.exists() and target.samefile(source) for source in inputs):
        raise InputError(f"{target} is an input, and would be overwritten. Choose another name for the output.")
    if not target.is_file():
        raise InputError(f"{target} is in the way and is not a plain file. Choose another name for the output.")
    if not os.access(target, os.W_OK):
        raise InputError(f"{target} is read-only. Make it writable, or choose another name for the output.")


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
