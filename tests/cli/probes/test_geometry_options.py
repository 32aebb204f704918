"""heightfield and instances at the ends of their options."""

import pytest
from support import Finished, Vkbench

HEIGHTFIELD = {"one-pass", "two-pass"}
INSTANCES = {"direct", "staged"}


def assert_every_row_is_exact(done: Finished, on_gpu: set[str]) -> None:
    """The CPU rows alone would give exit code 0, so the GPU's are asked for by name."""
    assert on_gpu <= {result["variant"] for result in done.results if result["on"] == "gpu"}
    assert {result["status"] for result in done.results} == {"ok"}
    assert len({result["output_crc32"] for result in done.results}) == 1


@pytest.mark.parametrize("size", [4, 16])
@pytest.mark.repeat
def test_other_subgroup_sizes(vkbench: Vkbench, size: int) -> None:
    env = {"LP_NATIVE_VECTOR_WIDTH": str(32 * size)}
    field = vkbench.passing("heightfield", "-V", "--side", 67, env=env)
    crowd = vkbench.passing("instances", "-V", "--count", 4099, env=env)
    assert field.json["device"]["subgroup_size"] == crowd.json["device"]["subgroup_size"] == size
    assert_every_row_is_exact(field, HEIGHTFIELD)
    assert_every_row_is_exact(crowd, INSTANCES)


def test_flat_ground_and_far_times(vkbench: Vkbench) -> None:
    field = vkbench.passing("heightfield", "-V", "--side", 97, "--amplitude", 0)
    assert_every_row_is_exact(field, HEIGHTFIELD)
    crowd = vkbench.passing("instances", "-V", "--count", 4099, "--time", "1e6")
    assert_every_row_is_exact(crowd, INSTANCES)


def test_more_instances_than_one_binding_holds(vkbench: Vkbench) -> None:
    count, record_bytes = 2**27 // 96 + 300, 96
    done = vkbench.passing("instances", "-V", "--count", count, "--variant", "staged")
    assert done.json["device"]["limits"]["storage_buffer_bytes"] < count * record_bytes
    assert_every_row_is_exact(done, {"staged"})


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
