"""`vkbench profile` follows each way of submitting work, and captures each way of binding data."""

import re
from pathlib import Path

import pytest
from profiling import ON_LAVAPIPE, profile, profile_unnoticed
from support import Vkbench, unwrapped

pytestmark = [pytest.mark.heavy, pytest.mark.each]

SUBMISSIONS = {
    "mixed": {
        "heavy/grid=16": 3,
        "scale/grid=16,FACTOR=3": 3,
        "scale/grid=2,FACTOR=3": 3,
        "scale/grid=16,FACTOR=5": 3,
        "copies": 3,
    },
    "reused 70": {"scale/grid=16": 70},
    "simultaneous 20": {"scale/grid=16": 60},
    "secondary": {"outer/grid=16": 6, "inner/grid=16": 240, "last/grid=16": 1},
    "threads 40": {"shared/grid=16": 160} | {f"thread{each}/grid=16": 40 for each in range(4)},
    "devices": {"scale/grid=16": 9},
    "timeline": {"early/grid=16": 3, "late/grid=16": 3},
    "indirect": {"scale/grid=indirect": 3, "copies": 3},
    "draws": {"heavy/grid=16": 3, "light/grid=16": 3, "drawing": 3, "copies": 1},
}


def replayed(vkbench: Vkbench, kernels: int = 1) -> list[Path]:
    """The manifests in k/, which must pass, as they are and with their GLSL."""
    manifests = sorted((vkbench.folder / "k").glob("*/*.toml"))
    assert len(manifests) == kernels == len(list((vkbench.folder / "k").iterdir()))
    assert all(manifest.with_name("kernel.comp").exists() for manifest in manifests)
    for result in vkbench.passing("run", *manifests, "-V").results:
        assert result["status"] == "ok"
        assert "the reference is profile_client's own answer on " in result["note"]
    return manifests


@pytest.mark.parametrize("scenario", SUBMISSIONS)
def test_every_call_is_counted_and_the_program_notices_nothing(vkbench: Vkbench, scenario: str) -> None:
    profiled = profile_unnoticed(vkbench, scenario)
    assert profiled.calls == SUBMISSIONS[scenario]
    for kernel in profiled.kernels.values():
        assert kernel["status"] == "unverified" and kernel["time"]["median_ns"] > 0


@pytest.mark.parametrize("scenario", SUBMISSIONS)
def test_each_way_of_submitting_is_captured(vkbench: Vkbench, scenario: str) -> None:
    profiled = profile_unnoticed(vkbench, scenario, "--capture", "k", "--top", 3)
    assert profiled.calls == SUBMISSIONS[scenario]
    replayed(vkbench, min(len(profiled.kernels), 3))


def test_several_queues_and_one_that_only_transfers(vkbench: Vkbench) -> None:
    posed = vkbench.fault("three-queues+as-anv", 2500) if ON_LAVAPIPE else {}
    profiled = profile_unnoticed(vkbench, "queues", "--capture", "k", "--trace", "t.json", env=posed)
    assert profiled.calls == {"first/grid=16": 3, "second/grid=16": 3, "copies": 3}
    assert len(set(re.findall(r'"tid":(\d+)', (vkbench.folder / "t.json").read_text()))) == 3
    replayed(vkbench, 2)


def test_a_kernel_between_draws_is_given_its_own_time(vkbench: Vkbench) -> None:
    """It does 20,000 times the work of the other, so the order is no matter of speed."""
    kernels = profile(vkbench, "draws 9").kernels
    assert kernels["heavy/grid=16"]["time"]["min_ns"] > 5 * kernels["light/grid=16"]["time"]["min_ns"]


@pytest.mark.parametrize(
    "scenario, lines",
    [
        ("copied-set", ["id0 = 7", "member0 = 1024", "member1 = 0.7"]),
        ("pushed", ["count = 1024", 'expected = "y.out.bin"']),
        ("template", []),
        ("pushed-template", []),
        ("dynamic-offsets", []),
        ("overlapping", ['set0_binding1 = { buffer = "x", offset = 7936, size = 4096 }']),
        ("addresses", ['table = { address = "table" }', 'values.terms = { address = ["terms", "terms_2"] }']),
        ("subgroup-size", ["subgroup_size = "]),
        ("robust", ["robust = true"]),
        ("images", ["levels = 2", 'address = "border"', '["pictures", "pictures_2"]']),
    ],
)
def test_each_way_of_binding_is_captured(vkbench: Vkbench, scenario: str, lines: list[str]) -> None:
    done = profile_unnoticed(vkbench, scenario, "--capture", "k").done
    if not ON_LAVAPIPE and "which this device lacks" in unwrapped(done.err):
        pytest.skip("`vkbench run` cannot use that feature here")
    assert re.search(r"(?m)^  k/\S+ +matches .*\n\n", done.err), done.err
    (manifest,) = replayed(vkbench)
    assert [line for line in lines if line not in manifest.read_text()] == []
    # Some of the buffers take 1 MiB, of which the kernel reaches little or nothing.
    assert all(file.stat().st_size < 20_000 for file in manifest.parent.iterdir())


def test_an_answer_that_was_there_already_is_checked_from_poison(vkbench: Vkbench) -> None:
    profile(vkbench, "repeated-answer", "--capture", "k")
    (manifest,) = replayed(vkbench)
    assert sorted(file.name for file in manifest.parent.glob("y.*")) == ["y.out.bin"]


@pytest.mark.parametrize("scenario, key", [("append", 'order = "any"'), ("float-sum", "relative = ")])
def test_an_answer_that_varies_gets_the_key_for_it(vkbench: Vkbench, scenario: str, key: str) -> None:
    done = profile(vkbench, scenario, "--capture", "k").done
    (manifest,) = (vkbench.folder / "k").glob("*/*.toml")
    if "varies" not in done.err:
        pytest.skip("the workgroups ran in the same order every time")
    assert key in manifest.read_text() and "varies from run to run" in manifest.read_text()
    replayed(vkbench)


def test_an_image_that_the_shader_misdeclares_replays_with_a_warning(vkbench: Vkbench) -> None:
    if not ON_LAVAPIPE:
        pytest.skip("Vulkan leaves the result undefined")
    profile(vkbench, "misdeclared", "--capture", "k")
    (manifest,) = (vkbench.folder / "k").glob("*/*.toml")
    (result,) = vkbench.json("run", manifest, "-V").results
    assert result["status"] == "ok" and "declares another format" in result["warnings"][0]
    manifest.write_text(manifest.read_text().replace('declared_format = "rgba8"', ""))
    assert "is r8, which does not suit" in vkbench("run", manifest, "-V").err


@pytest.mark.parametrize(
    "scenario, reason",
    [
        ("aliased", "another answer than the program got"),
        ("white-border", "a border that is not zeros"),
        ("updated-after-binding", "between recording and running"),
    ],
)
def test_what_cannot_be_captured_is_named_and_not_written(vkbench: Vkbench, scenario: str, reason: str) -> None:
    text = unwrapped(profile_unnoticed(vkbench, scenario, "--capture", "k").done.err)
    assert re.search(rf"grid=\S+ not captured .*{reason}", text), text
    assert not list((vkbench.folder / "k").iterdir())


def test_a_driver_with_commands_that_are_newer_than_the_layer(vkbench: Vkbench) -> None:
    posed = vkbench.fault("future-command") if ON_LAVAPIPE else {}
    assert profile_unnoticed(vkbench, "future-command", "--capture", "k", env=posed).calls == {"scale/grid=16": 3}
    replayed(vkbench)
