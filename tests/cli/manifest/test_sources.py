"""Where a shader may come from, and what --init makes of it."""

import re
import struct
import subprocess

import pytest
from kernels import COPY, MANIFEST, PLAIN, project, write_shader
from support import NO_DRIVER, Vkbench



def test_a_preamble_and_macros_with_parameters(vkbench: Vkbench) -> None:
    (vkbench.folder / "host.glsl").write_text("#define store(at, value) y[at] = value\n")
    manifest = f'preamble = "host.glsl"\n{MANIFEST}[defines]\n"load(i)" = ["x[i]", "x[0]"]\n{PLAIN}'
    done = vkbench.json("run", project(vkbench, "store(i, load(i));", manifest), "-V")
    assert [each["status"] for each in done.results] == ["ok", "mismatch"]


@pytest.mark.parametrize("target, spirv", [("1.0", ""), ("1.2", "1.5"), ("1.3", "1.6")])
def test_a_target(vkbench: Vkbench, target: str, spirv: str) -> None:
    manifest = project(vkbench, "y[i] = x[i] + 0;", f'target = "vulkan{target}"\n{MANIFEST}{PLAIN}')
    assert vkbench.passing("run", manifest, "-V").results[0]["status"] == "ok"
    old = vkbench("run", manifest, "-V", env=vkbench.fault("least-limits"))
    assert f"is SPIR-V {spirv}" in old.err if spirv else old.code == 0


def test_a_constant_answers_to_both_of_its_names(vkbench: Vkbench) -> None:
    constants = "layout(constant_id = 0) const uint K = 9; const uint stride = K;"
    for name in ("K", "stride"):
        manifest = f"{MANIFEST}[constants]\n{name} = 1\n{PLAIN}"
        project(vkbench, "y[i] = stride * x[i];", manifest, declarations=constants)
        assert vkbench.passing("run", "kernel.toml", "-V").results[0]["status"] == "ok"


def edited_spirv(vkbench: Vkbench, old: list[int], new: list[int]) -> str:
    manifest = project(vkbench, "y[i] = x[i] + 0;", MANIFEST.replace(".comp", ".spv") + PLAIN)
    compile_it = "glslangValidator --quiet -V kernel.comp -o kernel.spv"
    subprocess.run(compile_it.split(), cwd=vkbench.folder, check=True)
    before, after = (struct.pack(f"<{len(words)}I", *words) for words in (old, new))
    code = (vkbench.folder / "kernel.spv").read_bytes()
    assert before in code
    (vkbench.folder / "kernel.spv").write_bytes(code.replace(before, after, 1))
    return manifest


def test_a_source_language_newer_than_the_validator(vkbench: Vkbench) -> None:
    op_source = 3 << 16 | 3
    manifest = edited_spirv(vkbench, [op_source, 2, 450], [op_source, 200, 1])
    assert vkbench.passing("run", manifest, "-V").results[0]["status"] == "ok"


def test_tools_that_are_too_old_are_named_with_the_remedy(vkbench: Vkbench) -> None:
    version = vkbench("--version").out.splitlines()
    glslang, tools, headers = (line.strip() for line in version[2:])
    assert re.fullmatch(r"Vulkan headers 1\.\d\.\d+", headers)

    shader = [2 << 16 | 17, 1]  # OpCapability
    done = vkbench("run", edited_spirv(vkbench, shader, shader + [2 << 16 | 17, 60000]))
    assert done.code == 2 and f"{tools}, which is too old" in done.err and "Newer tools" in done.err

    project(
        vkbench, COPY, MANIFEST + PLAIN, declarations="#extension GL_EXT_of_next_year : require"
    )
    assert (
        f"{glslang}, which is too old for GL_EXT_of_next_year" in vkbench("run", "kernel.toml").err
    )


@pytest.mark.parametrize("name, compiler", [("k.slang", "slangc"), ("k.wgsl", "naga")])
def test_another_language_gets_a_hint(vkbench: Vkbench, name: str, compiler: str) -> None:
    (vkbench.folder / name).write_text("fn main() {}")
    project(vkbench, COPY, MANIFEST.replace("kernel.comp", name) + PLAIN)
    for done in (vkbench("run", "kernel.toml"), vkbench("run", "--init", name)):
        assert done.code == 2 and f'compile = ["{compiler}"' in done.err


def test_init_names_what_is_undefined_and_records_what_it_is_given(vkbench: Vkbench) -> None:
    for folder in ("shaders", "lib"):
        (vkbench.folder / folder).mkdir()
    (vkbench.folder / "lib" / "types.glsl").write_text("REAL twice(REAL v) { return SUM(v, v); }\n")
    write_shader(
        vkbench.folder / "shaders" / "k.comp", "y[i] = twice(x[i]) + ON;", '#include "types.glsl"'
    )
    init = ("run", "--init", "shaders/k.comp")
    assert "use -I FOLDER" in vkbench(*init).err
    assert "Nothing defines REAL, SUM, ON" in vkbench(*init, "-I", "lib").err
    written = vkbench(*init, "-Ilib", "-DREAL=float", "-D", "SUM(a, b)=(a + b)", "-D", "ON")
    advice = written.out.partition("then: vkbench ")[2].split()
    assert advice == ["run", "shaders/k.toml", "--allow-path", "lib"]
    done = vkbench.passing(*advice, "--unverified", "-V", "--set", "n=100")
    assert done.results[0]["status"] == "unverified"
    assert "goes with --init" in vkbench("run", "shaders/k.toml", "-DON").err


EVERYTHING = """#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 8, local_size_y = 8) in;
layout(buffer_reference) readonly buffer Floats { float v[]; };
layout(buffer_reference) readonly buffer Table { Floats rows[]; };
layout(push_constant) uniform Push { Table table; float scale; };
layout(binding = 0) uniform sampler2D both;
layout(binding = 1) uniform utexture3D alone;
layout(binding = 2) uniform sampler how;
layout(binding = 3) uniform isamplerBuffer texels;
layout(binding = 4) buffer Pair { float v[]; } pair[2];
layout(binding = 5) writeonly uniform image2D result;
void main() {
  float sum = texture(both, vec2(0.5)).r + texture(usampler3D(alone, how), vec3(0.5)).r +
              texelFetch(texels, 1).r + pair[1].v[2] + table.rows[0].v[3] * scale;
  imageStore(result, ivec2(gl_GlobalInvocationID.xy), vec4(fract(sum)));
}
"""
TWO_ENTRIES = """RWStructuredBuffer<uint> y;
[numthreads(4, 1, 1)] void Clear(uint3 id : SV_DispatchThreadID) { y[id.x] = 0; }
[numthreads(4, 1, 1)] void Raise(uint3 id : SV_DispatchThreadID) { y[id.x] += 1; }
"""


@pytest.mark.parametrize("name, source", [("k.hlsl", TWO_ENTRIES), ("k.comp", EVERYTHING)], ids=len)
def test_what_init_writes_lacks_only_a_reference(vkbench: Vkbench, name: str, source: str) -> None:
    (vkbench.folder / name).write_text(source)
    assert vkbench("run", "--init", name).code == 0
    done = vkbench.passing("run", "k.toml", "--unverified", "-i", 1, "--set", "n=16")
    passes = [each["name"] for each in done.results[0]["time"].get("passes", [])]
    assert passes == (["Clear", "Raise"] if name == "k.hlsl" else [])


def test_the_lines_that_an_error_offers_mend_the_manifest(vkbench: Vkbench) -> None:
    (vkbench.folder / "k.comp").write_text(EVERYTHING)
    start = 'version = 1\nshader = "k.comp"\ngroups = 1\nsizes.n = 8\n'
    (vkbench.folder / "k.toml").write_text(start)
    done = vkbench("run", "k.toml", "--unverified", env=NO_DRIVER)
    assert done.code == 2 and done.err.count("k.toml:2: ") == 7
    (vkbench.folder / "k.toml").write_text(start + done.err[done.err.index("# Paste") :])
    assert (
        vkbench.passing("run", "k.toml", "--unverified", "-V").results[0]["status"] == "unverified"
    )


def test_a_pointer_to_a_loosely_aligned_block_can_be_loaded(vkbench: Vkbench) -> None:
    """Debian 12's glslang states the block's alignment for the pointer too, which current tools refuse."""
    (vkbench.folder / "k.comp").write_text("""#version 450
        #extension GL_EXT_buffer_reference : require
        layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint v[]; };
        layout(buffer_reference) buffer Table { Words from, to; };
        layout(push_constant) uniform Push { Table table; };
        void main() { table.to.v[0] = table.from.v[gl_WorkGroupID.x]; }""")
    subprocess.run(["glslangValidator", "--quiet", "-V", "k.comp", "-o", "k.spv"], cwd=vkbench.folder, check=True)
    done = vkbench("run", "--init", "k.spv")
    assert done.code == 0, done.err
