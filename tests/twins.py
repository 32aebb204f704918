"""Runs a user's shader beside its wrong twin: the same source, with WRONG defined as 1."""

import os
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray
from support import HAS_NEWER_DRIVER, Argument, Environment, Json, Vkbench, unwrapped

Array = NDArray[Any]

# So that `python3` is the one that has NumPy.
WITH_NUMPY = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}


def noise(dtype: str, *shape: int, top: int = 100) -> Array:
    """Whole numbers from 1 to `top`, which every type holds exactly."""
    return np.random.default_rng(shape).integers(1, top + 1, shape).astype(dtype)


def write_twins(
    vkbench: Vkbench, source: str, manifest: str, name: str = "k.comp", **arrays: Array
) -> None:
    """Each array becomes NAME.npy."""
    (vkbench.folder / name).write_text(("#version 450\n" if name == "k.comp" else "") + source)
    start = f'version = 1\nshader = "{name}"\ndefines.WRONG = [0, 1]\n'
    (vkbench.folder / "k.toml").write_text(start + manifest)
    for stem, array in arrays.items():
        np.save(vkbench.folder / f"{stem}.npy", array)


def is_excused(reason: str, old_lacks: str, all_lack: str) -> bool:
    """lavapipe must run everything that a test does not say, by a pattern, that it lacks."""
    lacks = [all_lack] + ([] if HAS_NEWER_DRIVER else [old_lacks])
    excused = any(each and re.search(each, reason) for each in lacks)
    return excused or "VKBENCH_TEST_DEVICE" in os.environ


def interpret_right_twin(
    vkbench: Vkbench, options: tuple[Argument, ...], env: Environment | None
) -> None:
    """The interpreter must give the right answer, even for what no device here can run."""
    commands = [each for each in options if each == "--allow-commands"]
    done = vkbench.json("check", "k.toml", "--set", "WRONG=0", *commands, env=env)
    if "too old" not in unwrapped(done.err):
        assert done.code == 0 and done.json["cases"][0]["compared"], done.err


def run_twins(
    vkbench: Vkbench,
    *options: Argument,
    env: Environment | None = None,
    old_lacks: str = "",
    all_lack: str = "",
) -> Json:
    """The right one must be timed and the wrong one caught, which this gives the result of."""
    if not {"VKBENCH_TEST_LAUNCHER", "VKBENCH_TEST_DEVICE"} & set(os.environ):
        interpret_right_twin(vkbench, options, env)
    done = vkbench.json(
        "run", "k.toml", "-i", 1, "--timeout", "300s", "--validate", *options, env=env
    )
    lacking = done.code == 3 and "no case could run" in done.err or "too old" in done.err
    if lacking and is_excused(done.err, old_lacks, all_lack):
        pytest.skip(done.err[done.err.index("error: ") :])
    assert done.code == 1 and done.json["validation_errors"] == 0, done.err
    right, wrong = done.results
    assert right["status"] == "ok" and "time" in right, (right["reason"], right.get("check"))
    assert wrong["status"] == "mismatch" and "time" not in wrong
    return wrong
