"""What the benchmarks share: their options, and running a whole process under a stopwatch."""

import argparse
import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from time import perf_counter
from typing import Any


@dataclass(frozen=True)
class Finished:
    seconds: float
    peak_mb: float
    output: str


def run(
    *command: str | Path, env: dict[str, str] | None = None, statuses: tuple[int, ...] = (0,)
) -> Finished:
    """Runs a process to its end. GNU time starts it, since a child of this large process would
    inherit its peak memory."""
    with tempfile.NamedTemporaryFile("r") as peak:
        start = perf_counter()
        process = subprocess.run(
            ["time", "--format=%M", f"--output={peak.name}", *command],
            capture_output=True,
            text=True,
            env=os.environ | (env or {}),
        )
        seconds = perf_counter() - start
        if process.returncode not in statuses:
            sys.exit(f"{command} failed:\n{process.stderr}")
        return Finished(seconds, int(peak.read().split()[-1]) * 1024 / 1e6, process.stdout)


@dataclass(frozen=True)
class Bench:
    lyco: Path
    data: Path
    scratch: Path

    def scores(self, truth: Path, predictions: Path, classes: str = "one", *more: str) -> Any:
        options = ["--predictions", str(predictions), "--classes", classes, "--json", *more]
        return json.loads(run(self.lyco, "eval", "--truth", truth, *options).output)

    def detect(self, images: Path, *options: str | Path) -> Path:
        """Returns the output folder, which the next call replaces."""
        out = self.scratch / "detected"
        run(
            self.lyco, "detect", images, "--out", out, "--overwrite", "--overlays", "none", *options
        )
        return out

    def frames(self, copies: int) -> Path:
        """A folder with so many copies of each frame of 1280x720."""
        folder = self.scratch / f"frames-{copies}"
        if not folder.exists():
            folder.mkdir()
            for copy, frame in product(range(copies), (self.data / "frames-720p").iterdir()):
                shutil.copyfile(frame, folder / f"{copy}-{frame.name}")
        return folder


@contextlib.contextmanager
def bench(description: str | None, cores: int | None = 2) -> Iterator[Bench]:
    """Reads the options, and holds this process and its children to so many cores."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the public data")
    parser.add_argument("--lyco", type=Path, default=Path(__file__).parents[1] / "build/bin/lyco")
    options = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    with tempfile.TemporaryDirectory() as scratch:
        yield Bench(options.lyco.resolve(), options.data.resolve(), Path(scratch))


def models_to_score() -> list[str]:
    return os.environ.get("LYCO_MODELS", "fast accurate open").split()


def load(path: Path) -> Any:
    return json.loads(path.read_text())


def quietly() -> contextlib.AbstractContextManager[Any]:
    """pycocotools prints as it goes."""
    return contextlib.redirect_stdout(io.StringIO())
