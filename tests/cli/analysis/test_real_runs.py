"""The gate and the history, on real runs of unchanged code."""

import json
import re
import tarfile
from pathlib import Path

import pytest
from planted import count_slowdowns, count_steps, failing_pairs
from support import DATA, Vkbench

pytestmark = pytest.mark.repeat
RUNS = DATA / "runs"


def unpack(vkbench: Vkbench, name: str) -> list[Path]:
    with tarfile.open(RUNS / f"{name}.tar.xz") as archive:
        archive.extractall(vkbench.folder / name)
    return sorted((vkbench.folder / name).glob("*.json"))


def test_no_pair_fails(vkbench: Vkbench) -> None:
    files = unpack(vkbench, "h200-all")
    assert len(files) == 5 and not failing_pairs(vkbench, files)
    assert not failing_pairs(vkbench, [RUNS / "lavapipe-old.json", RUNS / "lavapipe-new.json"])


def test_eight_per_cent_shows_in_every_steady_row(vkbench: Vkbench) -> None:
    runs = [json.loads(file.read_text()) for file in unpack(vkbench, "h200-all")]
    count = count_slowdowns(vkbench, runs)
    assert count.found == count.planted > 150 and count.others == 0


def test_history_finds_each_planted_step_and_no_other(vkbench: Vkbench) -> None:
    files = unpack(vkbench, "h100-all")
    assert vkbench.json("history", *files).json["changes"] == []
    count = count_steps(vkbench, [json.loads(file.read_text()) for file in files], range(1))
    assert count.found == count.planted > 30 and count.others == 0


def test_the_table_of_all(vkbench: Vkbench) -> None:
    table = vkbench("report", unpack(vkbench, "h200-all")[0]).out
    assert max(map(len, table.splitlines())) <= 100
    rows = {line.split()[0]: line.split() for line in table.splitlines() if " ok " in line}
    assert "best" in rows["fp16-matrix"] and "18.5x" in rows["fp64"] and "9.18x" in rows["fp16"]
    assert not any(word.endswith("x") for word in rows["dispatch"])

    text = " ".join(table.split())
    assert re.search(r"multiple of that core's is R = 57.4 \(\S+ to \S+\), GREEN", text)
    assert re.search(r"one core it wins \(R = 5.08, \S+ to \S+, GREEN\), but against all cores it loses", text)
    summary = text[text.index("Summary of NVIDIA H200") :]
    for words in ("12.2 µs", "4600 GB/s", "fp32 65019 Gop/s", "idct pays if the data stays"):
        assert words in summary


def test_the_summary_tells_the_jobs_of_one_probe_apart(vkbench: Vkbench) -> None:
    run = json.loads(unpack(vkbench, "h200-all")[0].read_text())
    run["results"] += vkbench.json("gemm", "--shape", "8x8x8", "--type", "fp32,int8", "--iters", 3).results
    (vkbench.folder / "more.json").write_text(json.dumps(run))
    summary = vkbench("report", "more.json").out.partition("Summary of")[2]
    assert "gemm 8x8x8/fp32 " in summary and "gemm 8x8x8/int8 " in summary
    assert "transfer" not in summary  # Those rows are no measure of the link's bandwidth
