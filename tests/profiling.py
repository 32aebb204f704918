"""Runs the program in tests/client under `vkbench profile`."""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import Argument, Environment, Finished, Json, Vkbench

LACKS_A_FEATURE = 77
VALIDATED = {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
}
ON_LAVAPIPE = "VKBENCH_TEST_DEVICE" not in os.environ


def client(vkbench: Vkbench) -> Path:
    return vkbench.build / "tests/client/profile_client"


@dataclass
class Profiled:
    done: Finished
    run: Json

    @property
    def kernels(self) -> dict[str, Json]:
        return {result["name"].removeprefix("profile/"): result for result in self.run["results"]}

    @property
    def calls(self) -> dict[str, int]:
        """Those of each kernel, and of each kind of other work."""
        others = {work["kind"]: work for work in self.run["program"]["other_work"]}
        return {name: each["profile"]["calls"] for name, each in (self.kernels | others).items()}


def profile(
    vkbench: Vkbench, scenario: str, *options: Argument, env: Environment | None = None
) -> Profiled:
    """`scenario` has the client's arguments."""
    done = vkbench("profile", "--json", "p.json", *options, "--", client(vkbench), *scenario.split(), env=env)
    if done.code == LACKS_A_FEATURE:
        pytest.skip(done.err.splitlines()[0])
    assert done.code == 0, done.err
    return Profiled(done, json.loads((vkbench.folder / "p.json").read_text()))


def answers_and_complaints(output: str) -> tuple[list[str], set[str]]:
    """The client's checksums, and the kinds of error that the validation layer printed."""
    kinds = re.findall(r"Validation Error: \[ (\S+) \]", output)
    return re.findall(r"(?m)^\d+$", output), set(kinds)


def profile_unnoticed(
    vkbench: Vkbench, scenario: str, *options: Argument, env: Environment = VALIDATED
) -> Profiled:
    """The client must print what it does alone, and the layer must add no validation error."""
    profiled = profile(vkbench, scenario, *options, env=env)
    alone = subprocess.run(
        [client(vkbench), *scenario.split()],
        env=vkbench.environment(env),
        capture_output=True,
        text=True,
        check=True,
    )
    assert answers_and_complaints(profiled.done.out) == answers_and_complaints(alone.stdout), profiled.done.out

    program = profiled.run["program"]
    totals = [each["profile"] for each in profiled.run["results"] + program["other_work"]]
    assert sum(each["total_ns"] for each in totals) == pytest.approx(program["busy_ns"], abs=len(totals))
    assert program["busy_ns"] + program["waiting_ns"] + program["overhead_ns"] <= program["elapsed_ns"]
    for each in totals:
        assert sum(each["timeline_ns"]) == pytest.approx(each["total_ns"], abs=256)
    return profiled
