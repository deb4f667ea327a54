"""The same frames through the C++ interface and through Python, in turns."""

from pathlib import Path
from statistics import median

import numpy as np
from harness import Bench, bench, run
from PIL import Image

# The module is built for the Python of build/env.
IN_PYTHON = """
import sys, time, lyco, numpy
frames, detector = numpy.load(sys.argv[1]), lyco.Detector()
for turn in range(6):
    for frame in frames:
        start = time.perf_counter()
        detector.detect(frame)
        if turn > 0:
            print(time.perf_counter() - start)
"""


def main(b: Bench) -> None:
    frames = b.scratch / "frames.npy"
    np.save(frames, [np.asarray(Image.open(frame)) for frame in sorted(b.frames(1).iterdir())])
    commands: list[list[str | Path]] = [
        [b.lyco.with_name("lyco-latency"), b.frames(1), "1", "5"],
        [b.lyco.parents[1] / "env/bin/python", "-c", IN_PYTHON, frames],
    ]
    turns = [[median(map(float, run(*one).output.split())) for one in commands] for _ in range(7)]
    native, python = 1000 * np.median(turns, axis=0)
    print(f"A frame: C++ {native:.2f} ms, Python {python:.2f} ms, {python / native - 1:+.1%}")


if __name__ == "__main__":
    with bench(__doc__) as b:
        main(b)
