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
    centre_x_mm: Numbers
    centre_y_mm: Numbers
    centre_z_mm: Numbers
    mask: list[NDArray[np.bool_]]


class CountedFruit(_Graded):
    """The columns of fruit.csv."""

    row: list[str]
    side: list[str]
    x_mm: Numbers
    y_mm: Numbers
    z_mm: Numbers
    diameter_mm: Numbers
    weight_g: Numbers
    views: Integers


class Totals(TypedDict):
    """Of a whole command. From `detect_files`, the fruit are sightings."""

    images: int
    failed: int
    fruit: int
    plots_without_count: int
