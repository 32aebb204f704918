"""HLSL, through the built-in compiler."""

import numpy as np
import pytest
from support import Vkbench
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
