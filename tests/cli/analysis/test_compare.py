"""The gate, on edits of a real result file."""

import math
import os
import random
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from results import HOSTILE, SAMPLE, TUNED, case, hostile, in_processes, sample, save, scaled, with_status
from support import Finished, Json, Vkbench


def compare(vkbench: Vkbench, old: Json, new: Json, *options: str) -> Finished:
    files = save(vkbench, "old.json", old), save(vkbench, "new.json", new)
    return vkbench("compare", *files, "--format", "json", *options)


def compare_sides(vkbench: Vkbench, old: list[Json], new: list[Json]) -> Finished:
    olds = [save(vkbench, f"old-{index}.json", run) for index, run in enumerate(old)]
    news = [save(vkbench, f"new-{index}.json", run) for index, run in enumerate(new)]
    return vkbench.json("compare", "--old", *olds, "--new", *news)


def tuned(done: Finished) -> Json:
    found: Json = next(entry for entry in done.json["cases"] if entry["name"] == TUNED)
    return found


def software(busy_percent: int = 0) -> Json:
    run = sample()
    run["device"]["type"] = "cpu"
    for result in run["results"]:
        if "time" in result:
            result["time"]["host_load"] = busy_percent / 100
    return run


@pytest.mark.parametrize(
    "factor, options, verdict, code",
    [
        (1.01, [], "same", 0),
        (1.01, ["--strict"], "same", 0),
        (1.045, [], "inconclusive", 0),
        (1.045, ["--strict"], "inconclusive", 4),
        (1.1, [], "slower", 4),
        (10, [], "slower", 4),
        (0.9, [], "faster", 0),
        (1.1, ["--threshold", "20%"], "same", 0),
        (1.1, ["--threshold", "20"], "same", 0),
        (1.03, ["--threshold", "0.5%"], "slower", 4),
    ],
)
def test_verdicts(
    vkbench: Vkbench, factor: float, options: list[str], verdict: str, code: int
) -> None:
    done = compare(vkbench, sample(), scaled(sample(), factor), *options)
    entry = tuned(done)
    assert (entry["verdict"], done.code, done.json["passed"]) == (verdict, code, code == 0)
    assert entry["ratio"] == pytest.approx(factor)
    assert entry["ratio_low"] < factor < entry["ratio_high"]
    assert ("reason" in entry) == (verdict == "inconclusive")


def test_a_file_against_itself_is_the_same_with_a_warning(vkbench: Vkbench) -> None:
    done = compare(vkbench, software(), software(), "--strict")
    assert (done.code, tuned(done)["verdict"]) == (0, "same")
    assert "very same samples" in done.json["warnings"][0]


@pytest.mark.parametrize(
    "factor, canary, verdict",
    [(1.3, 1.3, "inconclusive"), (2, 1.3, "slower"), (1.001, 0.8, "inconclusive")],
)
def test_the_clock_explains_only_its_own_share(
    vkbench: Vkbench, factor: float, canary: float, verdict: str
) -> None:
    entry = tuned(compare(vkbench, sample(), scaled(sample(), factor, canary)))
    assert entry["verdict"] == verdict
    assert ("canary" in entry.get("reason", "")) == (verdict == "inconclusive")


@pytest.mark.parametrize(
    "factor, old_busy, new_busy, verdict",
    [
        (1.15, 0, 0, "inconclusive"),
        (1.6, 0, 0, "inconclusive"),
        (2, 0, 0, "slower"),
        (2, 0, 50, "inconclusive"),
        (2, 50, 50, "slower"),
        (4, 0, 50, "slower"),
    ],
)
def test_an_old_file_from_a_software_device_goes_by_the_hosts_load(
    vkbench: Vkbench, factor: float, old_busy: int, new_busy: int, verdict: str
) -> None:
    done = compare(vkbench, software(old_busy), scaled(software(new_busy), factor, factor))
    assert tuned(done)["verdict"] == verdict


@pytest.mark.parametrize("busy, verdict", [(0, "slower"), (80, "inconclusive")])
def test_a_cpu_row_is_not_judged_on_a_busy_host(vkbench: Vkbench, busy: int, verdict: str) -> None:
    old = software(busy)
    case(old)["on"] = "cpu"
    assert tuned(compare(vkbench, old, scaled(old, 300)))["verdict"] == verdict


def test_the_load_that_a_real_run_reports_is_understood(vkbench: Vkbench) -> None:
    spin = [sys.executable, "-c", "while True: pass"]
    hogs = [subprocess.Popen(spin) for _ in range(os.cpu_count() or 1)]
    try:
        busy = vkbench.json("reduce", "--variant", "tuned", "--iters", 200)
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    new = scaled(software(), 2.1)
    assert tuned(compare(vkbench, software(), new))["verdict"] == "slower"
    assert "the host is busy" in busy.err
    case(new)["time"]["host_load"] = busy.results[0]["time"]["host_load"]
    assert "other processes" in tuned(compare(vkbench, software(), new))["reason"]


def test_rounds_decide_and_dropped_ones_do_not(vkbench: Vkbench) -> None:
    new = scaled(sample(), 1.1)
    rounds = case(new)["time"]["rounds"]
    rounds += [dict(rounds[0], median_ns=1e4 * 3**index, kept=False) for index in range(6)]
    assert tuned(compare(vkbench, sample(), new))["verdict"] == "slower"
    for index, taken in enumerate(rounds[:10]):
        taken["median_ns"] *= 1.2 if index % 2 else 0.8
    assert tuned(compare(vkbench, sample(), new))["verdict"] == "inconclusive"


def test_the_interval_is_students_and_allows_for_the_number_of_cases(vkbench: Vkbench) -> None:
    def margin(cases: int) -> float:
        runs = [scaled(sample(), math.exp(step)) for step in (-0.5, 0, 0.5)]
        for run in runs:
            run["results"] = run["results"][-cases:]
        return math.log(tuned(compare_sides(vkbench, runs, runs[::-1]))["ratio_high"])

    # Squares that add up to 1, over 4 degrees of freedom and 2 of expectation; 3 runs a side.
    error = math.sqrt(1 / 6 * 2 / 3)
    assert margin(1) == pytest.approx(2.776 * error, rel=0.002)  # t at 5%, from the tables
    assert margin(2) == pytest.approx(3.495 * error, rel=0.002)  # and at 2.5%


def test_several_runs_a_side_settle_what_one_cannot(vkbench: Vkbench) -> None:
    noise = random.Random(1)

    def side(factor: float) -> list[Json]:
        return [scaled(software(), factor * noise.gauss(1, 0.01)) for _ in range(8)]

    assert tuned(compare_sides(vkbench, side(1)[:1], side(1.1)[:1]))["verdict"] == "inconclusive"
    assert tuned(compare_sides(vkbench, side(1), side(1.1)))["verdict"] == "slower"
    assert tuned(compare_sides(vkbench, side(1), side(1)))["ratio_high"] < 1.07


def short(ns: float, **time: str) -> Json:
    run = scaled(sample(), ns / case(sample())["time"]["median_ns"])
    case(run)["time"].update(time)
    return dict(run, results=[case(run)])


@pytest.mark.parametrize(
    "old_ns, new_ns, time, verdict",
    [
        (4064, 4288, {}, "inconclusive"),
        (4064, 4500, {}, "slower"),
        (37_000, 53_000, {"clock": "host", "wait": "fence"}, "inconclusive"),
        (37_000, 53_000, {"clock": "host", "wait": "polled event"}, "slower"),
        (1e6, 1.2e6, {"clock": "host", "wait": "fence"}, "slower"),
    ],
)
def test_one_process_allows_for_jumps_of_a_fixed_size(
    vkbench: Vkbench, old_ns: float, new_ns: float, time: dict[str, str], verdict: str
) -> None:
    assert tuned(compare(vkbench, short(old_ns, **time), short(new_ns, **time)))["verdict"] == verdict


@pytest.mark.parametrize(
    "old, new, verdict",
    [
        ([1], [1.03], "inconclusive"),
        ([1] * 5, [1.03] * 5, "slower"),
        ([1, 1, 1, 1.055, 1], [1.055, 1.055, 1, 1.055, 1], "inconclusive"),
    ],
)
def test_processes_replace_the_allowance_with_their_own_spread(
    vkbench: Vkbench, old: list[float], new: list[float], verdict: str
) -> None:
    runs = (in_processes(short(4064), factors) for factors in (old, new))
    assert tuned(compare(vkbench, next(runs), next(runs), "--threshold", "2"))["verdict"] == verdict


HALVED = [2, 2, 1, 2, 2], [1, 1, 1, 2, 1]


@pytest.mark.parametrize(
    "canaries, follows, factor, verdict",
    [
        (([1] * 5, [1] * 5), 1, 1.3, "slower"),
        (HALVED, 1, 1, "inconclusive"),
        (HALVED, 1, 1.5, "slower"),
        (([2] * 5, [1] * 5), 0, 1.01, "inconclusive"),  # A kernel that the host's speed does not touch
        (([1] * 5, [2] * 5), 1, 1, "inconclusive"),
    ],
)
def test_a_software_device_has_the_hosts_speed_divided_out(
    vkbench: Vkbench, canaries: tuple[list[float], ...], follows: int, factor: float, verdict: str
) -> None:
    run = software()
    case(run)["time"]["canary"] = "stream"
    old, new = (
        in_processes(run, [scale * canary**follows for canary in side], side)
        for side, scale in zip(canaries, (1, factor))
    )
    assert tuned(compare(vkbench, old, new))["verdict"] == verdict


@pytest.mark.parametrize(
    "old, new, busy, words",
    [
        ([1], [1.3], 0, "each side with --processes"),
        ([1], [1.3] * 3, 0, "the old side with --processes"),
        ([1, 1.4, 0.7], [1.6, 2.3, 1.1], 60, "host was busy"),
        ([1] * 3, [1.3] * 3, 0, "in turns"),
    ],
)
def test_advice_fits_what_was_given(
    vkbench: Vkbench, old: list[float], new: list[float], busy: int, words: str
) -> None:
    done = compare(vkbench, in_processes(software(busy), old), in_processes(software(busy), new))
    assert words in tuned(done)["reason"]


def test_noisy_runs_in_turns_are_told_to_take_more(vkbench: Vkbench) -> None:
    old, new = ([scaled(software(), factor * noise) for noise in (1, 1.4, 0.7)] for factor in (1, 1.6))
    assert "3 old and 3 new processes" in tuned(compare_sides(vkbench, old, new))["reason"]


def test_the_worst_case_comes_first(vkbench: Vkbench) -> None:
    new = sample()
    new["results"] = [scaled(each, factor) for each, factor in zip(new["results"], (1.1, 1.5, 1))]
    done = compare(vkbench, sample(), with_status(new, "mismatch"))
    order = [each["name"].split("/")[-1] for each in done.json["cases"]]
    assert order == ["tuned", "subgroup", "multipass"]


@pytest.mark.parametrize("old, new, code, run", [("ok", "mismatch", 4, "new"), ("mismatch", "ok", 2, "old")])
def test_a_wrong_answer_is_named_when_it_leaves_nothing_to_compare(
    vkbench: Vkbench, old: str, new: str, code: int, run: str
) -> None:
    runs = (short(1e5) if status == "ok" else with_status(short(1e5), status) for status in (old, new))
    done = compare(vkbench, next(runs), next(runs))
    assert done.code == code and f"in the {run} run, {TUNED} gave a wrong answer" in done.err
    assert "verify-only" not in done.err + done.out


@pytest.mark.parametrize(
    "status, verdict, code",
    [
        ("mismatch", "failing", 4),
        ("error", "failing", 4),
        ("skipped", "missing", 4),
        ("unverified", "weaker", 4),
    ],
)
def test_a_case_that_stops_passing(vkbench: Vkbench, status: str, verdict: str, code: int) -> None:
    done = compare(vkbench, sample(), with_status(scaled(sample(), 0.5), status))
    assert (tuned(done)["verdict"], done.code) == (verdict, code)


def test_a_wrong_answer_gets_no_time_even_if_the_file_has_one(vkbench: Vkbench) -> None:
    new = scaled(sample(), 0.01)
    case(new)["status"] = "mismatch"
    entry = tuned(compare(vkbench, sample(), new))
    assert entry["verdict"] == "failing" and "new_ns" not in entry


def test_one_failure_among_several_runs_fails(vkbench: Vkbench) -> None:
    done = compare_sides(vkbench, [sample()], [with_status(sample(), "mismatch"), sample()])
    assert (tuned(done)["verdict"], done.code) == ("failing", 4)


def test_a_lost_case_fails_and_a_new_or_mended_one_does_not(vkbench: Vkbench) -> None:
    fewer = sample()
    fewer["results"].remove(case(fewer))
    assert compare(vkbench, sample(), fewer).code == 4
    for old in (fewer, with_status(sample(), "error")):
        done = compare(vkbench, old, sample())
        assert (tuned(done)["verdict"], done.code) == ("uncompared", 0)


def test_nothing_timed_in_common_never_passes(vkbench: Vkbench) -> None:
    untimed = sample()
    for result in untimed["results"]:
        del result["time"]
    empty = dict(sample(), results=[])
    for old, new in [(untimed, untimed), (sample(), untimed), (empty, sample()), (empty, empty)]:
        done = compare(vkbench, old, new)
        assert (done.code, done.json["passed"]) == (2, False)
        assert "no timed case in common" in done.err
        junit = vkbench("compare", "old.json", "new.json", "--format", "junit").out
        assert ElementTree.fromstring(junit).find(".//failure") is not None


def test_a_change_of_clock_is_not_a_change_of_speed(vkbench: Vkbench) -> None:
    new = scaled(sample(), 2)
    case(new)["time"]["clock"] = "host"
    assert "host clock" in tuned(compare(vkbench, sample(), new))["reason"]


def test_it_names_what_changed(vkbench: Vkbench) -> None:
    new = sample()
    new["vkbench"] = "9.0"
    new["device"]["driver_version"] = "600.1"
    new["options"]["cache"] = "cold"
    changes = {change["name"]: change for change in compare(vkbench, sample(), new).json["changes"]}
    assert changes.keys() == {"driver", "option cache", "vkbench"}
    assert changes["option cache"] == {"name": "option cache", "old": "warm", "new": "cold"}
    assert "600.1" in vkbench("compare", "old.json", "new.json").out


def test_different_devices_need_asking_for(vkbench: Vkbench) -> None:
    other = scaled(sample(), 3, 3)
    other["device"]["name"] = "Other"
    refused = compare(vkbench, sample(), other)
    assert refused.code == 2 and "--across-devices" in refused.err
    assert tuned(compare(vkbench, sample(), other, "--across-devices"))["verdict"] == "slower"
    assert "each side" in compare_sides(vkbench, [sample(), other], [sample()]).err


@pytest.mark.parametrize("samples", [0, 2, 40])
def test_a_file_with_only_the_basic_keys(vkbench: Vkbench, samples: int) -> None:
    def basic(factor: float) -> Json:
        time = {"clock": "device", "median_ns": 1e5 * factor}
        time["samples_ns"] = [factor * 100 * (999 + index % 3) for index in range(samples)]
        results = [{"name": TUNED, "status": "ok", "time": time}]
        return {"schema": 1, "device": {"name": "V3D", "type": "integrated"}, "results": results}

    assert tuned(compare(vkbench, basic(1), basic(2)))["verdict"] == "slower"
    near = tuned(compare(vkbench, basic(1), basic(1.01)))["verdict"]
    assert near == ("same" if samples == 40 else "inconclusive")


@pytest.mark.parametrize("form", ["table", "json", "junit", "markdown"])
def test_every_format_is_frank_and_needs_no_vulkan(vkbench: Vkbench, form: str) -> None:
    new = scaled(hostile(), 3)
    new["device"]["driver"] = "another"
    files = save(vkbench, "old.json", hostile()), save(vkbench, "new.json", new)
    done = vkbench("compare", *files, "--format", form, env={"VK_DRIVER_FILES": "/nonexistent"})
    assert done.code == 4
    assert all(words in done.out for words in ("software, not a GPU", "unverified", "slower"))
    assert "\x1b" not in done.out
    if form == "markdown":
        assert "<script" not in done.out
    if form == "junit":
        failed = ElementTree.fromstring(done.out).findall(".//testcase[failure]")
        assert {test.get("name") for test in failed} == {HOSTILE, "reduce/2^26/subgroup", TUNED}


@pytest.mark.parametrize(
    "arguments, words",
    [
        ([SAMPLE], "two files"),
        (["--old", SAMPLE], "two files"),
        (["--old", SAMPLE, SAMPLE, "--new", SAMPLE], "twice"),
        ([SAMPLE, SAMPLE, "--threshold", "0.05"], "0.05% or 5%"),
        ([SAMPLE, SAMPLE, "--threshold", "nan"], "not a percentage"),
        ([SAMPLE, SAMPLE, "--threshold=-1"], "from 0%"),
    ],
)
def test_bad_usage(vkbench: Vkbench, arguments: list[str], words: str) -> None:
    done = vkbench("compare", *arguments)
    assert (done.code, done.out) == (2, "") and words in done.err
