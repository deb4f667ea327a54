"""How near the convolutions of `fast` come to the best rate that oneDNN reaches on any layer of
`accurate`, by oneDNN's own stopwatch on one core."""

import re
from collections import defaultdict
from math import prod
from statistics import median

from harness import Bench, bench, run

LINE = re.compile(r",exec,cpu,convolution,.*,(mb1_\w+),([\d.e-]+)$", re.MULTILINE)


def layers_of(b: Bench, model: str) -> list[tuple[float, float]]:
    """For each shape of layer, the operations and the seconds that it takes a frame."""
    frames, times = b.frames(3), defaultdict(list)
    options = ["--model", model, "--threads", "1", "--overlays", "none"]
    done = run(
        b.lyco,
        "detect",
        frames,
        "--out",
        b.scratch / "out",
        *options,
        env={"ONEDNN_VERBOSE": "profile_exec"},
    )
    for shape, milliseconds in LINE.findall(done.output):
        times[shape].append(float(milliseconds) / 1000)
    layers = []
    for shape, seconds in times.items():
        sizes = dict(re.findall(r"([a-z]+)(\d+)", shape))
        operations = 2 * prod(int(sizes[key]) for key in ("ic", "oc", "oh", "ow", "kh", "kw"))
        calls = len(seconds) / len(list(frames.iterdir()))
        layers.append((calls * operations, calls * median(seconds)))
    return layers


if __name__ == "__main__":
    with bench(__doc__) as b:
        peak = max(operations / seconds for operations, seconds in layers_of(b, "accurate"))
        operations, seconds = map(sum, zip(*layers_of(b, "fast"), strict=True))
        print(f"{operations / 1e9:.2f} GOP a frame in {1000 * seconds:.2f} ms: ", end="")
        print(f"{operations / seconds / peak:.0%} of {peak / 1e12:.2f} TOP/s")
