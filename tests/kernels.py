"""Writes small users' kernels, with their references and manifests."""

from pathlib import Path

from support import Environment, Vkbench

N = 100
BUFFERS = """layout(local_size_x = 10) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) buffer Y { float y[]; };"""
MANIFEST = f"""version = 1
shader = "kernel.comp"
invocations = {N}
[buffers.x]
count = {N}
random = [1, 2]
[buffers.y]
count = {N}
"""
PLAIN = '[reference]\nshader = "plain.comp"\n'
# For the tests of what a device's runs catch, where the interpreter would get there first.
LET_THROUGH = '\n[check]\nallow = ["out-of-bounds", "race", "uninitialised"]\n'
COPY = "y[i] = x[i];"


def write_shader(path: Path, body: str, declarations: str = "") -> None:
    main = f"void main() {{ uint i = gl_GlobalInvocationID.x; {body} }}"
    path.write_text(f"#version 450\n{BUFFERS}\n{declarations}\n{main}\n")


def project(
    vkbench: Vkbench, body: str, manifest: str, plain: str = COPY, declarations: str = ""
) -> str:
    write_shader(vkbench.folder / "kernel.comp", body, declarations)
    write_shader(vkbench.folder / "plain.comp", plain)
    (vkbench.folder / "kernel.toml").write_text(manifest)
    return "kernel.toml"


def checking_on(vkbench: Vkbench, where: str) -> Environment:
    """lavapipe's checks are made by the host, unless it poses as a GPU."""
    return vkbench.checked_fault("discrete") if where == "device" else {}


def slowed_by(steps: int | str) -> str:
    """A copy, after a loop that no compiler can leave out."""
    loop = f"for (uint step = 0; step < {steps}; ++step) mixed = mixed * 2654435761u + 1u | 1u;"
    return f"uint mixed = floatBitsToUint(x[i]); {loop} y[i] = mixed == 2u ? 0.0 : x[i];"
