"""Fits the weights of the fruit-or-not classifier, for src/lyco/tracking/classifier.cpp.

It is a logistic regression on the tracks of simulated surveys, with true masks and with the bundled
model. A track is a fruit if it is the longest one on a fruit of the near row.
"""

from collections import defaultdict
from pathlib import Path
from statistics import mode

import numpy as np
from harness import Bench, bench
from scipy.optimize import minimize
from scipy.special import expit
from survey_scenes import SCENES, simulated, surveyed, truth_of
from survey_scores import Row, read_table, true_fruit, true_fruit_of

SEEDS = [11, 12]
RIDGE = 0.15
# Any other feature can only speak against a track, whatever the simulator suggests.
# A miss in plain view must weigh much, since false fruit elsewhere may look better than here.
BOUNDS = {
    "constant": (None, 3),
    "found": (0, None),
    "found_in_a_row": (0, None),
    "missed": (None, -1.6),
}


def fruit_of_tracks(run: Path, out: Path, labels: str) -> list[tuple[Row, int]]:
    """Each track with the fruit that most of its views show, or 0. The longest come first."""
    views = read_table(out / "tracks.csv")
    shown = defaultdict(list)
    for view, number in zip(views, true_fruit_of(views, run / "truth" / labels), strict=True):
        shown[view["track"]].append(number)
    tracks = {view["track"]: view for view in views}.values()
    longest_first = sorted(tracks, key=lambda track: -len(shown[track["track"]]))
    return [(track, mode(shown[track["track"]])) for track in longest_first]


def labelled_tracks(run: Path, out: Path, with_model: bool) -> list[tuple[Row, bool]]:
    labels, which = truth_of(with_model)
    waiting = set(true_fruit(run, which))
    labelled = []
    for track, number in fruit_of_tracks(run, out, labels):
        if track["status"] != "behind":
            labelled.append((track, number in waiting))
            waiting.discard(number)
    return labelled


def fit(tracks: list[tuple[Row, bool]], names: list[str]) -> list[float]:
    values = np.array([[float(track[name]) for name in names] for track, _ in tracks])
    is_fruit = np.array([label for _, label in tracks])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = values @ weights
        return (
            np.sum(np.logaddexp(0, odds) - is_fruit * odds) + RIDGE * weights @ weights / 2,
            values.T @ (expit(odds) - is_fruit) + RIDGE * weights,
        )

    bounds = [BOUNDS.get(name, (None, 0)) for name in names]
    return list(minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds).x)


def weights_of(tracks: list[tuple[Row, bool]]) -> dict[str, tuple[float, float]]:
    """Each feature's weight with depth, and without."""
    columns = list(tracks[0][0])
    names = columns[columns.index("constant") :]
    with_depth, without = (
        fit([one for one in tracks if one[0]["with_depth"] == kind], names) for kind in "10"
    )
    return dict(zip(names, zip(with_depth, without, strict=True), strict=True))


def main(b: Bench) -> None:
    tracks = []
    for run in (simulated(b, scene, seed) for scene in SCENES for seed in SEEDS):
        for with_model in (False, True):
            tracks += labelled_tracks(run, surveyed(b, run, with_model), with_model)
    print(f"{'feature':24}{'with depth':>12}{'without':>12}")
    for name, (with_depth, without) in weights_of(tracks).items():
        print(f"{name:24}{with_depth:12.2f}{without:12.2f}")


if __name__ == "__main__":
    with bench(__doc__) as b:
        main(b)
