"""heightfield and instances at the ends of their options."""

import pytest
from support import Vkbench


@pytest.mark.parametrize("width", ["128", "512"])
def test_other_subgroup_sizes(vkbench: Vkbench, width: str) -> None:
    env = {"LP_NATIVE_VECTOR_WIDTH": width}
    vkbench.passing("heightfield", "-V", "--side", 67, env=env)
    vkbench.passing("instances", "-V", "--count", 4099, env=env)


def test_flat_ground_and_far_times(vkbench: Vkbench) -> None:
    vkbench.passing("heightfield", "-V", "--side", 97, "--amplitude", 0)
    vkbench.passing("instances", "-V", "--count", 4099, "--time", "1e6")


def test_more_instances_than_one_binding_holds(vkbench: Vkbench) -> None:
    done = vkbench.passing("instances", "-V", "--count", 2**27 // 96 + 300, "--variant", "staged")
    assert done.results[0]["status"] == "ok"


def test_two_passes_are_timed_apart(vkbench: Vkbench) -> None:
    done = vkbench.passing("heightfield", "--side", 64, "--variant", "two-pass", "--iters", 3)
    assert [step["name"] for step in done.results[0]["time"]["passes"]] == ["heights", "normals"]
    assert done.results[0]["throughput"]["item"] == "vertex"


@pytest.mark.parametrize(
    "option, value", [("--amplitude", "1e-30"), ("--lanes", "5"), ("--side", "8193")]
)
def test_refusals(vkbench: Vkbench, option: str, value: str) -> None:
    done = vkbench("heightfield", option, value)
    assert done.code == 2
    assert option in done.err
