"""Scores a COCO results list with another tool: scorers.py TOOL TRUTH RESULTS prints the twelve
mask figures."""

import importlib
import json
import sys
from typing import Any

from harness import quietly

# The module that holds each tool's COCO class, and the module and name of its evaluator.
TOOLS = {
    "pycocotools": ("pycocotools.coco", "pycocotools.cocoeval", "COCOeval"),
    "faster-coco-eval": ("faster_coco_eval", "faster_coco_eval", "COCOeval_faster"),
    "hotcoco": ("hotcoco", "hotcoco", "COCOeval"),
}


def coco_figures(tool: str, truth: str, results: Any, kind: str = "segm") -> list[float]:
    """`results` is a file name or a list."""
    labels_module, evaluator_module, evaluator = TOOLS[tool]
    with quietly():
        labels = importlib.import_module(labels_module).COCO(truth)
        evaluation = getattr(importlib.import_module(evaluator_module), evaluator)(
            labels, labels.loadRes(results), kind
        )
        evaluation.evaluate()
        evaluation.accumulate()
        evaluation.summarize()
    return [float(figure) for figure in evaluation.stats[:12]]


if __name__ == "__main__":
    print(json.dumps(coco_figures(*sys.argv[1:])))
