"""Devices that work, and are unlike lavapipe, still get right results."""

from operator import itemgetter

import pytest
from support import Json, Vkbench

COPY = ["memcpy", "--variant", "device-shader", "--iters", "5"]


def assert_agrees_with_the_host(time: Json) -> None:
    """The copy takes a millisecond or more, so its round trip is nearly all device time."""
    assert time["round_trip_median_ns"] / 2 < time["median_ns"] <= time["round_trip_median_ns"]


@pytest.mark.parametrize(
    "fault, cause",
    [
        ("absent", "has no timestamps"),
        ("zero", "are zero"),
        ("40x", "faster than the host"),
        ("backward", "run backwards"),
        ("stale", "are stale"),
    ],
)
@pytest.mark.parametrize("size", ["16", "256K"])
def test_bad_timestamps_give_way_to_the_host_clock(
    vkbench: Vkbench, fault: str, cause: str, size: str
) -> None:
    done = vkbench.json(*COPY, "--size", size, env=vkbench.fault(f"timestamps-{fault}"))
    assert done.code == 0
    (result,) = done.results
    assert result["time"]["clock"] == "host"
    assert result["time"]["median_ns"] > 0
    assert any(cause in warning for warning in result["warnings"])


@pytest.mark.parametrize("fault", ["wrap", "fractional"])
@pytest.mark.repeat
def test_odd_timestamps_are_still_used(vkbench: Vkbench, fault: str) -> None:
    done = vkbench.json(*COPY, "--size", "16MiB", env=vkbench.fault(f"timestamps-{fault}"))
    assert done.results[0]["time"]["clock"] == "device"
    assert_agrees_with_the_host(done.results[0]["time"])


def test_a_device_time_past_its_own_round_trip_draws_a_warning(vkbench: Vkbench) -> None:
    done = vkbench.json(*COPY, "--size", 16, "--iters", 50, env=vkbench.fault("timestamps-held-up"))
    time, warnings = done.results[0]["time"], done.results[0]["warnings"]
    # A host that is truly busy can make the round trip longer still.
    longer = time["median_ns"] > 1.25 * time["round_trip_median_ns"]
    assert any("longer than a whole round trip" in warning for warning in warnings) == longer


def test_short_work_is_batched_unless_it_is_in_place(vkbench: Vkbench) -> None:
    env = vkbench.fault("timestamps-coarse")
    (copy,) = vkbench.json(*COPY, "--size", 16, env=env).results
    assert copy["time"]["batch"] > 1
    idct = ["idct", "-w", "8", "--height", "8", "--variant", "tuned", "-i", "5"]
    (frame,) = vkbench.json(*idct, env=env).results
    assert frame["time"]["batch"] == 1
    assert any("clock" in warning for warning in frame["warnings"])


@pytest.mark.parametrize(
    "fault",
    [
        "non-coherent",
        "discrete",
        pytest.param("compute-only", marks=pytest.mark.repeat),
        pytest.param("least-limits", marks=pytest.mark.repeat),
        pytest.param("no-subgroup-arithmetic", marks=pytest.mark.repeat),
    ],
)
@pytest.mark.parametrize(
    "probe",
    [
        ["launch", "--variant", "poll"],
        ["memcpy", "--size", "4099"],
        ["idct", "-w", "136", "--height", "24", "--variant", "lanes,tuned"],
        ["reduce", "--count", "70001", "--variant", "multipass,subgroup,tuned"],
        ["scan", "--count", "70001", "--variant", "multipass,tuned,transfer", "--stall", "3"],
        ["sort", "--count", "7001", "--variant", "tuned,transfer"],
    ],
    ids=itemgetter(0),
)
def test_every_case_is_right_or_says_why_not(vkbench: Vkbench, fault: str, probe: list[str]) -> None:
    done = vkbench.passing(*probe, "-i", 1, "--no-heat", env=vkbench.checked_fault(fault))
    skipped = {r["variant"]: r["reason"] for r in done.results if "time" not in r}
    assert skipped == {
        ("least-limits", "idct"): {
            "lanes": "needs 256 invocations in a workgroup, and this device allows 128"
        },
        ("no-subgroup-arithmetic", "reduce"): {"subgroup": "this device has no subgroup arithmetic"},
    }.get((fault, probe[0]), {})


@pytest.mark.repeat
def test_all_runs_within_the_least_limits(vkbench: Vkbench) -> None:
    done = vkbench.passing("all", "-V", env=vkbench.checked_fault("least-limits"))
    assert done.json["device"]["limits"]["workgroup_invocations"] == 128
    assert {r["probe"] for r in done.results if r["status"] == "ok" and r["on"] == "gpu"} == {
        r["probe"] for r in done.results
    }


@pytest.mark.repeat
def test_pairs_are_sorted_with_no_subgroup_operations(vkbench: Vkbench) -> None:
    pairs = ["sort", "--pairs", "-V", "--count", "7001", "--pattern", "uniform,few-distinct"]
    env = vkbench.checked_fault("no-subgroup-arithmetic")
    rows = vkbench.passing(*pairs, "--variant", "tuned", env=env).results
    assert [(r["status"], r["note"]) for r in rows] == [
        ("ok", "256 x 16 keys, no subgroup operations")
    ] * 2


@pytest.mark.repeat
@pytest.mark.parametrize(
    "device, command, shape",
    [
        ("small-bindings", "scan --count 4194309", " x 32 values"),
        # Without tickets. Many more tiles to add up again would pass lavapipe's limit on loops.
        ("discrete", "scan --count 400003", " x 16 values"),
        ("discrete", "sort --count 1048577", " x 32 keys"),
        ("discrete", "sort --count 1048577 --pairs", " x 16 keys"),
        ("discrete", "sort --count 100001 --pairs --keys-each 32", " x 32 keys"),
        # Joined pairs would not fit in a binding.
        ("small-bindings", "sort --count 200001 --pairs", " x 16 keys"),
    ],
)
def test_the_shapes_for_large_arrays_and_discrete_gpus(
    vkbench: Vkbench, device: str, command: str, shape: str
) -> None:
    briefly = ["-V", "--variant", "tuned", "--max-time", "1ms", "--timeout", "300s"]
    env = vkbench.checked_fault(device)
    (tuned,) = vkbench.passing(*command.split(), *briefly, env=env).results
    assert tuned["status"] == "ok" and shape in tuned["note"]


@pytest.mark.parametrize(
    "probe",
    [
        ["memcpy", "--size", "3000001"],
        ["scan", "--count", "900001", "--stall", "3"],
        ["reduce", "--count", "900001"],
    ],
    ids=itemgetter(0),
)
@pytest.mark.repeat
def test_data_larger_than_a_binding_goes_in_windows(vkbench: Vkbench, probe: list[str]) -> None:
    done = vkbench.passing(*probe, "-V", env=vkbench.checked_fault("small-bindings"))
    assert done.json["device"]["limits"]["storage_buffer_bytes"] == 2**20
    assert {result["status"] for result in done.results} == {"ok"}


@pytest.mark.repeat
def test_a_gpu_is_heated_and_its_cache_can_be_emptied(vkbench: Vkbench) -> None:
    cold = ["reduce", "--count", "1000", "--variant", "tuned", "--cache", "cold", "--require-gpu"]
    done = vkbench.passing(*cold, "-i", 1, "--warmup", 0, env=vkbench.checked_fault("discrete"))
    time = done.results[0]["time"]
    assert time["cache"] == "cold"
    assert time["rounds"][0]["start_ns"] >= 0.5e9
    assert not done.json["device"]["unified_memory"]


@pytest.mark.repeat
def test_long_work_is_cut_up_or_refused(vkbench: Vkbench) -> None:
    env = vkbench.fault("slow")
    (cut,) = vkbench.json(*COPY, "--size", "1MiB", "--iters", 1, env=env).results
    assert cut["status"] == "ok" and cut["time"]["submissions"] >= 5
    refused = vkbench(*COPY, "--size", "64MiB", env=env)
    assert refused.code == 3
    assert "one run would take about" in refused.err and "--timeout" in refused.err


def test_vulkan_1_0_is_refused(vkbench: Vkbench) -> None:
    done = vkbench("launch", env=vkbench.fault("vulkan-1.0"))
    assert done.code == 3
    assert "needs 1.1" in done.err


def test_a_drivers_text_cannot_drive_the_terminal(vkbench: Vkbench) -> None:
    env = vkbench.fault("hostile-name")
    for command in (["devices"], ["counters"], ["launch", "-V"], ["launch", "--require-gpu"]):
        done = vkbench(*command, env=env)
        assert "\x1b" not in done.out + done.err
        assert "\\x1b[31m" in done.out + done.err
    assert "\x1b[31m\ufffd\n=1+1" in vkbench.json("launch", "-V", env=env).json["device"]["name"]


@pytest.mark.repeat
def test_a_run_of_gemv_on_a_gpu_is_many_products_and_times_are_for_one(vkbench: Vkbench) -> None:
    job = ["gemv", "--shape", "64x256", "--type", "fp16", "--variant", "tuned,vector"]
    done = vkbench.passing(*job, "-i", 1, "--warmup", 0, env=vkbench.checked_fault("discrete"))
    for row in (done.variants["tuned"], done.variants["vector"]):
        assert (row["time"]["operations"], row["work"]["input_bytes"]) == (16, 16 * 2**15 + 1024)
