"""The bundled models, or those that LYCO_MODELS names, on photos that none of them has seen: two
other farms, and the third of the pictures without tomatoes that training sets aside. The
counts on laboro/val follow for comparison."""

from pathlib import Path

from harness import Bench, bench, load, models_to_score, run

# By the classes of `fast`. The LED set's `red` holds half-ripe fruit too.
RIPER = {"led": "half_ripened=red,fully_ripened=red"}


def grading(b: Bench, truth: Path, found: Path, class_map: str | None) -> str:
    """How often green is told from the rest, and the error of the last class's count."""
    scores = b.scores(truth, found, "labels", *(["--class-map", class_map] if class_map else []))
    green, ripe = (scores["classes"].index(name) for name in ("green", ripe_class(truth)))
    confusion = scores["confusion"]
    classes = range(len(scores["classes"]))
    matched = [(row, column) for row in classes for column in classes]
    right = sum(
        confusion[row][column] for row, column in matched if (row == green) == (column == green)
    )
    total = sum(confusion[row][column] for row, column in matched)
    error = sum(row[ripe] for row in confusion) / sum(confusion[ripe]) - 1
    return f"green told {right / total:.1%}, ripe count {error:+.0%}"


def ripe_class(truth: Path) -> str:
    return str(load(truth)["categories"][-1]["name"])


def score_farm(b: Bench, model: str, truth: Path) -> None:
    photos = truth.with_suffix("")
    low = b.scores(truth, b.detect(photos, "--model", model, "--min-score", "0.05"))
    found = b.detect(photos, "--model", model)
    scores = b.scores(truth, found)
    counts = scores["counts"]
    print(
        f"  {truth.stem:9}box AP50 {low['coco']['bbox'][1]:.3f},",
        f"F1 {scores['matches'][1]['f1']:.3f},",
        f"count {counts['counted'] / counts['labelled'] - 1:+.0%},",
        grading(b, truth, found, RIPER.get(truth.stem)),
    )


def count_false_fruit(b: Bench, model: str, folder: Path) -> None:
    pictures, out = sorted(folder.iterdir())[2::3], b.scratch / "false"
    run(
        b.lyco,
        "detect",
        *pictures,
        "--model",
        model,
        "--out",
        out,
        "--overwrite",
        "--overlays",
        "none",
    )
    found = load(out / "run.json")["totals"]["sightings"]
    print(
        f"  {folder.name:9}{found} false fruit in {len(pictures)}: {found / len(pictures):.2f} each"
    )


if __name__ == "__main__":
    with bench(__doc__) as b:
        for model in models_to_score():
            print(model)
            for truth in ("unseen/led.json", "unseen/field.json", "laboro/val.json"):
                score_farm(b, model, b.data / truth)
            for name in ("everyday", "plants"):
                count_false_fruit(b, model, b.data / "no-tomatoes" / name)
