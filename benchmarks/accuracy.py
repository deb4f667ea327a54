"""The bundled models on laboro/val.json at each precision, scored by pycocotools."""

import json
from itertools import product
from pathlib import Path
from typing import Any

from harness import Bench, bench, load, models_to_score, quietly, run
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from scorers import coco_figures

SETTINGS = [
    ("default", "auto", {}),
    ("held to AVX2", "auto", {"ONEDNN_MAX_CPU_ISA": "AVX2"}),
    ("bf16", "bf16", {}),
    ("f32", "f32", {}),
]


def detect(b: Bench, truth: Any, options: list[str], env: dict[str, str]) -> list[Any]:
    """Returns a results list with the truth's ids."""
    out = b.scratch / "out"
    run(
        b.lyco,
        "detect",
        b.data / "laboro/val",
        "--out",
        out,
        "--overlays",
        "none",
        *options,
        env=env,
    )
    found = load(out / "detections.json")
    image_ids = {Path(image["file_name"]).name: image["id"] for image in truth["images"]}
    class_ids = {category["name"]: category["id"] for category in truth["categories"]}
    images = {image["id"]: image_ids[image["file_name"]] for image in found["images"]}
    classes = {category["id"]: class_ids[category["name"]] for category in found["categories"]}
    return [
        one | {"image_id": images[one["image_id"]], "category_id": classes[one["category_id"]]}
        for one in found["annotations"]
    ]


def as_one_class(annotations: list[Any]) -> list[Any]:
    return [annotation | {"category_id": 1} for annotation in annotations]


def f1(truth_file: Path, results: list[Any], least_span: float) -> float:
    """At mask IoU 0.5, for fruit that span this share of the image. pycocotools ignores what lies
    outside an area range in just the way that near-fruit F1 ignores small fruit, so each object's
    span goes in place of its area."""
    with quietly():
        truth = COCO(truth_file)
        found = truth.loadRes(as_one_class(results))
        for annotation in [*truth.anns.values(), *found.anns.values()]:
            image = truth.imgs[annotation["image_id"]]
            annotation["area"] = max(annotation["bbox"][2:]) / max(image["width"], image["height"])
        evaluation = COCOeval(truth, found, "segm")
        evaluation.params.iouThrs = [0.5]
        evaluation.params.areaRng = [[least_span, 2]]
        evaluation.evaluate()
    images = [image for image in evaluation.evalImgs if image]
    hits = sum(((image["dtMatches"] > 0) & ~image["dtIgnore"]).sum() for image in images)
    counted = sum((~image["dtIgnore"]).sum() for image in images)
    labelled = sum((image["gtIgnore"] == 0).sum() for image in images)
    return float(2 * hits / (counted + labelled))


def main(b: Bench) -> None:
    truth_file, merged_file = b.data / "laboro/val.json", b.scratch / "one-class.json"
    truth = load(truth_file)
    merged_file.write_text(json.dumps(truth | {"annotations": as_one_class(truth["annotations"])}))
    print(" " * 26 + "  ran in  mask AP   AP50  3-class AP  near F1  all F1")
    for model, (name, precision, env) in product(models_to_score(), SETTINGS):
        options = ["--model", model, "--precision", precision]
        low = detect(b, truth, [*options, "--min-score", "0.05"], env)
        cut = detect(b, truth, options, env)
        ran_in = load(b.scratch / "out/run.json")["settings"]["precision"]
        ap, ap50, *_ = coco_figures("pycocotools", str(merged_file), as_one_class(low))
        class_ap = coco_figures("pycocotools", str(truth_file), low)[0]
        print(
            f"{model:10}{name:16}{ran_in:>8}{ap:9.3f}{ap50:7.3f}{class_ap:12.3f}"
            f"{f1(merged_file, cut, 0.05):9.3f}{f1(merged_file, cut, 0):8.3f}"
        )


if __name__ == "__main__":
    with bench(__doc__) as b:
        main(b)
