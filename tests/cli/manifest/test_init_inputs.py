"""The inputs that --init chooses must show a kernel that is wrong for some kinds of value."""

import numpy as np
import pytest
from support import Finished, Vkbench
from twins import Array

SHADER = """#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
struct Entry {{ uint column; float value; }};
layout(binding = 0) readonly buffer X {{ {type} x[]; }};
layout(binding = 1) buffer Y {{ {result} y[]; }};
uint same(uint v) {{ return v; }}
void main() {{ uint i = gl_GlobalInvocationID.x; {body} }}
"""


def init_and_run(vkbench: Vkbench, type: str, body: str, plain: str) -> Finished:
    result = "float" if type == "Entry" else type
    for name, code in (("k", body), ("plain", plain + " uint spare = i;")):
        (vkbench.folder / f"{name}.comp").write_text(SHADER.format(type=type, result=result, body=code))
    assert vkbench("run", "--init", "k.comp").code == 0
    with open(vkbench.folder / "k.toml", "a") as manifest:
        manifest.write('shader = "plain.comp"\n')
    return vkbench.json("run", "k.toml", "-V", "--set", "n=1024", "--dump", "dump")


def inputs(vkbench: Vkbench, dtype: str) -> Array:
    (file,) = (vkbench.folder / "dump").glob("*.0.input.bin")
    return np.fromfile(file, dtype)


@pytest.mark.parametrize(
    "type, wrong, right",
    [
        ("float", "x[i]", "max(x[i], 0)"),
        ("float", "x[i] >= 0 ? 1 : -1", "sign(x[i])"),
        ("float", "float(int(x[i]))", "floor(x[i])"),
        ("float", "clamp(x[i], -500, 500)", "x[i]"),
        ("float16_t", "x[i]", "x[i] < 0.hf ? -x[i] : x[i]"),
        ("int", "x[i] >> 1", "x[i] / 2"),
        ("int", "x[i] * 2 / 2", "x[i]"),
        ("uint", "x[i] & 0xffffff", "x[i]"),
        # The shift is always 0, and keeps the driver from cancelling the two conversions.
        ("uint", "uint(uintBitsToFloat(floatBitsToUint(float(x[i])) + (i >> 31)))", "x[i]"),
        ("uint", "x[i] - 1", "max(x[i], 1) - 1"),
        ("uint", "x[i] + 1", "x[i] == ~0u ? x[i] : x[i] + 1"),
    ],
)
def test_a_kernel_that_is_wrong_for_some_values(
    vkbench: Vkbench, type: str, wrong: str, right: str
) -> None:
    assert init_and_run(vkbench, type, f"y[i] = {wrong};", f"y[i] = {right};").code == 1


def test_a_long_sum_is_exact_in_any_order(vkbench: Vkbench) -> None:
    loop = "float sum = 0; for (uint j = 0; j < 1024; ++j) sum += x[{0}] * x[({0} + i) % 1024]; y[i] = sum;"
    assert init_and_run(vkbench, "float", loop.format("j"), loop.format("1023 - j")).code == 0
    values = inputs(vkbench, "f4")
    assert {-100, 0, 0.5, 100} <= set(values) and abs(values).max() == 100


@pytest.mark.parametrize(
    "body",
    [
        "y[i] = x[x[i]];",
        "uint at[1]; at[0] = same(x[i] + 1); y[i] = x[at[0]];",
        "y[i] = 0; for (uint j = 0; j < x[i]; ++j) y[i] += j;",
        "for (y[i] = 0;; ++y[i]) if (y[i] == x[i]) break;",
    ],
)
def test_integers_that_index_or_bound_a_loop_stay_small(vkbench: Vkbench, body: str) -> None:
    assert init_and_run(vkbench, "uint", body, body).code == 0
    assert inputs(vkbench, "u4").max() <= 100


def test_integers_that_are_only_added_in_a_loop_take_the_whole_range(vkbench: Vkbench) -> None:
    body = "y[i] = 0; for (uint j = 0; j < 4; ++j) if (x[i ^ j] > 5) y[i] += x[i ^ j];"
    assert init_and_run(vkbench, "uint", body, body).code == 0
    assert {0, 1, 2**32 - 1} <= set(inputs(vkbench, "u4"))


def test_an_index_beside_a_value(vkbench: Vkbench) -> None:
    body = "y[i] = x[x[i].column].value;"
    assert init_and_run(vkbench, "Entry", body, body).code == 0
    assert inputs(vkbench, "u4")[::2].max() <= 100 and inputs(vkbench, "f4")[1::2].min() == -1024
