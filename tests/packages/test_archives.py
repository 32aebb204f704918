"""The portable archives, on systems that have nothing but what they ask for."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
from archives import DIST, archive_for
from profiling import client
from results import SAMPLE
from support import ROOT, Argument, Finished, Vkbench

EACH = pytest.mark.parametrize("architecture", ["x86_64", "aarch64"])
SYSTEM_LIBRARY = r"ld-linux-.*|lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s)\.so\..*"
ON_UBUNTU_22_04 = {"GLIBC": (2, 35), "GLIBCXX": (3, 4, 30), "CXXABI": (1, 3, 13), "GCC": (12, 0, 0)}


def unpacked(architecture: str, folder: Path) -> Path:
    archive = archive_for(architecture)
    subprocess.run(["tar", "-xf", archive, "-C", folder], check=True)
    return folder / archive.name.removesuffix(".tar.xz")


def in_root(root: str, folder: Path, *arguments: Argument, shown: Path = SAMPLE) -> Finished:
    """Runs the archive in `folder` as a plain user, from a read-only place with a space in its name."""
    command: list[Argument] = ["bwrap", "--unshare-user", "--uid", 1000, "--gid", 1000, "--clearenv"]
    command += ["--ro-bind", ROOT / "build-portable" / root / "usr", "/usr"]
    command += ["--symlink", "usr/lib", "/lib", "--symlink", "usr/lib64", "/lib64"]
    command += ["--bind", "/proc", "/proc", "--ro-bind", "/sys", "/sys", "--dev", "/dev", "--tmpfs", "/tmp"]
    command += ["--ro-bind", folder, "/my tools", "--ro-bind", shown, shown, "--chdir", "/my tools"]
    done = subprocess.run([*map(str, [*command, "bin/vkbench", *arguments])], capture_output=True, text=True)
    return Finished(done.returncode, done.stdout, done.stderr)


@pytest.fixture(scope="module")
def x86(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return unpacked("x86_64", tmp_path_factory.mktemp("x86"))


def test_the_checksums_cover_both() -> None:
    checked = subprocess.check_output(["sha256sum", "--check", "SHA256SUMS"], cwd=DIST, text=True)
    assert checked.splitlines() == [f"{archive_for(each).name}: OK" for each in ("aarch64", "x86_64")]


@EACH
def test_an_archive_is_small_and_has_the_manual_and_the_licences(architecture: str, tmp_path: Path) -> None:
    assert archive_for(architecture).stat().st_size < 25e6
    folder = unpacked(architecture, tmp_path)
    assert list(tmp_path.iterdir()) == [folder]
    for file in ("README.md", "LICENSE", "docs/guides/offload.md", "examples/blur/rings.png"):
        assert (folder / file).read_bytes() == (ROOT / file).read_bytes()
    assert (folder / "share/man/man1/vkbench.1").stat().st_size > 0
    licensed = " ".join(file.parent.name for file in folder.glob("licenses/*/*")).lower()
    shared = [re.split(r"[-_.]", file.name.removeprefix("lib"))[0] for file in folder.glob("lib/*")]
    for library in (*shared, "glslang", "spirv-tools", "spirv-cross", "vpx", "cli11", "vulkan"):
        assert library.lower() in licensed, library
    assert "Apache License" in (folder / "licenses/libspirv-cross-c-shared-dev/Apache-2.0").read_text()
    assert "Boost Software License" in "".join(file.read_text() for file in folder.glob("licenses/*boost*/*"))


@EACH
def test_an_archive_asks_for_nothing_that_ubuntu_22_04_lacks(architecture: str, tmp_path: Path) -> None:
    folder = unpacked(architecture, tmp_path)
    for file in (folder / "bin/vkbench", *folder.glob("lib/*")):
        assert not re.fullmatch(SYSTEM_LIBRARY, file.name)
        described = subprocess.check_output(["readelf", "--dynamic", "--version-info", file], text=True)
        for needed in re.findall(r"NEEDED.*\[(.*)\]", described):
            assert re.fullmatch(SYSTEM_LIBRARY, needed) or (folder / "lib" / needed).exists(), (file, needed)
        for family, version in re.findall(r"Name: (GLIBC|GLIBCXX|CXXABI|GCC)_([\d.]+)", described):
            assert tuple(map(int, version.split("."))) <= ON_UBUNTU_22_04[family], (file, family, version)


@EACH
def test_the_layer_inside_shares_nothing_with_a_program(architecture: str, tmp_path: Path) -> None:
    program = (unpacked(architecture, tmp_path) / "bin/vkbench").read_bytes()
    # The layer is the one other file with the program's own kind of ELF header.
    (tmp_path / "layer.so").write_bytes(program[program.index(program[:7], 1) :])
    described = subprocess.check_output(["readelf", "-W", "--dynamic", "--dyn-syms", tmp_path / "layer.so"], text=True)
    assert re.findall(r"(?:GLOBAL|WEAK|UNIQUE) +\w+ +\d+ (\S+)", described) == ["vkNegotiateLoaderLayerInterfaceVersion"]
    assert all(re.match(r"libc\.so|ld-linux", each) for each in re.findall(r"NEEDED.*\[(.*)\]", described))


def test_all_verifies_with_only_lavapipe_and_the_loader(x86: Path, vkbench: Vkbench) -> None:
    done = in_root("lavapipe", x86, "all", "--verify-only", "--max-time", "10ms", "--format", "json")
    assert done.code == 0, done.err
    assert not any("too old" in row.get("reason", "") for row in done.results)
    # The CPU rows choose the instructions that a local build does.
    (local,) = vkbench.json("reduce", "--variant", "vector", "-V").results
    assert local["params"] == next(row["params"] for row in done.results if row["name"] == local["name"])
    assert done.variants["libvpx"]["status"] == "ok"


def test_an_example_and_vp9_run_there(x86: Path) -> None:
    for command in (["run", "examples/blur/blur.toml"], ["vp9", "--frames", "1"]):
        done = in_root("lavapipe", x86, *command, "--verify-only", "--format", "json")
        assert done.code == 0 and {row["status"] for row in done.results} == {"ok"}, done.err


def test_a_program_is_profiled_there(x86: Path, vkbench: Vkbench) -> None:
    program = client(vkbench)
    options: list[Argument] = ["--capture", "/tmp/k", "--", program, "copied-set"]
    done = in_root("lavapipe", x86, "profile", *options, shown=program.parent)
    assert done.code == 0 and re.search(r"/tmp/k/scale\S+ +matches", done.err), done.err


@pytest.mark.parametrize(
    "command",
    [["check", "examples/saxpy/saxpy.toml"], ["compare", SAMPLE, SAMPLE], ["history", SAMPLE], ["report", SAMPLE]],
)
def test_some_commands_need_no_loader(x86: Path, command: list[Argument]) -> None:
    assert in_root("bare", x86, "devices").code == 3
    done = in_root("bare", x86, *command)
    assert done.code == 0 and done.out, done.err


def test_the_aarch64_archive_runs_under_the_emulator(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    folder = unpacked("aarch64", tmp_path)
    monkeypatch.setenv("VKBENCH_TEST_LAUNCHER", shlex.join([str(ROOT / "tests/pi/emulate"), "lavapipe"]))
    vkbench = Vkbench(folder / "bin", folder)
    assert vkbench.has_glslang(15, 1)
    done = vkbench.json("idct", "--verify-only", "--width", 128, "--height", 64)
    assert done.code == 0 and {row["status"] for row in done.results} == {"ok"}, done.err
    assert done.variants["vector"]["params"]["instruction_set"] == "NEON"
    # Debian 13's compiler and optimiser, on Debian 12's libraries.
    assert vkbench("check", "examples/matmul/matmul.toml", "--set", "n=16", "--set", "TILE=8").code == 0


def test_the_deb_runs_the_readmes_first_command(vkbench: Vkbench) -> None:
    first = re.search(r"(?m)^scripts/run (\w+)", (ROOT / "README.md").read_text())
    package = max(vkbench.build.glob("vkbench_*.deb"), key=lambda file: file.stat().st_mtime)
    subprocess.run(["dpkg-deb", "--extract", package, vkbench.folder], check=True)
    assert first and "Offloading" in Vkbench(vkbench.folder / "usr/bin", vkbench.folder)(first[1], "-i", 2).out
