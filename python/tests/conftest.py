import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image


@pytest.fixture(scope="session")
def command():
    def run(*arguments):
        subprocess.run([os.environ["LYCO"], *map(str, arguments)], check=True, capture_output=True)

    return run


@pytest.fixture(scope="session")
def run(command, tmp_path_factory) -> Path:
    """A simulated row."""
    folder = tmp_path_factory.mktemp("row") / "run"
    command("simulate", "--out", folder, "--length", 1, "--step", 200, "--cameras", "0930,1630")
    return folder


@pytest.fixture(scope="session")
def frame(run):
    return np.asarray(Image.open(sorted(run.glob("color/**/*.jpg"))[2]))
