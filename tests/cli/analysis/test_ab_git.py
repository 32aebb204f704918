"""`ab --git` takes the old side, and all that it reads, from a commit."""

import os
from pathlib import Path

import pytest
from kernels import MANIFEST, PLAIN, project, slowed_by, write_shader
from repository import commit, git
from support import Finished, Vkbench

INCLUDE = '#include "body.glsl"'
PAIRS = ("--iters", 15)


def write_body(folder: Path, code: str) -> None:
    (folder / "body.glsl").write_text(f"void work(uint i) {{ {code} }}\n")


def committed_project(vkbench: Vkbench, manifest: str = MANIFEST + PLAIN) -> str:
    write_body(vkbench.folder, "y[i] = x[i];")
    name = project(vkbench, "work(i);", manifest, declarations=INCLUDE)
    commit(vkbench.folder)
    return name


def outcome(done: Finished) -> str:
    return str(done.json["verdicts"][-1]["values"]["outcome"])


def test_a_slowdown_in_an_included_file(vkbench: Vkbench) -> None:
    manifest = committed_project(vkbench)
    (vkbench.folder / ".gitattributes").write_text("body.glsl export-ignore\n")
    commit(vkbench.folder)
    write_body(vkbench.folder, slowed_by(50_000))
    git(vkbench.folder, "add", "body.glsl")
    before = git(vkbench.folder, "status", "--short")
    temporary = vkbench.folder / ".git" / "tmp"
    temporary.mkdir()
    many_pairs = ("--iters", 60)  # A busy host can spoil too many of fifteen
    done = vkbench.json("ab", "--git", "HEAD", manifest, *many_pairs, env={"TMPDIR": str(temporary)})
    assert done.code == 4 and outcome(done) == "slower"
    assert git(vkbench.folder, "status", "--short") == before and not os.listdir(temporary)

    # An old copy of the shader alone would include the new file.
    (vkbench.folder / "old.comp").write_text(git(vkbench.folder, "show", "HEAD:kernel.comp"))
    done = vkbench("ab", "old.comp", manifest, *PAIRS)
    assert done.code == 2 and "body.glsl" in done.err and "--git" in done.err


def test_the_same_shader_is_called_that(vkbench: Vkbench) -> None:
    manifest = committed_project(vkbench)
    done = vkbench("ab", "--git", "HEAD", manifest, *PAIRS, "--strict")
    assert done.code == 0 and "the same shader" in done.out
    for name in ("kernel.comp", "old.comp"):
        write_shader(vkbench.folder / name, "y[i ^ 1] = x[i ^ 1];")
    done = vkbench("ab", "old.comp", manifest, *PAIRS)
    assert done.code == 0 and "the same shader" in done.out


def test_shaders_that_differ_and_share_an_include_say_so(vkbench: Vkbench) -> None:
    manifest = committed_project(vkbench)
    write_shader(vkbench.folder / "new.comp", "work(i ^ 1);", INCLUDE)
    assert "old includes the same body.glsl" in vkbench("ab", manifest, "new.comp", "-V").out


def test_with_no_reference_the_old_kernel_and_its_includes_serve(vkbench: Vkbench) -> None:
    manifest = committed_project(vkbench, MANIFEST)
    write_body(vkbench.folder, "y[i] = 2 * x[i];")
    done = vkbench.json("ab", "--git", "HEAD", manifest, "-V")
    assert [each["status"] for each in done.results] == ["ok", "mismatch"]


def test_a_submodule_and_ignored_data(vkbench: Vkbench, tmp_path_factory: pytest.TempPathFactory) -> None:
    library = tmp_path_factory.mktemp("library")
    write_body(library, "y[i] = x[i];")
    commit(library)
    text = 'include = ["lib"]\n' + MANIFEST.replace("random = [1, 2]", 'file = "x.bin"') + PLAIN
    manifest = project(vkbench, "work(i);", text, declarations=INCLUDE)
    (vkbench.folder / "x.bin").write_bytes(bytes(range(100)) * 4)
    (vkbench.folder / ".gitignore").write_text("x.bin\n")
    git(vkbench.folder, "init")
    git(vkbench.folder, "submodule", "add", str(library), "lib")
    commit(vkbench.folder)
    write_body(vkbench.folder / "lib", "y[i] = -x[i];")
    done = vkbench.json("ab", "--git", "HEAD", manifest, "-V")
    assert [each["status"] for each in done.results] == ["ok", "mismatch"]


def test_each_refusal_names_its_cause(vkbench: Vkbench) -> None:
    def refusal(*words: str) -> str:
        done = vkbench("ab", "--git", *words)
        assert done.code == 2
        return done.err

    assert "is in no git work tree" in refusal("HEAD", project(vkbench, "oops;", MANIFEST + PLAIN))
    commit(vkbench.folder)
    write_shader(vkbench.folder / "kernel.comp", "y[i ^ 1] = x[i ^ 1];")
    (vkbench.folder / "new.toml").write_text(MANIFEST)
    assert "HEAD:kernel.toml:2: 'HEAD:kernel.comp' does not" in refusal("HEAD", "kernel.toml")
    assert "no commit 'HEAD~5'" in refusal("HEAD~5", "kernel.toml")
    assert "'new.toml' is not in HEAD" in refusal("HEAD", "new.toml")
    assert "one manifest" in refusal("HEAD", "kernel.toml", "new.toml")
