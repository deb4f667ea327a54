"""The exported models in ONNX Runtime and OpenVINO, against lyco's f32 path on laboro/val."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import openvino as ov
from harness import Bench, bench, load, run
from PIL import Image, ImageOps
from pycocotools import mask as rle


def pasted(mask: Any, box: Any, image: Any) -> Any:
    left, top, right, bottom = box.astype(int)
    whole = np.zeros(image.shape[:2], np.uint8, order="F")
    whole[top:bottom, left:right] = (
        np.asarray(
            Image.fromarray(mask).resize((right - left, bottom - top), Image.Resampling.BILINEAR)
        )
        > 0.5
    )
    return rle.encode(whole)


def compare(find: Callable[[Any], Any], folder: Path, ours: Any) -> str:
    by_image = defaultdict(list)
    for fruit in ours["annotations"]:
        by_image[fruit["image_id"]].append(fruit)
    theirs, pairs = 0, []
    for entry in ours["images"]:
        image, fruit = np.asarray(Image.open(folder / entry["file_name"])), by_image[entry["id"]]
        boxes, scores, _, masks = find(image)
        theirs += len(scores)
        for box, score, mask in zip(boxes, scores, masks, strict=True):
            overlaps = rle.iou(
                [one["segmentation"] for one in fruit], [pasted(mask, box, image)], [0]
            )
            if fruit and overlaps.max() > 0.5:
                pairs.append((overlaps.max(), abs(fruit[overlaps.argmax()]["score"] - score)))
    overlaps, errors = np.transpose(pairs)
    return (
        f"{theirs} fruit against {len(ours['annotations'])}, {len(pairs)} shared; "
        f"mean mask IoU {overlaps.mean():.3f}, scores within {errors.max():.1e}"
    )


def main(b: Bench, model: str) -> None:
    file, folder = b.scratch / f"{model}.onnx", b.scratch / model
    run(b.lyco, "export", model, "--out", file)
    session = onnxruntime.InferenceSession(file)
    size = int(session.get_modelmeta().custom_metadata_map["size"])
    folder.mkdir()
    for photo in (b.data / "laboro/val").iterdir():
        ImageOps.contain(Image.open(photo), (size, size)).save(folder / f"{photo.stem}.bmp")
    ours = load(b.detect(folder, "--model", model, "--precision", "f32") / "detections.json")
    compiled = ov.Core().compile_model(file, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    print(
        model,
        "in ONNX Runtime:",
        compare(lambda rgb: session.run(None, {"image": rgb}), folder, ours),
    )
    print(model, "in OpenVINO:", compare(lambda rgb: compiled(rgb).to_tuple(), folder, ours))


if __name__ == "__main__":
    with bench(__doc__) as b:
        for model in ("fast", "accurate"):
            main(b, model)
