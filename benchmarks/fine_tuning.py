"""What the default three minutes on another farm's boxes teach `fast`, and what it forgets."""

from harness import Bench, bench, load, run


def main(b: Bench) -> None:
    sides, tuned = b.scratch / "sides", b.scratch / "tuned"
    run(b.lyco, "data", "split", b.data / "unseen/led.json", "--out", sides)
    done = run(b.lyco, "train", "--train", sides / "train.json", "--out", tuned)
    print(f"The command took {done.seconds:.0f} s")
    for name, model in (("before", "fast"), ("after", str(tuned))):
        photos = [
            b.data / "unseen" / one["file_name"] for one in load(sides / "val.json")["images"]
        ]
        out = b.scratch / "found"
        run(b.lyco, "detect", *photos, "--model", model, "--out", out, "--overwrite")
        counts = b.scores(sides / "val.json", out)["counts"]
        options = ["--model", model, "--min-score", "0.05"]
        run(b.lyco, "detect", *photos, *options, "--out", out, "--overwrite")
        boxes = b.scores(sides / "val.json", out)["coco"]["bbox"]
        masks = b.scores(b.data / "laboro/val.json", b.detect(b.data / "laboro/val", *options))
        print(
            f"{name:8} unseen/led: box AP50 {boxes[1]:.3f}, count "
            f"{counts['counted'] / counts['labelled'] - 1:+.0%}; laboro/val: mask AP "
            f"{masks['coco']['segm'][0]:.3f}"
        )


if __name__ == "__main__":
    with bench(__doc__) as b:
        main(b)
