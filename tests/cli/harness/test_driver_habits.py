"""What docs/reference/drivers.md says of other drivers, as the fault layer imitates it."""

import pytest
from support import ROOT, Vkbench

UPLOAD = ["memcpy", "--variant", "upload", "-i", "3", "--no-heat"]


def test_on_amd_a_timestamp_waits_for_a_copy(vkbench: Vkbench) -> None:
    done = vkbench.passing(*UPLOAD, env=vkbench.checked_fault("as-radv"))
    assert done.json["device"]["driver_id"] == "MesaRadv"
    assert "fault:" not in done.err


def test_timestamps_that_leave_out_the_work_give_way_to_the_host_clock(vkbench: Vkbench) -> None:
    """The layer holds each workgroup up for 2 ms, outside the timestamps. One alone is not held."""
    copy = ["memcpy", "--variant", "device-shader", "--size", "192K", "-i", "1", "--warmup", "0"]
    (result,) = vkbench.json(*copy, env=vkbench.fault("slow", 1)).results
    assert result["time"]["clock"] == "host"
    assert any("leave out most of the work" in warning for warning in result["warnings"])


def test_a_flush_covers_only_its_chunk(vkbench: Vkbench) -> None:
    copy = ["memcpy", "--variant", "download", "--size", "9000001", "-V"]
    done = vkbench.passing(*copy, env=vkbench.checked_fault("non-coherent"))
    assert "fault:" not in done.err


def test_on_intel_the_lack_of_counters_names_the_setting(vkbench: Vkbench) -> None:
    for command in (["counters"], [*UPLOAD, "--counters"]):
        done = vkbench(*command, env=vkbench.fault("as-anv"))
        assert done.code == 0 and "dev.i915.perf_stream_paranoid=0" in done.out + done.err


@pytest.mark.parametrize("mesa, is_old", [(2402, False), (2401, True)])
def test_v3d_is_timed_by_the_host_and_an_old_driver_is_named(
    vkbench: Vkbench, mesa: int, is_old: bool
) -> None:
    done = vkbench.json(*UPLOAD, env=vkbench.fault("as-v3dv", mesa))
    (result,) = done.results
    assert (result["time"]["clock"], result["time"]["wait"]) == ("host", "polled fence")
    assert any("before it takes the first timestamp" in each for each in result["warnings"])
    assert any("before Mesa 24.2" in each for each in done.json["warnings"]) == is_old


def test_a_polled_download_ends_only_once_it_may_be_read(vkbench: Vkbench) -> None:
    env = vkbench.checked_fault("discrete+visibility")
    download = vkbench.passing("memcpy", "--variant", "download", *UPLOAD[3:], env=env)
    assert "after a host barrier" in download.err and "no host barrier" not in download.err
    upload = vkbench.passing(*UPLOAD, env=env)
    assert "no host barrier" in upload.err and "after a host barrier" not in upload.err


def test_a_timed_read_of_unified_memory_submits_nothing(vkbench: Vkbench) -> None:
    def extra_submissions(samples: int) -> int:
        transfer = ["idct", "-w", "64", "--height", "64", "--variant", "transfer"]
        done = vkbench.json(*transfer, "-i", samples, env=vkbench.fault("visibility"))
        assert done.code == 0 and done.results[0]["note"] == "CPU copies in and out"
        return done.err.count("a submission for a barrier alone")

    assert extra_submissions(200) < 20


def test_validation_sees_a_hazard_between_shaders(vkbench: Vkbench) -> None:
    manifest = ROOT / "examples" / "two-pass" / "sum.toml"
    usual = vkbench.fault("no-barriers")
    # The validation layer must come second, to see what the fault leaves.
    env = {**usual, "VK_LAYER_PATH": ":".join(usual["VK_LAYER_PATH"].split(":")[::-1])}
    done = vkbench.json("run", manifest, "-V", "--validate", env=env)
    assert done.code == 3
    assert any("vkCmdDispatch" in each and "HAZARD" in each.upper() for each in done.json["warnings"])
