"""Hardware counters, through the fault layer's stand-in for VK_KHR_performance_query."""

import pytest
from support import Vkbench

IDCT = ["idct", "--width", "64", "--height", "64", "--variant", "tuned"]
VALUES = {
    "int32": -32,
    "int64": -(2**40),
    "uint32": 4_000_000_000,
    "uint64": 2**63 + 1,
    "float32": 0.25,
    "float64": 1e100,
}


def test_the_list(vkbench: Vkbench) -> None:
    env = vkbench.fault("counters")
    listed = vkbench.json("counters", env=env).json["counters"]
    assert [counter["name"] for counter in listed] == list(VALUES)
    assert listed[0] == {
        "name": "int32",
        "category": "storage",
        "unit": "count",
        "description": "A fixed value",
        "disturbs_performance": True,
    }
    assert "6 counters" in vkbench("counters", env=env).out


def test_every_storage_type_over_several_passes(vkbench: Vkbench) -> None:
    done = vkbench.json(*IDCT, "--counters=.", "-i", 3, env=vkbench.fault("counters"))
    assert done.code == 0
    assert "fault:" not in done.err
    (result,) = done.results
    counters = {counter["name"]: counter for counter in result["counters"]}
    assert {name: counter["value"] for name, counter in counters.items()} == VALUES
    assert result["counter_passes"] == 3
    assert counters["uint32"]["per_item"] == 4e9 / 64
    assert counters["uint32"]["per_second"] == pytest.approx(4e18 / result["time"]["median_ns"])
    assert counters["float32"].keys() == {"name", "value", "unit"}, "a percentage has no rate"


def test_patterns_choose_counters_and_verify_only_has_no_rates(vkbench: Vkbench) -> None:
    done = vkbench.json(*IDCT, "-V", "--counters=^INT\\d{1,2}$,float64", env=vkbench.fault("counters"))
    counters = done.results[0]["counters"]
    assert [counter["name"] for counter in counters] == ["int32", "int64", "float64"]
    assert all("per_item" in counter and "per_second" not in counter for counter in counters)


def test_a_mismatch_still_gets_counters(vkbench: Vkbench) -> None:
    (vkbench.folder / "one.comp").write_text(
        "#version 450\nlayout(binding = 0) buffer Y { uint y; };\nvoid main() { y = 1; }"
    )
    (vkbench.folder / "two").write_bytes(bytes([2, 0, 0, 0]))
    (vkbench.folder / "one.toml").write_text(
        'version = 1\nshader = "one.comp"\ngroups = 1\nbuffers.y.expected = "two"\nthroughput.items = 1'
    )
    done = vkbench.json("run", "one.toml", "--counters=uint32", env=vkbench.fault("counters"))
    assert done.code == 1
    assert done.results[0]["counters"] == [
        {"name": "uint32", "value": 4_000_000_000, "unit": "count", "per_item": 4e9}
    ]


@pytest.mark.parametrize("pattern, cause", [("nothing", "matches no counter"), ("(", "not a valid")])
def test_a_bad_pattern_is_a_usage_error(vkbench: Vkbench, pattern: str, cause: str) -> None:
    done = vkbench(*IDCT, f"--counters={pattern}", env=vkbench.fault("counters"))
    assert done.code == 2
    assert cause in done.err


@pytest.mark.parametrize(
    "fault, option, cause",
    [
        ("counters-locked", "--counters=.", "lock timed out"),
        ("counters", "--counters", "no preset"),
        ("least-limits", "--counters", "lacks VK_KHR_performance_query"),
        ("least-limits", "--shader-stats", "no shader statistics"),
    ],
)
def test_the_benchmark_runs_without_them(vkbench: Vkbench, fault: str, option: str, cause: str) -> None:
    done = vkbench.json(*IDCT, option, "-i", 1, env=vkbench.fault(fault))
    assert done.code == 0
    assert cause in done.err
    assert "time" in done.results[0]
    assert done.results[0]["counters"] == []
