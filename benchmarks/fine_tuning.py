"""Three minutes on 30 photos of tomatod, from the model that LYCO_FIRST names: one that has not
seen tomatod, such as `first` on the card of `fast`."""

import os
import shutil

from harness import Bench, bench, run

PHOTOS = 30


def main(b: Bench, start: str) -> None:
    source, few = b.data / "tomatod", b.scratch / "few"
    photos = sorted((source / "train/images").iterdir())
    for part in ("images", "labels"):
        (few / "train" / part).mkdir(parents=True)
    for photo in photos[:: len(photos) // PHOTOS][:PHOTOS]:
        for name in (f"train/images/{photo.name}", f"train/labels/{photo.stem}.txt"):
            shutil.copyfile(source / name, few / name)
    shutil.copyfile(source / "data.yaml", few / "data.yaml")
    tuned = b.scratch / "tuned"
    done = run(b.lyco, "train", "--train", few / "train", "--init", start, "--out", tuned)
    print(f"The command took {done.seconds:.0f} s")
    for name, model in (("before", start), ("after", str(tuned)), ("bundled", "fast")):
        options = ["--model", model, "--min-score", "0.05"]
        boxes = b.scores(source / "val", b.detect(source / "val", *options))["coco"]["bbox"]
        masks = b.scores(b.data / "laboro/val.json", b.detect(b.data / "laboro/val", *options))
        print(
            f"{name:8} tomatod/val: box AP50 {boxes[1]:.3f}, AP {boxes[0]:.3f}; laboro/val: mask "
            f"AP {masks['coco']['segm'][0]:.3f}"
        )


if __name__ == "__main__":
    with bench(__doc__) as b:
        if "LYCO_FIRST" in os.environ:
            main(b, os.environ["LYCO_FIRST"])
        else:
            print("Skipped: LYCO_FIRST names no model.")
