"""The trained Mask R-CNN that LYCO_R50 names, in lyco and in torchvision on two cores: frames a
second at the paper's size, mask AP at the model's own, and a step of the paper's training."""

import json
import os
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import torch
from harness import Bench, bench, load, run
from pycocotools import mask as rle
from torchvision_peer import as_input, from_lyco, read_pixels

PEER_FRAMES = 6
STEPS = 4
TRAINING_SIZE = 1066  # Laboro's photos at the paper's short side of 800.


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


def targets_of(image: dict[str, Any], truth: dict[str, Any]) -> dict[str, torch.Tensor]:
    fruit = [one for one in truth["annotations"] if one["image_id"] == image["id"]]
    size = image["height"], image["width"]
    codes = [rle.merge(rle.frPyObjects(one["segmentation"], *size)) for one in fruit]
    boxes = torch.from_numpy(rle.toBbox(codes)).float()
    boxes[:, 2:] += boxes[:, :2]
    masks = torch.from_numpy(rle.decode(codes)).permute(2, 0, 1).contiguous()
    return {"boxes": boxes, "masks": masks, "labels": torch.ones(len(fruit), dtype=torch.int64)}


def compare_training(b: Bench, path: Path) -> None:
    truth = load(b.data / "laboro/train.json")
    truth["images"] = truth["images"][:: len(truth["images"]) // STEPS][:STEPS]
    chosen = {image["id"] for image in truth["images"]}
    truth["annotations"] = [one for one in truth["annotations"] if one["image_id"] in chosen]
    (b.scratch / "few.json").write_text(json.dumps(truth))

    model = from_lyco(path, min_size=800, max_size=TRAINING_SIZE).train()
    learnt = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.SGD(learnt, lr=0.001, momentum=0.9, weight_decay=0.001)
    seconds = []
    for image in truth["images"][:1] + truth["images"]:
        pixels = as_input(read_pixels(b.data / "laboro" / image["file_name"]))
        targets = targets_of(image, truth)
        start = perf_counter()
        optimiser.zero_grad()
        sum(model([pixels], [targets]).values()).backward()
        optimiser.step()
        seconds.append(perf_counter() - start)
    theirs = sum(seconds[1:]) / STEPS

    options = f"--arch maskrcnn-r50 --recipe paper --classes one --size {TRAINING_SIZE}".split()
    options += ["--iterations", str(STEPS), "--images", str(b.data / "laboro"), "--init", str(path)]
    run(b.lyco, "train", "--train", b.scratch / "few.json", "--out", b.scratch / "run", *options)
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
