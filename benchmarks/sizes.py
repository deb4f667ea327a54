"""The error of `lyco detect`'s diameters, given the masks: real apples, and a simulated row."""

import csv
import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import Bench, bench, load, run

CAMERA = "0930"  # The simulated cameras differ only in their height.
KINECT = f"""[[camera]]
name = "{CAMERA}"
width = 1920
height = 1080
fx = 917.12
fy = 916.97
cx = 957.72
cy = 550.79
"""
SEED = "101"


@dataclass(frozen=True)
class Size:
    fruit: str
    true_mm: float
    found_mm: float
    error_mm: float = 0  # As lyco states it.


def table(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file))


def measure(
    b: Bench, folder: Path, masks: Path, rig: Path, key: str
) -> list[tuple[str, dict[str, str]]]:
    """Each sized sighting, with its annotation's `key`."""
    out = b.scratch / "out"
    depth = ["--depth", str(folder / "depth"), "--rig", str(rig), "--camera", CAMERA]
    run(
        b.lyco,
        "detect",
        folder / "color",
        *depth,
        "--detections",
        masks,
        "--out",
        out,
        "--overwrite",
    )
    coco = load(masks)
    names = {image["id"]: image["file_name"].removeprefix("color/") for image in coco["images"]}
    by_image = defaultdict(list)
    for annotation in coco["annotations"]:
        by_image[names[annotation["image_id"]]].append(str(annotation[key]))
    sightings = [(by_image[row["image"]].pop(0), row) for row in table(out / "detections.csv")]
    return [(fruit, row) for fruit, row in sightings if row["diameter_mm"] != "NA"]


def sizes_of(sightings: list[tuple[str, dict[str, str]]], truth: dict[str, float]) -> list[Size]:
    return [
        Size(fruit, truth[fruit], float(row["diameter_mm"]), float(row["diameter_error_mm"]))
        for fruit, row in sightings
    ]


def fused(sizes: Sequence[Size]) -> list[Size]:
    """One size a fruit: its views, weighted by the inverse square of their relative errors."""
    views = defaultdict(list)
    for size in sizes:
        views[size.fruit].append(size)
    return [
        Size(
            fruit,
            seen[0].true_mm,
            statistics.fmean(
                [s.found_mm for s in seen], [(s.found_mm / s.error_mm) ** 2 for s in seen]
            ),
        )
        for fruit, seen in views.items()
    ]


def calibrated(sizes: Sequence[Size]) -> list[Size]:
    """Each size times the factor that removes the bias of all other fruit."""

    def factor(fruit: str) -> float:
        others = [size for size in sizes if size.fruit != fruit]
        return sum(size.true_mm for size in others) / sum(size.found_mm for size in others)

    return [Size(s.fruit, s.true_mm, s.found_mm * factor(s.fruit)) for s in sizes]


def show(name: str, sizes: Sequence[Size]) -> None:
    errors = [size.found_mm - size.true_mm for size in sizes]
    print(
        f"  {name:<38}{len(errors):>5}  bias {statistics.fmean(errors):+5.1f}"
        f"  mean error {statistics.fmean(map(abs, errors)):4.1f}"
        f"  RMS {math.sqrt(statistics.fmean(e * e for e in errors)):4.1f} mm"
    )


def apples(b: Bench) -> None:
    folder = b.data / "apple-rgbd"
    rig = b.scratch / "kinect.toml"
    rig.write_text(KINECT)
    annotations = load(folder / "truth.json")["annotations"]
    truth = {a["fruit"]: a["caliper_mm"] for a in annotations}
    hidden = {a["fruit"] for a in annotations if a["occluded"]}
    sizes = sizes_of(measure(b, folder, folder / "truth.json", rig, "fruit"), truth)
    fruit = [size for size in sizes if not size.fruit.startswith("BALL")]
    print("apple-rgbd, each sighting against calipers")
    show("balls", [size for size in sizes if size not in fruit])
    for state, group in [("as measured", fruit), ("calibrated", calibrated(fruit))]:
        show(f"apples, {state}", group)
        show("  in full view", [size for size in group if size.fruit not in hidden])
        show("  partly hidden", [size for size in group if size.fruit in hidden])


def simulated(b: Bench) -> None:
    row = b.scratch / "row"
    run(b.lyco, "simulate", "--out", row, "--seed", SEED, "--length", "5", "--step", "150")
    truth = {f["fruit"]: float(f["diameter_mm"]) for f in table(row / "truth/fruit.csv")}
    sizes = sizes_of(measure(b, row, row / "truth/near.json", row / "rig.toml", "fruit_id"), truth)
    print("A simulated row, against the sphere of equal volume")
    show("sightings", sizes)
    for low, high in [(0, 0.03), (0.03, 0.1), (0.1, math.inf)]:
        stated = [size for size in sizes if low <= size.error_mm / size.found_mm < high]
        show(f"  stated error from {low:.0%}", stated)
    show("fruit, their views fused", fused(sizes))


if __name__ == "__main__":
    with bench(__doc__) as context:
        apples(context)
        simulated(context)
