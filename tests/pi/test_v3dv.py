"""The Pi's own driver and shader compiler, on a stand-in kernel. No shader executes."""

import shlex
from dataclasses import dataclass

import pytest
from support import ROOT, Json, Vkbench

FRAME = ["--width", "64", "--height", "64"]
IDCT = ["idct", *FRAME, "--verify-only", "--validate"]


@dataclass
class Board:
    version: str
    counters: int
    idct_instructions: int  # The most for a block


@pytest.fixture(params=["pi5", "pi4"])
def board(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> Board:
    launcher = shlex.join([str(ROOT / "tests" / "pi" / "emulate"), request.param])
    monkeypatch.setenv("VKBENCH_TEST_LAUNCHER", launcher)
    monkeypatch.setenv("VKBENCH_TEST_DEVICE", "V3D")
    boards = {"pi5": Board("V3D 7.1", 93, 1550), "pi4": Board("V3D 4.2", 87, 1700)}
    return boards[request.param]


def by_name(entries: list[Json]) -> Json:
    return {entry["name"]: entry["value"] for entry in entries}


def test_every_probe_compiles_or_is_skipped_and_none_passes(vkbench: Vkbench, board: Board) -> None:
    # The CPU rows are slow under the emulator, and other tests cover them.
    every = vkbench("all", "--variant", "?").err.partition("is not one of ")[2].split()
    on_gpu = {variant.strip(",") for variant in every} - {"scalar", "libvpx", "vector", "threads"}
    done = vkbench.json("all", "--verify-only", "--validate", "--variant", ",".join(on_gpu))
    assert done.json["device"]["name"].startswith(board.version)
    assert done.code == 1
    assert done.json["validation_errors"] == 0
    for result in done.results:
        allowed = ("mismatch" if result["on"] == "gpu" else "ok", "skipped")
        assert result["status"] in allowed, result
        assert result["status"] == "ok" or result["reason"]
    compiled = {result["probe"] for result in done.results if result["status"] == "mismatch"}
    assert compiled == {result["probe"] for result in done.results}


def test_idct_that_did_not_execute_gets_no_time_and_no_verdict(
    vkbench: Vkbench, board: Board
) -> None:
    assert vkbench(*IDCT, "--variant", "tuned").code == 1
    done = vkbench.json("idct", *FRAME, "--concurrent", "-i", 1, "--variant", "tuned,threads")
    assert done.code == 1
    assert not any("time" in result for result in done.results if result["on"] == "gpu")
    assert not done.json.get("verdicts")


def test_tuned_idct_suits_the_qpus(vkbench: Vkbench, board: Board) -> None:
    done = vkbench.json("idct", "--verify-only", "--variant", "tuned", "--shader-stats")
    (tuned,) = done.results
    statistics = by_name(tuned["shader_stats"])
    assert tuned["note"] == "as stepwise"  # Two invocations for each block, and no loop
    assert 2 * statistics["Instruction Count"] <= board.idct_instructions
    assert statistics["Thread Count"] == 4
    assert statistics["Spill Size"] == 0


@pytest.mark.parametrize("probe", ["scan", "sort", "sort --pairs"])
@pytest.mark.parametrize("count", ["70001", "2^20"])  # Whole tiles compile to other code
def test_scan_and_sort_compile_without_spilling(
    vkbench: Vkbench, board: Board, probe: str, count: str
) -> None:
    options = ["--count", count, "--variant", "tuned", "--shader-stats", "--validate"]
    done = vkbench.json(*probe.split(), "--verify-only", *options)
    (tuned,) = done.results
    assert (tuned["status"], done.json["validation_errors"]) == ("mismatch", 0)
    assert {stat["value"] for stat in tuned["shader_stats"] if stat["name"] == "Spill Size"} == {0}


@pytest.mark.parametrize("job", ["gemm", "gemm --shape 301x299x77", "gemv --shape 16x4096", "gemv --shape 9x4128"])
def test_products_of_matrices_compile_without_spilling(vkbench: Vkbench, board: Board, job: str) -> None:
    options = ["--variant", "tuned", "--shader-stats", "--validate"]
    done = vkbench.json(*job.split(), "--verify-only", *options)
    assert done.json["validation_errors"] == 0
    for result in done.results:
        spills = {stat["value"] for stat in result["shader_stats"] if stat["name"] == "Spill Size"}
        assert (result["status"], spills) == ("mismatch", {0}), result["name"]


def test_every_vp9_shader_compiles_without_spilling(vkbench: Vkbench, board: Board) -> None:
    options = ["--by-kind", "--variant", "tuned", "--shader-stats", "--validate"]
    done = vkbench.json("vp9", "--verify-only", *options)
    assert done.json["validation_errors"] == 0
    assert [by_name(result["shader_stats"])["Spill Size"] for result in done.results] == [0] * 15


def test_every_counter_is_read_in_three_passes(vkbench: Vkbench, board: Board) -> None:
    names = [counter["name"] for counter in vkbench.json("counters").json["counters"]]
    assert len(names) == board.counters
    done = vkbench.json(*IDCT, "--variant", "tuned", "--counters=.")
    (tuned,) = done.results
    assert done.json["validation_errors"] == 0
    assert tuned["counter_passes"] == 3
    assert by_name(tuned["counters"]) == {name: 1000 + index for index, name in enumerate(names)}


def test_the_counter_preset(vkbench: Vkbench, board: Board) -> None:
    (tuned,) = vkbench.json(*IDCT, "--variant", "tuned", "--counters").results
    assert {"cycle-count", "L2T-total-cache-miss"} <= by_name(tuned["counters"]).keys()
