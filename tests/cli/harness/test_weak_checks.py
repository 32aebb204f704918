"""Each output, member and component must be checked by something that can fail."""

import pytest
from kernels import COPY, MANIFEST, PLAIN, project, write_shader
from support import Finished, Vkbench

SHADER = """#version 450
layout(local_size_x = 10) in;
struct Particle {{ vec4 place; float mass; }};
layout(binding = 0) readonly buffer X {{ float x[]; }};
layout(binding = 1) buffer P {{ Particle p[]; }};
layout(binding = 2) buffer Z {{ float z[]; }};
void main() {{ uint i = gl_GlobalInvocationID.x; float v = x[i]; {} }}
"""
TWO_OUTPUTS = """version = 1
shader = "k.comp"
invocations = 100
buffers.x = {{ count = 100, random = [1, 2] }}
buffers.p = {{ count = 100 {0} }}
buffers.z = {{ count = 100 {1} }}
reference = {{ shader = "plain.comp", absolute = 1e-3 }}
"""
INCLUDE = '#include "f.glsl"'
FILLED = ", random = [1, 2]"
ALL_OF_P = "p[i] = Particle(vec4(v), v);"


def run(vkbench: Vkbench, body: str, p: str = "", z: str = "") -> Finished:
    """The reference is the same code, but for a spare variable."""
    (vkbench.folder / "k.comp").write_text(SHADER.format(body))
    (vkbench.folder / "plain.comp").write_text(SHADER.format(body + " float spare = v;"))
    (vkbench.folder / "k.toml").write_text(TWO_OUTPUTS.format(p, z))
    return vkbench.json("run", "k.toml", "-i", 1)


@pytest.mark.parametrize(
    "body, p, z, part",
    [
        (ALL_OF_P + "z[i] = v * 3e38 * 3e38;", "", "", "infinity for all values of 'z'"),
        ("p[i] = Particle(vec4(v), -v * 3e38 * 3e38); z[i] = v;", "", "", "values of 'p.mass'"),
        ("p[i] = Particle(vec4(v), v * 1e-4); z[i] = v;", "", "", "all values of 'p.mass'"),
        ("p[i] = Particle(vec4(v, v, v, v * 1e-4), v); z[i] = v;", "", "", "component w of 'p.place'"),
        (ALL_OF_P + "z[i] += 1e-4 * v;", "", FILLED, "left 'z' as it was would be within"),
        ("p[i].place += v; p[i].mass += 1e-4; z[i] = v;", FILLED, "", "left 'p.mass' as it was"),
        (ALL_OF_P + "if (v > 5) z[i] = 0;", "", FILLED, "these inputs leave 'z' as it was"),
        (ALL_OF_P + "if (v > 5) z[i] = 0;", "", "", "the reference writes nothing to 'z'"),
    ],
)
def test_a_part_that_proves_nothing_is_named(
    vkbench: Vkbench, body: str, p: str, z: str, part: str
) -> None:
    done = run(vkbench, body, p, z)
    assert done.code == 2 and part in done.err and "time" not in done.results[0]


@pytest.mark.parametrize(
    "body, p, z",
    [
        ("p[i] = Particle(vec4(v, v, v, 0), 1); z[i] = v;", "", ""),
        ("p[i] = Particle(vec4(v), uintBitsToFloat(0x3f800000 + i % 3)); z[i] = v;", "", ""),
        ("p[i].place.xy += v; z[i] = v;", FILLED, ""),
        ("p[i] = Particle(vec4(v), z[i]);", "", FILLED),
        (ALL_OF_P + "if (v > 5) z[i] = 0;", "", FILLED + ', role = "input"'),
    ],
    ids=["constant", "constant-but-for-rounding", "left-alone", "never-stored-to", "must-stay"],
)
def test_a_part_that_is_rightly_plain_still_runs(vkbench: Vkbench, body: str, p: str, z: str) -> None:
    done = run(vkbench, body, p, z)
    assert done.code == 0 and "time" in done.results[0], done.err


def test_a_file_that_the_reference_includes_too_is_named(vkbench: Vkbench) -> None:
    (vkbench.folder / "f.glsl").write_text("float twice(float v) { return 3 * v; }\n")
    manifest = project(vkbench, "y[i] = twice(x[i]);", MANIFEST + PLAIN, "y[i] = 3 * x[i];", INCLUDE)
    assert "f.glsl" not in vkbench("run", manifest, "-V").out
    write_shader(vkbench.folder / "plain.comp", "y[i] = twice(x[i + 0 * i]);", INCLUDE)
    assert "the reference includes f.glsl too" in vkbench("run", manifest, "-V").out


def test_no_worst_error_is_given_beside_nans(vkbench: Vkbench) -> None:
    body = "y[i] = i < 90 ? uintBitsToFloat(0x7fc00001) : x[i] * 1.0000002;"
    done = vkbench.json("run", project(vkbench, body, MANIFEST + PLAIN + "ulp = 8", COPY), "-V")
    detail = done.results[0]["check"]["detail"]
    assert "In 90 of them, the value or the right one is NaN" in detail and "worst" not in detail


@pytest.mark.parametrize("count, status", [(2048, "ok"), (2730, "skipped")])
def test_shared_memory_is_counted_with_its_padding(vkbench: Vkbench, count: int, status: str) -> None:
    body = f"room[{count} - 1 - i % 10] = vec3(x[i]); barrier(); y[i] = room[{count} - 1 - i % 10].z;"
    manifest = project(vkbench, body, MANIFEST + PLAIN, declarations=f"shared vec3 room[{count}];")
    (result,) = vkbench.json("run", manifest, "-V").results
    assert result["status"] == status
    assert status == "ok" or "needs 43680 bytes of shared memory" in result["reason"]


@pytest.mark.parametrize("place, status", [("in_buffer", "ok"), ("in_shared", "skipped")])
def test_64_bit_atomics_need_the_feature_for_their_place(
    vkbench: Vkbench, place: str, status: str
) -> None:
    declarations = """
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_ARB_gpu_shader_int64 : require
layout(binding = 2) buffer Sum { uint64_t in_buffer; };
shared uint64_t in_shared;"""
    text = f'{MANIFEST}[buffers.in_buffer]\nrole = "scratch"\n{PLAIN}'
    manifest = project(vkbench, f"atomicAdd({place}, 1ul); {COPY}", text, declarations=declarations)
    (result,) = vkbench.json("run", manifest, "-V", env=vkbench.fault("no-shared-int64-atomics")).results
    assert result["status"] == status
    assert status == "ok" or "shaderSharedInt64Atomics" in result["reason"]
