"""Real clips have no true count, but must agree with themselves however they are played."""

from pathlib import Path

from harness import Bench, bench, load, run

PLAYS = {
    "forwards": "null",
    "backwards": "reverse",
    "a third": "framestep=3",
    "there and back": "split[there][copy];[copy]reverse[back];[there][back]concat",
}


def count(b: Bench, clip: Path, play: str) -> int:
    played, out = b.scratch / "played.mp4", b.scratch / "out"
    run("ffmpeg", "-y", "-i", clip, "-an", "-vf", play, "-q:v", "2", "-c:v", "mpeg4", played)
    run(b.lyco, "survey", played, "--out", out, "--overwrite", "--pictures", "none")
    return int(load(out / "run.json")["totals"]["fruit"])


def main(b: Bench) -> None:
    print(f"{'':12}" + "".join(f"{name:>16}" for name in PLAYS))
    for clip in sorted((b.data / "clips").glob("*.mp4")):
        counts = [count(b, clip, play) for play in PLAYS.values()]
        print(f"{clip.name:12}" + "".join(f"{one:16}" for one in counts), flush=True)


if __name__ == "__main__":
    with bench(__doc__) as b:
        main(b)
