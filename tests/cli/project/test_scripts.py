"""scripts/run and .ci/run, on a system whose package tools are stand-ins."""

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
