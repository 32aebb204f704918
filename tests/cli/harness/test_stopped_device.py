"""A device that signals its fences and runs nothing gets no time, whenever it stops."""

import random

import pytest
from kernels import MANIFEST, PLAIN, project, write_shader
from support import Argument, Finished, Vkbench

PROBES = {
    "launch-fence": "launch --variant fence",
    "launch-poll": "launch --variant poll",
    "launch-idle": "launch --variant wait-idle",
    "memcpy": "memcpy --size 4K --variant upload",
    "reduce": "reduce --count 4096 --variant tuned",
    "scan": "scan --count 4096 --variant tuned",
    "sort": "sort --count 1000 --variant tuned",
    "heightfield": "heightfield --side 32 --variant one-pass",
    "instances": "instances --count 256 --variant direct",
    "memory": "memory --size 64K --variant latency",
    "peak": "peak --variant dispatch",
    "vp9": "vp9 --frames 1 --variant tuned",
    "transfer": "idct --width 64 --height 64 --variant transfer",
    "idct": "idct --width 64 --height 64 --variant tuned",
}
COMMANDS = ["run", "ab", "tune", *PROBES]
# What the layer poses as decides who checks, and whether there are events to show that work ran.
CHECKERS = {"host": "", "device": "+discrete", "no-events": "+as-v3dv"}
FEW_CHECKS: list[Argument] = ["--max-time", "0.001ms", "--no-heat"]


def words_of(vkbench: Vkbench, command: str) -> list[str]:
    """The user's kernel works in place, where the last right answer is easiest to leave behind."""
    if command in PROBES:
        return PROBES[command].split()
    manifest = f"{MANIFEST}random = [3, 4]\n[defines]\nN = [1]\n{PLAIN}"
    project(vkbench, "y[i] += x[i];", manifest, "y[i] = y[i] + 1.0 * x[i];")
    write_shader(vkbench.folder / "new.comp", "y[i] = x[i] + y[i];")
    return [command, "kernel.toml", *(["new.comp"] if command == "ab" else [])]


def assert_no_time(done: Finished, at: int = 0) -> None:
    assert done.code != 0, at
    # Of several cases, an earlier one may have had its last check already.
    assert not any("time" in each for each in done.results[-1:]), at
    assert not any("ratio" in each.get("values", {}) for each in done.json.get("verdicts", []))


@pytest.mark.parametrize("checker", CHECKERS)
@pytest.mark.parametrize("command", COMMANDS)
def test_wherever_it_stops(vkbench: Vkbench, command: str, checker: str) -> None:
    words = words_of(vkbench, command)
    draw = random.Random(f"{command} {checker}")
    at = draw.randint(1, 4)
    for stops in range(20):
        env = vkbench.fault("stop" + CHECKERS[checker], at)
        for _ in range(5):
            done = vkbench.json(*words, "--iters", 10, *FEW_CHECKS, env=env)
            # A busy host can send one side of `ab` to the host's clock, with no fault at all.
            if "fault: dropped" in done.err or "timed by different clocks" not in done.out:
                break
        # The very last submission may only show the host what it could see already.
        harmless = 1 if checker == "no-events" else 0
        if done.code in (0, 4) and done.err.count("fault: dropped") <= harmless:
            assert stops >= 2
            return
        assert_no_time(done, at)
        (vkbench.folder / "device-stopped").unlink()
        at = draw.randint(2 * at, 3 * at)
    pytest.fail("the run never ends")


@pytest.mark.parametrize("checker", ["host", "device"])
@pytest.mark.parametrize("command", COMMANDS)
def test_work_that_stops_only_while_it_is_timed(
    vkbench: Vkbench, command: str, checker: str
) -> None:
    env = vkbench.fault("stop-while-timed" + CHECKERS[checker])
    done = vkbench.json(*words_of(vkbench, command), "--iters", 200, *FEW_CHECKS, env=env)
    assert_no_time(done)
    assert "reported work as complete without running it" in done.err
