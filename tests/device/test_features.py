"""A shader gets the optional features that it asks for, where the device has them."""

import numpy as np
import pytest
from support import Vkbench, unwrapped
from twins import run_twins, write_twins

REVERSED = np.arange(63, -1, -1, dtype="u4")


def write_feature(vkbench: Vkbench, extensions: str, declared: str, body: str) -> None:
    lines = "".join(f"#extension GL_{name} : require\n" for name in extensions.split())
    write_twins(
        vkbench,
        f"""{lines}layout(local_size_x = 64) in;
        layout(binding = 0) buffer Y {{ uint y[]; }};
        {declared}
        void main() {{ uint i = gl_LocalInvocationIndex; {body}; y[i] += WRONG; }}""",
        'target = "vulkan1.2"\ngroups = 1\nbuffers.y.expected = "y.npy"',
        y=REVERSED,
    )


def test_zeroed_shared_memory(vkbench: Vkbench) -> None:
    body = "atomicAdd(a[63 - i], i); barrier(); y[i] = a[i]"
    write_feature(vkbench, "EXT_null_initializer", "shared uint a[64] = {};", body)
    run_twins(vkbench)


BLOCKS = "shared A {{ uint words[{0}]; }}; shared B {{ uvec4 quads[{0} / 4]; }};"


@pytest.mark.parametrize("words", [64, 6000], ids=["small", "too-large-if-added"])
def test_blocks_of_shared_memory_are_the_same_bytes(vkbench: Vkbench, words: int) -> None:
    body = "words[63 - i] = i; barrier(); y[i] = quads[i / 4][i % 4]"
    write_feature(vkbench, "EXT_shared_memory_block", BLOCKS.format(words), body)
    run_twins(vkbench, all_lack="lacks.*workgroupMemoryExplicitLayout|workgroupMemoryExplicitLayout.*lacks")


def test_a_race_between_two_blocks_is_found(vkbench: Vkbench) -> None:
    body = "words[63 - i] = i; y[i] = quads[i / 4][i % 4]"
    write_feature(vkbench, "EXT_shared_memory_block", BLOCKS.format(64), body)
    assert {each["kind"] for each in vkbench.json("check", "k.toml").json["findings"]} == {"race"}


def test_rotation_and_hints(vkbench: Vkbench) -> None:
    if not vkbench.has_glslang(14, 1):
        pytest.skip("this glslang predates them")
    body = "assumeEXT(i < 64); y[i] = 63 - expectEXT(subgroupClusteredRotate(i & ~3 | i + 3 & 3, 1, 4), 0u)"
    write_feature(vkbench, "KHR_shader_subgroup_rotate EXT_expect_assume", "", body)
    run_twins(vkbench, all_lack="shader(SubgroupRotate|ExpectAssume)")


@pytest.mark.parametrize(
    "extensions, declared, body",
    [
        ("ARB_shader_group_vote", "", "y[i] = anyInvocationARB(true) ? 63 - i : 0"),
        ("ARB_shader_clock", "", "y[i] = 63 - i + uint(clock2x32ARB() == uvec2(7, ~0u))"),
        ("EXT_spirv_intrinsics", 'spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4466], 4461, 32);', "y[i] = 63 - i"),
    ],
    ids=["extension-alone", "clock", "float-control"],
)
def test_other_features_reach_the_driver(vkbench: Vkbench, extensions: str, declared: str, body: str) -> None:
    write_feature(vkbench, extensions, declared, body)
    done = vkbench.json("run", "k.toml", "-V", "--validate")
    assert "does not enable" not in unwrapped(done.err) and done.json["validation_errors"] == 0
    if [each["status"] for each in done.results] != ["ok", "mismatch"]:
        assert done.code == 3 and "which this device lacks" in done.err
        pytest.skip("this device lacks it")
