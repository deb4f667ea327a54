"""The bundled models on laboro/val in other light, and on another greenhouse."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from harness import Bench, bench, models_to_score
from PIL import Image, ImageFilter

RANDOM = np.random.default_rng(0)
# In the file's values, from 0 to 255. A quarter of those is four and a half stops of light.
CHANGES: dict[str, Callable[[Any], Any]] = {
    "as taken": lambda rgb: rgb,
    "two stops darker, noise 8": lambda rgb: (
        rgb * 0.25 ** (1 / 2.2) + RANDOM.normal(0, 8, rgb.shape)
    ),
    "a quarter, noise 5": lambda rgb: rgb / 4 + RANDOM.normal(0, 5, rgb.shape),
    "magenta, green halved": lambda rgb: rgb * [1.15, 0.5, 1.15],
    "blurred by 3 pixels": lambda rgb: np.asarray(
        Image.fromarray(rgb).filter(ImageFilter.GaussianBlur(3))
    ),
}


def changed(b: Bench, name: str) -> Path:
    folder = b.scratch / name
    folder.mkdir()
    for photo in sorted((b.data / "laboro/val").iterdir()):
        pixels = CHANGES[name](np.asarray(Image.open(photo).convert("RGB")))
        Image.fromarray(pixels.round().clip(0, 255).astype(np.uint8)).save(
            folder / photo.name, quality=95
        )
    return folder


def main(b: Bench) -> None:
    models = models_to_score()
    truth, tomatod = b.data / "laboro/val.json", b.data / "tomatod/val"
    print(*models, sep="; ")
    for name in CHANGES:
        folder, figures = changed(b, name), []
        for model in models:
            f1 = b.scores(truth, b.detect(folder, "--model", model))["near_fruit"]["f1"]
            low = b.detect(folder, "--model", model, "--min-score", "0.05")
            figures.append(f"{f1:.3f}, {b.scores(truth, low, 'labels')['coco']['segm'][0]:.3f}")
        print(f"{name:28}near-fruit F1, three-class AP:", "; ".join(figures))
    found = (b.detect(tomatod, "--model", model, "--min-score", "0.05") for model in models)
    print(
        "tomatod/val, box AP50:",
        *(f"{b.scores(tomatod, out)['coco']['bbox'][1]:.3f}" for out in found),
    )


if __name__ == "__main__":
    with bench(__doc__) as b:
        main(b)
