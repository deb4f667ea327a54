"""Scores the output of `lyco survey` against the truth of `lyco simulate`."""

import csv
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness import load
from pycocotools import mask
from scipy.optimize import linear_sum_assignment

Row = dict[str, str]


def read_table(path: Path) -> list[Row]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def box_of(sighting: Row) -> list[float]:
    return [float(sighting[key]) for key in ("x", "y", "width", "height")]


def true_fruit_of(sightings: list[Row], labels: Path) -> list[int]:
    """For each sighting, the fruit whose labelled box it overlaps by half, or else 0."""
    coco = load(labels)
    names = {image["id"]: Path(image["file_name"]).name for image in coco["images"]}
    labelled = defaultdict(list)
    for one in coco["annotations"]:
        labelled[names[one["image_id"]]].append(one)
    ids = []
    for sighting in sightings:
        near = labelled[Path(sighting["image"]).name]
        overlaps = mask.iou([box_of(sighting)], [one["bbox"] for one in near], [0] * len(near))
        found = near and np.max(overlaps) >= 0.5
        ids.append(near[np.argmax(overlaps)]["fruit_id"] if found else 0)
    return ids


def true_fruit(run: Path, which: str) -> dict[int, Row]:
    """Those whose column `which` is not 0, by their numbers."""
    fruit = read_table(run / "truth/fruit.csv")
    return {int(one["fruit"]): one for one in fruit if one[which] != "0"}


@dataclass(frozen=True)
class Score:
    counted: int
    true: int
    identity_f1: float
    fruit_f1: float
    diameter_error_mm: float | None


def score(run: Path, out: Path, labels: str, which: str) -> Score:
    """Pairs counted and true fruit one to one, so that they share the most sightings.

    Identity F1 is trackers' IDF1: of the sightings of true fruit and those of counted fruit, the
    share within pairs. Fruit F1 is the share of the fruit that are paired.
    """
    truth = true_fruit(run, which)
    true = list(truth)
    column = {number: index for index, number in enumerate(true)}
    fruit = read_table(out / "fruit.csv")
    sightings = read_table(out / "sightings.csv")
    ids = true_fruit_of(sightings, run / "truth" / labels)

    shared = np.zeros((len(fruit), len(true)))
    for sighting, number in zip(sightings, ids, strict=True):
        if sighting["status"] == "counted" and number in column:
            shared[int(sighting["fruit"]) - 1, column[number]] += 1
    pairs = [
        (i, j)
        for i, j in zip(*linear_sum_assignment(shared, maximize=True), strict=True)
        if shared[i, j] > 0
    ]
    in_counted = Counter(one["status"] for one in sightings)["counted"]
    in_true = sum(number in column for number in ids)
    errors = [
        abs(float(fruit[i]["diameter_mm"]) - float(truth[true[j]]["diameter_mm"]))
        for i, j in pairs
        if fruit[i]["diameter_mm"] != "NA"
    ]
    return Score(
        counted=len(fruit),
        true=len(true),
        identity_f1=2 * sum(shared[pair] for pair in pairs) / (in_counted + in_true),
        fruit_f1=2 * len(pairs) / (len(fruit) + len(true)),
        diameter_error_mm=float(np.mean(errors)) if errors else None,
    )
