from collections.abc import Sequence
from os import PathLike
from typing import Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray

from lyco.tables import CountedFruit, Fruit, Plots, Totals

type _Path = str | PathLike[str]
type _Colour = NDArray[np.uint8]
type _Depth = NDArray[np.uint16 | np.float32 | np.uint8]
type _Share = Literal["none", "sample", "all"]

__version__: str

class _Options(TypedDict, total=False):
    min_score: float | None
    size: int | None
    max_detections: int | None
    tiles: Literal["auto", "always", "off"] | None
    ripe_by: Literal["class", "colour"] | None
    precision: Literal["auto", "int8", "bf16", "f32"]
    device: Literal["cpu", "cuda"]
    cores: int
    ripe_classes: Sequence[str] | None

class _CommandOptions(_Options, total=False):
    detections: _Path | None
    overlays: _Share
    shard: str | None
    overwrite: bool

class _CountingOptions(TypedDict, total=False):
    distance_mm: float | None
    min_coverage: float
    weight_factor: float
    date: str | None

class _SurveyOptions(_CountingOptions, total=False):
    plots: _Path | None
    rig: _Path | None

class _SurveyRunOptions(_CommandOptions, _CountingOptions, total=False):
    positions: _Path | None
    camera: str | None
    pictures: _Share
    marker_mm: float
    tracks: bool

class Camera:
    name: str
    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    position_mm: Sequence[float]
    yaw_deg: float
    pitch_deg: float
    roll_deg: float
    depth_unit_mm: float
    foreground_mm: float | None
    foreground_intensity: float | None
    distortion: Sequence[float]
    def __init__(self, **fields: str | float | Sequence[float] | None) -> None: ...

class Detector:
    def __init__(self, model: _Path = "fast", **options: Unpack[_Options]) -> None: ...
    def detect(
        self,
        colour: _Colour,
        depth: _Depth | None = None,
        camera: Camera | None = None,
        *,
        bgr: bool = False,
    ) -> Fruit: ...

class Survey:
    def __init__(self, detector: Detector, **options: Unpack[_SurveyOptions]) -> None: ...
    def add(
        self,
        colour: _Colour,
        depth: _Depth | None = None,
        camera: Camera | None = None,
        *,
        row: str | int,
        position_mm: float | None = None,
        side: str = "",
        heading: int = 1,
        pose: NDArray[np.floating] | Sequence[Sequence[float]] | None = None,
        bgr: bool = False,
    ) -> Fruit: ...
    def fruit(self) -> CountedFruit: ...
    def plots(self) -> Plots: ...

def read_rig(path: _Path) -> dict[str, Camera]: ...
def detect_files(
    inputs: _Path | Sequence[_Path],
    out: _Path,
    depth: _Path | None = None,
    rig: _Path | None = None,
    camera: str = "",
    model: _Path = "fast",
    **options: Unpack[_CommandOptions],
) -> Totals: ...
def survey_run(
    run: _Path,
    out: _Path,
    plots: _Path | None = None,
    rig: _Path | None = None,
    model: _Path = "fast",
    **options: Unpack[_SurveyRunOptions],
) -> Totals: ...
