"""HLSL, through the built-in compiler."""

import numpy as np
import pytest
from support import ROOT, Vkbench
from twins import noise, run_twins, write_twins

pytestmark = pytest.mark.heavy


@pytest.mark.parametrize("name", ["named-like-glsl.comp", "k.hlsl"])
def test_entry_points_whose_registers_share_a_number(vkbench: Vkbench, name: str) -> None:
    x = noise("f4", 64)
    write_twins(
        vkbench,
        """cbuffer Settings : register(b0) { float scale; };
        StructuredBuffer<float> x : register(t0);
        RWStructuredBuffer<float> y : register(u0);
        [numthreads(16, 1, 1)]
        void Scale(uint3 id : SV_DispatchThreadID) { y[id.x] = scale * x[id.x]; }
        [numthreads(8, 1, 1)]
        void Raise(uint3 id : SV_DispatchThreadID) { y[id.x] += 1 + WRONG; }""",
        """invocations = 64
        buffers.Settings.values.scale = 3
        buffers.x.file = "x.npy"
        buffers.y.expected = "y.npy"
        dispatch = [{ entry = "Scale" }, { entry = "Raise" }]""",
        name,
        x=x,
        y=3 * x + 1,
    )
    run_twins(vkbench)


def test_a_texture_takes_the_manifests_format(vkbench: Vkbench) -> None:
    x = noise("u1", 4, 4, 4)
    write_twins(
        vkbench,
        """Texture2D<float4> x : register(t0);
        SamplerState nearest : register(s0);
        RWTexture2D<float4> y : register(u0);
        [numthreads(4, 4, 1)] void main(uint3 id : SV_DispatchThreadID) {
          y[id.xy] = x.SampleLevel(nearest, (id.yx + 0.5 + WRONG) / 4, 0);
        }""",
        'groups = 1\nimages.x.file = "x.npy"\nimages.y = { format = "rgba8", expected = "y.npy" }',
        "k.hlsl",
        x=x,
        y=x.transpose(1, 0, 2),
    )
    run_twins(vkbench)


def test_a_wave_prefix_leaves_out_the_lanes_own_value(vkbench: Vkbench) -> None:
    write_twins(
        vkbench,
        """RWStructuredBuffer<uint2> y;
        uint lane() { return WaveGetLaneIndex(); }
        [numthreads(4, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
          y[WaveGetLaneIndex()] =
              uint2(WavePrefixSum(lane() + 1), WavePrefixCountBits(true) + WRONG);
        }""",
        'groups = 1\nbuffers.y.expected = "y.npy"',
        "k.hlsl",
        y=np.array([[0, 0], [1, 1], [3, 2], [6, 3]], "u4"),
    )
    assert "give\nthat as `subgroup_size`" in run_twins(vkbench)["check"]["detail"]


# Statements, an expression, and its value in HLSL. F, I and U give a float, an int and a uint.
MEANINGS = [
    ("", "fmod(F(-7), F(3))", -1),
    ("", "fmod(F(7), F(-3))", 1),
    ("", "I(-7) % I(3)", -1),
    ("", "I(-7) % I(-3)", -1),
    ("int n = I(-7); n %= I(3);", "n", -1),
    ("", "(zero - 7.5) % F(2)", -1.5),
    ("int n = I(7); n *= 0.5;", "n", 3),
    ("int2 n[2] = {I(7).xx, I(8).xx}; if (zero == 0) n[1].y -= zero < 1 ? 0.5 : 1;", "n[1].y", 7),
    ("uint n = U(7); for (int k = 0; k < 1; ++k, n /= F(1.75));", "n", 4),
    ("int n = I(-8); n /= U(2);", "n >> 28", 7),
    ("", "dot(int2(I(16777217), 1), int2(1, 0)) & 3", 1),
    ("typedef float2 Pair; const Pair p = Pair(0.5, 1);", "dot(p, p)", 1.25),
    ("", "sign(F(-7)) / 2", 0),
    ("", "sign(U(-1))", 1),
    ("float sign2 = sign(float3(F(-1), 0, 1)).x;", "sign2", -1),
    ("", "abs(U(-7)) >> 28", 15),
    ("", "countbits(I(7)) - 4 > 0", 1),
    ("", "reversebits(I(1)) >> 31", 1),
    ("", "lit(F(1), F(0.5), F(3)).z > 0.2", 0),
    ("", "any(float2(F(0), F(0.5)))", 1),
    ("", "max(F(1), asfloat(U(0x7fc00000)))", 1),
    ("counter += F(2);", "counter", 2),
    ("float a = F(1), s, c; sincos(next(a), s, c);", "a", 2),
    ("float a = F(1); uint2 h = f32tof16(float2(a++, 1));", "a", 2),
    ("", "0x80000000 >> I(31)", 1),
    ("", "F(1) * 0xffffffff > 0", 1),
    ("float2x2 m = float2x2(F(1), 2, 3, 4);", "mul(m, m)[0][1] + (m * 2)[0][1]", 14),
    ("const float2x2 m = float2x2(1, 2, 3, 4);", "(m * 2)[0][1] + m[1][0] * m._m00", 7),
]
AT_RUN_TIME = "#define F(v) (zero + (v))\n#define I(v) (asint(zero) + (v))\n#define U(v) uint(I(v))"
FOLDED = "#define F(v) float(v)\n#define I(v) int(v)\n#define U(v) uint(v)"


def write_hlsl(vkbench: Vkbench, start: str, body: str, right: list[float]) -> None:
    write_twins(
        vkbench,
        f"""{start}
        cbuffer C {{ float zero; }};
        RWStructuredBuffer<float> y;
        static float counter;
        groupshared uint word;
        float next(inout float a) {{ return ++a; }}
        [numthreads(1, 1, 1)] void main() {{
          {body}
          y[0] += WRONG + zero;
        }}""",
        'groups = 1\nbuffers.C.values.zero = 0\nbuffers.y.expected = "y.npy"',
        "k.hlsl",
        y=np.array(right, "f4"),
    )


@pytest.mark.parametrize("values", [FOLDED, AT_RUN_TIME], ids=["folded", "at-run-time"])
def test_operators_and_intrinsics_mean_what_they_do_in_hlsl(vkbench: Vkbench, values: str) -> None:
    lines = [f"{{ {first} y[{at}] = {value}; }}" for at, (first, value, _) in enumerate(MEANINGS)]
    write_hlsl(vkbench, values, "\n".join(lines), [right for _, _, right in MEANINGS])
    run_twins(vkbench)


@pytest.mark.parametrize(
    "line",
    [
        "float2x2 m = zero; y[0] = (m * m)[0][1];",
        "float2x2 m = zero; m *= m; y[0] = m[0][1];",
        "const float2x2 m = float2x2(1, 2, 3, 4); y[0] = (m * m)[0][1];",
        "const float2x2 m = float2x2(1, 2, 3, 4); y[0] = (float2(1, 2) * -m)[1];",
        "const float2x2 m = float2x2(1, 2, 3, 4); y[0] = any(m > 3);",
        "const float f = 7.5; y[0] = f % 2;",
        "int n[2] = {7, 7}, i = 0; n[i++] *= 0.5; y[0] = n[0];",
        "word = 5; InterlockedCompareStore(word, 5, 9); y[0] = word;",
    ],
)
def test_what_cannot_be_mended_is_refused_at_its_line(vkbench: Vkbench, line: str) -> None:
    (vkbench.folder / "line.hlsl").write_text(f"// The second line is at fault\n{line}\n")
    write_hlsl(vkbench, "", '#include "line.hlsl"', [0])
    done = vkbench("run", "k.toml")
    assert done.code == 2 and "line.hlsl:2: glslang" in done.err and "DXC" in done.err


def test_a_matrix_is_filled_in_the_order_of_its_constructor(vkbench: Vkbench) -> None:
    write_twins(
        vkbench,
        """cbuffer C { float2x2 m; row_major float2x2 r; };
        RWStructuredBuffer<float> y;
        [numthreads(1, 1, 1)] void main() { y[0] = m[0][1] + WRONG; y[1] = r[0][1]; }""",
        'groups = 1\nbuffers.C.values = { m = [1, 2, 3, 4], r = [1, 2, 3, 4] }\n'
        'buffers.y.expected = "y.npy"',
        "k.hlsl",
        y=np.array([2, 2], "f4"),
    )
    run_twins(vkbench)
    assert "row by row in HLSL" in (ROOT / "docs/reference/manifest.md").read_text()


def test_atomics_beside_a_texture_with_another_format(vkbench: Vkbench) -> None:
    write_twins(
        vkbench,
        """RWTexture2D<uint> visits;
        RWTexture2D<uint> narrow;
        [numthreads(4, 4, 1)] void main(uint3 id : SV_DispatchThreadID) {
          InterlockedAdd(visits[id.xy / 2], 1 + WRONG);
          narrow[id.xy] = 7;
        }""",
        'groups = 1\nimages.visits = { fill = 0, expected = "visits.npy" }\n'
        'images.narrow = { format = "r8ui", expected = "narrow.npy" }',
        "k.hlsl",
        visits=np.full((2, 2), 4, "u4"),
        narrow=np.full((4, 4), 7, "u1"),
    )
    run_twins(vkbench)
    manifest = vkbench.folder / "k.toml"
    manifest.write_text(manifest.read_text().replace("fill = 0", 'fill = 0, format = "r16ui"'))
    assert 'use "r32ui"' in vkbench("run", "k.toml").err
