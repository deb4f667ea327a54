"""torchvision's Mask R-CNN, with random weights or those of a lyco model."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from safetensors import safe_open
from torchvision.models.detection import MaskRCNN
from torchvision.models.detection.backbone_utils import resnet_fpn_backbone

BACKBONES = {
    "maskrcnn-r50": "resnet50",
    "maskrcnn-r101": "resnet101",
    "maskrcnn-x101": "resnext101_64x4d",
}


def build(architecture: str, classes: int, **options: Any) -> Any:
    """With frozen batch norm, stem and first stage, and no limit on the detections."""
    backbone = resnet_fpn_backbone(backbone_name=BACKBONES[architecture], weights=None)
    return MaskRCNN(backbone, classes + 1, box_detections_per_img=10_000, **options)


def from_lyco(path: Path, **options: Any) -> Any:
    with safe_open(path, "pt") as file:
        about = json.loads(file.metadata()["lyco_model"])
        stored = {name: file.get_tensor(name).float() for name in file.keys()}  # noqa: SIM118
    sizes = {"min_size": about["short_side"] or about["size"], "max_size": about["size"]}
    model = build(about["architecture"], len(about["classes"]), **(sizes | options))
    weights = {}
    for name, tensor in stored.items():
        if name.endswith("fc6.weight"):
            tensor = tensor.view(1024, 49, 256).transpose(1, 2)
        if name.endswith("conv5_mask.weight"):
            tensor = tensor.transpose(0, 1)
        theirs = re.sub(r"conv(\d)\.norm", r"bn\1", name).replace(".0.norm", ".1")
        weights[theirs] = tensor.flatten(1) if ".box_" in name and tensor.dim() > 1 else tensor
    model.load_state_dict(weights)
    return model.eval()


def read_pixels(path: Path) -> torch.Tensor:
    """Height, width, channel."""
    return torch.from_numpy(np.array(Image.open(path).convert("RGB")))


def as_input(pixels: torch.Tensor) -> torch.Tensor:
    return pixels.permute(2, 0, 1) / 255
