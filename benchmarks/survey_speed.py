"""What geometry and merging cost beside detection, and how a survey grows with its frames."""

import csv
import resource
from pathlib import Path

from harness import Bench, bench, run
from survey_scores import read_table

SMALL_CAMERA = """[[camera]]
name = "{height}"
width = 320
height = 180
fx = 230.0
fy = 230.0
cx = 159.5
cy = 89.5
position_mm = [0, 0, {height}]
foreground_mm = 900
"""


def survey(b: Bench, folder: Path, *options: str | Path) -> tuple[float, float]:
    """Returns the processor's seconds and the peak memory in MB."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    finished = run(b.lyco, "survey", folder, "--out", b.scratch / "out", "--overwrite", *options)
    return used() - before, finished.peak_mb


def share_of_geometry(b: Bench) -> None:
    """With a score cut of 1 there are no fruit, so only decoding and the network are left. All
    else counts against geometry here: the masks' network, the tables and the report too."""
    folder = b.scratch / "short"
    run(b.lyco, "simulate", "--out", folder, "--length", "6", "--rig", "overlapping")
    options = ["--pictures", "none", "--threads", "1"]
    whole, bare = (
        min(survey(b, folder, *options, *cut)[0] for _ in range(2))
        for cut in ([], ["--min-score", "1"])
    )
    frames = len(read_table(folder / "frames.csv"))
    print(
        f"Decoding and the network: {1000 * bare / frames:.1f} ms a frame. "
        f"All else adds {whole / bare - 1:.0%}."
    )


def growth(b: Bench) -> None:
    """One row of small pictures with true masks, listed under many names, so that decoding and
    detection hide little."""
    folder, rig = b.scratch / "row", b.scratch / "rig.toml"
    rig.write_text("".join(SMALL_CAMERA.format(height=height) for height in (1100, 1400)))
    run(b.lyco, "simulate", "--out", folder, "--length", "20", "--rig", rig)
    row = read_table(folder / "frames.csv")
    for frames in (10_000, 100_000):
        with (folder / "frames.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, row[0].keys())
            writer.writeheader()
            writer.writerows(row[i % len(row)] | {"row": i // len(row)} for i in range(frames))
        seconds, peak_mb = survey(b, folder, "--detections", folder / "truth/near.json")
        sightings = sum(int(one["count"]) for one in read_table(b.scratch / "out/images.csv"))
        print(
            f"{frames:7} frames, {sightings:8} sightings: "
            f"{1000 * seconds / frames:.2f} ms a frame, {peak_mb:.0f} MB",
            flush=True,
        )


if __name__ == "__main__":
    with bench(__doc__) as b:
        share_of_geometry(b)
        growth(b)
