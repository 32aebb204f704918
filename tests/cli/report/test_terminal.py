"""What a terminal shows of real runs: the answer first, in 80 columns."""

import json
import re

import pytest
from results import SEARCH_SAMPLE, case, sample, save, unpack
from support import Json, Vkbench


def real_run(vkbench: Vkbench, name: str) -> Json:
    unpack(vkbench, "h200-manual")
    run: Json = json.loads((vkbench.folder / f"{name}.json").read_text())
    return run


def shown(vkbench: Vkbench, run: Json, *options: str) -> str:
    done = vkbench("report", save(vkbench, "shown.json", run), *options)
    assert done.code == 0, done.err
    return done.out


def rows_under(text: str, heading: str) -> dict[str, str]:
    """The lines of the table that `heading` begins, by their first cell."""
    table = text.partition(f"\n{heading}")[2].partition("\n\n")[0]
    return {re.split("  +", line.strip())[0]: line for line in table.splitlines()[1:]}


def test_all_fits_a_screen_and_has_nothing_to_warn_of(vkbench: Vkbench) -> None:
    run = real_run(vkbench, "all")
    assert sum("the budget ended" in " ".join(row.get("warnings", [])) for row in run["results"]) > 30
    done = vkbench("report", "all.json")
    assert len(done.out.splitlines()) <= 60 and done.err == ""
    assert re.search(r"fp16-matrix +627 Top/s", done.out) and re.search(r"upload, 1 MiB +41.2 GB/s", done.out)
    assert re.search(r"61.4x +GREEN +5.10x +5.24x +0.436x +if it stays", rows_under(done.out, "What is worth")["idct"])
    assert rows_under(done.out, "What is worth")["gemm int8"].endswith("yes")


def test_details_give_every_row_and_every_line_fits(vkbench: Vkbench) -> None:
    for file in [*unpack(vkbench, "h200-manual"), SEARCH_SAMPLE]:
        for options in (("--format", "table"), ("--details",)):
            text = vkbench("report", file, *options).out
            assert max(map(len, text.splitlines())) <= 80, (file, options)
    rows = [row for row in real_run(vkbench, "all")["results"] if row["probe"] != "memory"]
    listed = re.findall(r"(?m)^  (\S+) +ok ", vkbench("report", "all.json", "--details").out)
    assert listed == [*(row["variant"] for row in rows), "shared"]


def test_a_failure_shows_in_the_summary(vkbench: Vkbench) -> None:
    run = real_run(vkbench, "all")
    for name in ("scan/2^24/multipass", "peak/fp64"):
        case(run, name).update(status="mismatch", reason=f"{name} is off", time=None, throughput=None)
    top = shown(vkbench, run).partition("The device's limits")[0]
    assert "2 mismatch" in top and "scan/2^24/multipass is off" in top and "peak/fp64 is off" in top


def test_a_gpu_row_that_is_too_loose_is_worth_a_warning(vkbench: Vkbench) -> None:
    run = real_run(vkbench, "all")
    loose = max(run["results"], key=lambda row: float(row["time"]["interval_high_ns"] / row["time"]["median_ns"]))
    assert loose["on"] == "cpu"
    loose["on"] = "gpu"
    warnings = vkbench("report", save(vkbench, "loose.json", run)).err
    assert warnings.count("warning:") == 1 and f"({loose['name']})" in warnings
    run["device"]["type"] = "cpu"
    assert vkbench("report", save(vkbench, "loose.json", run)).err == ""


@pytest.mark.parametrize(
    "heading, best, rivals",
    [
        ("launch", ["poll"], ["wait-idle", "fence"]),
        ("memcpy", ["device-shader"], ["device-copy"]),
        ("scan", ["tuned", "threads"], ["multipass", "scalar", "vector"]),
        ("peak", [], []),
    ],
)
def test_slower_compares_only_rivals(vkbench: Vkbench, heading: str, best: list[str], rivals: list[str]) -> None:
    rows = rows_under(shown(vkbench, real_run(vkbench, "all"), "--details"), heading)
    assert len(rows) > 4
    assert [name for name, line in rows.items() if re.search(r"% +best", line)] == best
    assert [name for name, line in rows.items() if re.search(r"% +[\d.]+x", line)] == rivals


def test_a_share_is_shown_only_of_a_limit_that_binds(vkbench: Vkbench) -> None:
    run = real_run(vkbench, "all")
    kernels = rows_under(shown(vkbench, run), "Each job's best")
    saved = vkbench.json("report", "all.json").json
    for job, name, words in (
        ("memcpy", "memcpy/1MiB/device-shader", "87% .* launch"),
        ("gemm fp16", "gemm/1024x1024x1024/fp16/tuned", "22% .* arithmetic"),
        ("sort", "sort/2^20/uniform/tuned", "GB/s +none binds"),
    ):
        assert case(saved, name)["roofline"]["bound"] == "launch" and re.search(words, kernels[job])


def test_an_offload_verdict_is_a_table_of_the_saved_values(vkbench: Vkbench) -> None:
    run = real_run(vkbench, "idct")
    (values,) = (verdict["values"] for verdict in run["verdicts"])
    rows = rows_under(shown(vkbench, run), "Offloading idct")
    for row, keys in (
        ("data stays", ["r", "r_all_cores"]),
        ("data travels", ["r_with_transfers", "r_all_cores_with_transfers"]),
    ):
        expected = [values[key + end] for key in keys for end in ("", "_low", "_high")]
        assert list(map(float, re.findall(r"[\d.]+", rows[row]))) == pytest.approx(expected, rel=0.005)
    assert "GREEN" in rows["data stays"] and "loses" in rows["data travels"]


@pytest.mark.parametrize("slowdown", [1e3, 1e4, 1e5])
def test_the_verdict_on_a_slow_gpu_fits_too(vkbench: Vkbench, slowdown: float) -> None:
    run = real_run(vkbench, "idct")
    for time in (row["time"] for row in run["results"] if row["on"] == "gpu"):
        time.update({key: ns * slowdown for key, ns in time.items() if key.endswith("_ns") and key != "samples_ns"})
    verdict = shown(vkbench, run).partition("Offloading idct")[2].partition("Above 1x")[0]
    assert verdict.count("x RED") == verdict.count("x loses") == 2 and verdict.count(" to ") == 4
    assert max(map(len, verdict.splitlines())) <= 80


def test_several_kernels_of_a_users_open_with_one_table(vkbench: Vkbench) -> None:
    run = real_run(vkbench, "saxpy")
    run["results"] += json.loads((vkbench.folder / "old.json").read_text())["results"]
    kernels = rows_under(shown(vkbench, run), "Each job's best")
    assert list(kernels) == ["job", "saxpy/n=2^20", "matmul/n=512"] and "TILE=32" in kernels["matmul/n=512"]


def test_a_full_stop_in_a_label_does_not_cut_abs_note(vkbench: Vkbench) -> None:
    run = json.loads(json.dumps(real_run(vkbench, "ab")).replace("matmul/", "v1. matmul/"))
    assert "slower\n    That is past the threshold of 5%.\n" in shown(vkbench, run)


def test_notes_come_after_the_last_row(vkbench: Vkbench) -> None:
    run = sample()
    run["results"][0]["note"] = "a long note " * 9
    table = shown(vkbench, run)
    assert re.search(r"\n  multipass .*\n  subgroup .*\n  tuned .*\n    multipass: +a long note", table)


def test_compare_lists_the_news_and_counts_the_rest(vkbench: Vkbench) -> None:
    files = unpack(vkbench, "h200-all")[:2]
    run = json.loads(files[0].read_text())
    case(run, "peak/fp32")["status"] = "unverified"
    files[0].write_text(json.dumps(run))
    brief = vkbench("compare", *files).out
    assert "Unverified, among those not listed: 1." in brief
    assert brief.startswith("Passed") and len(brief.splitlines()) < 24 and "too noisy to tell" in brief
    whole = vkbench("compare", *files, "--details").out
    assert all(f"  {each['name']} " in whole for each in vkbench.json("compare", *files).json["cases"])
