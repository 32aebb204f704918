"""`vkbench tune` searches a manifest's lists, and ranks only right answers."""

import json
import re
import shutil
import signal
import subprocess
import tomllib
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from time import monotonic, sleep
from typing import Iterator

import jsonschema  # type: ignore[import]
import pytest
from kernels import COPY, MANIFEST, PLAIN, project, slowed_by
from results import SCHEMA, closed
from support import DATA, PLAIN_CRASH, Finished, Json, Vkbench, strict_json, unwrapped

BRIEFLY = ("--max-time", "20ms")


def verdicts(done: Finished) -> dict[str, Json]:
    return {each["name"]: each for each in done.json["verdicts"]}


def listing(**lists: range | list[int]) -> str:
    defines = "".join(f"{name} = {list(values)}\n" for name, values in lists.items())
    return f"{MANIFEST}{PLAIN}[defines]\n{defines}"


def copy_by(defines: str) -> str:
    """A copy whose code differs with those, though its answer does not."""
    return f"y[i] = x[i] < 0 ? {defines} : x[i];"


def trials_in(path: Path) -> list[str]:
    lines = path.read_text().splitlines(keepends=True) if path.exists() else []
    return [line for line in lines if '"combination"' in line and line.endswith("\n")]


@contextmanager
def searching(vkbench: Vkbench, trials: int, *arguments: str) -> Iterator["subprocess.Popen[str]"]:
    """A search that has saved so many trials in k.tune, and is still going."""
    with subprocess.Popen(
        vkbench.command("tune", *arguments, "--resume", "k.tune", "--format", "json"),
        cwd=vkbench.folder,
        env=vkbench.environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as process:
        try:
            deadline = monotonic() + 600
            while len(trials_in(vkbench.folder / "k.tune")) < trials:
                assert process.poll() is None and monotonic() < deadline
                sleep(0.02)
            yield process
        finally:
            process.kill()


def test_the_fastest_is_wrong_and_so_not_ranked(vkbench: Vkbench) -> None:
    # With no steps it leaves one value as the combination before it wrote it.
    body = f"if (STEPS == 0 && i == 7) return; {slowed_by('STEPS')}"
    manifest = project(vkbench, body, listing(STEPS=[60_000, 0, 1000]))
    done = vkbench.json("tune", manifest, *BRIEFLY, "--validate", "--json", "saved.json")
    assert done.code == 0 and done.json["validation_errors"] == 0, done.err
    said = verdicts(done)
    assert said["tune/best"]["values"] == {"STEPS": 1000}
    assert said["tune/search"]["values"] == {"combinations": 3, "tried": 3, "wrong": 1}
    assert said["tune/wrong"]["values"]["variant"] == "STEPS=0"
    assert said["tune/gain"]["values"]["speedup"] > 1
    assert set(done.variants) == {"STEPS=60000", "STEPS=1000"}
    (search,) = done.json["searches"]
    assert [("best_ns" in each) for each in search["settings"][0]["values"]] == [True, False, True]
    jsonschema.validate(done.json, closed(SCHEMA))
    assert vkbench.json("report", "saved.json").json == done.json


def test_the_lines_to_paste_choose_the_winner(vkbench: Vkbench) -> None:
    lists = '[defines]\nKIND = ["int", "float"]\n[constants]\nscale = [2, 1]\n'
    constant = "layout(constant_id = 0) const int scale = 1;"
    manifest = project(vkbench, "y[i] = KIND(x[i]) * scale;", MANIFEST + PLAIN + lists, COPY, constant)
    done = vkbench("tune", manifest, *BRIEFLY)
    assert done.code == 0 and "3 gave a wrong answer" in done.out, done.err
    pasted = done.out[done.out.index("# For kernel") :]
    assert tomllib.loads(pasted) == {"defines": {"KIND": "float"}, "constants": {"scale": 1}}
    (vkbench.folder / manifest).write_text(MANIFEST + PLAIN + pasted)
    assert vkbench("run", manifest, "-V").code == 0


def test_each_size_has_its_own_winner(vkbench: Vkbench) -> None:
    sized = listing(K=[100, 200]).replace("= 100", '= "n"')
    sized += '[sizes]\nn = [100, 200]\n[push]\nn = "n"\n'
    push = "layout(push_constant) uniform Push { uint n; };"
    manifest = project(vkbench, "y[i] = x[i] * (K / float(n));", sized, declarations=push)
    said = verdicts(vkbench.json("tune", manifest, *BRIEFLY))
    for n in (100, 200):
        assert said[f"tune/kernel/n={n}/best"]["values"] == {"K": n}
    assert "No one combination" in said["tune/overall"]["text"]
    said = verdicts(vkbench.json("tune", manifest, *BRIEFLY, "--set", "n=200"))
    assert said["tune/best"]["values"] == {"K": 200} and "tune/overall" not in said


def test_the_best_across_sizes_is_right_at_each(vkbench: Vkbench) -> None:
    sized = listing(K=[100, 200, 300]).replace("= 100", '= "n"')
    sized += '[sizes]\nn = [100, 200]\n[push]\nn = "n"\n'
    push = "layout(push_constant) uniform Push { uint n; };"
    manifest = project(vkbench, "y[i] = K == n || K == 300 ? x[i] : 0;", sized, declarations=push)
    done = vkbench.json("tune", manifest, *BRIEFLY, "--json", "r.json")
    jsonschema.validate(done.json, closed(SCHEMA))
    assert verdicts(done)["tune/overall"]["values"] == {"K": 300}
    assert [size["label"] for size in done.json["compromise"]["sizes"]] == ["kernel/n=100", "kernel/n=200"]
    table = vkbench("report", "r.json", "--format", "table").out
    assert "Best across the 2 sizes\n  K  300\n" in table and table.endswith("[defines]\nK = 300\n")


@pytest.mark.parametrize("fault, fate", [("hang", "hung"), ("lost", "crashed"), ("crash", "crashed")])
def test_failures_are_counted_by_cause(vkbench: Vkbench, fault: str, fate: str) -> None:
    declarations = """
#if MODE == 0 || MODE == 5
layout(push_constant) uniform Push { float extra; };
#elif MODE == 1
#error no such mode
#elif MODE == 2
shared float extras[1 << 20];
#define extra extras[i]
#else
const float extra = MODE - 4;
#endif"""
    text = listing(MODE=range(6)) + "[push]\nextra = 0\n"
    manifest = project(vkbench, "y[i] = x[i] + extra;", text, declarations=declarations)
    env = {**vkbench.fault(fault, 1), "VKBENCH_FAULT_ON": "push-constants", **PLAIN_CRASH}
    done = vkbench.json("tune", manifest, *BRIEFLY, "--timeout", "2s", env=env)
    assert done.code == 0, done.err
    said = verdicts(done)
    counts = {"combinations": 6, "tried": 6, "wrong": 1, "unfit": 1, "uncompiled": 1, fate: 2}
    assert said["tune/search"]["values"] == counts
    assert said["tune/best"]["values"] == {"MODE": 4}
    assert "no such mode" in said["tune/uncompiled"]["text"]


@pytest.mark.repeat
def test_a_combination_that_crashes_the_compiler_or_the_driver(vkbench: Vkbench) -> None:
    deep = f"\n#if K % 2 == 1\ny[i] = {'+'.join(['x[i]'] * 100_000)};\n#endif\n"
    manifest = project(vkbench, copy_by("K") + deep, listing(K=range(4)))
    said = verdicts(vkbench.json("tune", manifest, *BRIEFLY, "--timeout", "60s"))
    assert said["tune/crashed"]["values"]["count"] == 2
    assert said["tune/best"]["values"]["K"] % 2 == 0
    done = vkbench.json("tune", DATA / "wrong-kernels" / "crash-in-sweep" / "k.toml", *BRIEFLY)
    assert done.code == 0 and verdicts(done)["tune/best"]["values"] == {"STRIDE": 1}


def test_with_no_right_answer_there_is_no_winner(vkbench: Vkbench) -> None:
    done = vkbench.json("tune", project(vkbench, "y[i] = x[i] + K;", listing(K=[1, 2])))
    assert done.code == 1 and "no combination of kernel works" in done.err
    assert "tune/best" not in verdicts(done) and not done.json.get("results")


def test_a_search_goes_on_after_a_kill(vkbench: Vkbench) -> None:
    manifest = project(vkbench, "y[i] = x[i] + (K == 17 ? 0 : K + 1);", listing(K=range(30)))
    file = vkbench.folder / "k.tune"
    with searching(vkbench, 5, manifest) as process:
        process.send_signal(signal.SIGSTOP)
        rival = vkbench("tune", manifest, "--resume", file)
        assert rival.code == 2 and "another search is using it" in rival.err
    before = trials_in(file)
    assert len(before) < 30
    with file.open("a") as cut_short:
        cut_short.write('{"combination":17,"fate":"wro')

    done = vkbench.json("tune", manifest, "--resume", file, *BRIEFLY)
    assert done.code == 0 and verdicts(done)["tune/best"]["values"] == {"K": 17}
    assert verdicts(done)["tune/search"]["values"]["wrong"] == 29
    after = trials_in(file)
    assert after[: len(before)] == before
    assert Counter(json.loads(line)["combination"] for line in after) == Counter(range(30))


def test_ctrl_c_gives_the_best_so_far(vkbench: Vkbench) -> None:
    manifest = project(vkbench, copy_by("A + B"), listing(A=range(999), B=range(99)))
    with searching(vkbench, 3, manifest, "--exhaustive") as process:
        process.send_signal(signal.SIGINT)
        run = strict_json(process.communicate(timeout=600)[0])
    assert process.returncode == 130 and run["interrupted"]
    (search,) = run["searches"]
    assert search["end"] == "interrupted" and search["lines"]
    assert any(each["text"].startswith("Best so far") for each in run["verdicts"])


@pytest.mark.repeat
def test_a_budget_ends_the_search_of_a_million(vkbench: Vkbench) -> None:
    text = 'where = "A != B"\n' + listing(A=range(100), B=range(100), C=range(100))
    manifest = project(vkbench, copy_by("A + B + C"), text)
    (search,) = vkbench.json("tune", manifest, "--budget", "500ms").json["searches"]
    assert (search["combinations"], search["end"]) == (990_000, "budget") and search["winner"]


@pytest.mark.parametrize(
    "change, cause",
    [
        ("plain.comp", "'plain.comp' has changed"),
        ("part.glsl", "'part.glsl' has changed"),
        ("kernel.toml", "the manifest has changed"),
        ("--set", "--set has changed"),
        ("device", "the device has changed"),
        ("k.tune", "line 3 is damaged"),
        ("kernel.comp", "'kernel.comp' has changed"),
    ],
)
def test_a_file_from_another_search_is_refused(vkbench: Vkbench, change: str, cause: str) -> None:
    (vkbench.folder / "part.glsl").write_text("const float zero = 0;\n")
    included = '#extension GL_GOOGLE_include_directive : require\n#include "part.glsl"'
    manifest = project(vkbench, "y[i] = x[i] + K + zero;", listing(K=[0, 1]), COPY, included)
    command = ["tune", manifest, "--resume", "k.tune", *BRIEFLY]
    assert vkbench(*command).code == 0
    if (edited := vkbench.folder / change).exists():
        lines = edited.read_text().splitlines(keepends=True)
        lines.insert(2, "# Edited\n" if change == manifest else "// Edited\n")
        edited.write_text("".join(lines))
    saved = (vkbench.folder / "k.tune").read_bytes()
    command += ["--set", "K=1,0"] if change == "--set" else []
    done = vkbench(*command, env=vkbench.fault("hostile-name") if change == "device" else {})
    assert done.code == 2 and cause in done.err, done.err
    assert (vkbench.folder / "k.tune").read_bytes() == saved


def test_a_file_that_an_editor_has_saved_again_still_resumes(vkbench: Vkbench) -> None:
    manifest = project(vkbench, "y[i] = x[i] + K;", listing(K=[0, 1]))
    file = vkbench.folder / "k.tune"
    assert vkbench("tune", manifest, "--resume", file, *BRIEFLY).code == 0
    file.write_text(file.read_text().strip(), encoding="utf-8-sig", newline="\r\n")
    done = vkbench("tune", manifest, "--resume", file, *BRIEFLY)
    assert done.code == 0 and len(trials_in(file)) == 2, done.err


@pytest.mark.parametrize(
    "text, options, cause",
    [
        (MANIFEST + PLAIN + "[defines]\nK = 0", [], "there is nothing to tune"),
        ('where = "K > 1"\n' + listing(K=[0, 1]), [], "no combination meets `where`"),
        (listing(K=range(128), L=range(128), M=range(65)), [], "over 1048576 combinations"),
        (listing(K=[0, 1]).replace(PLAIN, ""), [], "--unverified"),
        (listing(K=[0, 1]), ["--resume", "kernel.comp"], "not a file that this vkbench's `tune`"),
        (listing(K=[0, 1]), ["--resume", "a", "--json", "./a"], "--json would replace"),
        (listing(K=[0, 1]), ["--budget", "soon"], "not a duration"),
    ],
    ids=["no-list", "where", "too-many", "no-reference", "not-ours", "one-file", "budget"],
)
def test_bad_input_is_refused(vkbench: Vkbench, text: str, options: list[str], cause: str) -> None:
    manifest = project(vkbench, "y[i] = x[i] + K;", text)
    shader = (vkbench.folder / "kernel.comp").read_text()
    done = vkbench("tune", manifest, *options)
    assert done.code == 2 and cause in done.err, done.err
    assert (vkbench.folder / "kernel.comp").read_text() == shader


def resident_bytes(parent: int) -> int:
    """Of a process and its workers."""
    family = [parent, *Path(f"/proc/{parent}/task/{parent}/children").read_text().split()]
    statuses = (Path(f"/proc/{member}/status").read_text() for member in family)
    return sum(int(kib) << 10 for text in statuses for kib in re.findall(r"RssAnon:\s*(\d+)", text))


@pytest.mark.repeat
def test_memory_stays_flat_over_5000_combinations(vkbench: Vkbench) -> None:
    # All are compiled, but only one in eight fits the device, since the driver is the slow part.
    room = "shared float room[B % 8 == 0 ? 1 : 1 << 20];"
    text = listing(A=range(60), B=range(100))
    manifest = project(vkbench, copy_by("room[0] + A * 100 + B"), text, declarations=room)
    # Both looks come midway through a worker's 512 trials.
    with searching(vkbench, 250, manifest, "--exhaustive") as process:
        early = resident_bytes(process.pid)
        while len(trials_in(vkbench.folder / "k.tune")) < 250 + 10 * 512:
            assert process.poll() is None
            sleep(0.2)
        late = resident_bytes(process.pid)
    assert late - early < 4 << 20


@pytest.mark.parametrize("fault, timeout", [("pause", "1s"), ("block", "500ms")])
def test_compiling_has_a_deadline_of_its_own(vkbench: Vkbench, fault: str, timeout: str) -> None:
    pushed = "\n#if K\nlayout(push_constant) uniform P { float zero; };\n#else\n#define zero 0\n#endif"
    text = listing(K=[0, 1]) + "[push]\nzero = 0\n"
    manifest = project(vkbench, "y[i] = x[i] + zero;", text, declarations=pushed)
    env = {**vkbench.fault(fault, 1), "VKBENCH_FAULT_ON": "first-use"}
    done = vkbench.json("tune", manifest, *BRIEFLY, "--timeout", timeout, env=env)
    dropouts = done.json["searches"][0]["dropouts"]
    assert done.code == 0 and [each["fate"] for each in dropouts] == ["uncompiled"] * (fault == "block")
    assert all("while the driver compiled kernel.comp; unroll less" in each["reason"] for each in dropouts)


def test_a_compilers_lines_are_joined(vkbench: Vkbench) -> None:
    manifest = project(vkbench, "\n#if K\nmissing();\n#endif\n" + copy_by("1"), listing(K=[0, 1]))
    table = unwrapped(vkbench("tune", manifest, *BRIEFLY).out)
    assert "does not compile: kernel.comp:" in table and "\\x0a" not in table


def test_a_resume_file_of_version_1_goes_on(vkbench: Vkbench) -> None:
    """0.1 wrote it. Only the line that names its device is left out, so that any may resume it."""
    shutil.copytree(DATA / "resume/version-1", vkbench.folder, dirs_exist_ok=True)
    file = vkbench.folder / "scale.tune"
    file.write_text(re.sub(r'.*"the device".*\n', "", file.read_text()))
    saved = trials_in(file)
    done = vkbench.json("tune", "scale.toml", "--resume", file, *BRIEFLY)
    assert done.code == 0 and len(saved) == 4, done.err
    assert trials_in(file)[:4] == saved and len(trials_in(file)) == 6
    (search,) = done.json["searches"]
    assert search["tried"] == 6
    assert [(each["fate"], each["count"]) for each in search["dropouts"]] == [("wrong", 2)]
