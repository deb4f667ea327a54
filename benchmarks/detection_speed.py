"""lyco's whole process against the warm decoding, resizing and network of YOLO11n-seg on OpenVINO,
on 560 frames of 1280x720 and two cores.

The peer has three classes and random weights, which take the same time as trained ones.
"""

import os
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from time import perf_counter

# Keeps both peers from reporting their use, and Ultralytics from installing things.
os.environ |= {
    "CI": "true",
    "YOLO_OFFLINE": "true",
    "YOLO_AUTOINSTALL": "false",
    "YOLO_VERBOSE": "false",
}

import cv2
import numpy as np
import openvino as ov
from harness import Bench, bench, load, run
from ultralytics import YOLO
from ultralytics.nn.tasks import SegmentationModel

COPIES = 20
ROUNDS = 3


def export_peer(folder: Path) -> ov.Model:
    """As Ultralytics exports it, but taking OpenCV's 8-bit pictures directly, which is quicker."""
    yolo = YOLO("yolo11n-seg.yaml")
    arguments = yolo.model.args
    yolo.model = SegmentationModel("yolo11n-seg.yaml", nc=3, verbose=False)
    yolo.model.args, yolo.model.task, yolo.model.pt_path = (
        arguments,
        "segment",
        str(folder / "peer.pt"),
    )
    exported = Path(yolo.export(format="openvino", imgsz=(384, 640)))
    steps = ov.preprocess.PrePostProcessor(ov.Core().read_model(next(exported.glob("*.xml"))))
    steps.input().tensor().set_element_type(ov.Type.u8).set_layout(ov.Layout("NHWC"))
    steps.input().preprocess().convert_element_type(ov.Type.f32).scale(255.0)
    steps.input().model().set_layout(ov.Layout("NCHW"))
    return steps.build()


def peer_timer(model: ov.Model, streams: int) -> Callable[[list[Path]], float]:
    """With one stream both cores share each frame; with two, each core has a frame of its own."""
    compiled = ov.Core().compile_model(
        model, "CPU", {"NUM_STREAMS": streams, "INFERENCE_NUM_THREADS": 2}
    )

    def work(frames: list[Path]) -> None:
        request = compiled.create_infer_request()
        padded = np.full((1, 384, 640, 3), 114, np.uint8)
        for frame in frames:
            cv2.resize(cv2.imread(str(frame), cv2.IMREAD_COLOR_RGB), (640, 360), padded[0, 12:372])
            request.infer(padded, share_inputs=True, share_outputs=True)

    def seconds(frames: list[Path]) -> float:
        start = perf_counter()
        with ThreadPoolExecutor(streams) as pool:
            list(pool.map(work, [frames[i::streams] for i in range(streams)]))
        return perf_counter() - start

    return seconds


def main(b: Bench) -> None:
    cv2.setNumThreads(1)
    folder, out = b.scratch / "frames", b.scratch / "out"
    for copy in range(COPIES):
        shutil.copytree(b.data / "frames-720p", folder / str(copy), copy_function=shutil.copyfile)
        (folder / str(copy)).chmod(0o700)
    frames = sorted(folder.rglob("*.jpg"))
    model = export_peer(b.scratch)
    timers = [peer_timer(model, streams) for streams in (1, 2)]
    for timer in timers:
        timer(frames[:20])
    best = min(timers, key=lambda timer: timer(frames[:100]))

    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours.append(run(b.lyco, "detect", folder, "--out", out, "--overlays", "none"))
        theirs.append(best(frames))
    our_rate = len(frames) / median(one.seconds for one in ours)
    their_rate = len(frames) / median(theirs)
    record = load(out / "run.json")
    few = run(b.lyco, "detect", folder / "0", "--out", out, "--overlays", "none")
    one_core = run(b.lyco, "detect", folder, "--out", out, "--overlays", "none", "--threads", "1")
    fruit, precision = record["totals"]["sightings"], record["settings"]["precision"]
    peak_mb = max(one.peak_mb for one in ours)
    print(f"{len(frames)} frames, {fruit} fruit; the median of {ROUNDS} rounds")
    print(f"YOLO11n-seg on OpenVINO, {timers.index(best) + 1} streams: {their_rate:.1f} frames/s")
    print(f"lyco in {precision}: {our_rate:.1f} frames/s, {our_rate / their_rate:.2f}x the peer")
    print(f"lyco on two cores against one: {our_rate * one_core.seconds / len(frames):.2f}x")
    print(f"lyco's peak memory: {peak_mb:.0f} MB; {few.peak_mb:.0f} MB on one copy of the frames")


if __name__ == "__main__":
    with bench(__doc__) as b:
        main(b)
