"""`fast` and YOLO11n-seg, each from random weights on laboro/train.json for LYCO_MINUTES (10) on
two cores, and `fast` for half as long."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np
import yolo_peer
from harness import Bench, bench, load, run
from pycocotools import mask as rle

MINUTES = float(os.environ.get("LYCO_MINUTES", "10"))


def predictions_of(yolo: Any, b: Bench) -> Path:
    truth, results = load(b.data / "laboro/val.json"), []
    for image in truth["images"]:
        (found,) = yolo(
            b.data / "laboro" / image["file_name"], conf=0.001, max_det=100, retina_masks=True
        )
        for i, score in enumerate(found.boxes.conf.tolist()):
            code = rle.encode(np.asfortranarray(found.masks.data[i].byte().numpy()))
            code["counts"] = code["counts"].decode()
            category = truth["categories"][int(found.boxes.cls[i])]["id"]
            results.append(
                {
                    "image_id": image["id"],
                    "category_id": category,
                    "segmentation": code,
                    "score": score,
                }
            )
    (b.scratch / "theirs.json").write_text(json.dumps(results))
    return b.scratch / "theirs.json"


def show(b: Bench, name: str, predictions: Path) -> None:
    one, three = (
        b.scores(b.data / "laboro/val.json", predictions, classes)["coco"]["segm"][0]
        for classes in ("one", "labels")
    )
    print(f"{name:28}mask AP {one:.3f}, in three classes {three:.3f}", flush=True)


def main(b: Bench) -> None:
    train, val = b.data / "laboro/train.json", b.data / "laboro/val.json"
    run(b.lyco, "data", "convert", train, "--to", "yolo", "--out", b.scratch / "labels")
    # A YOLO run validates once at its end, here on one photo.
    (b.scratch / "labels/one.txt").write_text(
        str(next((b.scratch / "labels/images").rglob("*.jpg")))
    )
    names = [category["name"] for category in load(train)["categories"]]
    data = b.scratch / "labels/peer.yaml"
    data.write_text(json.dumps({"train": "images", "val": "one.txt", "names": names}))
    yolo = yolo_peer.train("yolo11n-seg", data, MINUTES, b.scratch)
    show(b, f"YOLO11n-seg, {MINUTES:g} minutes", predictions_of(yolo, b))
    for minutes in (MINUTES / 2, MINUTES):
        out = b.scratch / f"fast-{minutes}"
        run(
            b.lyco,
            "train",
            "--train",
            train,
            "--val",
            val,
            "--arch",
            "fast",
            "--minutes",
            str(minutes),
            "--out",
            out,
        )
        show(
            b,
            f"fast, {minutes:g} minutes",
            b.detect(b.data / "laboro/val", "--model", out, "--min-score", "0.05"),
        )


if __name__ == "__main__":
    with bench(__doc__) as b:
        main(b)
