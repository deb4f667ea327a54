"""Whole-process mask evaluation of 5,000 images and 100,000 detections, against other scorers.

The truth is Laboro's, repeated; the detections are its polygons moved at random. The others work
out the mask figures alone, and lyco works out all that `lyco eval` prints.
"""

import json
import random
import sys
from pathlib import Path
from statistics import median
from typing import Any

from harness import Bench, bench, load, run
from pycocotools import mask
from scorers import TOOLS

DETECTIONS_AN_IMAGE = 20


def moved(annotation: Any, image: Any, rng: random.Random) -> dict[str, Any]:
    reach = annotation["bbox"][2] * rng.choice([0.02, 0.1, 0.6])
    shift = [rng.gauss(0, reach), rng.gauss(0, reach)]
    polygon = [value + shift[i % 2] for i, value in enumerate(annotation["segmentation"][0])]
    rle = mask.frPyObjects([polygon], image["height"], image["width"])[0]
    return {
        "image_id": image["id"],
        "category_id": annotation["category_id"],
        "segmentation": rle | {"counts": rle["counts"].decode()},
        "score": round(rng.random(), 4),
    }


def write_case(b: Bench, count: int) -> tuple[Path, Path]:
    source = load(b.data / "laboro/train.json")
    by_image: dict[int, list[Any]] = {}
    for annotation in source["annotations"]:
        by_image.setdefault(annotation["image_id"], []).append(annotation)
    originals = [image for image in source["images"] if image["id"] in by_image]
    rng = random.Random(count)
    images, results = [], []
    annotations: list[Any] = []
    for number in range(1, count + 1):
        original = originals[number % len(originals)]
        image = original | {"id": number, "file_name": f"{number}.jpg"}
        images.append(image)
        fruit = by_image[original["id"]]
        for one in fruit:
            annotations.append(one | {"id": len(annotations) + 1, "image_id": number})
        results += [moved(rng.choice(fruit), image, rng) for _ in range(DETECTIONS_AN_IMAGE)]
    truth_file, results_file = b.scratch / "truth.json", b.scratch / "results.json"
    truth_file.write_text(json.dumps(source | {"images": images, "annotations": annotations}))
    results_file.write_text(json.dumps(results))
    return truth_file, results_file


def timed(rounds: int, *command: str | Path) -> tuple[float, float, Any]:
    """The median time, the peak memory, and the JSON on which the output ends."""
    runs = [run(*command) for _ in range(rounds)]
    output = runs[0].output
    figures = json.loads(output if output.startswith("{") else output.splitlines()[-1])
    return median(one.seconds for one in runs), runs[0].peak_mb, figures


def main(b: Bench) -> None:
    truth, results = write_case(b, 5000)
    command: list[str | Path] = [
        b.lyco,
        "eval",
        "--truth",
        truth,
        "--predictions",
        results,
        "--json",
    ]
    seconds, peak_mb, ours = timed(5, *command)
    print(f"{'lyco':18}{seconds:7.2f} s {peak_mb:6.0f} MB")
    for tool in TOOLS:
        scorer = Path(__file__).with_name("scorers.py")
        their_seconds, peak_mb, theirs = timed(
            3 if tool == "hotcoco" else 1, sys.executable, scorer, tool, truth, results
        )
        gap = max(abs(x - y) for x, y in zip(ours["coco"]["segm"], theirs, strict=True))
        print(
            f"{tool:18}{their_seconds:7.2f} s {peak_mb:6.0f} MB "
            f"{their_seconds / seconds:6.1f}x lyco's time; figures within {gap:.0e}"
        )
    write_case(b, 50000)
    larger, peak_mb, _ = timed(3, *command)
    print(
        f"Ten times the input takes lyco {larger / seconds:.1f} times as long, and {peak_mb:.0f} MB"
    )


if __name__ == "__main__":
    with bench(__doc__) as b:
        main(b)
