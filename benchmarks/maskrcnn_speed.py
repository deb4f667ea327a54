"""The trained Mask R-CNN that LYCO_R50 names, in lyco and in torchvision on two cores: frames a
second at the paper's size, mask AP at the model's own, and a step of the paper's training."""

import json
import os
from pathlib import Path
from time import perf_counter

import numpy as np
import torch
from harness import Bench, bench, load, run
from pycocotools import mask as rle
from torchvision_peer import (
    TRAINING_SIZE,
    as_input,
    from_lyco,
    read_pixels,
    seconds_a_training_step,
    training_sample,
)

PEER_FRAMES = 6
STEPS = 4


def compare_inference(b: Bench, path: Path) -> None:
    frames = sorted((b.data / "frames-720p").iterdir())
    model = from_lyco(path, min_size=800, max_size=1333, box_score_thresh=0.5)
    with torch.inference_mode():
        model([as_input(read_pixels(frames[0]))])
        start = perf_counter()
        found = [model([as_input(read_pixels(frame))])[0] for frame in frames[:PEER_FRAMES]]
        theirs = (perf_counter() - start) / PEER_FRAMES
    count = sum(len(one["scores"]) for one in found) / PEER_FRAMES
    print(f"torchvision, warm: {theirs:.2f} s a frame with {count:.1f} fruit")
    for precision in ("f32", "int8"):
        options = ["--size", "1333", "--min-score", "0.5", "--precision", precision]
        out = b.scratch / precision
        ours = run(b.lyco, "detect", *frames, "--model", path, "--out", out, *options)
        seconds = ours.seconds / len(frames)
        count = load(out / "run.json")["totals"]["sightings"] / len(frames)
        print(
            f"lyco's whole process in {precision}: {seconds:.2f} s a frame with {count:.1f} fruit, "
            f"{theirs / seconds:.2f}x; {ours.peak_mb:.0f} MB"
        )


def print_ap(b: Bench, name: str, predictions: Path) -> None:
    scores = b.scores(b.data / "laboro/val.json", predictions)
    print(f"{name}: mask AP {scores['coco']['segm'][0]:.3f}, AP50 {scores['coco']['segm'][1]:.3f}")


def compare_accuracy(b: Bench, path: Path) -> None:
    model = from_lyco(path)
    truth = load(b.data / "laboro/val.json")
    results = []
    for image in truth["images"]:
        with torch.inference_mode():
            (found,) = model([as_input(read_pixels(b.data / "laboro" / image["file_name"]))])
        for mask, score in zip(found["masks"][:, 0] > 0.5, found["scores"].tolist(), strict=True):
            code = rle.encode(np.asfortranarray(mask.byte().numpy()))
            code["counts"] = code["counts"].decode()
            names = {"image_id": image["id"], "category_id": truth["categories"][0]["id"]}
            results.append(names | {"segmentation": code, "score": score})
    (b.scratch / "theirs.json").write_text(json.dumps(results))
    print_ap(b, "torchvision", b.scratch / "theirs.json")
    options = ["--model", str(path), "--min-score", "0.05", "--precision", "int8"]
    run(b.lyco, "detect", b.data / "laboro/val", "--out", b.scratch / "val", *options)
    print_ap(b, "lyco in int8", b.scratch / "val")


def compare_training(b: Bench, path: Path) -> None:
    examples, options = training_sample(b, STEPS)
    model = from_lyco(path, min_size=800, max_size=TRAINING_SIZE)
    theirs = seconds_a_training_step(model, examples, 0.001)

    options += ["--iterations", str(STEPS), "--init", path]
    run(b.lyco, "train", *options, "--out", b.scratch / "run")
    ours = load(b.scratch / "run/run.json")["history"]["seconds"] / STEPS
    print(f"A training step: torchvision {theirs:.2f} s, lyco {ours:.2f} s, {theirs / ours:.2f}x")


if __name__ == "__main__":
    with bench(__doc__) as b:
        if "LYCO_R50" not in os.environ:
            print("Skipped: LYCO_R50 names no trained model.")
        else:
            torch.set_num_threads(2)
            for compare in (compare_inference, compare_accuracy, compare_training):
                compare(b, Path(os.environ["LYCO_R50"]))
