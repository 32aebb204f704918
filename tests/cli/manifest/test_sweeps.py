"""Several manifests, --set, `where`, faults that come at once, and what a tolerance tells."""

import re

import pytest
from kernels import COPY, MANIFEST, PLAIN, project
from support import Vkbench

SWEEP = "[defines]\nA = [0, 1, 2]\nB = [1, 2, 4]\n"
UNCHANGED = "y[i] = i < 1000 * (A + B) ? x[i] : 0;"


def test_several_manifests_make_one_result_file(vkbench: Vkbench) -> None:
    project(vkbench, "y[i] = x[i] + K;", "defines.K = 0\n" + MANIFEST + PLAIN)
    text = (vkbench.folder / "kernel.toml").read_text()
    for name, value in (("second", "1"), ("third", "0.0")):
        (vkbench.folder / f"{name}.toml").write_text(text.replace("K = 0", f"K = {value}"))
    done = vkbench("run", "kernel.toml", "second.toml", "third.toml", "-i", 1, "--json", "all.json")
    assert done.code == 1 and "sweep" not in done.out
    assert [
        (each["name"], each["status"]) for each in vkbench.json("report", "all.json").results
    ] == [
        ("run/kernel/kernel", "ok"),
        ("run/second/kernel", "mismatch"),
        ("run/third/kernel", "ok"),
    ]
    twice = vkbench("run", "kernel.toml", "./kernel.toml")
    assert twice.code == 2 and "give one of the two a `name`" in twice.err


def test_set_overrides_sizes_defines_and_constants(vkbench: Vkbench) -> None:
    tables = "[sizes]\nn = 100\n[defines]\nT = 0\n[constants]\nC = [5, 6]\n"
    project(
        vkbench,
        "y[i] = T * C;",
        MANIFEST.replace("100", '"n"') + tables + PLAIN,
        declarations="layout(constant_id = 0) const float C = 0;",
    )
    sets = ("--set", "n=10,2*10", "--set", "T=max(x[i], 0)", "--set", "C=1.0")
    assert [
        each["name"] for each in vkbench.passing("run", "kernel.toml", "-V", *sets).results
    ] == [f"run/kernel/n={n}/T=max(x[i], 0)+C=1.0" for n in (10, 20)]
    for text, message in (
        ("m=1", "choose from C, T, n"),
        ("n", "is not NAME=VALUE"),
        ("n=0", "1 or more"),
    ):
        done = vkbench("run", "kernel.toml", "--set", text)
        assert done.code == 2 and message in done.err


def test_where_leaves_combinations_out(vkbench: Vkbench) -> None:
    where = 'where = ["A > 0", "B % A == 0 && A * B <= 4"]\n'
    project(vkbench, UNCHANGED, where + MANIFEST + SWEEP + PLAIN)
    done = vkbench.passing("run", "kernel.toml", "-V")
    assert list(done.variants) == ["A=1+B=1", "A=1+B=2", "A=1+B=4", "A=2+B=2"]


@pytest.mark.parametrize(
    "where, message",
    [("A > 9", "no combination meets `where`"), ("C > 1", "'C' has no value here")],
)
def test_a_where_that_is_at_fault(vkbench: Vkbench, where: str, message: str) -> None:
    done = vkbench(
        "run", project(vkbench, UNCHANGED, f'where = "{where}"\n{MANIFEST}{SWEEP}{PLAIN}')
    )
    assert done.code == 2 and done.err.count("kernel.toml:") == 1 and message in done.err


def test_a_combination_that_does_not_compile_costs_only_its_own_row(vkbench: Vkbench) -> None:
    project(
        vkbench,
        "float some[A]; some[0] = x[i]; y[i] = some[0];",
        f"{MANIFEST}[defines]\nA = [1, 0, 2]\n{PLAIN}",
    )
    done = vkbench.json("run", "kernel.toml", "-i", 1)
    assert done.code == 2 and [each["status"] for each in done.results] == ["ok", "error", "ok"]
    assert "array size must be a positive integer" in done.results[1]["reason"]
    assert "does not compile: kernel.comp:" in done.results[1]["reason"]
    none = vkbench("run", "kernel.toml", "--set", "A=0,-1")
    assert (none.code, none.out) == (2, "") and none.err.count("does not compile") == 1


def test_every_fault_comes_at_once_and_only_once(vkbench: Vkbench) -> None:
    manifest = """version = 1
        shader = "kernel.comp"
        invocations = "m"
        colour = "red"
        sizes.n = [1, 2, 3]
        buffers.x = { count = "n", randon = [1, 2] }
        buffers.y = { count = "n - 3" }
        push.scale = -1
        push.shfit = 1
        constants.K = 1
        reference = { shader = "plain.comp", ulp = "few" }"""
    push = "layout(push_constant) uniform Push { uint scale; uint shift; };"
    done = vkbench("run", project(vkbench, COPY, manifest, declarations=push))
    assert done.code == 2
    assert re.findall(r"kernel.toml:(\d+): ", done.err) == "2 3 4 6 7 8 9 10 11".split()
    assert done.err.endswith("Paste these under [push]. Their values are guesses.\n  shift = 1\n")


@pytest.mark.parametrize("given", ["", "ulp = 8", "relative = 1e-7"])
def test_each_tolerance_that_a_mismatch_offers_would_pass(vkbench: Vkbench, given: str) -> None:
    body = "y[i] = x[i] * (i == 42 ? 1.0001 : 1.0000005);"
    wrong = vkbench("run", project(vkbench, body, MANIFEST + PLAIN + given), "-V")
    assert wrong.code == 1 and "within" not in wrong.out
    assert re.search(r"The worst error is 0.0001\d*, in y\[42\]", wrong.out)
    offered = re.findall(r"(\w+) = ([-+.e\d]+)", wrong.out)
    assert [key for key, _ in offered] == ["ulp", "absolute", "relative"]
    for key, value in offered:
        project(vkbench, body, f"{MANIFEST}{PLAIN}{key} = {value}")
        (result,) = vkbench.json("run", "kernel.toml", "-V").results
        assert result["status"] == "ok" and 0.9 <= result["check"]["tolerance_used"] <= 1
        assert re.fullmatch(
            r"within .*, and the worst value uses [\d.]+% of that margin", result["note"]
        )
