"""`lyco review`: how well one click outlines the fruit that `fast` missed, how often the bias's
interval covers the truth, and how quick a large run is. A script stands in for the user, and
corrects unseen/led from its labels. It trains nothing."""

import contextlib
import csv
import hashlib
import json
import os
import random
import shutil
import statistics
import subprocess
import urllib.request
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from time import perf_counter
from typing import Any

from harness import Bench, bench, load, models_to_score, run

DRAWS = 200
SAMPLE = 8
# A click falls this far from the middle of the labelled box: a share of its side, as a deviation.
CLICK_DEVIATION = 0.06

Ask = Callable[..., Any]


@contextlib.contextmanager
def reviewing(b: Bench, folder: Path) -> Iterator[Ask]:
    """Ends the server without its last save, which no figure here needs."""
    command: list[str | Path] = [b.lyco, "review", folder, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        site, key = server.stdout.readline().decode().strip().split("?")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def ask(what: str, query: str = "", **body: Any) -> Any:
            posted = json.dumps(body).encode() if body else None
            with direct.open(f"{site}api/{what}?{key}&{query}", posted) as reply:
                return json.load(reply)

        try:
            yield ask
        finally:
            server.kill()


def iou(a: list[float], b: list[float]) -> float:
    width, height = (min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i]) for i in (0, 1))
    shared = max(width, 0) * max(height, 0)
    return shared / (a[2] * a[3] + b[2] * b[3] - shared)


def timed(times: list[float], ask: Ask, picture: int, **edit: Any) -> Any:
    """With what the page asks for after an edit."""
    start = perf_counter()
    answer = ask("edit", picture=picture, **edit)
    ask("state")
    shown = ask("picture", f"picture={picture}")
    times.append(1000 * (perf_counter() - start))
    return next((fruit for fruit in shown["fruit"] if fruit["id"] == answer.get("fruit")), None)


def spread(times: list[float]) -> str:
    worst = statistics.quantiles(times, n=20)[-1]
    return f"median {statistics.median(times):.0f} ms, 95% within {worst:.0f} ms"


def correct(ask: Ask, picture: int, labels: list[Any], clicks: list[float]) -> list[bool]:
    """Returns for each missed fruit whether one click found it."""
    missed, hits = list(labels), []
    for fruit in ask("picture", f"picture={picture}")["fruit"]:
        label = max(missed, key=lambda one: iou(one["bbox"], fruit["box"]), default=None)
        if label and iou(label["bbox"], fruit["box"]) >= 0.5:
            missed.remove(label)
            ask("edit", action="regrade", fruit=fruit["id"], grade=label["grade"])
        else:
            ask("edit", action="remove", fruit=fruit["id"])
    ask("candidates", f"picture={picture}")
    for label in missed:
        box = label["bbox"]
        at = [box[i] + box[i + 2] * random.gauss(0.5, CLICK_DEVIATION) for i in (0, 1)]
        fruit = timed(clicks, ask, picture, action="add", at=at)
        hits.append(iou(fruit["box"], box) >= 0.5)
        if not hits[-1]:
            ask("edit", action="remove", fruit=fruit["id"])
            fruit["id"] = ask("edit", action="add", picture=picture, box=box)["fruit"]
        ask("edit", action="regrade", fruit=fruit["id"], grade=label["grade"])
    ask("edit", action="check", picture=picture, checked=True)
    return hits


def correct_all(b: Bench, out: Path) -> dict[str, float]:
    """Returns the true biases."""
    truth = load(b.data / "unseen/led.json")
    grades = {one["id"]: 2 if one["name"] == "red" else 0 for one in truth["categories"]}
    labels = [one | {"grade": grades[one["category_id"]]} for one in truth["annotations"]]
    hits: list[bool] = []
    clicks: list[float] = []
    with reviewing(b, out) as ask:
        units = ask("run")["units"]
        for picture, image in enumerate(truth["images"]):
            own = [one for one in labels if one["image_id"] == image["id"]]
            hits += correct(ask, picture, own, clicks)
    print(f"One click: box IoU of 0.5 for {sum(hits)} of {len(hits)} missed fruit,", end=" ")
    print(f"{statistics.mean(hits):.1%}; {spread(clicks)}")
    ripe = sum(one["grade"] == 2 for one in labels)
    return {
        "all": sum(unit[2] for unit in units) / len(labels) - 1,
        "ripe": sum(unit[3] for unit in units) / ripe - 1,
    }


def coverage(b: Bench, out: Path, truth: dict[str, float]) -> None:
    """The draw belongs to the run, so each draw gets a run.json of its own, and the same edits."""
    log = out / "review/edits.jsonl"
    edits, record = log.read_text().split("\n", 1)[1], load(out / "run.json")
    biases = []
    for draw in range(int(os.environ.get("LYCO_DRAWS", DRAWS))):
        text = json.dumps(record | {"draw": draw}, sort_keys=True, separators=(",", ":"))
        (out / "run.json").write_text(text)
        header = {"format_version": 1, "run": hashlib.sha256(text.encode()).hexdigest()}
        log.write_text(f"{json.dumps(header)}\n{edits}")
        with reviewing(b, out) as ask:
            for _ in range(SAMPLE):
                ask("draw", at="random")
            biases.append(ask("state")["bias"])
    for kind, bias in truth.items():
        found = [one[kind] for one in biases]
        covered = statistics.mean(one["low"] <= bias <= one["high"] for one in found)
        margin = statistics.median(one["high"] - one["share"] for one in found)
        print(f"Bias of {kind}: {bias:+.1%}. From {SAMPLE} photos, give or take {margin:.0%},")
        print(f"  covered in {covered:.1%} of {len(found)} draws")


def repeat_table(path: Path, copies: int, fruit: int) -> None:
    """Each copy has its own names and numbers."""
    with path.open() as file:
        lines = list(csv.DictReader(file))
    with path.open("w") as file:
        writer = csv.DictWriter(file, list(lines[0]), lineterminator="\n")
        writer.writeheader()
        for copy in range(copies):
            for line in lines:
                known = {name: cell for name, cell in line.items() if copy and cell != "NA"}
                names = {n: f"{copy}-{known[n]}" for n in ("image", "plot") if n in known}
                ids = {
                    n: int(known[n]) + copy * fruit for n in ("fruit", "detection") if n in known
                }
                writer.writerow(line | names | ids)


def many_photos(out: Path, photos: int) -> None:
    coco = load(out / "detections.json")
    fruit, images = len(coco["annotations"]), len(coco["images"])
    copies = -(-photos // images)
    for table in ("images.csv", "detections.csv"):
        repeat_table(out / table, copies, fruit)
    coco["annotations"] = [
        one | {"id": one["id"] + copy * fruit, "image_id": one["image_id"] + copy * images}
        for copy in range(copies)
        for one in coco["annotations"]
    ]
    coco["images"] = [
        one | {"id": one["id"] + copy * images} for copy in range(copies) for one in coco["images"]
    ]
    (out / "detections.json").write_text(json.dumps(coco))


def many_fruit(out: Path, wanted: int) -> None:
    fruit = load(out / "run.json")["totals"]["fruit"]
    copies = -(-wanted // fruit)
    for table in out.glob("*.csv"):
        repeat_table(table, copies, fruit)
    record = load(out / "survey.json")
    record["frames"] *= copies
    record["plots"] *= copies
    (out / "survey.json").write_text(json.dumps(record))


def time_opening(b: Bench, name: str, out: Path) -> None:
    start = perf_counter()
    with reviewing(b, out) as ask:
        run_view = ask("run")
        fruit = ask("picture", "picture=1")["fruit"][0]["id"]
        seconds = perf_counter() - start
        edits: list[float] = []
        for action in 20 * ["remove", "restore"]:
            timed(edits, ask, 1, action=action, fruit=fruit)
    size = f"{run_view['pictures']} pictures, {sum(unit[2] for unit in run_view['units'])} fruit"
    print(f"{name}, {size}: opens in {seconds:.2f} s; an edit: {spread(edits)}")


def middling_scores(b: Bench) -> None:
    """`detect` suggests a review from a share of 45%."""
    for model, photos in product(models_to_score(), ("laboro/val", "unseen/led", "unseen/field")):
        found = load(b.detect(b.data / photos, "--model", model) / "detections.json")
        scores = [one["score"] for one in found["annotations"] if one["score"] >= 0.35]
        share = statistics.mean(score < 0.65 for score in scores)
        print(f"{model} on {photos}: {share:.0%} of the scores from 0.35 are under 0.65")


def main(b: Bench) -> None:
    random.seed(0)
    middling_scores(b)
    out = b.detect(b.data / "unseen/led")
    small, large, survey = (b.scratch / name for name in ("small", "large", "survey"))
    for copy in (small, large):
        shutil.copytree(out, copy)
    coverage(b, out, correct_all(b, out))

    time_opening(b, "Photos", small)
    many_photos(large, 10_000)
    time_opening(b, "Photos", large)
    row = b.scratch / "row"
    run(b.lyco, "simulate", "--out", row, "--length", "1", "--step", "150")
    run(b.lyco, "survey", row, "--detections", row / "truth/detections.json", "--out", survey)
    many_fruit(survey, 100_000)
    time_opening(b, "Survey", survey)


if __name__ == "__main__":
    with bench(__doc__) as b:
        main(b)
