"""Shaders that have lost their names, or whose constants have no usable defaults."""

import subprocess

import pytest
from support import Vkbench

SAXPY = """#version 450
layout(local_size_x = 64) in;
layout(constant_id = 3) const float B = 1;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) buffer Y { float y[]; };
layout(binding = 2) uniform U { float spare; float c; } u;
layout(push_constant) uniform Push { float a; uint n; };
void main() { uint i = gl_GlobalInvocationID.x; if (i < n) y[i] = ANSWER; }
"""
MANIFEST = """version = 1
shader = "k.spv"
invocations = 256
constants.B = 3
push = { a = 2, n = 256 }
buffers.x = { count = 256, random = [1, 100], whole = true }
buffers.y.count = 256
buffers.u.values = { spare = 0, c = 5 }
reference.shader = "plain.comp"
"""


def write_stripped(vkbench: Vkbench, answer: str) -> None:
    (vkbench.folder / "plain.comp").write_text(SAXPY.replace("ANSWER", "u.c + B + x[i] * a"))
    (vkbench.folder / "k.comp").write_text(SAXPY.replace("ANSWER", answer))
    command = ["glslangValidator", "--quiet", "-V", "-g0", "k.comp", "-o", "k.spv"]
    subprocess.run(command, cwd=vkbench.folder, check=True)


@pytest.mark.parametrize("command", ["run", "check"])
@pytest.mark.parametrize("answer, code", [("a * x[i] + B + u.c", 0), ("a * x[i] + 1 + u.c + 0 * B", 1)])
def test_names_come_from_the_reference(vkbench: Vkbench, command: str, answer: str, code: int) -> None:
    write_stripped(vkbench, answer)
    (vkbench.folder / "k.toml").write_text(MANIFEST)
    done = vkbench(command, "k.toml", *(["-V"] if command == "run" else []))
    assert done.code == code, done.err


def test_init_finds_the_count_and_suits_a_reference_with_names(vkbench: Vkbench) -> None:
    write_stripped(vkbench, "a * x[i] + B + u.c")
    assert vkbench("run", "--init", "k.spv", "--set", "n=256").code == 0
    manifest = vkbench.folder / "k.toml"
    assert 'member1 = "n"' in manifest.read_text()
    manifest.write_text(manifest.read_text() + 'shader = "plain.comp"\n')
    (result,) = vkbench.passing("run", "k.toml", "-V").results
    assert result["label"] == "k/n=256" and "only" not in result.get("note", "")


UNSET = """#version 450
layout(constant_id = 0) const uint N = 0;
layout(constant_id = 1) const uint MODE = 0;
layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Y { uint y[]; };
shared uint a[2 * N];
void main() { uint i = gl_LocalInvocationIndex; a[N - 1 - i] = i; barrier(); y[i] = a[i] + MODE; }
"""


@pytest.mark.parametrize(
    "options, line",
    [([], "N = 64  # A guess: the shader is not valid with its default, 0"), (["--set", "N=16,32"], "N = [16, 32]")],
)
def test_init_copes_with_a_default_that_is_not_valid(vkbench: Vkbench, options: list[str], line: str) -> None:
    (vkbench.folder / "k.comp").write_text(UNSET)
    assert vkbench("run", "--init", "k.comp", *options).code == 0
    assert f"\n{line}\nMODE = 0\n" in (vkbench.folder / "k.toml").read_text()


@pytest.mark.parametrize(
    "given, told", [("M=1", "no specialisation constant 'M'"), ("N=-1", "cannot hold -1"), ("N=0", "--set MODE=VALUE")]
)
def test_init_refuses_a_wrong_set(vkbench: Vkbench, given: str, told: str) -> None:
    (vkbench.folder / "k.comp").write_text(UNSET)
    done = vkbench("run", "--init", "k.comp", "--set", given)
    assert done.code == 2 and told in done.err and not (vkbench.folder / "k.toml").exists()
