"""Bindings that are parts of a buffer, or levels of an image."""

import numpy as np
import pytest
from kernels import checking_on
from support import Vkbench, unwrapped
from twins import Array, noise, run_twins, write_twins

ARENA = """#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
struct Block { float16_t scale; int8_t q[2]; };
layout(binding = 0) readonly buffer W { Block w[]; };
layout(binding = 1) readonly buffer X { float x[]; };
layout(binding = 2) buffer Y { float y[]; };
void main() {
  uint i = gl_LocalInvocationID.x;
  y[i] = ANSWER;
  if (WRONG == 1 && i == 5) { FAULT; }
}"""
PRODUCT = "x[i] * float(w[i].scale) * float(w[i].q[1]) + x.length()"
VIEWS = """groups = 1
bind.w = { buffer = "arena", size = 256 }
bind.x = { buffer = "arena", offset = 256, size = 256 }
bind.y = { buffer = "arena", offset = OFFSET }
reference = { shader = "plain.comp", ulp = 8 }
[buffers.arena]
size = 1024
fill = 0
random = { scale = [1e-3, 2e-3], q = [1, 127], x = [1, 2] }
"""


def write_arena(vkbench: Vkbench, fault: str, offset: int = 512, manifest: str = VIEWS) -> None:
    plain = ARENA.replace("ANSWER", f"({PRODUCT}) * 1.0000001").replace("FAULT", "")
    (vkbench.folder / "plain.comp").write_text("#version 450\n" + plain)
    source = ARENA.replace("ANSWER", PRODUCT).replace("FAULT", fault)
    write_twins(vkbench, source, manifest.replace("OFFSET", str(offset)))


@pytest.mark.parametrize("where", ["host", "device"])
@pytest.mark.parametrize("offset", [512, 256], ids=["apart", "in-place"])
def test_each_view_of_an_arena_has_its_own_type(vkbench: Vkbench, where: str, offset: int) -> None:
    write_arena(vkbench, "y[i] += 0.01", offset)
    assert "y[5] is " in run_twins(vkbench, env=checking_on(vkbench, where))["check"]["detail"]


@pytest.mark.parametrize(
    "fault, offset, kind",
    [("y[i] = x[64]", 512, "out-of-bounds"), ("y[i] = x[6]", 256, "race")],
)
def test_the_interpreter_knows_where_a_view_lies(vkbench: Vkbench, fault: str, offset: int, kind: str) -> None:
    write_arena(vkbench, fault, offset)
    findings = vkbench.json("check", "k.toml").json["findings"]
    assert {(each["case"], each["kind"]) for each in findings} == {("check/k/WRONG=1", kind)}


@pytest.mark.parametrize(
    "old, new, told",
    [
        ("OFFSET", "1024", "k.toml:7: 'arena' has 1024 bytes, too few for a view"),
        ("OFFSET", "514", "k.toml:7: no device can bind this view at byte 514"),
        ("offset = OFFSET", "offset = 512, size = 2", "this view has 2 bytes"),
        ("offset = OFFSET", "level = 1", "'level' is not a key of 'y'"),
        ('buffer = "arena", size', "size", "k.toml:5: 'w' names nothing"),
        ("size = 1024", "", "give each of its views one"),
    ],
)
def test_a_wrong_view(vkbench: Vkbench, old: str, new: str, told: str) -> None:
    write_arena(vkbench, "y[i] = 0", manifest=VIEWS.replace(old, new))
    done = vkbench("run", "k.toml", "-V")
    assert done.code == 2 and told in done.err


def test_a_view_that_the_device_cannot_bind_is_skipped(vkbench: Vkbench) -> None:
    write_twins(
        vkbench,
        "layout(binding = 0) buffer Y { uint y; };\nvoid main() { y = 1 + WRONG; }",
        """groups = 1
        bind.y = { buffer = "all", offset = 4 }
        buffers.all = { size = 8, fill = 0, expected = "y.npy" }""",
        y=np.array([0, 1], "u4"),
    )
    done = vkbench("run", "k.toml", "-V")
    assert done.code == 3 and "starts at byte 4 of its buffer, and this device needs a multiple" in done.err


def test_part_of_a_texel_buffer(vkbench: Vkbench) -> None:
    x = noise("u4", 128)
    write_twins(
        vkbench,
        """layout(binding = 0, r32ui) readonly uniform uimageBuffer x;
        layout(binding = 1) buffer Y { uvec2 y; };
        void main() { y = uvec2(imageLoad(x, 3).r + WRONG, imageSize(x)); }""",
        """groups = 1
        bind.x = { buffer = "all", offset = 256, size = 40 }
        buffers.all.file = "x.npy"
        buffers.y.expected = "y.npy" """,
        x=x,
        y=np.array([x[67], 10], "u4"),
    )
    run_twins(vkbench)


def halved(level: Array) -> Array:
    return np.asarray(level.reshape(len(level) // 2, 2, -1, 2).min(axis=(1, 3)))


REDUCE = """layout(local_size_x = 2, local_size_y = 2) in;
layout(binding = 0) uniform sampler2D above;
layout(binding = 1, r32f) writeonly uniform image2D below;
void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(at, imageSize(below)))) return;
  vec4 four = textureGather(above, (vec2(at) + 0.5) / imageSize(below));
  bool skips = WRONG == 1 && imageSize(below).x == 2;
  imageStore(below, at, vec4(min(min(four.x, four.y), min(four.z, four.w)) + int(skips && at.x == 1)));
}"""
PYRAMID = """invocations = [8, 4]
images.pyramid = { levels = 4, file = "l0.npy", expected = ["l0.npy", "l1.npy", "l2.npy", "l3.npy"] }
""" + "".join(
    f"""[[dispatch]]
bind.above = {{ image = "pyramid", level = {level} }}
bind.below = {{ image = "pyramid", level = {level + 1} }}
"""
    for level in range(3)
)


def write_pyramid(vkbench: Vkbench, manifest: str = PYRAMID) -> None:
    levels = [noise("f4", 8, 16, top=1000)]
    while len(levels) < 4:
        levels.append(halved(levels[-1]))
    write_twins(vkbench, REDUCE, manifest, "k.comp", **{f"l{n}": each for n, each in enumerate(levels)})


@pytest.mark.parametrize("where", ["host", "device"])
def test_a_pyramid_is_made_level_by_level(vkbench: Vkbench, where: str) -> None:
    write_pyramid(vkbench)
    wrong = run_twins(vkbench, "--dump", "out", env=checking_on(vkbench, where))
    assert "level 3 texel (1, 0) channel r" in wrong["check"]["detail"]
    assert list((vkbench.folder / "out").glob("*level3.difference.png"))


@pytest.mark.parametrize(
    "old, new, told",
    [
        ("levels = 4", "levels = 6", "k.toml:5: 'pyramid' is down to one texel after 5 levels"),
        ("level = 3", "level = 4", "k.toml:14: 'pyramid' has no level 4; give it levels = 5"),
        (', "l3.npy"', "", "has 4 levels, but its `expected` gives 3"),
        ('"l2.npy"', '"l1.npy"', "but 'pyramid level 2' takes (2, 4)"),
    ],
)
def test_wrong_levels(vkbench: Vkbench, old: str, new: str, told: str) -> None:
    write_pyramid(vkbench, PYRAMID.replace(old, new))
    done = vkbench("run", "k.toml", "-V")
    assert done.code == 2 and told in done.err


@pytest.mark.parametrize(
    "read, mipmap, expected",
    [
        ("textureLod(x, vec2(0.3), 2 + WRONG).r", "nearest", 30),
        ("textureLod(x, vec2(0.3), 1.5 + WRONG).r", "linear", 25),
        ("textureLod(x, vec2(0.3), 9 - 7 * WRONG).r", "nearest", 40),
        ("textureGrad(x, vec2(0.3), vec2(0.5 + WRONG, 0), vec2(0)).r", "nearest", 30),
        ("texelFetch(x, ivec2(0), 1 + WRONG).r", "nearest", 20),
        ("textureSize(x, 1 + WRONG).x + 10 * textureQueryLevels(x)", "nearest", 44),
    ],
)
def test_a_sampled_image_has_real_levels(vkbench: Vkbench, read: str, mipmap: str, expected: int) -> None:
    write_twins(
        vkbench,
        f"""layout(binding = 0) uniform sampler2D x;
        layout(binding = 1) buffer Y {{ float y; }};
        void main() {{ y = {read}; }}""",
        f"""groups = 1
        images.x = {{ size = [8, 2], format = "r16f", levels = "all", file = "x.npy", sampler.mipmap = "{mipmap}" }}
        buffers.y = {{ expected = "y.npy", absolute = 0.2 }}""",
        x=np.repeat([10, 20, 30, 40], [16, 4, 2, 1]).astype("f2"),
        y=np.array([expected], "f4"),
    )
    run_twins(vkbench)


@pytest.mark.parametrize("levels, is_told", [(2, True), (4, False)])
def test_too_few_levels_are_told_of(vkbench: Vkbench, levels: int, is_told: bool) -> None:
    write_twins(
        vkbench,
        """layout(binding = 0) uniform sampler2D x;
        layout(binding = 1) buffer Y { float y; };
        void main() { y = textureLod(x, vec2(0), 5).r + WRONG; }""",
        f"""groups = 1
        images.x = {{ size = [8, 8], format = "r32f", levels = {levels}, fill = 1 }}
        buffers.y.expected = "y.npy" """,
        y=np.ones(1, "f4"),
    )
    out = vkbench("run", "k.toml", "--set", "WRONG=0", "-V").out
    assert ("asks for mip level 5 of 'x', which has only levels 0 to 1" in unwrapped(out)) == is_told
