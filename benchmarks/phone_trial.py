"""A simulated trial that is filmed by hand, with markers and no lens stated, against its truth.

Both faces of every row are filmed. Set LYCO_ROWS to the number of rows, of six plots each, for each
way of filming. Set LYCO_MASKS to `true` or `model` to measure only that.
"""

import os
from pathlib import Path

import numpy as np
from harness import Bench, bench, run
from scipy.stats import spearmanr
from survey_scores import read_table, score

TRIAL = "--format video --markers --faces both --length 6 --plot-length 1 --step 45 --size 960x540"
WAYS = {
    "square": "--seed 7101",
    "askew": "--seed 7102 --yaw 20 --pitch 8 --blur --rolling-shutter --wind 5",
    "far": "--seed 7103 --distance 850 --fov 60 --daylight",
    "hidden": "--seed 7104 --hidden-markers 0.1",
}
HEADER = "way      plots  NA  count in bounds  bias  kg in bounds  bias  worst  rank  diameter"


def measure(b: Bench, folder: Path, with_model: bool) -> None:
    out = b.scratch / f"{folder.name}-{with_model}"
    masks = [] if with_model else ["--detections", str(folder / "truth/detections.json")]
    options = ["--plots", str(folder / "layout.csv"), "--pictures", "none", *masks]
    command = [str(b.lyco), "survey", str(folder / "videos"), "--out", str(out), *options]
    run(*command, statuses=(0, 3))  # With 3, some plots have no count.

    # A fruit of which a tenth shows has a true mask, though it is not called visible.
    which = "visible" if with_model else "detected"
    fruit = [one for one in read_table(folder / "truth/fruit.csv") if one[which] != "0"]
    plots = read_table(out / "plots.csv")
    rows = []
    for plot in plots:
        grams = [float(one["weight_g"]) for one in fruit if one["plot"] == plot["plot"]]
        if plot["weight_kg"] != "NA":
            rows.append(
                [int(plot["count"]), len(grams), float(plot["weight_kg"]), sum(grams) / 1e3]
            )
    count, true_count, kg, true_kg = np.array(rows).T
    kg_errors = np.abs(kg / true_kg - 1)
    print(
        f"{folder.name:8}{len(plots):6}{len(plots) - len(rows):4}"
        f"{np.sum(np.abs(count - true_count) <= np.maximum(0.05 * true_count, 2)):16}"
        f"{count.sum() / true_count.sum() - 1:+7.1%}{np.sum(kg_errors <= 0.1):13}"
        f"{kg.sum() / true_kg.sum() - 1:+7.1%}{kg_errors.max():7.1%}"
        f"{spearmanr(kg, true_kg).statistic:6.2f}"
        f"{score(folder, out, 'all.json', which).diameter_error_mm:10.2f}",
        flush=True,
    )


def main(b: Bench) -> None:
    rows = os.environ.get("LYCO_ROWS", "2")
    runs = Path(os.environ.get("LYCO_RUNS", b.scratch))
    for masks in os.environ.get("LYCO_MASKS", "true model").split():
        print(f"Masks: {masks}", HEADER, sep="\n")
        for way, options in WAYS.items():
            if not (runs / way / "run.json").exists():
                words = f"--rows {rows} {TRIAL} {options}".split()
                run(b.lyco, "simulate", "--out", runs / way, *words)
            measure(b, runs / way, masks == "model")


if __name__ == "__main__":
    with bench(__doc__) as b:
        main(b)
