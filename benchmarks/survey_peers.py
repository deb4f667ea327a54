"""Other ways to count the sightings of a survey.

Both get lyco's own detections without the row behind. Where cameras overlap, each keeps the band
of the row to which it is nearest, so that neither counts a fruit once for each camera.
"""

import tomllib
import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np
import supervision as sv
from survey_scores import box_of, read_table

DISTANCE_MM = 500
Boxes = list[list[float]]


def frames_by_camera(run: Path, out: Path) -> list[list[Boxes]]:
    cameras = tomllib.loads((run / "rig.toml").read_text())["camera"]
    boxes = defaultdict(list)
    for sighting in read_table(out / "sightings.csv"):
        if sighting["status"] != "behind":
            boxes[sighting["image"]].append(box_of(sighting))
    if not (run / "frames.csv").exists():
        return [[boxes[image["image"]] for image in read_table(out / "images.csv")]]

    heights = np.array([camera["position_mm"][2] for camera in cameras])

    def is_own(box: list[float], index: int) -> bool:
        below = (box[1] + box[3] / 2 - cameras[index]["cy"]) / cameras[index]["fy"] * DISTANCE_MM
        return bool(np.argmin(abs(heights - (heights[index] - below))) == index)

    frames = read_table(run / "frames.csv")
    return [
        [
            [box for box in boxes[frame["color"]] if is_own(box, index)]
            for frame in frames
            if frame["camera"] == camera["name"]
        ]
        for index, camera in enumerate(cameras)
    ]


def summed(cameras: list[list[Boxes]]) -> int:
    return sum(len(boxes) for frames in cameras for boxes in frames)


def crossings(frames: list[Boxes], threshold: float, grown: float, middle: int = 640) -> int:
    """Tracks that cross the middle of the image, less those that cross back."""
    with warnings.catch_warnings(action="ignore"):
        tracker = sv.ByteTrack(minimum_matching_threshold=threshold)
    line = sv.LineZone(sv.Point(middle, -1e4), sv.Point(middle, 1e4), [sv.Position.CENTER])
    for boxes in frames:
        corner, size = np.hsplit(np.array(boxes).reshape(-1, 4), 2)
        margin = size * [(grown - 1) / 2, 0]
        found = sv.Detections(
            xyxy=np.hstack([corner - margin, corner + size + margin]),
            confidence=np.ones(len(boxes)),
            class_id=np.zeros(len(boxes), int),
        )
        line.trigger(tracker.update_with_detections(found))
    return int(abs(line.in_count - line.out_count))


def line_count(cameras: list[list[Boxes]], true: int) -> int:
    """ByteTrack links boxes that overlap, so it also gets wider ones for long steps. The truth
    picks its best setting for each run."""
    settings = [(0.8, 1), (0.95, 1), (0.95, 3), (0.95, 8)]
    counts = [sum(crossings(frames, *setting) for frames in cameras) for setting in settings]
    return min(counts, key=lambda count: abs(count - true))
