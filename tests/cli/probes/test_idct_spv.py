"""`idct --spv` passes a right shader, shows where a wrong one is wrong, and refuses a misfit."""

import re
import subprocess
from pathlib import Path

import pytest
from support import DATA, Vkbench

IDCT = DATA / "shaders" / "idct_user.comp"
FRAME = ("idct", "--width", 128, "--height", 128, "--variant", "spv")
PIXELS = "layout(binding = 1) buffer Pixels { uint pixels[]; };"


def compiled(vkbench: Vkbench, source: Path, *options: str) -> Path:
    spv = vkbench.folder / "shader.spv"
    subprocess.run(["glslangValidator", "--quiet", "-V", *options, source, "-o", spv], check=True)
    return spv


def small_shader(vkbench: Vkbench, declarations: str, body: str, suffix: str = "comp") -> Path:
    source = vkbench.folder / f"small.{suffix}"
    source.write_text(f"#version 450\n{declarations}\nvoid main() {{ {body} }}\n")
    return compiled(vkbench, source, "--target-env", "vulkan1.1")


@pytest.mark.parametrize(
    "build, options",
    [
        ("", ""),
        ("-DNARROW --target-env vulkan1.2", ""),
        ("-DTRANSPOSED", "--coeff-layout transposed"),
        ("-DBLOCKS=7 -DBACKWARDS", "--blocks-per-group 7"),
    ],
)
def test_a_right_shader_is_timed(vkbench: Vkbench, build: str, options: str) -> None:
    spv = compiled(vkbench, IDCT, *build.split())
    (result,) = vkbench.passing(*FRAME, "-S", spv, *options.split(), "--iters", 1).results
    assert (result["name"], result["output_crc32"]) == ("idct/128x128/sparse/spv", "bcbfd1c8")
    assert result["time"]["median_ns"] > 0


def test_a_wrong_shader_gets_no_time_and_its_first_four_bad_blocks(vkbench: Vkbench) -> None:
    spv = compiled(vkbench, IDCT, "-DBROKEN=block%50==17")
    done = vkbench(*FRAME, "--spv", spv, "--json", "result.json")
    assert done.code == 1
    assert re.findall(r"block (\d+) \(column", done.out) == ["17", "67", "117", "167"]
    assert "251/256" in done.out and done.out.count("  <\n") == 4
    assert '"time"' not in (vkbench.folder / "result.json").read_text()


def test_the_wrong_layout_or_an_idle_shader_is_a_mismatch(vkbench: Vkbench) -> None:
    transposed = compiled(vkbench, IDCT, "-DTRANSPOSED").rename(vkbench.folder / "transposed.spv")
    for spv in (transposed, small_shader(vkbench, PIXELS, "pixels[gl_WorkGroupID.x] += 0;")):
        done = vkbench.json(*FRAME, "--spv", spv)
        assert (done.code, done.results[0]["status"]) == (1, "mismatch")
        assert "time" not in done.results[0]


@pytest.mark.parametrize(
    "declarations, body, code, message",
    [
        ("layout(binding = 3) buffer B { uint b; };", "b = 1;", 2, "set 0, binding 3"),
        ("layout(set = 1, binding = 0) buffer B { uint b; };", "b = 1;", 2, "set 1, binding 0"),
        ("layout(binding = 0) uniform U { uint u; };", "pixels[1] = u;", 2, "a uniform buffer"),
        ("layout(push_constant) uniform P { uint p[5]; };", "pixels[1] = p[4];", 2, "20 bytes"),
        ("layout(push_constant) uniform P { float p; };", "pixels[1] = uint(p);", 2, "'p' is f32"),
        (
            "layout(binding = 0, r32ui) uniform uimage2D picture;",
            "imageStore(picture, ivec2(0), uvec4(0));",
            2,
            "'picture' is not a buffer",
        ),
        ("layout(local_size_x = 64, local_size_y = 64) in;", "", 3, "needs 4096 invocations"),
        (
            "layout(constant_id = 4) const int N = 5000; shared uvec4 tile[2 * N];",
            "tile[pixels[2]].x = 1; pixels[1] = tile[0].x;",
            3,
            "needs 160000 bytes of shared memory",
        ),
        (
            "#extension GL_EXT_spirv_intrinsics : require\n"
            "spirv_instruction(capabilities = [2], id = 205) uint count_bits(uint word);",
            "pixels[1] = count_bits(pixels[2]);",
            3,
            "capability Geometry",
        ),
    ],
)
def test_a_misfit_is_refused(
    vkbench: Vkbench, declarations: str, body: str, code: int, message: str
) -> None:
    spv = small_shader(vkbench, f"{declarations}\n{PIXELS}", f"pixels[0] = 1; {body}")
    done = vkbench(*FRAME, "--spv", spv)
    assert (done.code, done.out) == (code, "")
    assert message in done.err


def test_what_is_not_a_valid_compute_shader_is_refused(vkbench: Vkbench) -> None:
    whole = compiled(vkbench, IDCT).read_bytes()
    vertex = small_shader(vkbench, "", "gl_Position = vec4(0);", "vert").read_bytes()
    for content, message in [
        (b"", "not whole, little-endian SPIR-V"),
        (whole[:-1], "not whole, little-endian SPIR-V"),
        (whole[:4], "not valid SPIR-V"),
        (whole[:-4], "not valid SPIR-V"),
        (vertex, "no compute entry point"),
    ]:
        (vkbench.folder / "bad.spv").write_bytes(content)
        done = vkbench(*FRAME, "--spv", "bad.spv")
        assert done.code == 2 and "'bad.spv'" in done.err and message in done.err


def test_its_options_need_a_shader(vkbench: Vkbench) -> None:
    done = vkbench("idct", "--coeff-layout", "transposed")
    assert done.code == 2 and "give --spv as well" in done.err
