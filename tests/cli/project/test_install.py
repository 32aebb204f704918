"""What `cmake --install` lays down works by itself."""

import subprocess
from pathlib import Path

import pytest
from support import ROOT, Vkbench
from twins import WITH_NUMPY


@pytest.fixture
def prefix(vkbench: Vkbench) -> Path:
    folder = vkbench.folder / "prefix"
    subprocess.run(["cmake", "--install", vkbench.build, "--prefix", folder], check=True)
    return folder


@pytest.mark.repeat
@pytest.mark.parametrize("example", ["saxpy", "blur", "softmax"])
def test_an_installed_example_runs(vkbench: Vkbench, prefix: Path, example: str) -> None:
    installed = Vkbench(prefix / "bin", vkbench.folder)
    manifest = prefix / "share/doc/vkbench/examples" / example / f"{example}.toml"
    done = installed.passing("run", manifest, "--verify-only", "--allow-commands", env=WITH_NUMPY)
    assert {result["status"] for result in done.results} == {"ok"}


def test_every_page_of_the_manual_is_installed(prefix: Path) -> None:
    for page in (ROOT / "docs").rglob("*.md"):
        assert (prefix / "share/doc/vkbench" / page.relative_to(ROOT)).exists(), page


def test_the_man_page_renders_cleanly(prefix: Path) -> None:
    page = subprocess.run(
        ["groff", "-man", "-ww", "-Kutf8", "-Tutf8", "-P-cbou", prefix / "share/man/man1/vkbench.1"],
        capture_output=True,
        encoding="utf-8",
    )
    assert (page.returncode, page.stderr) == (0, "")
    assert "--coeff-layout" in page.stdout and "--across-devices" in page.stdout
    assert page.stdout.count("Make a software device an error") == 1


@pytest.mark.parametrize(
    "typed, offered",
    [
        ("me", ["memcpy", "memory"]),
        ("idct --he", ["--help", "--height"]),
        ("launch --cache ''", ["warm", "cold"]),
        ("launch --json ''", []),
    ],
)
def test_completion(prefix: Path, typed: str, offered: list[str]) -> None:
    script = f"""source {prefix}/share/bash-completion/completions/vkbench
        COMP_WORDS=(vkbench {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        _vkbench; echo ${{COMPREPLY[@]}}"""
    assert subprocess.check_output(["bash", "-c", script], text=True).split() == offered
