"""A device that fails gives a message, the right exit code and valid JSON, and never a number."""

import itertools
import re
from operator import itemgetter

import pytest
from support import Environment, Finished, Json, Vkbench, strict_json

IDCT = ["idct", "--width", "512", "--height", "64", "--variant", "lanes,tuned"]
REDUCE = ["reduce", "--count", "100000", "--variant", "multipass,subgroup,tuned"]
SHADER_COPY = ["memcpy", "--size", "64K", "--variant", "device-shader"]


def fault_on(vkbench: Vkbench, name: str, kind: str, at: int = 1) -> Environment:
    """Strikes a kind of submission that tests/layer/kinds.hpp lists."""
    return {**vkbench.fault(name, at), "VKBENCH_FAULT_ON": kind}


def has_number(result: Json) -> bool:
    return "time" in result or "throughput" in result


def assert_all_mismatch(done: Finished, cause: str) -> None:
    assert done.code == 1, done.err
    assert cause in done.err
    assert done.results
    for result in done.results:
        assert result["status"] == "mismatch", result["name"]
        assert cause in result["reason"]
        assert not has_number(result)


@pytest.mark.parametrize("probe", [["launch"], ["memcpy"], IDCT, REDUCE], ids=itemgetter(0))
def test_work_skipped_from_the_start(vkbench: Vkbench, probe: list[str]) -> None:
    assert_all_mismatch(vkbench.json(*probe, env=vkbench.fault("skip")), "differs")


@pytest.mark.parametrize("probe", [["launch"], IDCT, REDUCE], ids=itemgetter(0))
def test_work_skipped_after_the_first_run(vkbench: Vkbench, probe: list[str]) -> None:
    env = vkbench.fault("skip-later")
    assert_all_mismatch(vkbench.json(*probe, "-V", "--max-time", "1s", env=env), "Wrong in")
    # With no time for more than the first check before the samples.
    done = vkbench.json(*probe, "--iters", 2, "--max-time", "0.001ms", env=env)
    assert_all_mismatch(done, "after timing")


@pytest.mark.parametrize("probe", [IDCT, REDUCE, SHADER_COPY], ids=itemgetter(0))
@pytest.mark.parametrize(
    "fault, cause",
    [
        ("one-short", "differs from the reference"),
        ("flip", "differs from the reference in 1 of"),
        ("overrun", "wrote past the end of buffer"),
        ("underrun", "wrote before the start of buffer"),
    ],
)
def test_wrong_work(vkbench: Vkbench, probe: list[str], fault: str, cause: str) -> None:
    assert_all_mismatch(vkbench.json(*probe, env=vkbench.fault(fault)), cause)


def test_a_changed_input_is_a_mismatch(vkbench: Vkbench) -> None:
    one_dispatch = ["reduce", "--count", "100", "--variant", "tuned"]
    done = vkbench.json(*one_dispatch, env=vkbench.fault("change-input"))
    assert_all_mismatch(done, "(input) was changed in 2 bytes")


def test_the_table_shows_no_time_for_a_wrong_answer(vkbench: Vkbench) -> None:
    done = vkbench(*IDCT, env=vkbench.fault("flip"))
    assert "511/512" in done.out
    assert "expected" in done.out and "actual" in done.out
    assert "median" not in done.out and "GB/s" not in done.out


@pytest.mark.parametrize(
    "variant, signal", [("wait-idle", "no fence"), ("fence", "a fence"), ("poll", "an event")]
)
@pytest.mark.parametrize("fault, cause", [("lost", "device was lost"), ("hang", "timed out")])
def test_every_wait_ends(
    vkbench: Vkbench, variant: str, signal: str, fault: str, cause: str
) -> None:
    """Only the warm-up repeats the empty shader so often, and it waits in the variant's own way."""
    done = vkbench.json(
        *["launch", "--variant", variant, "--warmup", "1000", "--timeout", "1s"],
        env=fault_on(vkbench, fault, "empty-replay", 100),
    )
    assert f"fault: injected into a submission with {signal}" in done.err
    assert done.code == 3
    assert cause in done.results[0]["reason"]
    assert not has_number(done.results[0])


def test_each_allocation_failing_in_turn(vkbench: Vkbench) -> None:
    struck = set()
    for turn in itertools.count(1):
        done = vkbench.json(
            *"idct -w 8 --height 8 --variant lanes,tuned -i 1".split(),
            env=vkbench.fault("out-of-memory", turn),
        )
        call = re.search(r"fault: injected into (\w+)", done.err)
        if not call:
            break
        struck.add(call[1])
        if call[1] == "vkCreateComputePipelines" and done.code == 0:
            assert all(map(has_number, done.results))  # It was compiled ahead, and so tried again
            continue
        assert done.code == 3, turn
        assert "out of device memory" in done.err
        if call[1] == "vkCreateDevice" or not done.out:
            assert "cannot open the device" in done.err
            continue
        (failed,) = (result for result in done.results if result["status"] == "error")
        assert not has_number(failed)
        assert sum(map(has_number, done.results)) == 1, turn
    assert done.code == 0
    assert struck >= {
        *("vkCreateDevice", "vkCreateBuffer", "vkAllocateMemory", "vkMapMemory"),
        *("vkCreateComputePipelines", "vkCreateDescriptorPool", "vkAllocateDescriptorSets"),
        "vkCreateQueryPool",
    }


def test_ctrl_c_prints_and_saves_what_finished(vkbench: Vkbench) -> None:
    env = fault_on(vkbench, "ctrl-c", "push-constants")
    done = vkbench("all", "-i", 2, "--json", "saved.json", env=env)
    assert done.code == 130
    assert "interrupted" in done.out and "launch, round trip" in done.out
    saved = strict_json((vkbench.folder / "saved.json").read_text())
    assert saved["interrupted"]
    assert has_number(saved["results"][0])
    assert saved["results"][-1]["status"] == "skipped"


def test_a_validation_error_fails_the_case(vkbench: Vkbench) -> None:
    done = vkbench.json(*SHADER_COPY, "--validate", env=vkbench.checked_fault("illegal-alignment"))
    assert done.code == 3
    assert done.json["validation_errors"] > 0
    assert "minStorageBufferOffsetAlignment" in done.err
    assert done.results[0]["status"] == "error"
    assert not has_number(done.results[0])
