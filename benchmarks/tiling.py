"""Recall on laboro/val.json with its photos alone, and laid four by four into large images."""

import json
from typing import Any

from harness import Bench, bench, load, run
from PIL import Image


def lay_out(b: Bench, truth: Any) -> Any:
    """Writes the large images, each of four photos of one size, and returns their labels."""
    (b.scratch / "large").mkdir()
    images: list[Any] = []
    annotations = []
    for size in sorted({(image["width"], image["height"]) for image in truth["images"]}):
        alike = [image for image in truth["images"] if (image["width"], image["height"]) == size]
        for four in zip(*[iter(alike)] * 4, strict=False):
            large = Image.new("RGB", (2 * size[0], 2 * size[1]))
            number = len(images) + 1
            for i, image in enumerate(four):
                corner = i % 2 * size[0], i // 2 * size[1]
                large.paste(Image.open(b.data / "laboro" / image["file_name"]), corner)
                for fruit in truth["annotations"]:
                    if fruit["image_id"] != image["id"]:
                        continue
                    moved = [
                        [v + corner[k % 2] for k, v in enumerate(part)]
                        for part in fruit["segmentation"]
                    ]
                    kept = {key: fruit[key] for key in ("id", "category_id")}
                    annotations.append(kept | {"image_id": number, "segmentation": moved})
            name = f"large/{number}.jpg"
            large.save(b.scratch / name, quality=95)
            images.append(
                {"id": number, "file_name": name, "width": large.width, "height": large.height}
            )
    return truth | {"images": images, "annotations": annotations}


def main(b: Bench) -> None:
    truth = load(b.data / "laboro/val.json")
    large = lay_out(b, truth)
    fruit = {one["id"] for one in large["annotations"]}
    truth["annotations"] = [one for one in truth["annotations"] if one["id"] in fruit]
    photos = {one["image_id"] for one in truth["annotations"]}
    truth["images"] = [image for image in truth["images"] if image["id"] in photos]
    print(f"{len(large['images'])} large images of {len(photos)} photos, with {len(fruit)} fruit")
    for name, labels, folder, tiles in (
        ("alone", truth, b.data / "laboro", "auto"),
        ("large, --tiles off", large, b.scratch, "off"),
        ("large, by default", large, b.scratch, "auto"),
    ):
        file, out = b.scratch / "truth.json", b.scratch / "out"
        file.write_text(json.dumps(labels))
        inputs = [folder / image["file_name"] for image in labels["images"]]
        done = run(
            b.lyco,
            "detect",
            *inputs,
            "--out",
            out,
            "--overwrite",
            "--tiles",
            tiles,
            "--overlays",
            "none",
        )
        at_half = b.scores(file, out)["matches"][1]
        recall, precision = at_half["recall"], at_half["precision"]
        print(f"{name:20}recall {recall:.3f}, precision {precision:.3f}, {done.seconds:.2f} s")


if __name__ == "__main__":
    with bench(__doc__) as b:
        main(b)
