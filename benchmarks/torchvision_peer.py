"""torchvision's Mask R-CNN, with random weights or those of a lyco model."""

import json
import re
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import torch
from harness import Bench, load
from PIL import Image, ImageDraw
from safetensors import safe_open
from torchvision.models.detection import MaskRCNN
from torchvision.models.detection.backbone_utils import resnet_fpn_backbone

BACKBONES = {
    "maskrcnn-r50": "resnet50",
    "maskrcnn-r101": "resnet101",
    "maskrcnn-x101": "resnext101_64x4d",
}
TRAINING_SIZE = 1066  # Laboro's photos at the paper's short side of 800.

Example = tuple[torch.Tensor, dict[str, torch.Tensor]]  # An input, and its targets.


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


def targets_of(image: dict[str, Any], truth: dict[str, Any]) -> dict[str, torch.Tensor]:
    fruit = [one for one in truth["annotations"] if one["image_id"] == image["id"]]
    masks = []
    for one in fruit:
        mask = Image.new("L", (image["width"], image["height"]))
        for polygon in one["segmentation"]:
            ImageDraw.Draw(mask).polygon(polygon, fill=1)
        masks.append(np.array(mask))
    boxes = torch.tensor([one["bbox"] for one in fruit], dtype=torch.float32)
    boxes[:, 2:] += boxes[:, :2]
    labels = torch.ones(len(fruit), dtype=torch.int64)
    return {"boxes": boxes, "masks": torch.from_numpy(np.stack(masks)), "labels": labels}


def training_sample(b: Bench, count: int) -> tuple[list[Example], list[str | Path]]:
    """So many of Laboro's training photos: as torchvision takes them, and as the options with which
    `lyco train` takes them by the paper's recipe."""
    folder, file = b.data / "laboro", b.scratch / "few.json"
    truth = load(folder / "train.json")
    truth["images"] = truth["images"][:: len(truth["images"]) // count][:count]
    chosen = {image["id"] for image in truth["images"]}
    truth["annotations"] = [one for one in truth["annotations"] if one["image_id"] in chosen]
    file.write_text(json.dumps(truth))
    examples = [
        (as_input(read_pixels(folder / image["file_name"])), targets_of(image, truth))
        for image in truth["images"]
    ]
    recipe = f"--arch maskrcnn-r50 --recipe paper --classes one --size {TRAINING_SIZE}"
    return examples, ["--train", file, "--images", folder, *recipe.split()]


def seconds_a_training_step(
    model: Any, examples: list[Example], rate: float, bf16: bool = False
) -> float:
    """On the device that holds `model`, with the examples already there. A first round warms up."""
    learnt = [weight for weight in model.train().parameters() if weight.requires_grad]
    device = learnt[0].device
    optimiser = torch.optim.SGD(learnt, lr=rate, momentum=0.9, weight_decay=0.001)
    moved = [
        (pixels.to(device), {name: tensor.to(device) for name, tensor in targets.items()})
        for pixels, targets in examples
    ]
    for _ in range(2):
        start = perf_counter()
        for pixels, targets in moved:
            optimiser.zero_grad()
            with torch.autocast(device.type, torch.bfloat16, enabled=bf16):
                losses = model([pixels], [targets])
            sum(losses.values()).backward()
            optimiser.step()
        if device.type == "cuda":
            torch.cuda.synchronize()
        seconds = perf_counter() - start
    return seconds / len(moved)
