"""Finds, outlines, grades and counts tomatoes in greenhouse images."""

from lyco._lyco import Camera, Detector, Survey, __version__, detect_files, read_rig, survey_run
from lyco.tables import CountedFruit, Fruit, Plots, Totals

__all__ = [
    "Camera",
    "CountedFruit",
    "Detector",
    "Fruit",
    "Plots",
    "Survey",
    "Totals",
    "__version__",
    "detect_files",
    "read_rig",
    "survey_run",
]
