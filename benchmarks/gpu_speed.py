"""Training on an NVIDIA GPU: `fast` against two of the machine's cores, and a step of the paper's
Mask R-CNN against torchvision's on the same card."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from harness import Bench, bench, load, run
from torchvision_peer import TRAINING_SIZE, build, seconds_a_training_step, training_sample

# The mean of a step's crops, by the recipes in train/recipe.cpp.
GPU_CROPS = 132
CPU_CROPS = 2 * (0.55 * 8 + 0.25 * 5 + 0.2 * 3)
RCNN_PHOTOS = 20


def seconds_a_step(b: Bench, options: Sequence[str | Path], steps: tuple[int, int]) -> float:
    """From two runs of different lengths, so that starting up is left out."""
    seconds = []
    for count in steps:
        out = b.scratch / "run"
        run(b.lyco, "train", *options, "--iterations", str(count), "--out", out, "--overwrite")
        seconds.append(float(load(out / "run.json")["history"]["seconds"]))
    return (seconds[1] - seconds[0]) / (steps[1] - steps[0])


def compare_fast(b: Bench) -> None:
    options: list[str | Path] = ["--train", b.data / "laboro/train.json", "--arch", "fast"]
    gpu = GPU_CROPS / seconds_a_step(b, [*options, "--device", "cuda"], (30, 270))
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:2])
    cpu = CPU_CROPS / seconds_a_step(b, options, (20, 60))
    os.sched_setaffinity(0, cores)
    print(f"fast, crops a second: GPU {gpu:.0f}, two cores {cpu:.0f}, {gpu / cpu:.0f}x")


def random_peer() -> Any:
    model = build("maskrcnn-r50", 1, min_size=800, max_size=TRAINING_SIZE).cuda()
    for name, buffer in model.named_buffers():
        if name.endswith("bn3.weight"):  # Keeps the values of random weights finite.
            buffer.fill_(0.1)
    return model


def compare_mask_rcnn(b: Bench) -> None:
    examples, options = training_sample(b, RCNN_PHOTOS)
    options += ["--init", "random", "--pace", "0.01"]  # Random weights cannot bear the full rate.
    ours = seconds_a_step(b, [*options, "--device", "cuda"], (40, 140))
    print(f"Mask R-CNN, a step: lyco {1000 * ours:.1f} ms")
    for name, bf16 in (("f32", False), ("bf16", True)):
        theirs = seconds_a_training_step(random_peer(), examples, 1e-9, bf16)
        print(f"torchvision in {name}: {1000 * theirs:.1f} ms, {theirs / ours:.2f}x")


if __name__ == "__main__":
    with bench(__doc__, cores=None) as b:
        if torch.cuda.is_available():
            compare_fast(b)
            compare_mask_rcnn(b)
        else:
            print("Skipped: there is no GPU.")
