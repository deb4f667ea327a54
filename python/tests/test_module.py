import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import lyco


@pytest.fixture(scope="module")
def detector():
    return lyco.Detector()


def frames_of(run):
    cameras = lyco.read_rig(run / "rig.toml")
    for line in pd.read_csv(run / "frames.csv", dtype={"camera": str}).itertuples():
        colour, depth = (np.asarray(Image.open(run / name)) for name in (line.color, line.depth))
        yield line, (colour, depth, cameras[line.camera])


def assert_same(ours, theirs, columns, tolerance):
    assert len(ours) > 5
    pd.testing.assert_frame_equal(
        ours[columns].astype(float),
        theirs[columns].astype(float).reset_index(drop=True),
        atol=tolerance,
    )


def test_a_frame_gives_the_lines_of_detections_csv(detector, run, tmp_path):
    line, arguments = list(frames_of(run))[4]
    fruit = pd.DataFrame(detector.detect(*arguments))
    totals = lyco.detect_files(
        run / "color", tmp_path, depth=run / "depth", rig=run / "rig.toml", camera=line.camera
    )
    written = pd.read_csv(tmp_path / "detections.csv")
    assert totals["fruit"] == (written.foreground != 0).sum()
    columns = ["score", "ripe", "x", "y", "width", "height", "area_px", "foreground", "diameter_mm"]
    assert_same(fruit, written[written.image == line.color.removeprefix("color/")], columns, 0.01)
    assert [mask.sum() for mask in fruit["mask"]] == list(fruit.area_px)
    assert set(fruit.columns) == set(lyco.Fruit.__annotations__)


def test_a_running_survey_ends_as_the_command_does(detector, run, tmp_path):
    survey = lyco.Survey(detector)
    for line, arguments in frames_of(run):
        survey.add(*arguments, row=line.row, position_mm=line.position_mm)
        fruit = pd.DataFrame(survey.fruit())
    assert lyco.survey_run(run, tmp_path)["fruit"] == len(fruit)
    assert_same(
        fruit,
        pd.read_csv(tmp_path / "fruit.csv"),
        ["x_mm", "z_mm", "diameter_mm", "ripe", "views"],
        0.06,
    )
    assert set(fruit.columns) == set(lyco.CountedFruit.__annotations__)


def test_a_plot_without_a_count_has_a_problem_and_a_warning(detector, run):
    survey = lyco.Survey(detector, plots=run / "layout.csv", weight_factor=1.2)
    for line, (colour, depth, camera) in frames_of(run):
        lit = colour // 30 if camera.name == "1630" else colour
        survey.add(lit, depth, camera, row=line.row, position_mm=line.position_mm)
    with pytest.warns(UserWarning, match="camera 1630 .*too dark"):
        plots = survey.plots()
    assert np.isnan(plots["count"]).all()
    assert all("too dark" in problem for problem in plots["problem"])
    own = {name for name in plots if not name.startswith("count_")}
    assert own - set(pd.read_csv(run / "layout.csv")) <= set(lyco.Plots.__annotations__) <= own


def test_depth_in_the_wrong_unit_is_named_and_gives_no_size(detector, run):
    _, (colour, depth, camera) = list(frames_of(run))[4]
    with pytest.warns(UserWarning, match="float depth must be in metres"):
        fruit = detector.detect(colour, depth.astype(np.float32), camera)
    assert len(fruit["score"]) > 0
    assert np.isnan(fruit["diameter_mm"]).all()


def test_ripe_classes_are_a_keyword(frame):
    fruit = lyco.Detector(ripe_classes=["green"]).detect(frame)
    assert any(fruit["ripe"])
    assert fruit["ripe"] == [name == "green" for name in fruit["class"]]


def test_ctrl_c_stops_a_command(run, tmp_path):
    photos, out, ended = tmp_path / "photos", tmp_path / "out", threading.Event()
    photos.mkdir()
    photo = next(run.glob("color/**/*.jpg")).read_bytes()
    for number in range(500):
        (photos / f"{number}.jpg").write_bytes(photo)

    def press_once_begun():
        while not ended.wait(0.01):
            if (out / ".lyco-journal").exists():
                signal.raise_signal(signal.SIGINT)
                return

    # A test run in the background of a shell ignores the signal.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=press_once_begun).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            lyco.detect_files(photos, out)
    finally:
        ended.set()
        signal.signal(signal.SIGINT, before)
    assert not (out / "images.csv").exists()


def test_poses_count_as_positions_do(detector, run):
    by_position, by_pose = lyco.Survey(detector), lyco.Survey(detector)
    for line, (colour, depth, camera) in frames_of(run):
        height = camera.position_mm[2]
        pose = np.array(
            [[1, 0, 0, line.position_mm], [0, 0, 1, 0], [0, -1, 0, height], [0, 0, 0, 1]]
        )
        by_position.add(colour, depth, camera, row=line.row, position_mm=line.position_mm)
        by_pose.add(colour, depth, camera, row=line.row, pose=pose)
    ours, theirs = (survey.fruit() for survey in (by_pose, by_position))
    assert len(ours["x_mm"]) == pytest.approx(len(theirs["x_mm"]), abs=1)
    for column in ("x_mm", "z_mm"):
        assert np.median(ours[column]) == pytest.approx(np.median(theirs[column]), abs=20)

    with pytest.raises(ValueError, match="row by row"):
        by_pose.add(colour, row=1, pose=pose.T)
    for arguments in ({}, {"pose": pose[:3]}, {"pose": pose, "position_mm": 0}):
        with pytest.raises(TypeError):
            by_pose.add(colour, row=1, **arguments)


def test_no_fruit_is_a_table_with_all_columns(detector):
    fruit = pd.DataFrame(detector.detect(np.zeros((1, 1, 3), np.uint8)))
    assert fruit.empty
    assert fruit.score.sum() == 0


def test_any_layout_of_an_array_gives_the_same_fruit(detector, frame):
    wanted = list(detector.detect(frame)["score"])
    backwards = frame[..., ::-1].copy()
    padded = np.pad(frame, ((1, 1), (3, 5), (0, 0)))[1:-1, 3:-5]
    for array in (padded, np.asfortranarray(frame), backwards[..., ::-1], frame[::-1].copy()[::-1]):
        assert list(detector.detect(array)["score"]) == wanted
    assert list(detector.detect(backwards, bgr=True)["score"]) == wanted


def test_threads_share_a_detector(detector, frame):
    with ThreadPoolExecutor(4) as pool:
        scores = [tuple(fruit["score"]) for fruit in pool.map(detector.detect, [frame] * 12)]
    assert set(scores) == {tuple(detector.detect(frame)["score"])}


def test_other_threads_run_during_a_call(frame):
    large, turns = lyco.Detector(size=2048), []
    worker = threading.Thread(target=lambda: (large.detect(frame), turns.append("worker")))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(60)  # So that only releasing the GIL lets this thread go on.
    try:
        worker.start()
        turns.append("main")
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert turns == ["main", "worker"]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda d, f: d.detect(f / 255), ValueError, "uint8"),
        (lambda d, f: d.detect(f[..., 0]), ValueError, "shape"),
        (lambda d, f: d.detect("photo.jpg"), TypeError, "NumPy"),
        (lambda d, f: d.detect(f, np.zeros((2, 2), np.uint16)), ValueError, "align"),
        (lambda d, f: d.detect(f, np.zeros(f.shape[:2])), ValueError, "float32 in metres"),
        (lambda d, f: d.detect(f, camera=lyco.Camera(fx=900)), ValueError, "go together"),
        (lambda d, f: lyco.Camera(depth_unit_mm=0.001), ValueError, "depth_unit_mm"),
        (lambda d, f: lyco.Detector(ripe_classes=["red"]), ValueError, "fully_ripened"),
        (lambda d, f: lyco.Detector(minscore=1), TypeError, "minscore"),
        (lambda d, f: lyco.Detector(size="large"), TypeError, "size cannot be"),
        (lambda d, f: lyco.Detector(precision="f64"), ValueError, "int8"),
        (lambda d, f: lyco.Detector("slow"), RuntimeError, "accurate, fast"),
    ],
)
def test_bad_arguments_are_named(detector, frame, call, error, words):
    with pytest.raises(error, match=words):
        call(detector, frame)
