"""The simulated runs on which surveys are fitted and measured.

Rendering takes most of the time: set LYCO_RUNS to a folder in which to keep the runs.
"""

import os
from pathlib import Path

from harness import Bench, run

TROLLEY = "--waits 1 --reversals 1 --slip 0.03 --position-noise 10"
VIDEO = "--format video --fps 15"
SCENES = {
    "mount": f"{TROLLEY} --length 5 --step 120 --rig overlapping --cameras 0930,1180,1430"
    " --mount-error 10",
    "paper": f"{TROLLEY} --length 8 --step 250 --cameras 0930,1630 --mount-error 10",
    "dense": f"{TROLLEY} --length 3 --step 25 --cameras 1630",
    "single": "--length 3 --step 120 --cameras 0930,1630 --single-row --faces both --mount-error 4",
    "twice": "--length 3 --cameras 1630 --passes 2 --zero-shift 400 --position-noise 5",
    "plain": f"{VIDEO} --length 3 --step 20 --waits 1",
    "yaw": f"{VIDEO} --length 3 --step 20 --yaw 33 --pitch 10 --rolling-shutter --blur --wind 8",
    "fish": f"{VIDEO} --length 3 --step 30 --fisheye --fov 120 --daylight --yaw -15",
    "zoom": f"{VIDEO} --length 3 --step 20 --fov 35 --distance 1100 --roll 90",
    "back": f"{VIDEO} --length 2.5 --step 30 --walk back --daylight --wind 5",
    "sweep": f"{VIDEO} --length 2 --step 30 --walk sweep --fov 80 --barrel -0.12",
    "turn": f"{VIDEO} --length 3 --step 25 --walk turn --rolling-shutter",
    "coarse": "--format video --length 6 --step 200",
}


def simulated(b: Bench, scene: str, seed: int) -> Path:
    folder = Path(os.environ.get("LYCO_RUNS", b.scratch)) / f"{scene}-{seed}"
    if not (folder / "run.json").exists():
        run(b.lyco, "simulate", "--out", folder, "--seed", str(seed), *SCENES[scene].split())
    return folder


def surveyed(b: Bench, folder: Path, with_model: bool) -> Path:
    """Without the model, the detections are the true masks, a tenth missed and some false."""
    out = b.scratch / f"{folder.name}-{'model' if with_model else 'masks'}"
    source = folder / "row.mp4" if (folder / "row.mp4").exists() else folder
    masks = [] if with_model else ["--detections", str(folder / "truth/detections.json")]
    # With status 3 a plot has no count, but its tracks are still there to be scored.
    options = ["--pictures", "none", "--tracks", *masks]
    run(b.lyco, "survey", source, "--out", out, *options, statuses=(0, 3))
    return out


def truth_of(with_model: bool) -> tuple[str, str]:
    """The file of labels, and the column of fruit.csv that says which fruit are to be counted."""
    return ("all.json", "visible") if with_model else ("detections.json", "detected")
