"""The scripts and .ci/run, on a system whose tools are stand-ins."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import ROOT


@pytest.mark.repeat
@pytest.mark.parametrize("is_installed", [False, True])
@pytest.mark.parametrize("glslang, is_too_old", [("11.8.0+1.3.204.0-1", True), ("12.0.0-2", False)])
def test_a_system_that_is_too_old_is_told_before_anything_is_done(
    tmp_path: Path, is_installed: bool, glslang: str, is_too_old: bool
) -> None:
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    installed = "$version" if is_installed else "(none)"
    tools = {
        "apt-cache": f'version=99:1; [ "$2" = glslang-dev ] && version={glslang}\n'
        f'echo "  Installed: {installed}"; echo "  Candidate: $version"',
        "dpkg-query": "echo install ok installed" if is_installed else "exit 1",
        **dict.fromkeys(["apt-get", "sudo", "cmake"], "echo went on >&2; exit 7"),
    }
    for name, script in tools.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    done = subprocess.run(
        [tmp_path / "scripts" / "run", "launch"],
        env={**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == (2 if is_too_old else 7)
    assert ("went on" not in done.stderr) == is_too_old
    assert ("it has glslang-dev 11.8.0" in done.stderr) == is_too_old


def test_ci_runs_just_the_stages_that_are_named(tmp_path: Path) -> None:
    for folder in ("scripts", ".ci"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for script in (tmp_path / "scripts").glob("[lt]*"):
        script.write_text(f"#!/bin/sh\necho ran {script.name}\n")
    (tmp_path / "dpkg-query").write_text("#!/bin/sh\necho install ok installed\n")
    (tmp_path / "dpkg-query").chmod(0o755)

    def run(*stages: str) -> "subprocess.CompletedProcess[str]":
        env = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"}
        return subprocess.run([tmp_path / ".ci/run", *stages], env=env, capture_output=True, text=True)

    ran = [line for line in run("pi", "lint").stdout.splitlines() if line.startswith("ran")]
    assert ran == ["ran test-pi", "ran lint"]
    refused = run("lint", "nothing")
    assert (refused.returncode, refused.stdout) == (2, "") and "sanitizers" in refused.stderr


@pytest.mark.parametrize("micromamba", [None, "exit 1", 'mkdir -p "$5"'])
def test_current_tools_are_taken_where_they_can_be_had(tmp_path: Path, micromamba: str | None) -> None:
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (path := tmp_path / "bin").mkdir()
    for name in ("bash", "dirname", "grep", "awk", "nproc", "rm", "touch", "mkdir"):
        (path / name).symlink_to(str(shutil.which(name)))
    for name, script in [("cmake", 'echo "cmake $*"; exit 7'), ("micromamba", micromamba)]:
        if script:
            (path / name).write_text(f"#!/bin/sh\n{script}\n")
            (path / name).chmod(0o755)
    done = subprocess.run([tmp_path / "scripts/run"], env={"PATH": str(path)}, capture_output=True, text=True)
    is_fetched = micromamba not in (None, "exit 1")
    assert done.returncode == 7, done.stderr
    assert (f"-DCMAKE_PREFIX_PATH={tmp_path}/build/tools" in done.stderr) == is_fetched
    assert ("install micromamba or conda" in done.stderr) != is_fetched


def test_the_yardstick_sets_each_product_beside_its_rivals(tmp_path: Path) -> None:
    results = [{"name": f"gemv/14336x4096/{kind}/tuned", "time": {"median_ns": 20000}} for kind in ("fp16", "q4_0")]
    printed = {
        "vkbench": json.dumps({"device": {"name": "Card", "driver_version": "1"}, "results": results}),
        "cuda": "cuBLAS/gemv/14336x4096/fp16 10000",
        "ggml": "ggml/gemv/14336x4096/fp16 30000\nggml/gemv/14336x4096/q4_0 25000",
    }
    for name, text in printed.items():
        (tmp_path / name).write_text(f"#!/bin/sh\necho '{text}'\n")
        (tmp_path / name).chmod(0o755)
    programs = [f"--{name}={tmp_path / name}" for name in printed]
    table = subprocess.check_output([ROOT / "scripts/yardstick", "gemv", *programs], text=True)
    assert table.splitlines()[4:] == [
        "| gemv, 14336x4096, fp16 | 20.00 | ggml | 30.00 | 0.67x | 1.500x |",
        "| gemv, 14336x4096, fp16 | 20.00 | cuBLAS | 10.00 | 2.00x | 0.500x |",
        "| gemv, 14336x4096, q4_0 | 20.00 | ggml | 25.00 | 0.80x | 1.250x |",
    ]
