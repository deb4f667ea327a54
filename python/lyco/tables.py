"""What the results hold. An unknown number is NaN, and anything else that is unknown None."""

from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

type Numbers = NDArray[np.float64]
type Integers = NDArray[np.int64]

_Graded = TypedDict("_Graded", {"class": list[str], "ripe": list[bool | None]})


class Fruit(_Graded):
    """The columns of detections.csv, with each fruit's centre in the camera's axes, and its mask
    within its box."""

    score: Numbers
    red_fraction: Numbers
    x: Integers
    y: Integers
    width: Integers
    height: Integers
    area_px: Integers
    foreground: list[bool | None]
    depth_mm: Numbers
    diameter_mm: Numbers
    diameter_error_mm: Numbers
    centre_x_mm: Numbers
    centre_y_mm: Numbers
    centre_z_mm: Numbers
    mask: list[NDArray[np.bool_]]


class CountedFruit(_Graded):
    """The columns of fruit.csv."""

    fruit: Integers
    row: list[str]
    plot: list[str | None]
    side: list[str]
    x_mm: Numbers
    y_mm: Numbers
    z_mm: Numbers
    diameter_mm: Numbers
    weight_g: Numbers
    views: Integers
    red_fraction: Numbers
    ripe_by_colour: list[bool | None]
    stage: list[str]
    quality: list[str]
    image: list[str]
    hue_deg: Numbers
    confidence: Numbers
    diameter_error_mm: Numbers


class Plots(TypedDict):
    """The columns of plots.csv. It also has the layout's own, and `count_NAME` for each class."""

    plot: list[str]
    row: list[str]
    date: list[str | None]
    coverage: Numbers
    count: Numbers
    ripe: Numbers
    unripe: Numbers
    weight_kg: Numbers
    ripe_weight_kg: Numbers
    median_diameter_mm: Numbers
    mean_weight_g: Numbers
    sized: Numbers
    length_mm: Numbers
    faces: Integers
    weight_factor: Numbers
    time: list[str]
    height_coverage: Numbers
    problem: list[str]


class Totals(TypedDict):
    """Of a whole command. From `detect_files`, the fruit are sightings."""

    images: int
    failed: int
    fruit: int
    plots_without_count: int
