"""Mask R-CNN on ResNet-101 and ResNeXt-101 learns three photos by heart, from random weights."""

import json

from harness import Bench, bench, load, run

PHOTOS = {5, 8, 54}  # Each has three large fruit.


def main(b: Bench) -> None:
    labels = load(b.data / "laboro/val.json")
    labels["images"] = [image for image in labels["images"] if image["id"] in PHOTOS]
    labels["annotations"] = [one for one in labels["annotations"] if one["image_id"] in PHOTOS]
    few = b.scratch / "few.json"
    few.write_text(json.dumps(labels))
    for architecture in ("maskrcnn-r101", "maskrcnn-x101"):
        options = f"--arch {architecture} --init random --classes one --size 128 --iterations 260"
        sets = ["--train", str(few), "--val", str(few), "--images", str(b.data / "laboro")]
        done = run(
            b.lyco,
            "train",
            *sets,
            *options.split(),
            "--threads",
            "1",
            "--out",
            b.scratch / architecture,
        )
        print(architecture, done.output.splitlines()[0])


if __name__ == "__main__":
    with bench(__doc__) as b:
        main(b)
