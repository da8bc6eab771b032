"""Runs jobs in worker processes, which keep Manim and its global config out of the caller's."""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Self

from gdviz.errors import GdvizError

if TYPE_CHECKING:
    from gdviz.video.jobs import Clip, Job


class _Worker:
    def __init__(self) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed by stop)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "gdviz.video.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            cwd=Path(__file__).parent,  # Manim would read a manim.cfg in the user's folder.
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # Its idle threads spin, on cores that the encoder needs.
            start_new_session=True,  # Ctrl-C is for the parent, which then stops us.
        )

    def run(self, job: "Job", folder: Path, report: Callable[[float], None]) -> "Clip":
        process = self._process
        assert process.stdin and process.stdout
        try:
            pickle.dump((job, folder), process.stdin)
            process.stdin.flush()
            while isinstance(answer := pickle.load(process.stdout), float):
                report(answer)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            if (code := process.wait()) < 0:
                raise GdvizError(
                    f"The process drawing {job.name} was killed (signal {-code}). "
                    "If memory ran out, lower -q or --jobs."
                ) from None
            self._log.seek(0)
            cause = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise GdvizError(f"Drawing {job.name} failed: {cause}. `gdviz doctor` checks the installation.") from None
        if isinstance(answer, Exception):
            raise answer
        report(1.0)
        clip: Clip = answer
        return clip

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        for stream in (self._process.stdin, self._process.stdout, self._log):
            with suppress(BrokenPipeError):
                stream and stream.close()


class Pool:
    """Workers start at once, so that they import Manim while the caller reads data and descends."""

    def __init__(self, jobs: int, most: int | None = None) -> None:
        self._workers = [_Worker() for _ in range(min(jobs, most or min(8, os.cpu_count() or 1)))]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        for worker in self._workers:
            worker.kill()
            worker.close()

    def run(self, jobs: Sequence["Job"], folder: Path, progress: Callable[[float], None]) -> list["Clip"]:
        idle: SimpleQueue[_Worker] = SimpleQueue()
        for worker in self._workers:
            idle.put(worker)
        shares = [0.0] * len(jobs)

        def run(position: int) -> "Clip":
            def report(share: float) -> None:
                shares[position] = max(shares[position], share)
                progress(sum(shares) / len(jobs))

            worker = idle.get()
            try:
                return worker.run(jobs[position], folder, report)
            finally:
                idle.put(worker)

        threads = ThreadPoolExecutor(len(self._workers))
        try:
            futures = [threads.submit(run, position) for position in range(len(jobs))]
            for future in as_completed(futures):
                future.result()
            return [future.result() for future in futures]
        finally:
            # Nothing may still be writing when the folder is removed.
            for worker in self._workers:
                worker.kill()
            threads.shutdown(cancel_futures=True)
