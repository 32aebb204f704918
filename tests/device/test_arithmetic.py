"""Subgroup sizes, atomics on reals, cooperative matrices and bfloat16 in users' shaders."""

import numpy as np
import pytest
from support import Vkbench
from twins import Array, noise, run_twins, write_twins

pytestmark = pytest.mark.heavy
X_AND_Y = 'buffers.x.file = "x.npy"\nbuffers.y.expected = "y.npy"\n'


def subgroup_size(vkbench: Vkbench) -> int:
    listed = vkbench.json("devices").json
    return int(listed["devices"][listed["default"]]["subgroup_size"])


def test_a_required_subgroup_size(vkbench: Vkbench) -> None:
    size = subgroup_size(vkbench)
    x = noise("u4", 128)
    write_twins(
        vkbench,
        """#extension GL_KHR_shader_subgroup_arithmetic : require
        layout(local_size_x = 64) in;
        layout(binding = 0) readonly buffer X { uint x[]; };
        layout(binding = 1) buffer Y { uint y[]; };
        void main() {
          uint sum = subgroupAdd(x[gl_GlobalInvocationID.x]);
          if (subgroupElect()) y[gl_GlobalInvocationID.x / LANES] = sum >> WRONG;
        }""",
        f'invocations = 128\nsubgroup_size = {size}\ndefines.LANES = "subgroup_size"\n' + X_AND_Y,
        x=x,
        y=x.reshape(-1, size).sum(axis=1, dtype="u4"),
    )
    assert "subgroup_size" not in run_twins(vkbench)["check"]["detail"]

    swept = vkbench.json(
        "run", "k.toml", "-V", "--set", "WRONG=0", "--set", f"subgroup_size=1,{size}"
    )
    assert list(swept.variants) == [f"WRONG=0+subgroup_size={each}" for each in (1, size)]
    assert [each["status"] for each in swept.results] == ["skipped", "ok"]
    assert "needs a subgroup size of 1, and this device has" in swept.results[0]["reason"]


@pytest.mark.parametrize("place", ["shared", "buffer"])
def test_atomic_adds_of_floats(vkbench: Vkbench, place: str) -> None:
    x = noise("f4", 64, 4)
    bins = "part" if place == "shared" else "y"
    write_twins(
        vkbench,
        f"""#extension GL_EXT_shader_atomic_float : require
        layout(local_size_x = 128) in;
        layout(binding = 0) readonly buffer X {{ float x[]; }};
        layout(binding = 1) buffer Y {{ float y[]; }};
        shared float part[4];
        void main() {{
          uint i = gl_LocalInvocationID.x;
          if (i < 4) part[i] = 0;
          barrier();
          for (uint at = i + WRONG; at < 256; at += 128) atomicAdd({bins}[at % 4], x[at]);
          barrier();
          if (i < 4) atomicAdd(y[i], part[i]);
        }}""",
        "groups = 1\nbuffers.y.fill = 0\n" + X_AND_Y,
        x=x,
        y=x.sum(axis=0),
    )
    run_twins(vkbench)


def as_bfloat16(values: Array) -> Array:
    return (values.astype("f4").view("u4") >> 16).astype("u2")


@pytest.mark.parametrize("factor", ["bfloat16_t", "float16_t"])
def test_cooperative_matrices(vkbench: Vkbench, factor: str) -> None:
    lanes = subgroup_size(vkbench)
    side = 8 if lanes < 16 else 16
    x = noise("f4", 2, side, side, top=9)
    brain = factor == "bfloat16_t"
    write_twins(
        vkbench,
        f"""#extension GL_KHR_cooperative_matrix : require
        #extension GL_KHR_memory_scope_semantics : require
        #extension {"GL_EXT_bfloat16" if brain else "GL_EXT_shader_explicit_arithmetic_types"} : require
        #define Matrix(type, use) coopmat<type, gl_ScopeSubgroup, {side}, {side}, use>
        layout(local_size_x = {lanes}) in;
        layout(binding = 0) readonly buffer X {{ {factor} x[]; }};
        layout(binding = 1) buffer Y {{ float y[]; }};
        void main() {{
          Matrix({factor}, gl_MatrixUseA) a;
          Matrix({factor}, gl_MatrixUseB) b;
          coopMatLoad(a, x, 0, {side}, gl_CooperativeMatrixLayoutRowMajor);
          coopMatLoad(b, x, {side * side}, {side}, WRONG);
          Matrix(float, gl_MatrixUseAccumulator) c = Matrix(float, gl_MatrixUseAccumulator)(0);
          coopMatStore(coopMatMulAdd(a, b, c), y, 0, {side}, gl_CooperativeMatrixLayoutRowMajor);
        }}""",
        "groups = 1\n" + X_AND_Y,
        x=as_bfloat16(x) if brain else x.astype("f2"),
        y=x[0] @ x[1],
    )
    old_lacks = "too old|cooperativeMatrixKHR"
    run_twins(vkbench, old_lacks=old_lacks, all_lack="shaderBFloat16" if brain else "")


def test_bfloat16_values(vkbench: Vkbench) -> None:
    x = noise("f4", 32)
    write_twins(
        vkbench,
        """#extension GL_EXT_bfloat16 : require
        layout(binding = 0) readonly buffer X { float x[]; };
        layout(binding = 1) buffer Y { bfloat16_t y[]; };
        void main() { uint i = gl_WorkGroupID.x; y[i] = bfloat16_t(x[i] * (1 + 0.05 * WRONG)); }""",
        "groups = 32\nreference.ulp = 1\n" + X_AND_Y,
        x=x,
        y=as_bfloat16(x),
    )
    wrong = run_twins(vkbench, old_lacks="too old", all_lack="shaderBFloat16Type")
    assert f"not {x[0]:g} (" in wrong["check"]["detail"]


def test_bfloat16_in_plain_words(vkbench: Vkbench) -> None:
    """Any device can check them, if the shader treats them as bits."""
    x = noise("f4", 32)
    write_twins(
        vkbench,
        """layout(binding = 0) readonly buffer X { uvec2 x[]; };
        layout(binding = 1) buffer Y { uint y[]; };
        void main() {
          uvec2 pair = x[gl_WorkGroupID.x] >> 16;
          y[gl_WorkGroupID.x] = (pair.x + 1 + WRONG) | pair.y << 16;
        }""",
        'groups = 16\nreference.ulp = 1\nbuffers.x.type = "f32"\nbuffers.y.type = "bf16"\n'
        + X_AND_Y,
        x=x,
        y=as_bfloat16(x),
    )
    assert f"not {x[0]:g} (2 ULP)" in run_twins(vkbench)["check"]["detail"]
