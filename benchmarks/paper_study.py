"""The paper's study on laboro/val.json: `classical`, the bundled models, and that of LYCO_R50."""

import os

from harness import Bench, bench, run


def main(b: Bench) -> None:
    models = ["classical", "fast", "accurate"]
    if "LYCO_R50" in os.environ:
        models.append(f"R50={os.environ['LYCO_R50']}")
    truth, out = b.data / "laboro/val.json", b.scratch / "study"
    run(b.lyco, "compare", "--truth", truth, "--model", *models, "--threads", "1", "--out", out)
    for table in ("one_class.csv", "two_classes.csv"):
        print((out / table).read_text())


if __name__ == "__main__":
    with bench(__doc__) as b:
        main(b)
