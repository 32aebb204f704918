"""The gate fails when a case is no longer the same job, or no longer checked as strictly."""

import re
import shlex
from pathlib import Path

import pytest
from results import TUNED, case, sample, save, scaled, with_status
from support import Finished, Json, Vkbench

SHADER = """#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Push { float a; };
void main() { y[gl_GlobalInvocationID.x] = %s; }
"""
MANIFEST = """version = 1
name = "scale"
shader = "k.comp"
invocations = 16384
[push]
a = 2.0
[buffers.x]
count = 16384
random = [1, 2]
[buffers.y]
count = 16384
[reference]
shader = "plain.comp"
"""
NAME = "run/scale/kernel"


def measure(vkbench: Vkbench, side: str, manifest: str, value: str = "a * X") -> Path:
    """In a folder of its own, as two checkouts would be."""
    folder = vkbench.folder / side
    folder.mkdir()
    for name, text in (("k.comp", value), ("plain.comp", "X * a")):
        (folder / name).write_text(SHADER % text.replace("X", "x[gl_GlobalInvocationID.x]"))
    (folder / "k.toml").write_text(manifest)
    options = "--unverified", "--iters", 3, "--label", f"{side}-commit", "--json", f"{side}.json"
    done = vkbench("run", folder / "k.toml", *options)
    assert done.code == 0, done.err
    return Path(f"{side}.json")


def judge(vkbench: Vkbench, *arguments: str | Path) -> Finished:
    """At a threshold that no noise reaches."""
    return vkbench.json("compare", *arguments, "--threshold", "1000000")


@pytest.mark.parametrize(
    "before, after, verdict, words",
    [
        ("16384", "64", "changed", "input went from 64 KiB to 256 B"),
        ("a = 2.0", "a = 3.0", "changed", "the right answer is now another"),
        ('"plain.comp"', '"plain.comp"\nulp = 4', "weaker", "exact, and now only within 4 ULP"),
        ('[reference]\nshader = "plain.comp"', "", "weaker", "no reference"),
    ],
)
def test_an_edit_of_the_terms_fails_until_it_is_accepted(
    vkbench: Vkbench, before: str, after: str, verdict: str, words: str
) -> None:
    files = measure(vkbench, "old", MANIFEST), measure(vkbench, "new", MANIFEST.replace(before, after))
    done = judge(vkbench, *files)
    (entry,) = done.json["cases"]
    assert (done.code, entry["verdict"]) == (4, verdict) and words in entry["reason"]
    assert f"--accept '{NAME}'" in vkbench("compare", *files).out
    accepted = judge(vkbench, "--accept", NAME, *files)
    assert accepted.code == 0 and "accepted: " in accepted.json["cases"][0]["reason"]


@pytest.mark.parametrize("value, changed", [("a * X /* A comment */", False), ("X + X", True)])
def test_it_says_whether_the_code_changed(vkbench: Vkbench, value: str, changed: bool) -> None:
    files = measure(vkbench, "old", MANIFEST), measure(vkbench, "new", MANIFEST, value)
    done = judge(vkbench, *files)
    assert (done.code, done.json["cases"][0]["shaders_changed"]) == (0, changed)
    table = vkbench("compare", *files).out
    assert "old.json (old-commit)" in table and ("shaders are the same" in table) != changed


def saved(vkbench: Vkbench, old: Json, new: Json) -> tuple[Path, Path]:
    return save(vkbench, "old.json", old), save(vkbench, "new.json", new)


@pytest.mark.parametrize(
    "old, new, code",
    [
        ({"tolerance_ulp": 4}, {"tolerance_ulp": 8}, 4),
        ({"tolerance_ulp": 4}, {"tolerance_ulp": 1, "tolerance_absolute": 0.1}, 4),
        ({"tolerance_ulp": 8, "tolerance_absolute": 0.1}, {"tolerance_ulp": 4}, 0),
    ],
)
def test_an_old_file_tells_its_tolerance(vkbench: Vkbench, old: Json, new: Json, code: int) -> None:
    runs = sample(), sample()
    for run, tolerance in zip(runs, (old, new)):
        case(run)["params"].update(tolerance)
    assert vkbench("compare", *saved(vkbench, *runs)).code == code


def test_smaller_buffers_in_an_old_file_are_not_faster(vkbench: Vkbench) -> None:
    new = scaled(sample(), 0.1)
    case(new)["time"]["working_set_bytes"] //= 256
    done = vkbench.json("compare", *saved(vkbench, sample(), new))
    assert done.code == 4 and done.json["cases"][0]["verdict"] == "changed"
    assert "ratio" not in done.json["cases"][0]


def test_scratch_and_another_seed_are_no_change_of_work(vkbench: Vkbench) -> None:
    old, new = sample(), sample()
    for run in (old, new):
        case(run)["work"] = {"input_bytes": 2**28, "output_bytes": 4}
    case(new)["time"]["working_set_bytes"] *= 2
    case(new)["output_crc32"], new["options"]["seed"] = "00000001", "0x1"
    assert vkbench("compare", *saved(vkbench, old, new)).code == 0


def test_a_new_case_must_be_right(vkbench: Vkbench) -> None:
    old = sample()
    old["results"].remove(case(old))
    files = saved(vkbench, old, with_status(sample(), "mismatch"))
    done = vkbench.json("compare", *files)
    assert (done.code, done.json["cases"][0]["verdict"]) == (4, "failing")
    assert vkbench("compare", *files, "--accept", "*/tuned").code == 0
    assert vkbench("compare", *files[::-1], "--accept", "tuned").out.count("matches no case") == 1


def test_the_suggested_option_can_be_pasted(vkbench: Vkbench) -> None:
    old = sample()
    case(old)["name"] = "it's/[1]/$x"
    files = saved(vkbench, old, sample())
    advice = re.search("--accept .*", vkbench("compare", *files).out)
    assert advice and vkbench("compare", *files, *shlex.split(advice[0])).code == 0


def test_accepting_hides_no_slowdown_and_no_broken_case(vkbench: Vkbench) -> None:
    for new in (with_status(scaled(sample(), 2), "unverified"), with_status(sample(), "mismatch")):
        done = vkbench.json("compare", *saved(vkbench, sample(), new), "--accept", "*")
        verdicts = {entry["name"]: entry["verdict"] for entry in done.json["cases"]}
        assert done.code == 4 and verdicts[TUNED] in ("slower", "failing")
