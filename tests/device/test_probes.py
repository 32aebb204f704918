"""launch, memcpy, idct and reduce give right answers at awkward sizes and every subgroup size."""

import random
import struct

import pytest
from support import DATA, Finished, Passing, Vkbench, crc, gpu_statuses


def idct_is_exact(done: Finished) -> bool:
    """`columns` alone may be skipped, and only without 8-bit storage."""
    bytes_stored = "storageBuffer8BitAccess" in done.json["device"]["features"]
    on_gpu = [result for result in done.results if result["on"] == "gpu"]
    return bool(on_gpu) and all(
        result["status"] == ("ok" if bytes_stored or result["variant"] != "columns" else "skipped")
        for result in on_gpu
    )


def crcs(done: Finished) -> set[str]:
    return {result["output_crc32"] for result in done.results if result["status"] != "skipped"}


def test_launch_counts_its_dispatches_on_every_path(vkbench: Vkbench) -> None:
    variants = vkbench.passing("launch", "--iters", 2).variants
    counts = dict.fromkeys(["wait-idle", "fence", "poll", "device-time"], 1)
    counts |= {"batched": 1000, "batched-barrier": 1000}
    assert {name: result["output_crc32"] for name, result in variants.items()} == {
        name: crc(struct.pack("<I", count)) for name, count in counts.items()
    }
    assert variants["wait-idle"]["time"]["wait"] == "queue idle"
    assert variants["poll"]["time"]["wait"] == "polled event"
    for name, result in variants.items():
        assert result["time"]["clock"] == ("device" if name == "device-time" else "host")
        assert result["time"]["warmups"] >= 8


def test_copies_of_awkward_lengths(at_each_subgroup_size: Passing) -> None:
    done = at_each_subgroup_size("memcpy", "-V", "--size", "1,3,15,16,17,4097,1000003")
    assert gpu_statuses(done) == ["ok"] * 28


@pytest.mark.heavy
def test_a_copy_has_three_times(vkbench: Vkbench) -> None:
    upload = vkbench.passing("memcpy", "--variant", "upload", "--iters", 3).results[0]
    time = upload["time"]
    assert upload["name"] == "memcpy/1MiB/upload"
    assert upload["note"] == "unified memory"
    assert time["clock"] == "device"
    assert min(time["median_ns"], time["round_trip_median_ns"], time["wait_idle_median_ns"]) > 0
    assert upload["throughput"]["bytes_per_s"] == pytest.approx(2**20 * 1e9 / time["median_ns"])


def test_idct_gives_the_known_answer(at_each_subgroup_size: Passing) -> None:
    done = at_each_subgroup_size("idct", "--width", 128, "--height", 128, "--verify-only")
    assert {"lanes", "tuned"} <= done.variants.keys()
    assert idct_is_exact(done)
    assert crcs(done) == {"bcbfd1c8"}
    assert not any("time" in result for result in done.results)


@pytest.mark.heavy
def test_idct_at_awkward_sizes(at_each_subgroup_size: Passing) -> None:
    sizes = ["--width", "8,1000", "--height", "8,136"]
    done = at_each_subgroup_size("idct", "-V", *sizes, "--pattern", "sparse,dense,stress")
    assert len({result["label"] for result in done.results}) == 6
    assert idct_is_exact(done)


@pytest.mark.parametrize(
    "stem, width, height, expected",
    [
        ("sparse-128x128", 128, 128, "bcbfd1c8"),
        pytest.param("natural-512x256", 512, 256, "82e615ac", marks=pytest.mark.repeat),
        ("edges-256x160", 256, 160, "5b1e0583"),
    ],
)
@pytest.mark.heavy
def test_idct_on_real_blocks(
    vkbench: Vkbench, stem: str, width: int, height: int, expected: str
) -> None:
    done = vkbench.passing(
        "idct", "--input", DATA / "idct" / stem, "-w", width, "--height", height, "-i", 1
    )
    assert idct_is_exact(done)
    assert crcs(done) == {expected}
    tuned = done.variants["tuned"]
    assert tuned["check"]["exact_items"] == tuned["check"]["items"] == width * height // 64
    assert tuned["throughput"]["bytes_per_s"] == pytest.approx(
        256 * tuned["throughput"]["items_per_s"]
    )


def test_reduce_at_awkward_counts(at_each_subgroup_size: Passing) -> None:
    done = at_each_subgroup_size("reduce", "-V", "--count", "1,2,513,4096,1000003")
    assert gpu_statuses(done) == ["ok"] * 15


@pytest.mark.repeat
def test_reduce_with_more_workgroups_than_one_axis_holds(at_each_subgroup_size: Passing) -> None:
    count = 2 * 2 * 65535 * 2 + 77
    done = at_each_subgroup_size(
        "reduce", "-V", "--count", count, "--workgroup-size", 2, "--variant", "multipass"
    )
    assert gpu_statuses(done) == ["ok"]


@pytest.mark.heavy
def test_reduce_at_other_workgroup_sizes(vkbench: Vkbench) -> None:
    done = vkbench.passing("reduce", "-V", "--count", 70001, "--workgroup-size", "1,7,96,4096")
    assert gpu_statuses(done) == ["ok"] * 9 + ["skipped"] * 3


@pytest.mark.heavy
def test_reduce_adds_up_a_file(vkbench: Vkbench) -> None:
    values = random.Random(1).choices(range(2**32), k=5001)
    (vkbench.folder / "values").write_bytes(struct.pack("<5001I", *values))
    done = vkbench.passing("reduce", "--input", "values", "--iters", 3)
    assert gpu_statuses(done) == ["ok"] * 3
    assert crcs(done) == {crc(struct.pack("<I", sum(values) % 2**32))}
