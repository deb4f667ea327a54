"""Other ways to count the sightings of a survey.

All get lyco's own detections without the row behind, so of a video those in its keyframes. Where
cameras overlap, each keeps the band of the row to which it is nearest, so that none counts a fruit
once for each camera.
"""

import tomllib
import warnings
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import supervision as sv
from survey_scores import box_of, read_table
from ultralytics.engine.results import Boxes as ScoredBoxes
from ultralytics.trackers.bot_sort import BOTSORT
from ultralytics.utils import YAML, IterableSimpleNamespace
from ultralytics.utils.checks import check_yaml

DISTANCE_MM = 500
SIZE = (1280, 720)
Frames = dict[str, list[list[float]]]  # One camera's boxes, by their images' names.
Tracked = Iterator[tuple[int, np.ndarray]]  # Frame by frame, each box's track and corners.


def frames_by_camera(run: Path, out: Path) -> list[Frames]:
    boxes = defaultdict(list)
    for sighting in read_table(out / "sightings.csv"):
        if sighting["status"] != "behind":
            boxes[sighting["image"]].append(box_of(sighting))
    if not (run / "frames.csv").exists():
        return [{one["image"]: boxes[one["image"]] for one in read_table(out / "images.csv")}]

    cameras = tomllib.loads((run / "rig.toml").read_text())["camera"]
    heights = np.array([camera["position_mm"][2] for camera in cameras])

    def is_own(box: list[float], index: int) -> bool:
        below = (box[1] + box[3] / 2 - cameras[index]["cy"]) / cameras[index]["fy"] * DISTANCE_MM
        return bool(np.argmin(abs(heights - (heights[index] - below))) == index)

    frames = read_table(run / "frames.csv")
    return [
        {
            frame["color"]: [box for box in boxes[frame["color"]] if is_own(box, index)]
            for frame in frames
            if frame["camera"] == camera["name"]
        }
        for index, camera in enumerate(cameras)
    ]


def summed(cameras: list[Frames]) -> int:
    return sum(len(boxes) for frames in cameras for boxes in frames.values())


def corners(boxes: list[list[float]], grown: float = 1) -> np.ndarray:
    corner, size = np.hsplit(np.array(boxes).reshape(-1, 4), 2)
    margin = size * [(grown - 1) / 2, 0]
    return np.hstack([corner - margin, corner + size + margin])


def byte_track(frames: Frames, threshold: float, grown: float) -> Tracked:
    with warnings.catch_warnings(action="ignore"):
        tracker = sv.ByteTrack(minimum_matching_threshold=threshold)
    for boxes in frames.values():
        found = tracker.update_with_detections(
            sv.Detections(corners(boxes, grown), confidence=np.ones(len(boxes)))
        )
        yield from zip(found.tracker_id, found.xyxy, strict=True)


def pictures(run: Path, frames: Frames) -> Iterator[np.ndarray]:
    if (run / "frames.csv").exists():
        yield from (cv2.imread(str(run / name)) for name in frames)
        return
    video = cv2.VideoCapture(str(run / "row.mp4"))
    for number in range(int(video.get(cv2.CAP_PROP_FRAME_COUNT))):
        video.grab()
        if f"row.mp4#{number}" in frames:
            yield video.retrieve()[1]


def bot_sort(run: Path, frames: Frames) -> Tracked:
    """Ultralytics' defaults, with which it takes the camera's motion from the pictures."""
    tracker = BOTSORT(IterableSimpleNamespace(**YAML.load(check_yaml("botsort.yaml"))))
    for boxes, picture in zip(frames.values(), pictures(run, frames), strict=True):
        scored = np.hstack([corners(boxes), np.tile([1, 0], (len(boxes), 1))])
        for found in tracker.update(ScoredBoxes(scored, picture.shape[:2]), picture):
            yield int(found[4]), found[:4]


def line_counts(tracked: Tracked) -> np.ndarray:
    """The ways to count at the image's middle: across it or down it, and the crossings one way with
    or without those back taken off."""
    sides = defaultdict(list)
    for track, box in tracked:
        sides[track].append((box[:2] + box[2:] > SIZE).astype(int))
    steps = np.array([b - a for one in sides.values() for a, b in pairwise(one)]).reshape(-1, 2)
    there, back = np.sum(steps > 0, axis=0), np.sum(steps < 0, axis=0)
    return np.concatenate([abs(there - back), np.maximum(there, back)])


def peer_counts(run: Path, cameras: list[Frames], true: int) -> tuple[int, int]:
    """ByteTrack's and BoT-SORT's. ByteTrack links boxes that overlap, so it also gets wider ones
    for long steps. The truth picks each one's best setting and line for each run."""
    by_bytes = [
        sum(line_counts(byte_track(frames, *setting)) for frames in cameras)
        for setting in [(0.8, 1), (0.95, 1), (0.95, 3), (0.95, 8)]
    ]
    by_bot = sum(line_counts(bot_sort(run, frames)) for frames in cameras)

    def best(counts: np.ndarray) -> int:
        return int(min(counts, key=lambda count: abs(count - true)))

    return best(np.hstack(by_bytes)), best(np.hstack([by_bot]))
