"""The interpreter and the device agree, bit for bit, on random programs."""

import os
import subprocess

import pytest
from random_programs import INVOCATIONS, random_program
from support import Vkbench

SEEDS = range(int(os.environ.get("VKBENCH_TEST_PROGRAMS", "12")))
# SwiftShader miscompiles `do { c += table[i]; } while (...)` where invocations leave the loop at different times.
WRONG_ON_SWIFTSHADER = {9}


@pytest.mark.parametrize("seed", [pytest.param(seed, marks=[pytest.mark.heavy] if seed else []) for seed in SEEDS])
def test_a_random_program(vkbench: Vkbench, seed: int) -> None:
    """Every other one is optimised first, which turns its variables into phis."""
    if seed in WRONG_ON_SWIFTSHADER and vkbench.environment()["VKBENCH_DEVICE"] == "SwiftShader":
        pytest.skip("SwiftShader miscompiles a loop of this program")
    (vkbench.folder / "k.comp").write_text(random_program(seed))
    if seed % 2 == 1:
        compiler = ["glslangValidator", "--quiet", "--target-env", "vulkan1.1", "k.comp", "-o", "k.spv"]
        for command in (compiler, ["spirv-opt", "-O", "k.spv", "-o", "k.spv"]):
            subprocess.run(command, cwd=vkbench.folder, check=True)
    (vkbench.folder / "k.toml").write_text(
        f"""version = 1
        shader = "k.{"spv" if seed % 2 == 1 else "comp"}"
        invocations = {INVOCATIONS}
        buffers.x = {{ count = {INVOCATIONS}, random = "varied" }}
        buffers.y.count = {INVOCATIONS}
        reference.device = "interpreter"
        """
    )
    done = vkbench.json("run", "k.toml", "-V", "--timeout", "300s")
    (result,) = done.results
    assert result["status"] == "ok", (result["reason"], result.get("check"))
    assert result["safety"]["checked_workgroups"] == 2
