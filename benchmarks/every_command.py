"""The time and peak memory of every command, on a small input and on one ten times as large."""

import json
import os
import shutil
from collections.abc import Callable
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import cv2
from harness import Bench, bench, load, run
from PIL import Image

Command = list[str | Path]


def pictures(
    b: Bench, name: str, count: int, change: Callable[[Image.Image, int], Image.Image]
) -> Path:
    """A folder of changed photos from tomatod. The name ends in their extension."""
    folder = b.scratch / f"{count}-{name}-files"
    folder.mkdir()
    for i, photo in enumerate(
        islice(cycle(sorted((b.data / "tomatod/train/images").iterdir())), count)
    ):
        file = folder / f"{i}{Path(name).suffix}"
        if i < 20:
            change(Image.open(photo), i).save(file, quality=92, compress_level=3)
        else:
            shutil.copyfile(file.with_stem(str(i % 20)), file)
    return folder


def sized(width: int, height: int) -> Callable[[Image.Image, int], Image.Image]:
    return lambda photo, _: photo.resize((width, width)).crop((0, 0, width, height))


def crowded(b: Bench) -> Callable[[Image.Image, int], Image.Image]:
    """24 by 15 fruit."""
    truth, frame = load(b.data / "laboro/train.json"), Image.new("RGB", (1280, 720))
    files = {image["id"]: image["file_name"] for image in truth["images"]}
    for i, fruit in enumerate([one for one in truth["annotations"] if one["area"] > 8000][:360]):
        x, y, width, height = fruit["bbox"]
        patch = Image.open(b.data / "laboro" / files[fruit["image_id"]]).crop(
            (x - 15, y - 15, x + width + 15, y + height + 15)
        )
        frame.paste(patch.resize((53, 48)), (i % 24 * 53, i // 24 * 48))
    return lambda _photo, _i: frame


def video(b: Bench, count: int) -> Path:
    file = b.scratch / f"{count}.mp4"
    writer = cv2.VideoWriter(str(file), cv2.VideoWriter.fourcc(*"mp4v"), 30, (1280, 720))
    photo = cv2.resize(
        cv2.imread(str(next((b.data / "tomatod/val/images").iterdir()))), (1600, 1600)
    )
    for i in range(count):
        writer.write(photo[i : i + 720, :1280])
    writer.release()
    return file


def labels(b: Bench, copies: int) -> Path:
    truth, file = load(b.data / "laboro/val.json"), b.scratch / f"labels-{copies}/truth.json"
    images, fruit = [], []
    for copy in range(copies):
        (file.parent / str(copy)).parent.mkdir(exist_ok=True)
        (file.parent / str(copy)).symlink_to(b.data / "laboro")
        images += [
            one | {"id": one["id"] + 1000 * copy, "file_name": f"{copy}/{one['file_name']}"}
            for one in truth["images"]
        ]
        fruit += [
            one
            | {
                "id": one["id"] + 10000 * copy,
                "image_id": one["image_id"] + 1000 * copy,
                "score": 0.9,
            }
            for one in truth["annotations"]
        ]
    file.write_text(json.dumps(truth | {"images": images, "annotations": fruit}))
    return file


def cases(b: Bench) -> dict[str, Callable[[int], Command]]:
    """Each gives its command at a scale of 1 or 10. The names say what a scale of 1 is."""

    @cache
    def row(n: int) -> Path:
        run(
            b.lyco,
            "simulate",
            "--out",
            b.scratch / f"row-{n}",
            "--length",
            str(n),
            "--step",
            "150",
            "--seed",
            "9",
        )
        return b.scratch / f"row-{n}"

    @cache
    def truth(n: int) -> Path:
        return labels(b, n)

    def detect(
        name: str, count: int, change: Callable[[Image.Image, int], Image.Image]
    ) -> Callable[[int], Command]:
        return lambda n: ["detect", pictures(b, name, count * n, change), "--overlays", "none"]

    def shards(n: int) -> Command:
        for shard in ("1/2", "2/2"):
            run(
                b.lyco,
                "survey",
                row(n),
                "--shard",
                shard,
                "--out",
                b.scratch / f"shards-{n}" / shard[0],
            )
        return ["merge", b.scratch / f"shards-{n}"]

    def mask_rcnn(n: int) -> Command:
        frames = sorted(b.frames(1).iterdir())[: 2 * n]
        return ["detect", *frames, "--model", os.environ["LYCO_R50"], *quiet]

    quiet = ["--overlays", "none"]
    val = ["--train", str(b.data / "tomatod/train"), "--val", str(b.data / "tomatod/val")]
    return {
        "20 JPEG frames": detect("frames.jpg", 20, sized(1280, 720)),
        "20 PNG frames": detect("frames.png", 20, sized(1280, 720)),
        "20 TIFF frames": detect("frames.tif", 20, sized(1280, 720)),
        "2 photos of 12 megapixels": detect("large.jpg", 2, sized(4000, 3000)),
        "20 images of 20 shapes": detect(
            "mixed.jpg", 20, lambda photo, i: photo.resize((500 + 25 * i, 1000 - 25 * i))
        ),
        "10 frames of 360 fruit": detect("crowded.jpg", 10, crowded(b)),
        "20 frames of video": lambda n: ["detect", video(b, 20 * n), *quiet],
        "1 m of row with depth": lambda n: [
            "detect",
            row(n) / "color",
            "--depth",
            row(n) / "depth",
            "--rig",
            row(n) / "rig.toml",
            "--camera",
            "0930",
            *quiet,
        ],
        "28 frames with overlays": lambda n: ["detect", b.frames(n), "--overlays", "all"],
        "28 frames, accurate": lambda n: ["detect", b.frames(n), "--model", "accurate", *quiet],
        "28 frames, classical": lambda n: ["detect", b.frames(n), "--model", "classical", *quiet],
        "2 frames, Mask R-CNN": mask_rcnn,
        "train, 10 steps": lambda n: ["train", *val, "--iterations", str(10 * n)],
        "convert 65 images to labelme": lambda n: ["data", "convert", truth(n), "--to", "labelme"],
        "convert 65 images to YOLO": lambda n: ["data", "convert", truth(n), "--to", "yolo"],
        "eval 65 images, with its page": lambda n: [
            "eval",
            "--truth",
            truth(n),
            "--predictions",
            truth(n),
        ],
        "simulate 1 m": lambda n: ["simulate", "--length", str(n), "--step", "150"],
        "survey 1 m, with its report": lambda n: ["survey", row(n)],
        "merge that survey": shards,
    }


def main(b: Bench) -> None:
    print(f"{'':32}  small: s     MB  ten times: s     MB")
    for name, command in cases(b).items():
        if os.environ.get("LYCO_CASES", "") not in name:
            continue
        if "R-CNN" in name and "LYCO_R50" not in os.environ:
            continue
        figures = ""
        for scale in (1, 10):
            done = run(b.lyco, *command(scale), "--out", b.scratch / "out")
            shutil.rmtree(b.scratch / "out")
            figures += f"{done.seconds:10.2f}{done.peak_mb:7.0f}    "
        print(f"{name:32}{figures}", flush=True)


if __name__ == "__main__":
    with bench(__doc__) as b:
        main(b)
