"""`history`, and exports of several runs, on edits of a real result file."""

import csv
import io
from pathlib import Path

import pytest
from results import HOSTILE, TUNED, case, hostile, nightlies, save, with_status
from support import Json, Vkbench, unwrapped

GAIN_THEN_LOSS = [1.0] * 3 + [0.6] * 5 + [0.75] * 4


def save_all(vkbench: Vkbench, runs: list[Json], stem: str = "") -> list[Path]:
    """In the order that a shell gives: 1, 10, 11, 12, 2."""
    return sorted(save(vkbench, f"{stem}{day}.json", run) for day, run in enumerate(runs, 1))


def changes(vkbench: Vkbench, files: list[Path], *options: str) -> list[tuple[str, str, float]]:
    done = vkbench.json("history", *files, *options)
    assert done.code == 0, done.err
    return [(one["name"], one["file"], round(one["ratio"], 2)) for one in done.json["changes"]]


def test_a_loss_after_a_gain_is_found_at_its_run(vkbench: Vkbench) -> None:
    files = save_all(vkbench, nightlies(GAIN_THEN_LOSS))
    assert changes(vkbench, files) == [(TUNED, "4.json", 0.6), (TUNED, "9.json", 1.25)]
    assert changes(vkbench, files, "--threshold", "30") == [(TUNED, "4.json", 0.66)]
    table = vkbench("history", *files).out
    assert f"{TUNED}  ███▁▁▁▁▁▄▄▄▄" in table and "multipass" not in table
    assert "since 9.json (night-9) of 2026-03-09 02:00" in unwrapped(table)


@pytest.mark.parametrize(
    "factors, expected",
    [
        ([1], []),
        ([1, 1.2], [2]),
        ([1] * 9 + [1.1], [10]),
        ([1] * 4 + [3] + [1] * 4, []),  # One bad night
        ([1] * 3 + [3] + [1] * 2 + [1.1] * 4, [7]),
        ([1] * 4 + [1.1] * 2 + [1] * 4, [5, 7]),
        ([1] * 5 + [1.03] * 5, []),
    ],
)
def test_what_counts_as_a_step(vkbench: Vkbench, factors: list[float], expected: list[int]) -> None:
    found = changes(vkbench, save_all(vkbench, nightlies(factors)))
    assert [file for _, file, _ in found] == [f"{day}.json" for day in expected]


def test_a_slow_creep_adds_up_to_steps(vkbench: Vkbench) -> None:
    found = changes(vkbench, save_all(vkbench, nightlies([1.01**day for day in range(24)])))
    assert found and all(ratio >= 1.05 for _, _, ratio in found)


def test_devices_are_kept_apart(vkbench: Vkbench) -> None:
    others = nightlies([3, 3, 3, 3.6])
    for run in others:
        run["device"]["name"] = "Other"
    files = save_all(vkbench, nightlies([1] * 4)) + save_all(vkbench, others, "other-")
    assert changes(vkbench, files) == [(TUNED, "other-4.json", 1.2)]


def test_a_step_says_what_else_changed_with_it(vkbench: Vkbench) -> None:
    runs = nightlies([1, 1, 0.5, 0.5])
    for day, run in enumerate(runs):
        case(run)["shader_hash"] = f"{day // 2:08}"
        case(run)["time"]["working_set_bytes"] //= 1 + day // 2
        run["device"]["driver_version"] = f"60{day // 2}"
    table = unwrapped(vkbench("history", *save_all(vkbench, runs)).out)
    assert all(words in table for words in ("shaders changed", "work changed", "NVIDIA 601"))


def test_wrong_and_skipped_runs_are_gaps_and_a_present_failure_is_named(vkbench: Vkbench) -> None:
    runs = nightlies([1, 1, 9, 1.2, 1.2, 9, 9])
    with_status(runs[2], "skipped")
    for run in runs[5:]:
        with_status(run, "mismatch")
    other_benchmark = dict(runs[-1], results=runs[-1]["results"][:1], started="2027-01-01")
    files = save_all(vkbench, [*runs, other_benchmark])
    assert changes(vkbench, files) == [(TUNED, "4.json", 1.2)]
    assert vkbench.json("history", *files).json["failing"] == [{"name": TUNED, "file": "6.json"}]
    assert "▁▁·██××" in vkbench("history", *files).out


def test_start_times_may_be_respelt(vkbench: Vkbench) -> None:
    starts = "2026-03-01T09:00:00+09:00", "2026-03-01T01:00:00.5Z", "2026-03-01 02:00"
    runs = [dict(run, started=start) for run, start in zip(nightlies([1, 2, 4]), starts)]
    assert changes(vkbench, save_all(vkbench, runs)) == [(TUNED, "2.json", 2), (TUNED, "3.json", 2)]


def test_files_with_no_start_time_stay_as_given(vkbench: Vkbench) -> None:
    runs = [dict(run, started=None) for run in nightlies([1, 2])]
    done = vkbench.json("history", *save_all(vkbench, runs)[::-1])
    assert done.json["changes"][0]["file"] == "1.json" and "no start time" in done.json["warnings"][0]


@pytest.mark.parametrize("form", ["table", "json", "markdown"])
def test_every_format_is_frank_and_keeps_text_as_text(vkbench: Vkbench, form: str) -> None:
    runs = [dict(run, label=HOSTILE + "\x1b[2J") for run in nightlies([1, 9], hostile())]
    done = vkbench("history", *save_all(vkbench, runs), "--format", form)
    assert "software, not a GPU" in done.out and "unverified" in done.out and "\x1b" not in done.out
    assert form != "markdown" or "<script" not in done.out


@pytest.mark.parametrize(
    "arguments, words",
    [([], "give result files"), (["1.json", "./1.json"], "twice"), (["1.json", "no.json"], "no.json")],
)
def test_bad_usage(vkbench: Vkbench, arguments: list[str], words: str) -> None:
    save_all(vkbench, nightlies([1]))
    done = vkbench("history", *arguments)
    assert (done.code, done.out) == (2, "") and words in done.err


def test_a_page_of_many_different_benchmarks_shows_them_all(vkbench: Vkbench) -> None:
    runs = nightlies([1] * 10)
    for day, run in enumerate(runs):
        run["results"] = [dict(case(run), name=f"run/{day}/k", label=f"kernel-{day}")]
    page = vkbench("report", *save_all(vkbench, runs), "--format", "html").out
    assert all(f"kernel-{day}" in page for day in range(10)) and "History" not in page


def test_csv_takes_several_files_and_orders_them(vkbench: Vkbench) -> None:
    done = vkbench("report", *save_all(vkbench, nightlies(GAIN_THEN_LOSS)), "--format", "csv")
    rows = [row for row in csv.DictReader(io.StringIO(done.out)) if row["name"] == TUNED]
    assert [row["run_label"] for row in rows] == [f"night-{day}" for day in range(1, 13)]
    assert [round(float(row["median_ns"]) / 64416, 2) for row in rows] == GAIN_THEN_LOSS


def drifts(vkbench: Vkbench, runs: list[Json]) -> list[tuple[str, float]]:
    done = vkbench.json("history", *save_all(vkbench, runs))
    return [(one["name"], round(one["ratio"], 1)) for one in done.json["drifts"]]


@pytest.mark.parametrize(
    "factors, expected",
    [
        (GAIN_THEN_LOSS, []),
        ([1.0] * 14 + [4.0] * 14, []),
        ([1 + day / 1000 for day in range(28)], []),  # Within the threshold
        ([0.97**day for day in range(14)], [0.7]),
        ([1.05**day for day in range(14)], [1.9]),
    ],
)
@pytest.mark.parametrize("kind", ["discrete", "cpu"])  # On the second, a small step cannot show
def test_creep_is_listed_whole(
    vkbench: Vkbench, kind: str, factors: list[float], expected: list[float]
) -> None:
    runs = nightlies(factors)
    for run in runs:
        run["device"]["type"] = kind
    assert drifts(vkbench, runs) == [(TUNED, ratio) for ratio in expected]


@pytest.mark.parametrize("kind, expected", [("discrete", []), ("cpu", [(TUNED, 1.5)])])
def test_a_lasting_step_is_creep_only_where_noise_hides_it(
    vkbench: Vkbench, kind: str, expected: list[tuple[str, float]]
) -> None:
    runs = nightlies([1.0] * 14 + [1.5] * 14)
    for run in runs:
        run["device"]["type"] = kind
    assert drifts(vkbench, runs) == expected


def test_creep_a_past_failure_and_a_case_that_is_gone_are_in_every_format(vkbench: Vkbench) -> None:
    runs = nightlies([1.05**day for day in range(14)])
    others = [result["name"] for result in runs[0]["results"] if result["name"] != TUNED]
    case(runs[5], others[0]).update(status="mismatch", time=None, throughput=None)
    for run in runs[9:]:
        run["results"].remove(case(run, others[1]))
    files = save_all(vkbench, runs)
    told = vkbench.json("history", *files).json
    assert told["failed"] == [{"name": others[0], "file": "6.json"}]
    assert told["gone"] == [{"name": others[1], "file": "10.json"}]
    for words in (["history"], ["history", "--format", "markdown"], ["report", "--format", "html"]):
        text = vkbench(*words, *files).out.replace("\\", "")
        for finding in ("1.89x the time", "an error, in 6.json", "missing or skipped, since 10.json"):
            assert finding in text, words


def test_files_of_two_commands_may_take_turns(vkbench: Vkbench) -> None:
    runs = nightlies([1] * 7)
    for day, run in enumerate(runs):
        run["results"] = [each for each in run["results"] if (each["name"] == TUNED) == day % 2]
    assert vkbench.json("history", *save_all(vkbench, runs)).json["gone"] == []
