"""Ultralytics' segmentation models with three classes, on each runtime that it exports to."""

import logging
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

# Keeps the peers from reporting their use, and Ultralytics from installing things.
os.environ |= {
    "CI": "true",
    "YOLO_OFFLINE": "true",
    "YOLO_AUTOINSTALL": "false",
    "YOLO_VERBOSE": "false",
}

import cv2
import numpy as np
import onnxruntime
import openvino as ov
import torch
from ultralytics import YOLO
from ultralytics.nn.tasks import SegmentationModel

logging.disable(logging.INFO)  # Quantising lists every layer that it leaves out.

SHAPE = (384, 640)
NAMES = ["yolo11n-seg", "yolo26n-seg"]

# Takes a padded RGB picture. Each thread makes its own from a Runtime.
Network = Callable[[Any], object]
Runtime = Callable[[], Network]


def untrained(name: str, folder: Path) -> Path:
    """Saves it with random weights, which take the network as long as trained ones."""
    yolo = YOLO(f"{name}.yaml")
    arguments = yolo.model.args
    yolo.model = SegmentationModel(f"{name}.yaml", nc=3, verbose=False)
    yolo.model.args, yolo.model.task, yolo.ckpt = arguments, "segment", {}
    yolo.save(folder / f"{name}.pt")
    return folder / f"{name}.pt"


def export(weights: Path, form: str, **options: Any) -> Path:
    return Path(YOLO(weights).export(format=form, imgsz=SHAPE, **options))


def pipeline(file: Path) -> Callable[[Path], object]:
    """Ultralytics' own way from a file to masks."""
    return partial(YOLO(file, task="segment"), imgsz=SHAPE)


def on_pytorch(weights: Path, streams: int) -> Runtime:
    torch.set_num_threads(2 // streams)
    model = YOLO(weights).model.fuse(verbose=False).eval().to(memory_format=torch.channels_last)
    run = torch.inference_mode()(lambda rgb: model(torch.from_numpy(rgb).permute(0, 3, 1, 2) / 255))
    return lambda: run


def on_onnx_runtime(file: Path, streams: int) -> Runtime:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 2 // streams
    session = onnxruntime.InferenceSession(file, options)
    return lambda: lambda rgb: session.run(None, {"images": cv2.dnn.blobFromImage(rgb[0], 1 / 255)})


def on_openvino(folder: Path, streams: int) -> Runtime:
    """It takes the 8-bit picture directly, which is quicker."""
    steps = ov.preprocess.PrePostProcessor(ov.Core().read_model(next(folder.glob("*.xml"))))
    steps.input().tensor().set_element_type(ov.Type.u8).set_layout(ov.Layout("NHWC"))
    steps.input().preprocess().convert_element_type(ov.Type.f32).scale(255.0)
    steps.input().model().set_layout(ov.Layout("NCHW"))
    settings: dict[str, Any] = {"NUM_STREAMS": streams, "INFERENCE_NUM_THREADS": 2}
    if "ONEDNN_MAX_CPU_ISA" in os.environ:  # It would still choose bf16, and then fail.
        settings["INFERENCE_PRECISION_HINT"] = "f32"
    compiled = ov.Core().compile_model(steps.build(), "CPU", settings)

    def network() -> Network:
        request = compiled.create_infer_request()
        return lambda rgb: request.infer(rgb, share_inputs=True, share_outputs=True)

    return network


def from_frames(runtime: Runtime) -> Network:
    """A network that takes frames of 1280x720."""
    network, padded = runtime(), np.full((1, *SHAPE, 3), 114, np.uint8)

    def look(frame: Any) -> object:
        cv2.resize(frame, (640, 360), padded[0, 12:372])
        return network(padded)

    return look
