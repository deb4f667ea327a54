"""Training on an NVIDIA GPU: `fast` against two of the machine's cores, and a step of the paper's
Mask R-CNN against torchvision's on the same card."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import torch
from harness import Bench, bench, load, run
from PIL import Image, ImageDraw
from torchvision_peer import as_input, build, read_pixels

# The mean of a step's crops, by the recipes in train/recipe.cpp.
GPU_CROPS = 132
CPU_CROPS = 2 * (0.55 * 8 + 0.25 * 5 + 0.2 * 3)
RCNN_PHOTOS = 20
RCNN_SIZE = 1066  # Laboro's photos at the paper's short side of 800.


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


def targets_of(image: dict[str, Any], truth: dict[str, Any]) -> dict[str, torch.Tensor]:
    fruit = [one for one in truth["annotations"] if one["image_id"] == image["id"]]
    masks = []
    for one in fruit:
        mask = Image.new("L", (image["width"], image["height"]))
        for polygon in one["segmentation"]:
            ImageDraw.Draw(mask).polygon(polygon, fill=1)
        masks.append(np.array(mask))
    boxes = torch.tensor([one["bbox"] for one in fruit])
    boxes[:, 2:] += boxes[:, :2]
    labels = torch.ones(len(fruit), dtype=torch.int64)
    targets = {"boxes": boxes, "masks": torch.from_numpy(np.stack(masks)), "labels": labels}
    return {name: tensor.cuda() for name, tensor in targets.items()}


def torchvision_step(b: Bench, truth: dict[str, Any], bf16: bool) -> float:
    """Warm, with the photos and their targets already on the card."""
    model = build("maskrcnn-r50", 1, min_size=800, max_size=RCNN_SIZE).cuda().train()
    learnt = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.SGD(learnt, lr=1e-9, momentum=0.9, weight_decay=0.001)
    for name, buffer in model.named_buffers():
        if name.endswith("bn3.weight"):  # Keeps the values of random weights finite.
            buffer.fill_(0.1)
    photos = [
        (as_input(read_pixels(b.data / "laboro" / one["file_name"])).cuda(), targets_of(one, truth))
        for one in truth["images"]
    ]
    rounds = []
    for _ in range(3):
        start = perf_counter()
        for pixels, targets in photos:
            optimiser.zero_grad()
            with torch.autocast("cuda", torch.bfloat16, enabled=bf16):
                losses = model([pixels], [targets])
            sum(losses.values()).backward()
            optimiser.step()
        torch.cuda.synchronize()
        rounds.append(perf_counter() - start)
    return rounds[-1] / len(photos)


def compare_mask_rcnn(b: Bench) -> None:
    truth = load(b.data / "laboro/train.json")
    truth["images"] = truth["images"][:: len(truth["images"]) // RCNN_PHOTOS]
    chosen = {image["id"] for image in truth["images"]}
    truth["annotations"] = [one for one in truth["annotations"] if one["image_id"] in chosen]
    (b.scratch / "few.json").write_text(json.dumps(truth))
    options = f"--arch maskrcnn-r50 --init random --recipe paper --classes one --size {RCNN_SIZE}"
    options += " --pace 0.01"  # Random weights would not bear the full rate.
    files: list[str | Path] = ["--train", b.scratch / "few.json", "--images", b.data / "laboro"]
    ours = seconds_a_step(b, [*options.split(), *files, "--device", "cuda"], (40, 140))
    print(f"Mask R-CNN, a step: lyco {1000 * ours:.1f} ms")
    for name, bf16 in (("f32", False), ("bf16", True)):
        theirs = torchvision_step(b, truth, bf16)
        print(f"torchvision in {name}: {1000 * theirs:.1f} ms, {theirs / ours:.2f}x")


if __name__ == "__main__":
    with bench(__doc__, cores=None) as b:
        if torch.cuda.is_available():
            compare_fast(b)
            compare_mask_rcnn(b)
        else:
            print("Skipped: there is no GPU.")
