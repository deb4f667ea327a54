"""`lyco survey` on simulated rows, beside summed counts and trackers with a counting line.

LYCO_SEEDS names the seeds. The tracker was tuned, and its classifier fitted, on 11 and 12.
"""

import os

from harness import Bench, bench
from survey_peers import frames_by_camera, peer_counts, summed
from survey_scenes import SCENES, simulated, surveyed, truth_of
from survey_scores import score

HEADER = (
    "scene    seed  fruit       lyco     summed  ByteTrack   BoT-SORT    IDF1  fruit F1  diameter"
)


def measure(b: Bench, scene: str, seed: int, with_model: bool) -> None:
    folder = simulated(b, scene, seed)
    out = surveyed(b, folder, with_model)
    found = score(folder, out, *truth_of(with_model))
    cameras = frames_by_camera(folder, out)
    counts = [found.counted, summed(cameras), *peer_counts(folder, cameras, found.true)]
    print(
        f"{scene:8}{seed:5}{found.true:7}"
        + "".join(f"{count / found.true - 1:+11.1%}" for count in counts)
        + f"{found.identity_f1:8.3f}{found.fruit_f1:10.3f}"
        + (f"{found.diameter_error_mm:10.2f}" if found.diameter_error_mm else ""),
        flush=True,
    )


def main(b: Bench) -> None:
    for with_model, title in [
        (False, "True masks, a tenth missed and some false; against fruit detected at least once"),
        (True, "The bundled model; against visible fruit"),
    ]:
        print(title, HEADER, sep="\n")
        for scene in SCENES:
            for seed in os.environ.get("LYCO_SEEDS", "21").split():
                measure(b, scene, int(seed), with_model)


if __name__ == "__main__":
    with bench(__doc__) as b:
        main(b)
