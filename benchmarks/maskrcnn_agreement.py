"""Mask R-CNN against torchvision's with the same weights, in f32.

All three backbones are compared stage by stage, with random weights. If LYCO_R50 names a trained
model, that is compared end to end too.
"""

import os
from pathlib import Path
from typing import Any

import torch
from harness import Bench, bench, load, run
from pycocotools import mask as rle
from safetensors.torch import load_file, save_file
from torchvision.ops import box_iou
from torchvision_peer import BACKBONES, as_input, build, from_lyco, read_pixels

Tensors = dict[str, torch.Tensor]


def run_stages(setting: Bench, weights: Path, case: Tensors) -> Tensors:
    given, results = setting.scratch / "case", setting.scratch / "results"
    save_file({name: tensor.float().contiguous() for name, tensor in case.items()}, given)
    run(setting.lyco.with_name("lyco-stages"), weights, given, results)
    return dict(load_file(results))


def random_model(architecture: str, height: int, width: int) -> Any:
    """Every norm and bias differs from its default, so that none can be left out unnoticed."""
    model = build(architecture, 2, min_size=min(height, width), max_size=max(height, width))
    for name, tensor in model.state_dict().items():
        if tensor.dim() == 1:
            positive = name.endswith(("weight", "running_var"))
            tensor.uniform_(*((0.7, 1.3) if positive else (-0.1, 0.1)))
            tensor *= 0.2 if name.endswith("bn3.weight") else 1
    return model


def some_fruit(height: int, width: int) -> Tensors:
    y, x = torch.meshgrid(torch.arange(height), torch.arange(width), indexing="ij")
    discs = [(40, 50, 14), (200, 150, 45), (width - 30, height - 20, 60), (170, 160, 150)]
    masks = torch.stack([(x - cx) ** 2 + (y - cy) ** 2 < r**2 for cx, cy, r in discs])
    boxes = [[x[m].min(), y[m].min(), x[m].max() + 1, y[m].max() + 1] for m in masks]
    labels = torch.tensor([1, 2, 1, 2])
    return {"masks": masks.byte(), "boxes": torch.tensor(boxes).float(), "labels": labels}


def record(owner: Any, name: str, seen: dict[str, Any]) -> None:
    """Keeps what a method of `owner` returns."""
    method = getattr(owner, name)
    setattr(owner, name, lambda *args: seen.setdefault(name, method(*args)))


def torchvision_stages(model: Any, pixels: torch.Tensor) -> tuple[Tensors, Tensors]:
    """The case, with the sample that torchvision drew, and the results of each stage."""
    fruit = some_fruit(*pixels.shape[:2])
    seen: dict[str, Any] = {}
    record(model.rpn, "fg_bg_sampler", seen)
    record(model.rpn, "assign_targets_to_anchors", seen)
    record(model.roi_heads, "select_training_samples", seen)
    losses = model.train()([as_input(pixels)], [fruit])
    sum(losses.values()).backward()
    results = {name.replace("loss_", "loss."): loss for name, loss in losses.items()}
    results["gradient"] = model.backbone.body.layer2[0].conv1.weight.grad

    (on_fruit,), (on_background,) = seen["fg_bg_sampler"]
    numbers = (on_fruit | on_background).nonzero()[:, 0]
    matched = box_iou(seen["assign_targets_to_anchors"][1][0][numbers], fruit["boxes"]).argmax(1)
    (regions,), (targets,), (labels,), _ = seen["select_training_samples"]
    case = {
        "image": pixels,
        "masks": fruit["masks"],
        "classes": fruit["labels"] - 1,
        "anchors": torch.stack([numbers, matched.where(on_fruit[numbers] > 0, -1)], 1),
        "regions": regions,
        "region_targets": targets.where(labels > 0, -1),
    }
    with torch.no_grad():
        return case, results | forward_stages(model, pixels, regions)


def forward_stages(model: Any, pixels: torch.Tensor, regions: torch.Tensor) -> Tensors:
    batch, _ = model.eval().transform([as_input(pixels)])
    levels = model.backbone(batch.tensors)
    logits, deltas = model.rpn.head(list(levels.values()))
    results: dict[str, torch.Tensor] = {}
    for name, maps in {
        "features": levels.values(),
        "rpn.logits": logits,
        "rpn.deltas": deltas,
    }.items():
        results |= {f"{name}.{i}": level.permute(0, 2, 3, 1) for i, level in enumerate(maps)}
    heads = model.roi_heads
    pooled = heads.box_roi_pool(levels, [regions], batch.image_sizes)
    results["heads.logits"], results["heads.deltas"] = heads.box_predictor(heads.box_head(pooled))
    pooled = heads.mask_roi_pool(levels, [regions[:8]], batch.image_sizes)
    results["heads.masks"] = heads.mask_predictor(heads.mask_head(pooled)).permute(0, 2, 3, 1)
    return results


def compare_stages(setting: Bench, architecture: str) -> None:
    torch.manual_seed(0)
    pixels = read_pixels(min((setting.data / "frames-720p").iterdir()))[:330, :410]
    model = random_model(architecture, *pixels.shape[:2])
    weights = setting.scratch / "weights"
    save_file(model.state_dict(), weights)
    case, theirs = torchvision_stages(model, pixels)
    ours = run_stages(setting, weights, case)
    worst: dict[str, float] = {}
    for name, wanted in theirs.items():
        error = (ours[name].flatten() - wanted.flatten()).abs().max() / wanted.abs().max()
        stage = name.split(".")[0]
        worst[stage] = max(worst.get(stage, 0), error.item())
    print(architecture, ", ".join(f"{stage} {error:.0e}" for stage, error in worst.items()))


def compare_whole(setting: Bench, path: Path) -> None:
    model = from_lyco(path)
    photos = sorted((setting.data / "laboro/val").iterdir())[::8]
    out = setting.scratch / "out"
    options = ["--precision", "f32", "--min-score", "0.05"]
    run(setting.lyco, "detect", *photos, "--model", path, "--out", out, "--overwrite", *options)
    found = load(out / "detections.json")
    box_errors, score_errors, overlaps, theirs_count = [], [], [], 0
    for photo, image in zip(photos, found["images"], strict=True):
        pixels = read_pixels(photo)
        with torch.no_grad():
            (theirs,) = model([as_input(pixels)])
        theirs_count += len(theirs["boxes"])
        boxes = run_stages(setting, path, {"image": pixels})["boxes"].view(-1, 4)
        distances = torch.cdist(theirs["boxes"], boxes, p=torch.inf)
        box_errors += distances.amin(0).tolist() + distances.amin(1).tolist()
        masks = rle.encode((theirs["masks"][:, 0] > 0.5).byte().mT.contiguous().numpy().T)
        for fruit in (a for a in found["annotations"] if a["image_id"] == image["id"]):
            ious = rle.iou([fruit["segmentation"]], masks, [False] * len(masks))[0]
            overlaps.append(ious.max())
            score_errors.append(abs(fruit["score"] - theirs["scores"][ious.argmax()].item()))
    print(
        f"End to end on {len(photos)} photos, at worst: {theirs_count} boxes within "
        f"{max(box_errors):.4f} px; {len(overlaps)} fruit with scores within "
        f"{max(score_errors):.5f} and mask IoU {min(overlaps):.4f}"
    )


def main() -> None:
    with bench(__doc__) as setting:
        print("The largest error of each stage, relative to its largest value:")
        for architecture in BACKBONES:
            compare_stages(setting, architecture)
        if "LYCO_R50" in os.environ:
            compare_whole(setting, Path(os.environ["LYCO_R50"]))


if __name__ == "__main__":
    main()
