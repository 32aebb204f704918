"""`vkbench profile` as a command: the program's own behaviour, the names, the files and the limits."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from profiling import client, profile
from support import Vkbench, unwrapped


def start(vkbench: Vkbench, *arguments: str | Path) -> subprocess.Popen[str]:
    """Its temporary files go in tmp/."""
    (vkbench.folder / "tmp").mkdir(exist_ok=True)
    return subprocess.Popen(
        vkbench.command("profile", *arguments),
        cwd=vkbench.folder,
        env=vkbench.environment({"TMPDIR": str(vkbench.folder / "tmp")}),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def test_the_program_keeps_its_words_input_output_and_exit_code(vkbench: Vkbench) -> None:
    script = 'cat; printf "<%s>" "$@"; echo aside >&2; exit 42'
    words = ["--json", "[a,b]", "", "++", "--", "run", "--help"]
    process = start(vkbench, "--", "sh", "-c", script, "sh", *words)
    out, err = process.communicate("typed")
    assert (process.returncode, out) == (42, "typed" + "".join(f"<{word}>" for word in words))
    assert err.startswith("aside\nvkbench: sh (exit code 42) never used Vulkan")
    assert not list((vkbench.folder / "tmp").iterdir())


def test_the_program_finds_signals_as_it_would_alone(vkbench: Vkbench) -> None:
    look = ["grep", "^Sig[IB]", "/proc/self/status"]
    prefixes: list[list[str]] = [[], ["nohup"]]
    for before in prefixes:
        alone, profiled = (
            subprocess.check_output([*before, *words, *look], stderr=subprocess.DEVNULL, text=True)
            for words in (["env"], vkbench.command("profile", "--"))
        )
        # The C library ignores two signals of its own, 32 and 33, in whatever it spawns.
        assert [line[-7:] for line in profiled.splitlines()] == [line[-7:] for line in alone.splitlines()]


def test_a_device_with_no_work_leaves_earlier_files_alone(vkbench: Vkbench) -> None:
    profile(vkbench, "reused", "--trace", "t.json")
    before = [(vkbench.folder / name).read_text() for name in ("p.json", "t.json")]
    assert "not seen to finish" in profile(vkbench, "idle", "--trace", "t.json").done.err
    assert [(vkbench.folder / name).read_text() for name in ("p.json", "t.json")] == before


def test_children_are_profiled_too(vkbench: Vkbench) -> None:
    script = '"$0" reused 2 & "$0" reused 3; wait'
    done = vkbench("profile", "--json", "p.json", "--", "sh", "-c", script, client(vkbench))
    (result,) = json.loads((vkbench.folder / "p.json").read_text())["results"]
    assert result["profile"]["calls"] == 5 and "profile_client ran for" in done.err


def test_a_program_that_is_killed_is_still_reported_and_captured(vkbench: Vkbench) -> None:
    done = vkbench("profile", "--capture", "k", "--trace", "t.json", "--", client(vkbench), "killed", 5)
    assert done.code == -signal.SIGKILL
    assert re.search(r" 5 .* scale grid=16\n", done.err) and "(Killed)" in done.err
    assert (vkbench.folder / "k/scale-grid_16/kernel.toml").exists()
    assert json.loads((vkbench.folder / "t.json").read_text())


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_reaches_the_program_and_ends_both(vkbench: Vkbench, sent: signal.Signals) -> None:
    # A shell ignores SIGINT in what it starts in the background, as the tests may be.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = start(vkbench, "--json", "p.json", "--", client(vkbench), "sleeps")
    signal.signal(signal.SIGINT, before)
    assert process.stdout is not None and process.stdout.readline()
    process.send_signal(sent)
    process.communicate()
    run = json.loads((vkbench.folder / "p.json").read_text())
    assert (process.returncode, run["interrupted"], run["results"][0]["profile"]["calls"]) == (-sent, True, 3)
    assert not list((vkbench.folder / "tmp").iterdir())


def test_names_come_from_the_best_source_and_stay_text(vkbench: Vkbench) -> None:
    profiled = profile(vkbench, "names", "--capture", "k", "--trace", "t.json")
    names = {result["variant"]: result["label"] for result in profiled.run["results"]}
    assert re.fullmatch(r"main-[0-9a-f]{6}", names["grid=3"])
    assert names == {
        "grid=1": 'pipeline <b>\\x1b[31m\ufffd/"x"',
        "grid=2": "frame",
        "grid=3": profile(vkbench, "names 1").kernels[f"{names['grid=3']}/grid=3"]["label"],
        "grid=4": "scale",
        "grid=5": "on the queue",
    }
    assert set(profiled.calls.values()) == {3} and "\x1b" not in profiled.done.err
    folders = [folder.name for folder in (vkbench.folder / "k").iterdir()]
    assert len(folders) == 5 and all(re.fullmatch(r"\w[\w-]*", name) for name in folders)
    assert json.loads((vkbench.folder / "t.json").read_text())
    assert vkbench("report", "p.json", "-o", "p.html").code == 0
    page = (vkbench.folder / "p.html").read_text()
    assert "pipeline &#60;b&#62;" in page and "pipeline <b>" not in page


def test_the_table_ranks_the_top_kernels_and_sums_the_rest(vkbench: Vkbench) -> None:
    rows = re.findall(r"(?m)^ +([\d.]+)% .*  (\S.*)$", profile(vkbench, "mixed", "--top", 1).done.err)
    assert [name for _, name in rows] == ["heavy grid=16", "(3 more kernels)", "(copies)"]
    assert sum(float(share) for share, _ in rows) == pytest.approx(100, abs=0.2)


def test_short_kernels_are_sampled_unless_every_call_is_wanted(vkbench: Vkbench) -> None:
    # The device's clock is said to run a thousand times faster, so that its kernels are short.
    quick = vkbench.fault("period-understated")
    for options, is_sampled in (("", True), ("--every-call", False), ("--trace t.json", False)):
        profiled = profile(vkbench, "short 20", *options.split(), env=quick)
        assert profiled.calls == {"first/grid=1": 1000, "second/grid=1": 1000}
        for kernel in profiled.kernels.values():
            assert (kernel["profile"]["timed_calls"] < 1000) == is_sampled
            assert kernel["profile"]["total_ns"] > 200 * kernel["time"]["min_ns"]


def test_no_more_time_is_reported_than_passed_whatever_the_clock_says(vkbench: Vkbench) -> None:
    program = profile(vkbench, "mixed", env=vkbench.fault("period-overstated")).run["program"]
    assert 0 < program["busy_ns"] <= program["elapsed_ns"]


def test_grids_past_the_limit_share_a_row_which_can_be_captured(vkbench: Vkbench) -> None:
    calls = profile(vkbench, "grids 100", "--capture", "k", "--kernel", "grid=others").calls
    assert (len(calls), calls["scale/grid=others"]) == (65, 36)
    assert [folder.name for folder in (vkbench.folder / "k").iterdir()] == ["scale-grid_others"]


@pytest.mark.repeat
@pytest.mark.parametrize("scenario, few", [("short", 800), ("simultaneous", 1000)])
def test_memory_does_not_grow_with_the_run(vkbench: Vkbench, scenario: str, few: int) -> None:
    def peaks_kib(repeats: int) -> list[int]:
        """That of the client, and then that of vkbench."""
        script = (
            "import os, resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=-3, check=True);"
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss);"
            "print(open(f'/proc/{os.getppid()}/status').read().split('VmHWM:')[1].split()[0])"
        )
        done = vkbench("profile", "--", sys.executable, "-c", script, client(vkbench), scenario, repeats)
        return [int(word) for word in done.out.split()]

    peaks_kib(1)  # Compiling the shader takes more memory, until the driver has cached it
    short, long = peaks_kib(few), peaks_kib(4 * few)
    assert len(short) == 2 and all(after < before + 2048 for before, after in zip(short, long)), (short, long)


def test_the_trace_has_a_slice_for_each_call_and_none_overlap(vkbench: Vkbench) -> None:
    profiled = profile(vkbench, "mixed", "--trace", "t.json")
    trace = json.loads((vkbench.folder / "t.json").read_text())
    slices = [event for event in trace["traceEvents"] if event["ph"] == "X"]
    assert [each["name"] for each in slices] == 3 * ["scale", "scale", "heavy", "scale", "copies"]
    assert [each["args"].get("grid") for each in slices[:2]] == ["2", "16"]
    assert all(one["ts"] + one["dur"] <= other["ts"] + 1e-6 for one, other in zip(slices, slices[1:]))
    assert 1000 * sum(each["dur"] for each in slices) == pytest.approx(profiled.run["program"]["busy_ns"])
    assert "unverified" in trace["otherData"]["vkbench"]


def test_the_result_file_serves_every_command_and_each_says_unverified(vkbench: Vkbench) -> None:
    for name in ("1.json", "2.json", "3.json"):
        assert "unverified" in profile(vkbench, "mixed", "--label", name).done.err
        shutil.move(vkbench.folder / "p.json", vkbench.folder / name)
    for form in ("table", "csv", "markdown", "junit", "gbench", "gha", "json", "html"):
        text = vkbench("report", "1.json", "--format", form).out
        assert "heavy" in text and "unverified" in text, form
    compared = vkbench.json("compare", "1.json", "2.json").json["cases"]
    assert len(compared) == 4 and all(case["unverified"] and case["ratio"] for case in compared)
    assert vkbench("history", "1.json", "2.json", "3.json").code == 0


def test_an_edit_to_the_captured_glsl_is_judged_by_the_programs_answer(vkbench: Vkbench) -> None:
    profile(vkbench, "copied-set", "--capture", "k")
    manifest, glsl = (vkbench.folder / "k/scale-grid_16" / name for name in ("kernel.toml", "kernel.comp"))
    assert vkbench("ab", manifest, glsl, "-V").code == 0
    glsl.write_text(glsl.read_text().replace("10.0", "20.0"))
    assert [result["status"] for result in vkbench.json("ab", manifest, glsl, "-V").results] == ["ok", "mismatch"]


def test_a_recorded_answer_binds_the_device_but_not_the_interpreter(vkbench: Vkbench) -> None:
    profile(vkbench, "reused", "--capture", "k")
    manifest = vkbench.folder / "k/scale-grid_16/kernel.toml"
    answer = manifest.with_name("y.out.bin")
    answer.write_bytes(bytes([answer.read_bytes()[0] ^ 1]) + answer.read_bytes()[1:])
    (case,) = vkbench.json("check", manifest).json["cases"]
    assert (case["status"], case["compared"]) == ("ok", False)
    here = vkbench("run", manifest, "-V")
    assert here.code == 1 and "may round otherwise" not in unwrapped(here.out)
    manifest.write_text(re.sub("recorded.device = .*", 'recorded.device = "V3D"', manifest.read_text()))
    assert "recorded on V3D, and this device may round otherwise" in unwrapped(vkbench("run", manifest, "-V").out)
    manifest.write_text(manifest.read_text() + 'shader = "kernel.comp"\n')
    assert "'recorded' and 'shader' cannot be used together" in vkbench("run", manifest, "-V").err


def test_a_capture_overwrites_nothing(vkbench: Vkbench) -> None:
    edited = vkbench.folder / "k/scale-grid_16/kernel.comp"
    profile(vkbench, "reused", "--capture", "k")
    edited.write_text("mine")
    profile(vkbench, "reused", "--capture", "k")
    assert edited.read_text() == "mine"
    assert sorted(os.listdir(vkbench.folder / "k")) == ["scale-grid_16", "scale-grid_16-2"]
    assert vkbench("run", *(vkbench.folder / "k").glob("*/*.toml"), "-V").code == 0


def test_kernels_are_chosen_by_name_and_refused_by_size(vkbench: Vkbench) -> None:
    profile(vkbench, "mixed", "--capture", "k", "--kernel", "sc*FACTOR=5", "--kernel", "eav")
    assert sorted(os.listdir(vkbench.folder / "k")) == ["heavy-grid_16", "scale-grid_16-FACTOR_5"]
    assert "No kernel matches" in profile(vkbench, "reused", "--capture", "none", "--kernel", "x").done.err
    err = profile(vkbench, "reused", "--capture", "none", "--capture-size", "8KiB").done.err
    assert "takes 12 KiB, and the limit is 8KiB; raise --capture-size" in err
    assert not os.listdir(vkbench.folder / "none")


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("", "name the program after --"),
        ("touch -c ran", "put -- before the program"),
        ("-- ./absent", "cannot start './absent'"),
        ("--top 0 -- touch ran", "--top: give a value from 1"),
        ("--kernel x -- touch ran", "--kernel goes with --capture"),
        ("--json mine -- touch ran", "not a result file"),
        ("--trace mine -- touch ran", "not a trace from vkbench"),
        ("--trace - -- touch ran", "standard output is the program's"),
        ("--json a --trace ./a -- touch ran", "the same file"),
        ("--capture mine/k -- touch ran", "cannot make the folder"),
    ],
)
def test_bad_usage_is_refused_before_the_program_runs(vkbench: Vkbench, arguments: str, words: str) -> None:
    (vkbench.folder / "mine").write_text("notes")
    done = vkbench("profile", *arguments.split())
    assert done.code == 2 and words in done.err
    assert os.listdir(vkbench.folder) == ["mine"] and (vkbench.folder / "mine").read_text() == "notes"


@pytest.mark.repeat
def test_the_layer_shares_no_symbol_and_no_library_with_the_program(vkbench: Vkbench) -> None:
    layer = vkbench.build / "src/profile/layer/libvkbench_layer.so"
    exported = subprocess.check_output(["nm", "-D", "--defined-only", "-j", layer], text=True)
    assert exported.split() == ["vkNegotiateLoaderLayerInterfaceVersion"]
    needed = re.findall(r"NEEDED.*\[(\w+)", subprocess.check_output(["readelf", "-d", layer], text=True))
    assert "libc" in needed and set(needed) <= {"libc", "libm", "ld"}
