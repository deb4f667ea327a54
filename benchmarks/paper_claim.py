"""The paper's claim, on simulated rows: a network trained on near-row labels learns to ignore the
row behind, and the depth filter adds precision and costs recall."""

import csv
from pathlib import Path

from harness import Bench, bench, run

ITERATIONS = "300"
LABELS = {"near-row labels": "near.json", "all-fruit labels": "all.json"}


def simulate(b: Bench, seed: int, length_m: int) -> Path:
    """The step is an image's width, so hardly a fruit of the near row shows twice."""
    out = b.scratch / f"run{seed}"
    options = ["--seed", str(seed), "--length", str(length_m), "--step", "700"]
    run(b.lyco, "simulate", "--out", out, *options)
    return out


def main(b: Bench) -> None:
    train, val, test = simulate(b, 101, 20), simulate(b, 102, 4), simulate(b, 103, 20)
    models = ["--model", "not fine-tuned=fast"]
    for name, file in LABELS.items():
        labels = ["--train", str(train / "truth" / file), "--val", str(val / "truth" / file)]
        out = b.scratch / Path(file).stem
        run(b.lyco, "train", *labels, "--classes", "one", "--iterations", ITERATIONS, "--out", out)
        models += ["--model", f"{name}={out / 'model.safetensors'}"]

    study = b.scratch / "study"
    depth = ["--depth", str(test / "depth"), "--rig", str(test / "rig.toml")]
    run(b.lyco, "compare", "--truth", test / "truth/near.json", *models, *depth, "--out", study)
    print("On near-row truth at IoU 0.5    hits  false  missed  precision  recall      F1")
    with (study / "one_class.csv").open() as table:
        for row in csv.DictReader(table):
            if row["camera"] == "all" and row["iou"] == "0.5":
                name = row["model"] + (" + depth" if row["depth_filter"] == "1" else "")
                print(
                    f"{name:30}{row['tp']:>6}{row['fp']:>7}{row['fn']:>8}"
                    f"{row['precision']:>11}{row['recall']:>8}{row['f1']:>8}"
                )


if __name__ == "__main__":
    with bench(__doc__) as b:
        main(b)
