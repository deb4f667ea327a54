"""`lyco survey` on simulated 20 m rows, beside summed counts and line counting with ByteTrack.

Every trolley waits twice, backs up twice, slips and reports noisy positions. Rendering takes most
of the time: set LYCO_RUNS to a folder in which to keep the runs.
"""

import os
from pathlib import Path

from harness import Bench, bench, run
from survey_peers import frames_by_camera, line_count, summed
from survey_scores import score

STEPS_MM = [20, 100, 250]
TROLLEY = ["--waits", "2", "--reversals", "2", "--slip", "0.03", "--position-noise", "10"]
RIGS = {
    "paper": ["--rig", "paper", *TROLLEY],
    "overlapping": ["--rig", "overlapping", *TROLLEY],
    "video": ["--format", "video", "--waits", "2", "--reversals", "2"],
}
HEADER = (
    "rig          step  fruit       lyco     summed  ByteTrack    IDF1  fruit F1  diameter  sized"
)


def simulated(b: Bench, rig: str, step_mm: int) -> Path:
    seed = 1000 * (1 + list(RIGS).index(rig)) + step_mm
    folder = Path(os.environ.get("LYCO_RUNS", b.scratch)) / f"{rig}-{step_mm}-{seed}"
    if not (folder / "run.json").exists():
        options = ["--length", "20", "--step", str(step_mm), "--seed", str(seed), *RIGS[rig]]
        run(b.lyco, "simulate", "--out", folder, *options)
    return folder


def measure(b: Bench, rig: str, step_mm: int, with_model: bool) -> None:
    folder, out = simulated(b, rig, step_mm), b.scratch / "out"
    source = folder / "row.mp4" if rig == "video" else folder
    masks = [] if with_model else ["--detections", str(folder / "truth/detections.json")]
    run(b.lyco, "survey", source, "--out", out, "--overwrite", "--pictures", "none", *masks)
    found = score(
        folder, out, *(("all.json", "visible") if with_model else ("detections.json", "detected"))
    )
    cameras = frames_by_camera(folder, out)
    counts = [found.counted, summed(cameras), line_count(cameras, found.true)]
    error_mm = found.diameter_error_mm
    print(
        f"{rig:12}{step_mm:5}{found.true:7}"
        + "".join(f"{count / found.true - 1:+11.1%}" for count in counts)
        + f"{found.identity_f1:8.3f}{found.fruit_f1:10.3f}"
        + (f"{error_mm:10.2f}{found.sized:7.0%}" if error_mm else ""),
        flush=True,
    )


def main(b: Bench) -> None:
    for with_model, title in [
        (False, "True masks, a tenth missed and some false; against fruit detected at least once"),
        (True, "The bundled model; against visible fruit"),
    ]:
        print(title, HEADER, sep="\n")
        for rig in RIGS:
            for step_mm in STEPS_MM:
                measure(b, rig, step_mm, with_model)


if __name__ == "__main__":
    with bench(__doc__) as b:
        main(b)
