"""Checks lyco against the tools that define its formats: pycocotools and labelme."""

import json
import random
import sys
from pathlib import Path

from harness import Bench, bench, load, quietly, run
from labelme._label_file import read_label_file
from loguru import logger
from pycocotools.coco import COCO
from scorers import coco_figures


def figures_agree(b: Bench) -> bool:
    truth = b.data / "formats/coco-eval/instances_val2014_100.json"
    worst = 0.0
    for kind in ("segm", "bbox"):
        results = truth.with_name(f"instances_val2014_fake{kind}100_results.json")
        ours = json.loads(
            run(b.lyco, "eval", "--truth", truth, "--predictions", results, "--json").output
        )
        theirs = coco_figures("pycocotools", str(truth), str(results), kind)
        worst = max(worst, *(abs(x - y) for x, y in zip(ours["coco"][kind], theirs, strict=True)))
    print(f"24 COCO figures: the largest difference from pycocotools is {worst:.1e}")
    return worst < 1e-9


def masks_agree(b: Bench, source: Path) -> bool:
    # lyco writes a crowd's mask as run lengths, which shows how it filled the polygon.
    labels = load(source)
    for annotation in labels["annotations"]:
        annotation["iscrowd"] = 1
    crowds = b.scratch / f"crowds-{source.name}"
    filled = b.scratch / f"filled-{source.name}"
    crowds.write_text(json.dumps(labels))
    run(b.lyco, "data", "convert", crowds, "--to", "coco", "--out", filled)
    with quietly():
        coco = COCO(source)
    theirs = [
        coco.annToRLE(one)["counts"].decode()
        for image in sorted(coco.imgs)
        for one in coco.imgToAnns[image]
    ]
    ours = [annotation["segmentation"]["counts"] for annotation in load(filled)["annotations"]]
    equal: int = sum(x == y for x, y in zip(ours, theirs, strict=True))
    print(f"{source.name}: {equal} of {len(theirs)} polygon masks equal pycocotools'")
    return equal == len(theirs)


def write_tangles(path: Path) -> Path:
    """Polygons that cross themselves and the image's edges."""
    rng = random.Random(1)
    annotations = []
    for number in range(5000):
        points = [
            round(rng.uniform(-30, 90), rng.randrange(3)) for _ in range(rng.randrange(3, 9) * 2)
        ]
        polygon = [20.3, 20.3, 30.7, 21.1, 25.2, 31.9, *points]
        annotations.append(
            {"id": number, "image_id": 1, "category_id": 1, "segmentation": [polygon]}
        )
    images = [{"id": 1, "width": 64, "height": 48}]
    path.write_text(
        json.dumps(
            {"images": images, "categories": [{"id": 1, "name": "t"}], "annotations": annotations}
        )
    )
    return path


def labelme_opens_proposals(b: Bench) -> bool:
    out, folder = b.scratch / "out", b.scratch / "labelme"
    run(b.lyco, "detect", b.data / "laboro/val", "--out", out, "--overlays", "none")
    run(b.lyco, "data", "convert", out / "detections.json", "--to", "labelme", "--out", folder)
    logger.disable("labelme")
    files = [read_label_file(filename=str(path)) for path in folder.glob("*.json")]
    fruit = sum(len({shape["group_id"] or id(shape) for shape in file.shapes}) for file in files)
    wanted = len(load(out / "detections.json")["annotations"])
    print(f"labelme's loader opens {len(files)} files with {fruit} of {wanted} proposals")
    return fruit == wanted


if __name__ == "__main__":
    with bench(__doc__) as b:
        sources = [
            b.data / "laboro/train.json",
            b.data / "laboro/val.json",
            write_tangles(b.scratch / "tangles.json"),
        ]
        results = [
            figures_agree(b),
            *(masks_agree(b, source) for source in sources),
            labelme_opens_proposals(b),
        ]
    sys.exit(0 if all(results) else 1)
