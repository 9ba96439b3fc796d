import json
import os
import subprocess
from pathlib import Path

import pytest

import carl

PACKAGE = Path(carl.__file__).parent
SOURCE = Path(__file__).parents[3]
QUICK = {"model.dim": 16, "train.max_steps": 20}
QUICK_FLAGS = ["--preset", "fast", *(f"--set={key}={value}" for key, value in QUICK.items())]


def train(papers=None, settings=None, **arguments):
    return carl.train(papers, preset="fast", settings=QUICK | (settings or {}), **arguments)


def command(name, *arguments):
    return subprocess.run([PACKAGE / "bin" / name, *map(str, arguments)], capture_output=True, text=True)


def output(name, *arguments):
    done = command(name, *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def write_lines(name, records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))
    return name


def files_of(folder):
    """All of a model but the files that name its inputs."""
    paths = (
        path
        for path in Path(folder).rglob("*")
        if path.name not in ("model.yaml", "checksums.txt", "block_checksums.bin", "origin.txt")
    )
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths if path.is_file()}


def assert_same_model(model, folder):
    model.save("compared", force=True)
    ours, theirs = files_of("compared"), files_of(folder)
    assert "state/trained.npy" in ours
    assert [name for name in ours | theirs if ours.get(name) != theirs.get(name)] == []


def real_data(name):
    path = Path(os.environ.get("CARL_DATA_DIR", "absent"), name)
    if not path.exists():
        pytest.skip(f"the real data {name} is absent")
    return path
