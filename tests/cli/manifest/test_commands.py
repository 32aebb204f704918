"""Programs that a manifest names: another compiler, and a reference script."""

import json
import signal
import struct
import subprocess
import time
from pathlib import Path

import pytest
from kernels import COPY, MANIFEST, PLAIN, project
from support import DATA, Finished, Vkbench
from twins import WITH_NUMPY

GLSLC = 'compile = ["glslc", "-fshader-stage=comp", "{shader}", "{defines}", "-o", "{output}"]\n'
SCRIPT = """import sys, time, numpy as np
from pathlib import Path
folder = Path(sys.argv[-1])
x = np.load(folder / "x.npy")
"""
BY_SCRIPT = '[reference]\ncommand = ["python3", "script.py"]\n'


def allowed(vkbench: Vkbench, *options: str) -> Finished:
    return vkbench.json("run", "kernel.toml", "-V", "--allow-commands", *options, env=WITH_NUMPY)


def is_running(pid: str) -> bool:
    status = Path(f"/proc/{pid}/stat")
    return status.exists() and status.read_text().rpartition(") ")[2][0] != "Z"


def test_defines_are_swept_through_glslc(vkbench: Vkbench) -> None:
    sweep = '[defines]\nT = ["x[i] + 0", "x[i] * 2", "nonsense"]\n'
    project(vkbench, "y[i] = T;", GLSLC + MANIFEST + sweep + PLAIN)
    done = allowed(vkbench)
    assert [each["status"] for each in done.results] == ["ok", "mismatch", "error"]
    assert "'glslc' failed" in done.results[2]["reason"] and "nonsense" in done.results[2]["reason"]


@pytest.mark.parametrize(
    "manifest",
    [
        'compile = ["touch", "started", "{output}"]\n' + MANIFEST + PLAIN,
        MANIFEST + PLAIN + 'compile = ["touch", "started", "{output}"]',
        MANIFEST + PLAIN + '[[dispatch]]\ncompile = ["touch", "started", "{output}"]',
        MANIFEST + '[reference]\ncommand = ["touch", "started"]',
    ],
)
def test_no_program_starts_unless_that_is_allowed(vkbench: Vkbench, manifest: str) -> None:
    done = vkbench("run", project(vkbench, COPY, manifest), "--unverified")
    assert done.code == 2 and "`touch started" in done.err and "--allow-commands" in done.err
    assert not (vkbench.folder / "started").exists()
    assert allowed(vkbench).code == 2 and (vkbench.folder / "started").exists()


def test_no_shell_sees_a_commands_words(vkbench: Vkbench) -> None:
    word = "$(touch a); touch b > c *"
    (vkbench.folder / "script.py").write_text(
        SCRIPT + 'Path("words").write_text(sys.argv[1])\nnp.save(folder / "y.npy", x)'
    )
    project(vkbench, COPY, MANIFEST + BY_SCRIPT.replace('"]', f'", "{word}"]'))
    assert allowed(vkbench).code == 0 and (vkbench.folder / "words").read_text() == word
    project(vkbench, COPY, MANIFEST + '[reference]\ncommand = "touch a"')
    assert "goes through no shell" in allowed(vkbench).err
    assert not list(vkbench.folder.glob("[abc]"))


def test_a_script_answers_once_for_each_size(vkbench: Vkbench) -> None:
    (vkbench.folder / "script.py").write_text(
        SCRIPT
        + 'told = [(folder / f"{name}.json").read_text().strip() for name in ("sizes", "push")]\n'
        + 'print(folder, *told, file=open("log", "a"))\n'
        + 'np.save(folder / "y.npy", x * np.float32(2))'
    )
    sweep = '[sizes]\nn = [10, 30]\n[defines]\nK = [2, 3]\n[push]\nspare = [1.5, "n"]\n'
    push = "layout(push_constant) uniform Push { vec2 spare; };"
    manifest = MANIFEST.replace("100", '"n"') + sweep + BY_SCRIPT
    project(vkbench, "y[i] = K * x[i];", manifest, declarations=push)
    assert [each["status"] for each in allowed(vkbench).results] == ["ok", "mismatch"] * 2
    calls = [line.split() for line in (vkbench.folder / "log").read_text().splitlines()]
    assert [[json.loads(text) for text in call[1:]] for call in calls] == [
        [{"n": n}, {"spare": [1.5, n]}] for n in (10, 30)
    ]
    assert not any(Path(call[0]).exists() for call in calls)


@pytest.mark.parametrize(
    "ending, message",
    [
        ("", "it wrote no y.npy"),
        ('np.save(folder / "y.npy", x.astype("f8"))', "holds float64, but 'y' takes float32"),
        ('np.save(folder / "y.npy", x[1:])', "has 99 values, but 'y' takes 100"),
        ("1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_script_that_fails_gives_no_time(vkbench: Vkbench, ending: str, message: str) -> None:
    (vkbench.folder / "script.py").write_text(SCRIPT + ending)
    project(vkbench, COPY, MANIFEST + BY_SCRIPT)
    done = allowed(vkbench)
    assert done.code == 2 and done.results[0]["status"] == "error" and message in done.err


def test_a_version_1_manifest_with_images_means_what_it_did(vkbench: Vkbench) -> None:
    manifest = DATA / "manifests" / "version-1" / "wired" / "wired.toml"
    done = vkbench.passing("run", manifest, "-V", "--allow-commands", "--dump", "out")
    assert [each["name"] for each in done.results] == [
        f"run/wired/side=4/subgroup_size={size}" for size in (2, 4, 8, 16)
    ]
    (dump,) = (vkbench.folder / "out").glob("*.output.bin")
    ramp, photo, tint, drawn = zip(*struct.iter_unpack("<4f", dump.read_bytes()))
    assert ramp == tuple(range(4, 36, 2)) and photo[:8] == (1, 5, 5, 1, 9, 13, 13, 9)
    assert set(tint) == {40} and set(drawn) == {113}


HANGS = '["sh", "-c", "sleep 100 & echo $! > pid.new; mv pid.new pid; wait", "{output}"]\n'


def test_a_program_that_hangs_is_ended_with_all_that_it_started(vkbench: Vkbench) -> None:
    project(vkbench, COPY, f"compile = {HANGS}{MANIFEST}{PLAIN}")
    done = allowed(vkbench, "--timeout", "1s")
    assert done.code == 2 and "'sh' timed out" in done.err
    assert not is_running((vkbench.folder / "pid").read_text().strip())


@pytest.mark.parametrize(
    "manifest", [f"compile = {HANGS}{MANIFEST}{PLAIN}", f"{MANIFEST}[reference]\ncommand = {HANGS}"]
)
def test_an_interruption_ends_the_program_too(vkbench: Vkbench, manifest: str) -> None:
    project(vkbench, COPY, manifest)
    command = vkbench.command("run", "kernel.toml", "--allow-commands", "--timeout", "100s")
    with subprocess.Popen(command, cwd=vkbench.folder, env=vkbench.environment()) as process:
        while not (vkbench.folder / "pid").exists():
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait(50) == 130
    assert not is_running((vkbench.folder / "pid").read_text().strip())
