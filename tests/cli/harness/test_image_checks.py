"""What the harness does for a buffer, it does for an image, an address and an indirect grid."""

import numpy as np
import pytest
from kernels import checking_on
from PIL import Image  # type: ignore[import]
from support import ROOT, Vkbench
from twins import noise, run_twins, write_twins

COPY_TEXELS = """layout(binding = 0, rgba8) readonly uniform image2D x;
layout(binding = 1, rgba8) writeonly uniform image2D y;
void main() {
  ivec2 at = ivec2(gl_WorkGroupID.xy);
  vec4 texel = imageLoad(x, at) + 1.0 / 255;
  if (WRONG == 1 && at == ivec2(2, 1)) { FAULT; }
  imageStore(y, at, texel);
}"""
X_TO_Y = 'groups = [5, 3]\nimages.x.file = "x.npy"\nimages.y.expected = "x.npy"\n'


@pytest.mark.parametrize("where", ["host", "device"])
@pytest.mark.parametrize(
    "fault, detail",
    [("return", "may have been left as it was"), ("texel.g += 1.0 / 255", "pass with ulp = 2 ")],
)
def test_a_tolerance_on_texels(vkbench: Vkbench, where: str, fault: str, detail: str) -> None:
    # Inverted, these would be within a step of themselves.
    x = noise("u1", 3, 5, 4, top=200)
    x[1, 2] = 127
    write_twins(vkbench, COPY_TEXELS.replace("FAULT", fault), X_TO_Y + "reference.ulp = 1", x=x)
    assert detail in run_twins(vkbench, env=checking_on(vkbench, where))["check"]["detail"]


def test_the_devices_checks_see_an_image_that_is_read_too_early(vkbench: Vkbench) -> None:
    write_twins(
        vkbench,
        """layout(binding = 0, r32ui) uniform uimage1D y;
        void main() { if (WRONG == 1) imageAtomicMin(y, 0, 7u); else imageStore(y, 0, uvec4(7)); }""",
        'groups = 1\nimages.y.expected = "y.npy"\ncheck.allow = ["uninitialised"]',
        y=np.array([7], "u4"),
    )
    wrong = run_twins(vkbench, env=checking_on(vkbench, "device"))
    assert "reads its output before writing it" in wrong["reason"]


def test_a_dump_shows_where_an_image_is_wrong(vkbench: Vkbench) -> None:
    x = noise("u1", 3, 5, 4)
    source = COPY_TEXELS.replace("FAULT", "texel.g = 1")
    write_twins(vkbench, source, X_TO_Y + "reference.ulp = 1", x=x)
    run_twins(vkbench, "--dump", "out")
    pictures = {
        path.name.split(".", 1)[1]: np.array(Image.open(path))
        for path in (vkbench.folder / "out").glob("*WRONG=1*.png")
    }
    assert (pictures["0.input.png"] == x).all() and (pictures["1.expected.png"] == x).all()
    assert np.argwhere(pictures["1.actual.png"] != x + 1).tolist() == [[1, 2, 1]]
    assert np.argwhere(pictures["1.difference.png"][..., :3].any(axis=2)).tolist() == [[1, 2]]


@pytest.mark.repeat
def test_a_long_indirect_dispatch_on_an_image_is_cut(vkbench: Vkbench) -> None:
    write_twins(
        vkbench,
        """layout(binding = 0, r32ui) uniform uimage2D visits;
        void main() { imageAtomicAdd(visits, ivec2(gl_WorkGroupID.xy), 1u + WRONG); }""",
        'indirect = "grid"\nbuffers.grid.values = [13, 11, 1]\n'
        'images.visits = { fill = 0, expected = "ones.npy" }',
        ones=np.ones((11, 13), "u4"),
    )
    env = vkbench.checked_fault("slow")
    (result,) = vkbench.passing("run", "k.toml", "--set", "WRONG=0", "-i", 1, env=env).results
    assert result["status"] == "ok" and result["time"]["submissions"] > 1


def test_a_grid_that_nothing_wrote_reaches_no_driver(vkbench: Vkbench) -> None:
    write_twins(
        vkbench,
        "layout(binding = 0) buffer Y { uint y; };\nvoid main() { y = WRONG; }",
        'indirect = "grid"\nbuffers.grid = { count = 3, role = "scratch" }\n'
        'buffers.y.expected = "y.npy"',
        y=np.zeros(1, "u4"),
    )
    done = vkbench("run", "k.toml")
    assert done.code == 2 and "write all three counts" in done.err


@pytest.mark.parametrize(
    "declared, body, manifest, reason",
    [
        (
            "#extension GL_EXT_buffer_reference : require\n"
            "layout(buffer_reference) readonly buffer P { float v; };\n"
            "layout(push_constant) uniform Push { P p; };",
            "y = p.v",
            'push.p.address = "x"\nbuffers.x.values = 1',
            "the feature bufferDeviceAddress",
        ),
        (
            "#extension GL_EXT_shader_atomic_float : require",
            "atomicAdd(y, 1.0)",
            "",
            "the feature shaderBufferFloat32AtomicAdd",
        ),
        (
            "layout(binding = 1) uniform sampler1D x;",
            "y = texture(x, 0.5).r",
            'images.x = { size = "2^20", format = "r8", fill = 1 }',
            "has 1048576 texels, and this device allows",
        ),
        (
            "layout(binding = 1) uniform sampler1D x;",
            "y = texture(x, 0.5).r",
            'images.x = { size = 4, format = "r8", fill = 1, sampler.reduction = "min" }',
            "cannot be sampled with a min or max reduction",
        ),
    ],
)
def test_what_a_device_lacks_is_a_skip_with_the_reason(
    vkbench: Vkbench, declared: str, body: str, manifest: str, reason: str
) -> None:
    write_twins(
        vkbench,
        f"{declared}\nlayout(binding = 0) buffer Y {{ float y; }};\nvoid main() {{ {body} + WRONG; }}",
        f'groups = 1\nbuffers.y = {{ fill = 0, expected = "y.npy" }}\n{manifest}',
        y=np.ones(1, "f4"),
    )
    done = vkbench.json(
        "run", "k.toml", "--set", "WRONG=0", env=vkbench.checked_fault("least-limits")
    )
    assert done.code == 3 and done.results[0]["status"] == "skipped" and reason in done.err


def test_a_reference_shader_has_images_too(vkbench: Vkbench) -> None:
    blur = ROOT / "examples" / "blur" / "blur.toml"
    (result,) = vkbench.passing("run", blur, "-V", env=checking_on(vkbench, "device")).results
    assert result["status"] == "ok" and result["check"]["bytes"] == 4 * 320 * 200
