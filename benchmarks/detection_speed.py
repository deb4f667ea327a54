"""lyco's whole process against the peers' warm decoding, resizing and network, on frames of
1280x720 and two cores. Then lyco and OpenVINO again, held to AVX2.

The peers have random weights. They find nothing, so their whole pipelines' times are lower bounds.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import cv2
import numpy as np
import torch
import torchvision_peer
import yolo_peer
from harness import Bench, bench, load, run
from yolo_peer import Runtime

COPIES = 20
HELD = "ONEDNN_MAX_CPU_ISA" in os.environ
ROUNDS = 1 if HELD else 3

Exports = dict[str, tuple[Path, Callable[[Path, int], Runtime]]]


def timed(work: Callable[..., object], *arguments: Any) -> float:
    start = perf_counter()
    work(*arguments)
    return perf_counter() - start


def read(frame: Path) -> Any:
    return cv2.imread(str(frame), cv2.IMREAD_COLOR_RGB)


def rate(runtime: Runtime, streams: int, frames: list[Path]) -> float:
    """With one stream both cores share each frame; with two, each core has a frame of its own."""
    networks = [yolo_peer.from_frames(runtime) for _ in range(streams)]

    def work(stream: int, share: list[Path]) -> None:
        for frame in share[stream::streams]:
            networks[stream](read(frame))

    with ThreadPoolExecutor(streams) as pool:
        seconds = [
            timed(lambda s=share: list(pool.map(work, range(streams), [s] * streams)))
            for share in (frames[:4], frames)
        ]
    return len(frames) / seconds[1]


def latencies(look: Callable[[Any], object], pixels: list[Any], rounds: int) -> list[float]:
    return [timed(look, frame) for frame in pixels * (rounds + 1)][len(pixels) :]


def exports_of(b: Bench, name: str) -> Exports:
    weights, data = yolo_peer.untrained(name, b.scratch), b.scratch / "calibration.yaml"
    data.write_text(
        json.dumps({"train": str(b.frames(1)), "val": str(b.frames(1)), "names": list("abc")})
    )
    exports: Exports = {
        "OpenVINO": (yolo_peer.export(weights, "openvino"), yolo_peer.on_openvino),
        "OpenVINO int8": (
            yolo_peer.export(weights, "openvino", quantize=8, data=data),
            yolo_peer.on_openvino,
        ),
    }
    if HELD:
        return exports
    onnx = yolo_peer.export(weights, "onnx", simplify=False)
    return exports | {
        "ONNX Runtime": (onnx, yolo_peer.on_onnx_runtime),
        "PyTorch": (weights, yolo_peer.on_pytorch),
    }


def our_rate(b: Bench, *options: str) -> float:
    folder = b.frames(COPIES)
    return len(list(folder.iterdir())) / timed(b.detect, folder, *options)


def our_latencies(b: Bench, cores: int) -> list[float]:
    return [
        float(line)
        for line in run(
            b.lyco.with_name("lyco-latency"), b.frames(1), str(cores), "20"
        ).output.split()
    ]


def compare_yolos(b: Bench, pixels: list[Any]) -> None:
    """lyco runs again beside each peer, since a machine's speed drifts."""
    frames = sorted(b.frames(COPIES).iterdir())
    print(f"{'':26}frames/s  lyco is   whole pipeline  lyco is   median ms  99% ms")
    for name in yolo_peer.NAMES:
        for label, (file, load_on) in exports_of(b, name).items():
            streams = max((1, 2), key=lambda n: rate(load_on(file, n), n, frames[:40]))
            runtime, close = load_on(file, streams), "OpenVINO" in label
            pairs = [
                (rate(runtime, streams, frames if close else frames[:84]), our_rate(b))
                for _ in range(ROUNDS if close else 1)
            ]
            theirs, ours = np.median(pairs, axis=0)
            alone = 1000 * np.array(
                latencies(yolo_peer.from_frames(load_on(file, 1)), pixels, 6 if close else 1)
            )
            # Ultralytics leaves OpenVINO to choose bf16, which fails when it is held to AVX2.
            whole = np.nan
            if not HELD:
                whole = 1 / np.mean(latencies(yolo_peer.pipeline(file), frames[:20], 1))
            print(
                f"{name:12}{label:14}{theirs:8.1f}{ours / theirs:8.2f}x{whole:17.1f}"
                f"{ours / whole:8.1f}x"
                f"{np.median(alone):12.1f}{np.percentile(alone, 99):8.1f}",
                flush=True,
            )


def compare_mask_rcnn(b: Bench) -> None:
    torch.set_num_threads(2)
    model = torchvision_peer.build("maskrcnn-r50", 3, box_score_thresh=1.0).eval()
    look = torch.inference_mode()(
        lambda frame: model([torchvision_peer.as_input(torch.from_numpy(read(frame)))])
    )
    seconds = median(latencies(look, sorted(b.frames(1).iterdir())[:2], 1))
    print(
        f"torchvision's Mask R-CNN: {1 / seconds:.2f} frames/s; lyco is "
        f"{our_rate(b) * seconds:.0f}x"
    )


def compare_starts(b: Bench) -> None:
    photo, weights = next(b.frames(1).iterdir()), b.scratch / "yolo11n-seg.pt"
    script = "import sys, ultralytics; ultralytics.YOLO(sys.argv[1])(sys.argv[2])"
    theirs = min(run(sys.executable, "-c", script, weights, photo).seconds for _ in range(ROUNDS))
    ours = min(
        run(b.lyco, "detect", photo, "--out", b.scratch / "one").seconds for _ in range(ROUNDS)
    )
    print(
        f"One photo, start to exit: Ultralytics {theirs:.2f} s, lyco {ours:.3f} s, "
        f"{theirs / ours:.0f}x"
    )


def describe_lyco(b: Bench) -> None:
    rates = [[our_rate(b), our_rate(b, "--threads", "1")] for _ in range(ROUNDS)]
    two, one = np.median(rates, axis=0)
    whole = run(
        b.lyco, "detect", b.frames(COPIES), "--out", b.scratch / "whole", "--overlays", "none"
    )
    record = load(b.scratch / "out/run.json")
    print(
        f"lyco in {record['settings']['precision']}: {two:.1f} frames/s, {two / one:.2f}x one "
        f"core, {whole.peak_mb:.0f} MB"
    )
    print(f"accurate takes {two / our_rate(b, '--model', 'accurate'):.1f}x as long")
    for cores in (1, 2):
        times = 1000 * np.array(our_latencies(b, cores))
        print(
            f"C++, one frame on {cores} cores: median {np.median(times):.2f} ms, 99% "
            f"{np.percentile(times, 99):.2f} ms"
        )


def main(b: Bench) -> None:
    cv2.setNumThreads(1)
    describe_lyco(b)
    compare_yolos(b, [read(frame) for frame in sorted(b.frames(1).iterdir())])
    if not HELD:
        compare_mask_rcnn(b)
        compare_starts(b)
        subprocess.run(
            [sys.executable, *sys.argv], env=os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}, check=True
        )


if __name__ == "__main__":
    with bench(__doc__) as b:
        print("Held to AVX2" if HELD else "On all that the processor has", flush=True)
        main(b)
