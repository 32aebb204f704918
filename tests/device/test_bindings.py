"""Arrays of buffers, buffers' addresses and indirect dispatch in users' shaders."""

import numpy as np
import pytest
from support import Vkbench
from twins import noise, run_twins, write_twins

heavy = pytest.mark.heavy
POINTERS = """#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
layout(buffer_reference, buffer_reference_align = 4) buffer Floats { float v[]; };
"""
X_AND_Y = 'buffers.x.file = "x.npy"\nbuffers.y.expected = "y.npy"\n'


@heavy
@pytest.mark.parametrize(
    "length, manifest",
    [
        ("", 'buffers.x.file = ["a.npy", "b.npy"]'),
        ("2", 'buffers.x.file = ["a.npy", "b.npy"]'),
        ("2", 'bind.x = ["a", "b"]\nbuffers.a.file = "a.npy"\nbuffers.b.file = "b.npy"'),
    ],
)
def test_an_array_of_buffers(vkbench: Vkbench, length: str, manifest: str) -> None:
    a, b = noise("i4", 2, 20)
    first = "0" if length else "nonuniformEXT(i / 100)"
    write_twins(
        vkbench,
        f"""#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) readonly buffer X {{ int v[]; }} x[{length}];
        layout(binding = 1) buffer Y {{ int y[]; }};
        void main() {{ uint i = gl_WorkGroupID.x; y[i] = x[{first}].v[i] - x[1].v[i ^ WRONG]; }}""",
        f'groups = 20\nbuffers.y.expected = "y.npy"\n{manifest}',
        a=a,
        b=b,
        y=a - b,
    )
    run_twins(vkbench, old_lacks="" if length else "ArrayNonUniformIndexing")


@pytest.mark.parametrize("kind", [pytest.param("uvec2", marks=heavy), "Floats"])
def test_addresses_in_push_constants(vkbench: Vkbench, kind: str) -> None:
    x = noise("f4", 24)
    write_twins(
        vkbench,
        POINTERS
        + f"""layout(push_constant) uniform Push {{ {kind} source; {kind} target; }};
        void main() {{
          uint i = gl_WorkGroupID.x;
          Floats(target).v[i] = 2 * Floats(source).v[i];
          if (WRONG == 1) Floats(target).v[20] = 0;
        }}""",
        'groups = 20\npush.source = { address = "x", offset = 16 }\npush.target.address = "y"\n'
        + 'check.allow = ["out-of-bounds"]\n'
        + X_AND_Y,
        x=x,
        y=2 * x[4:],
    )
    assert run_twins(vkbench)["reason"].startswith("wrote past the end of output 'y'")


@heavy
def test_addresses_inside_buffers(vkbench: Vkbench) -> None:
    a, b = noise("f4", 2, 20)
    write_twins(
        vkbench,
        POINTERS
        + """layout(buffer_reference) buffer Terms { Floats each[]; };
        layout(binding = 0) buffer Job { float scale; Terms terms; Floats target; } job;
        void main() {
          uint i = gl_WorkGroupID.x;
          job.target.v[i] = job.scale * job.terms.each[0].v[i] + job.terms.each[1 - WRONG].v[i];
        }""",
        """groups = 20
        buffers.job.values = { scale = 3, terms.address = "terms", target.address = "y" }
        buffers.terms.values.each = { address = "x" }
        buffers.x.file = ["a.npy", "b.npy"]
        buffers.y.expected = "y.npy" """,
        a=a,
        b=b,
        y=3 * a + b,
    )
    run_twins(vkbench)


COUNT_GROUPS = """layout(binding = 0) buffer Grid { uint spare; uint sides[3]; } grid;
layout(binding = 1) buffer Y { uint y[]; };
void main() {
#ifdef PLAN
  grid.sides = uint[](PLAN - WRONG, 2, 1);
#else
  atomicAdd(y[gl_WorkGroupID.x], 1);
#endif
}"""


@pytest.mark.parametrize("groups", [pytest.param(1, marks=heavy), 5])
def test_a_dispatch_takes_its_grid_from_the_one_before(vkbench: Vkbench, groups: int) -> None:
    write_twins(
        vkbench,
        COUNT_GROUPS,
        f"""buffers.grid.role = "scratch"
        buffers.y = {{ fill = 0, expected = "y.npy" }}
        [[dispatch]]
        groups = 1
        defines.PLAN = {groups}
        [[dispatch]]
        indirect = {{ buffer = "grid", offset = 4 }}""",
        y=2 * (np.arange(8) < groups).astype("u4"),
    )
    assert f"y[{groups - 1}] was left as it was" in run_twins(vkbench)["check"]["detail"]


@heavy
def test_a_grid_in_a_buffer_that_no_shader_binds(vkbench: Vkbench) -> None:
    write_twins(
        vkbench,
        "layout(binding = 0) buffer Y { uint y[]; };\n"
        "void main() { y[gl_WorkGroupID.x] = gl_NumWorkGroups.x + WRONG; }",
        'indirect = "grid"\nbuffers.grid.values = [3, 1, 1]\nbuffers.y.expected = "y.npy"',
        y=np.full(3, 3, "u4"),
    )
    run_twins(vkbench)
