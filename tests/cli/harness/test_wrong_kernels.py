"""A user's kernel that is wrong only sometimes, or whose check is empty, gets no number."""

import json
import math
import os
import re
import struct

import pytest
from kernels import COPY, LET_THROUGH, MANIFEST, PLAIN, checking_on, project
from support import DATA, Finished, Json, Vkbench

EITHER_WAY = pytest.mark.parametrize("where", ["host", "device"])
SCRATCH = "layout(binding = 2) buffer S { uint s[]; };"
WITH_SCRATCH = MANIFEST + '[buffers.s]\ncount = 200\nrole = "scratch"\n' + PLAIN + LET_THROUGH


def run_sample(vkbench: Vkbench, name: str, *options: str | int, where: str = "host") -> Finished:
    manifest = DATA / "wrong-kernels" / name / "k.toml"
    return vkbench.json("run", manifest, "--no-heat", *options, env=checking_on(vkbench, where))


def refused(done: Finished, status: str, code: int) -> Json:
    (result,) = done.results
    assert (result["status"], done.code) == (status, code), result
    assert "time" not in result and "throughput" not in result
    return result


@EITHER_WAY
def test_a_rare_fault_is_counted_and_called_a_race(vkbench: Vkbench, where: str) -> None:
    """Whether a true race strikes depends on the host, so the layer drops every 13th run."""
    env = vkbench.fault("skip-sometimes" if where == "host" else "discrete+skip-sometimes")
    done = vkbench.json(
        "run",
        project(vkbench, "y[i] += x[i];", MANIFEST + "fill = 0\n" + PLAIN),
        "-V",
        "--max-time",
        "60s",
        env=env,
    )
    result = refused(done, "mismatch", 1)
    assert (result["check"]["wrong_runs"], result["check"]["runs"]) == (7, 100)
    assert "Wrong in 7 of 100 runs. That points to a race" in result["reason"]


@pytest.mark.skipif(
    len(os.sched_getaffinity(0)) < 2, reason="one core runs one workgroup at a time"
)
@pytest.mark.repeat
def test_a_true_race(vkbench: Vkbench) -> None:
    # A busy host may not run two workgroups at once for a while.
    assert any(run_sample(vkbench, "race", "-V", "--max-time", "10s").code == 1 for _ in range(10))


@EITHER_WAY
@pytest.mark.parametrize(
    "name, cause",
    [
        (
            "first-run-only",
            "reads its scratch before writing it: it is wrong whenever that starts as the last run left it",
        ),
        (
            "uninitialised-max",
            "reads its output before writing it: it is wrong whenever that starts as all one bits",
        ),
    ],
)
def test_a_kernel_that_depends_on_what_it_finds(
    vkbench: Vkbench, name: str, cause: str, where: str
) -> None:
    assert (
        cause in refused(run_sample(vkbench, name, "-i", 1, where=where), "mismatch", 1)["reason"]
    )


@EITHER_WAY
@pytest.mark.parametrize(
    "body, cause",
    [
        ("y[i] += x[i];", "or leaves part of it unwritten: it is right when that starts as zeros"),
        (
            "y[i] = y[i] > 1e30 ? y[i] : x[i];",
            "output before writing it: it is wrong whenever that starts as the highest float",
        ),
        (
            "y[i] = s[i] == 0 ? 0 : x[i];",
            "scratch before writing it: it is wrong whenever that starts as zeros",
        ),
        ("y[i] = int(s[i]) == -2147483648 ? 0 : x[i];", "starts as the lowest int"),
        # It keeps its answer, and trusts a mark.
        (
            "if (s[i] != 7) s[100 + i] = floatBitsToUint(x[i]); s[i] = 7; y[i] = uintBitsToFloat(s[100 + i]);",
            "reads its scratch",
        ),
    ],
)
@pytest.mark.repeat
def test_the_start_that_fails_is_named(vkbench: Vkbench, body: str, cause: str, where: str) -> None:
    manifest = project(
        vkbench,
        body,
        WITH_SCRATCH if "s[" in body else MANIFEST + PLAIN + LET_THROUGH,
        declarations=SCRATCH,
    )
    done = vkbench.json("run", manifest, "-V", env=checking_on(vkbench, where))
    assert cause in refused(done, "mismatch", 1)["reason"]


@EITHER_WAY
@pytest.mark.parametrize("options", [["-V"], ["-i", "3", "--no-heat"]], ids=["untimed", "timed"])
def test_a_right_kernel_is_checked_a_hundred_times(
    vkbench: Vkbench, where: str, options: list[str]
) -> None:
    # Where the reference writes nothing, the kernel need not either, from any start.
    part = "if (i % 3 > 0) y[i] = x[i]"
    manifest = project(vkbench, part + " + 0;", MANIFEST + PLAIN, part + ";")
    done = vkbench(
        "run",
        manifest,
        *options,
        "--max-time",
        "8s",
        "--json",
        "run.json",
        env=checking_on(vkbench, where),
    )
    assert done.code == 0, done.err
    check = json.loads((vkbench.folder / "run.json").read_text())["results"][0]["check"]
    assert check["runs"] >= 100 and check["wrong_runs"] == 0
    assert re.search(rf"checks .*\n  kernel +ok +{check['runs']} ", done.out)


@pytest.mark.parametrize(
    "name, cause",
    [
        (
            "zeros-within-tolerance",
            "a kernel that only wrote 0 would be within ±1e-05 for all values of 'y'",
        ),
        ("all-nan", "the reference gives NaN or infinity for all values of 'y'"),
    ],
)
@pytest.mark.repeat
def test_a_check_that_proves_nothing(vkbench: Vkbench, name: str, cause: str) -> None:
    reason = refused(run_sample(vkbench, name), "error", 2)["reason"]
    assert "cannot tell right from wrong" in reason and cause in reason


@pytest.mark.parametrize(
    "answer, tolerance, verdict",
    [
        ("1000 + x[i]", "absolute = 0.5", "refused"),
        ("x[i]", "ulp = 4_200_000", "refused"),
        ("i == 50 ? 1.0 : 2.0", "absolute = 0.5", "refused"),
        ("1e-7", "absolute = 1e-5", "refused"),
        ("i < 80 ? x[i] * 1e-9 : x[i]", "absolute = 1e-5", "weak"),
        ("i < 80 ? uintBitsToFloat(0x7fc00000) : x[i]", "", "weak"),
        ("i < 20 ? x[i] * 1e-9 : x[i]", "absolute = 1e-5", "sound"),
        ("i < 95 ? 0 : x[i]", "absolute = 1e-5", "sound"),
        ("42.0", "absolute = 1e-5", "sound"),
        ("0.0", "absolute = 1e-5", "sound"),
    ],
)
def test_the_strength_of_a_check(
    vkbench: Vkbench, answer: str, tolerance: str, verdict: str
) -> None:
    body = f"y[i] = {answer};"
    manifest = project(vkbench, "y[i] = x[0];" + body, MANIFEST + PLAIN + tolerance, body)
    (result,) = vkbench.json("run", manifest, "-V").results
    assert result["status"] == ("error" if verdict == "refused" else "ok")
    assert any("this check is weak" in warning for warning in result["warnings"]) == (
        verdict == "weak"
    )


@pytest.mark.repeat
def test_the_row_says_how_few_values_change(vkbench: Vkbench) -> None:
    done = vkbench("run", DATA / "wrong-kernels" / "short-grid" / "k.toml", "-i", 1)
    # One of the 64 has a zero added to it.
    assert "only 63 of the 4194304 values of 'y' change, all among the first 64" in done.out


def test_uneven_work_is_cut_by_its_cost(vkbench: Vkbench) -> None:
    """The layer makes each workgroup past the 64th take 2 ms."""
    manifest = MANIFEST.replace("100", "3200").replace("invocations = 3200", "groups = 320")
    done = vkbench.json(
        "run",
        project(vkbench, COPY, manifest),
        "--unverified",
        "-i",
        1,
        "--warmup",
        0,
        env=vkbench.fault("slow", 64),
    )
    assert done.results[0]["time"]["submissions"] >= 4


# The kernel copies `good`, or `bad` when its scratch starts as zeros. The host makes the first and the
# last check from other starts, so only the device's comparison can notice.
SWITCH = """#version 450
layout(binding = 0) readonly buffer Good { uint good[]; };
layout(binding = 1) readonly buffer Bad { uint bad[]; };
layout(binding = 2) buffer Y { uint y[]; };
layout(binding = 3) buffer S { uint s; };
void main() {
  for (int i = 0; i < good.length(); ++i) y[i] = s == 0 ? bad[i] : good[i];
  s = 1;
}"""


@pytest.mark.parametrize(
    "kind, right, given, tolerance, passes",
    [
        ("f", 1.0, 1 + 2**-23, "", False),
        ("f", 1.0, 1 + 2**-22, "ulp = 1", False),
        ("f", 1.0, 1 + 2**-22, "ulp = 2", True),
        ("f", 2**-149, -(2**-149), "ulp = 1", False),
        ("f", 1.0, 1.25, "absolute = 0.249999", False),
        ("f", 1.0, math.nan, "absolute = 1", False),
        ("f", math.inf, 3.4028234e38, "ulp = 9", False),
        ("e", 1.0, 1 + 2**-9, "ulp = 1", False),
        ("e", 2**-24, 2**-20, "absolute = 1e-7", False),
        ("d", 1.0, 1 + 2**-51, "ulp = 1", False),
        ("d", 1.0, 1 + 2**-20, "ulp = 1", False),
        ("d", 1.0, 1 + 2**-20, "absolute = 1e-3", True),
    ],
)
@pytest.mark.repeat
def test_the_device_passes_no_more_than_the_host(
    vkbench: Vkbench, kind: str, right: float, given: float, tolerance: str, passes: bool
) -> None:
    for name, last in (("good", right), ("bad", given)):
        (vkbench.folder / name).write_bytes(struct.pack(f"<10{kind}", *range(100, 1000, 100), last))
    (vkbench.folder / "k.comp").write_text(SWITCH)
    (vkbench.folder / "k.toml").write_text(
        f"""version = 1
        shader = "k.comp"
        groups = 1
        buffers.good.file = "good"
        buffers.bad.file = "bad"
        buffers.y = {{ expected = "good", type = "f{8 * struct.calcsize(kind)}" }}
        buffers.S.role = "scratch"
        [reference]
        {tolerance}{LET_THROUGH}"""
    )
    done = vkbench.json("run", "k.toml", "-V", env=checking_on(vkbench, "device"))
    assert done.results[0]["status"] == ("ok" if passes else "mismatch")


def test_a_kernel_that_spoils_a_shared_input_takes_the_blame_alone(vkbench: Vkbench) -> None:
    body = COPY + "if (SPOIL > 0 && s[i] == 0) x[i] = 0; if (SPOIL < 0) y[i] *= 1;"
    manifest = WITH_SCRATCH.replace(
        "[buffers.x]", '[defines]\nSPOIL = [0, 1, -1]\n[buffers.x]\nrole = "input"'
    )
    project(vkbench, body, manifest, declarations=SCRATCH)
    kernel = vkbench.folder / "kernel.comp"
    kernel.write_text(kernel.read_text().replace("readonly ", ""))
    done = vkbench.json(
        "run", "kernel.toml", "-i", 2, "--no-heat", env=checking_on(vkbench, "device")
    )
    assert [result["status"] for result in done.results] == ["ok", "mismatch", "ok"]
    assert "input 'x' was changed" in done.results[1]["reason"]
