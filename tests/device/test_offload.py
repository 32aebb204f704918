"""The CPU rows, and the verdicts that compare them with the device's."""

import os
import struct

import pytest
from support import DATA, Finished, Json, Vkbench, end_to_end_ns

SMALL = ("--width", 136, "--height", 64)
CPU_ROWS = ("--variant", "scalar,libvpx,vector,threads")
SHAPES = ("lanes", "columns", "pairs", "stepwise", "block", "staged", "looped", "tuned")


def verdicts(done: Finished) -> dict[str, Json]:
    return {verdict["name"]: verdict for verdict in done.json["verdicts"]}


def test_cpu_rows_name_their_instruction_set(vkbench: Vkbench) -> None:
    done = vkbench.passing("idct", "-V", *SMALL, *CPU_ROWS, "--threads", 3)
    rows = done.variants
    assert [(row["on"], row["status"]) for row in rows.values()] == [("cpu", "ok")] * 4
    arm = done.json["host"]["architecture"] == "aarch64"
    assert rows["libvpx"]["note"] == ("NEON" if arm else "SSE2")
    assert rows["vector"]["note"] in (["NEON"] if arm else ["SSE4", "AVX2", "AVX-512"])
    assert rows["threads"]["note"] == "3 x " + rows["vector"]["params"]["instruction_set"]


def test_only_libvpx_stands_aside_when_blocks_overflow(vkbench: Vkbench) -> None:
    rows = vkbench.passing("idct", "-V", *SMALL, *CPU_ROWS, "--pattern", "stress").variants
    assert "overflows 16 bits" in rows["libvpx"]["reason"]
    assert [row["status"] for row in rows.values()] == ["ok", "skipped", "ok", "ok"]


def test_the_vector_idct_at_awkward_sizes(vkbench: Vkbench) -> None:
    frames = ["-w", "8,1000", "--height", "8,136", "--pattern", "sparse,dense,stress"]
    done = vkbench.passing("idct", "-V", *frames, "--variant", "vector,threads")
    assert [result["status"] for result in done.results] == ["ok"] * 12


def test_libvpx_takes_real_blocks(vkbench: Vkbench) -> None:
    natural = ("--input", DATA / "idct" / "natural-512x256", "-w", 512, "--height", 256)
    done = vkbench.passing("idct", "-V", *natural, *CPU_ROWS)
    assert [row["output_crc32"] for row in done.results] == ["82e615ac"] * 4


def test_libvpx_is_skipped_only_where_its_rounding_saturates(vkbench: Vkbench) -> None:
    block = [23170, 0, 0, 0, 23170] + [0] * 27 + [19192] + [0] * 31  # T reaches 32765
    (vkbench.folder / "high.coeffs").write_bytes(struct.pack("<64h", *block))
    (vkbench.folder / "high.pred").write_bytes(bytes(64))
    done = vkbench.passing("idct", "-V", "--input", "high", "-w", 8, "--height", 8, *CPU_ROWS)
    libvpx = done.variants["libvpx"]
    assert libvpx["status"] == {"SSE2": "skipped", "NEON": "ok"}[libvpx["params"]["instruction_set"]]


def test_threads_default_to_the_cores_and_sweep(vkbench: Vkbench) -> None:
    threads = ("reduce", "-V", "--count", 1001, "--variant", "threads")
    assert vkbench.passing(*threads).results[0]["params"]["threads"] == len(os.sched_getaffinity(0))
    assert [row["name"] for row in vkbench.passing(*threads, "--threads", "1,5").results] == [
        "reduce/1001/t1/threads",
        "reduce/1001/t5/threads",
    ]


@pytest.mark.heavy
@pytest.mark.repeat
def test_the_verdict_follows_from_the_rows(vkbench: Vkbench) -> None:
    done = vkbench.passing("idct", *SMALL, "--iters", 3, "--threads", 2)
    rows = done.variants
    ns = {variant: end_to_end_ns(row) for variant, row in rows.items() if "time" in row}
    gpu = min(ns[variant] for variant in SHAPES if variant in ns)
    baseline = min(("scalar", "libvpx", "vector"), key=ns.__getitem__)
    verdict = verdicts(done)["idct/136x64/sparse/offload"]
    values = verdict["values"]
    assert values["baseline"] == rows[baseline]["name"]
    assert values["r"] == pytest.approx(ns[baseline] / gpu)
    assert values["r_all_cores"] == pytest.approx(min(ns["threads"], ns[baseline]) / gpu)
    assert values["r_with_transfers"] == pytest.approx(ns[baseline] / ns["transfer"])
    assert values["band"] in verdict["text"] and baseline in verdict["text"]
    assert ("not a GPU" in verdict["text"]) == (done.json["device"]["type"] == "cpu")


@pytest.mark.heavy
def test_concurrent_verifies_and_times_both_sides(vkbench: Vkbench) -> None:
    done = vkbench.passing("idct", *SMALL, "--concurrent", "-i", 3, "--variant", "tuned,threads")
    assert [(row["name"].removeprefix("idct/136x64/sparse/"), row["on"]) for row in done.results] == [
        ("tuned", "gpu"),
        ("threads", "cpu"),
        ("concurrent/tuned", "gpu"),
        ("concurrent/threads", "cpu"),
    ]
    assert [row["check"]["exact_items"] for row in done.results] == [136] * 4
    alone, gpu, cpu = (136 * 3e9 / sum(row["time"]["samples_ns"]) for row in done.results[1:])
    values = verdicts(done)["idct/136x64/sparse/concurrent"]["values"]
    assert values["total_items_per_s"] == pytest.approx(gpu + cpu)
    assert values["gain"] == pytest.approx((gpu + cpu) / alone)


@pytest.mark.parametrize(
    "name, sweep",
    [
        ("idct/sparse/crossover", ["idct", "--width", "8,64", "--height", "8"]),
        ("reduce/crossover", ["reduce", "--count", "16,4096"]),
    ],
)
@pytest.mark.heavy
def test_a_sweep_says_where_the_gpu_wins(vkbench: Vkbench, name: str, sweep: list[str]) -> None:
    done = vkbench.passing(*sweep, "--iters", 3, "--variant", "tuned,vector")
    gpu, cpu = map(end_to_end_ns, done.results[-2:])
    assert verdicts(done)[name]["values"]["one_core_wins"] == (gpu <= cpu)
