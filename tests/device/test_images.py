"""Images, samplers and texel buffers in users' shaders, each against NumPy."""

import numpy as np
import pytest
from support import Vkbench
from twins import Array, noise, run_twins, write_twins

heavy = pytest.mark.heavy
XY = "ivec2 at = ivec2(gl_GlobalInvocationID.xy);"
TO_Y = "layout(binding = 5) buffer Y { float y[]; };"
EXPECT_Y = '\nbuffers.y.expected = "y.npy"'


@pytest.mark.parametrize(
    "name, prefix, dtype, channels",
    [
        pytest.param(*row, marks=heavy)
        for row in [
            ("r8", "", "u1", 1),
            ("rg8_snorm", "", "i1", 2),
            ("rgba8ui", "u", "u1", 4),
            ("rgba16", "", "u2", 4),
            ("r16i", "i", "i2", 1),
            ("rgba16f", "", "f2", 4),
            ("r32ui", "u", "u4", 1),
            ("rg32f", "", "f4", 2),
        ]
    ]
    + [("rgba8", "", "u1", 4)],
)
def test_a_storage_image_is_mirrored(
    vkbench: Vkbench, name: str, prefix: str, dtype: str, channels: int
) -> None:
    x = noise(dtype, 5, 7, channels)
    write_twins(
        vkbench,
        f"""layout(binding = 0, {name}) uniform {prefix}image2D x;
        layout(binding = 1, {name}) uniform {prefix}image2D y;
        void main() {{ {XY}
          {prefix}vec4 texel = imageLoad(x, ivec2(6 - at.x, at.y));
          if (WRONG == 1 && at == ivec2(6, 3)) texel[{channels - 1}] = 0;
          imageStore(y, at, texel);
        }}""",
        'groups = [7, 5]\nimages.x.file = "x.npy"\nimages.y.expected = "y.npy"',
        x=x,
        y=x[:, ::-1],
    )
    detail = run_twins(vkbench)["check"]["detail"]
    assert detail.startswith(f"1 of {x.size} values")
    assert f"texel (6, 3) channel {'rgba'[channels - 1]} is 0" in detail


@heavy
@pytest.mark.parametrize(
    "kind, shape, at",
    [
        ("1D", (9,), "x"),
        ("1DArray", (3, 9), "xy"),
        ("2DArray", (3, 4, 5), "xyz"),
        ("Cube", (6, 4, 4), "xyz"),
        ("3D", (3, 4, 5), "xyz"),
    ],
)
def test_an_image_of_any_shape_is_restored_and_updated_in_place(
    vkbench: Vkbench, kind: str, shape: tuple[int, ...], at: str
) -> None:
    x = noise("u4", *shape)
    write_twins(
        vkbench,
        f"""layout(binding = 0, r32ui) uniform uimage{kind} x;
        void main() {{
          ivec3 at = ivec3(gl_WorkGroupID);
          if (WRONG == 0 || at.{at[-1]} != 2) imageAtomicAdd(x, at.{at}, uint(at.{at[-1]} + 1));
        }}""",
        f'groups = {list(shape[::-1])}\nimages.x = {{ file = "x.npy", expected = "y.npy" }}',
        x=x,
        y=(x.T + np.arange(1, shape[0] + 1, dtype="u4")).T,
    )
    first = ", ".join(["0"] * (len(shape) - 1) + ["2"])
    assert f"texel ({first}) channel r was left as it was" in run_twins(vkbench)["check"]["detail"]


@heavy
@pytest.mark.parametrize(
    "name, texel, packed",
    [
        ("r11f_g11f_b10f", "vec4(1, 2, 0.5, 1)", 0x3C0 | 0x400 << 11 | 0x1C0 << 22),
        ("rgb10_a2", "vec4(0, 1, 100.0 / 1023, 1)", 1023 << 10 | 100 << 20 | 3 << 30),
    ],
)
def test_packed_channels_are_told_apart(
    vkbench: Vkbench, name: str, texel: str, packed: int
) -> None:
    write_twins(
        vkbench,
        f"""layout(binding = 0, {name}) writeonly uniform image2D y;
        void main() {{ {XY} imageStore(y, at, {texel} * vec4(1, 1, 1 + WRONG, 1)); }}""",
        'groups = [3, 2]\nimages.y.expected = "y.npy"\nreference.ulp = 1',
        y=np.full((2, 3), packed, "u4"),
    )
    detail = run_twins(vkbench)["check"]["detail"]
    assert "texel (0, 0) channel b" in detail and "channel g" not in detail


def corners(x: Array) -> Array:
    return np.stack([x[:-1, :-1], x[:-1, 1:], x[1:, :-1], x[1:, 1:]])


@heavy
@pytest.mark.parametrize(
    "sampler, mode, fold",
    [
        ('filter = "linear", address = "repeat"', "wrap", "mean"),
        ('filter = "linear", address = "mirror"', "symmetric", "mean"),
        ('filter = "linear", address = "border"', "constant", "mean"),
        ('reduction = "max", coordinates = "texels"', "edge", "max"),
        ('reduction = "min"', "edge", "min"),
    ],
)
def test_a_sampler_filters_between_and_beyond_texels(
    vkbench: Vkbench, sampler: str, mode: str, fold: str
) -> None:
    x = noise("f4", 8, 8)
    padded = np.pad(x, 2, mode)  # type: ignore[call-overload]
    write_twins(
        vkbench,
        f"""layout(binding = 0) uniform sampler2D x; {TO_Y}
        void main() {{ {XY}
          vec2 between = vec2(at - 1) + 0.5 * WRONG;
          y[at.y * 11 + at.x] = textureLod(x, between / {1 if "texels" in sampler else 8}, 0).r;
        }}""",
        f'groups = [11, 11]\nimages.x = {{ file = "x.npy", sampler = {{ {sampler} }} }}' + EXPECT_Y,
        x=x,
        y=getattr(corners(padded), fold)(axis=0),
    )
    run_twins(vkbench)


@heavy
@pytest.mark.parametrize(
    "where", ['images.x.sampler.filter = "linear"', 'samplers.blend.filter = "linear"']
)
def test_a_separate_sampler_reads_a_volume(vkbench: Vkbench, where: str) -> None:
    x = noise("f2", 4, 2, 2)
    write_twins(
        vkbench,
        f"""layout(binding = 0) uniform texture3D x;
        layout(set = 1, binding = 0) uniform sampler blend; {TO_Y}
        void main() {{
          uint z = gl_WorkGroupID.x;
          y[z] = textureLod(sampler3D(x, blend), vec3(0.25 + 0.5 * WRONG, 0.25, (z + 1) / 4.0), 0).r;
        }}""",
        f'groups = 3\nimages.x.file = "x.npy"\n{where}' + EXPECT_Y,
        x=x,
        y=(x[:-1, 0, 0] + x[1:, 0, 0]).astype("f4") / 2,
    )
    run_twins(vkbench)


@heavy
def test_texel_buffers(vkbench: Vkbench) -> None:
    x = noise("u1", 50, 4)
    write_twins(
        vkbench,
        """layout(binding = 0) uniform usamplerBuffer x;
        layout(binding = 1, rgba32f) writeonly uniform imageBuffer y;
        void main() {
          int i = int(gl_WorkGroupID.x);
          imageStore(y, i, texelFetch(x, i) + vec4(0, i == 17 ? WRONG : 0, 0, 0));
        }""",
        'groups = 50\nbuffers.x = { file = "x.npy", format = "rgba8ui" }' + EXPECT_Y,
        x=x,
        y=x.astype("f4"),
    )
    assert "texel 17 channel g is" in run_twins(vkbench)["check"]["detail"]


@heavy
@pytest.mark.parametrize(
    "length, index", [("2", "0"), ("", "nonuniformEXT(gl_LocalInvocationID.z)")]
)
def test_an_array_of_images_with_no_format(vkbench: Vkbench, length: str, index: str) -> None:
    planes = noise("u2", 2, 3, 4)
    second = "imageStore(y[1], at, texelFetch(x[1], at, 0) + WRONG);" if length else ""
    write_twins(
        vkbench,
        f"""#extension GL_EXT_nonuniform_qualifier : require
        layout(local_size_z = {1 if length else 2}) in;
        layout(binding = 0) uniform usampler2D x[{length}];
        layout(binding = 1) writeonly uniform uimage2D y[{length}];
        void main() {{ {XY}
          imageStore(y[{index}], at, texelFetch(x[{index}], at, 0) + WRONG * {index});
          {second}
        }}""",
        'groups = [4, 3]\nimages.x.file = ["a.npy", "b.npy"]\nimages.y.expected = ["a.npy", "b.npy"]',
        a=planes[0],
        b=planes[1],
    )
    wrong = run_twins(vkbench, old_lacks="" if length else "ArrayNonUniformIndexing")
    assert wrong["reason"].startswith("output 'y[1]' differs")


@heavy
def test_an_image_that_is_read_before_it_is_written(vkbench: Vkbench) -> None:
    """The wrong twin is right from poison, so only the other starts can catch it."""
    write_twins(
        vkbench,
        f"""layout(binding = 0, r32ui) uniform uimage2D y;
        void main() {{ {XY}
          if (WRONG == 1) imageAtomicMin(y, at, 7u); else imageStore(y, at, uvec4(7));
        }}""",
        'groups = [3, 2]\nimages.y.expected = "y.npy"\ncheck.allow = ["uninitialised"]',
        y=np.full((2, 3), 7, "u4"),
    )
    assert "reads its output before writing it" in run_twins(vkbench)["reason"]


@heavy
def test_an_input_image_must_not_change(vkbench: Vkbench) -> None:
    write_twins(
        vkbench,
        f"""layout(binding = 0, r32f) uniform image1D x; {TO_Y}
        void main() {{ y[0] = imageLoad(x, 0).r; if (WRONG == 1) imageStore(x, 3, vec4(0)); }}""",
        'groups = 1\nimages.x = { size = 4, fill = 2, role = "input" }' + EXPECT_Y,
        y=np.array([2], "f4"),
    )
    assert run_twins(vkbench)["reason"].startswith("input 'x' was changed")
