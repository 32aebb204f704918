"""The action's script, in a shallow clone as a runner makes one, with a folder for its release."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from archives import DIST, archive_for
from repository import commit, git
from support import ROOT, Finished


@dataclass
class Project:
    folder: Path

    @property
    def kernel(self) -> Path:
        return self.folder / "origin/my kernels"

    @property
    def release(self) -> Path:
        version = archive_for("x86_64").name.split("-")[1]
        return self.folder / f"owner/vkbench/releases/download/v{version}"

    def edit(self, name: str, old: str, new: str) -> None:
        text = (self.kernel / name).read_text()
        assert old in text
        (self.kernel / name).write_text(text.replace(old, new))

    def run_action(self, **inputs: str) -> Finished:
        """Commits the edits, and runs the action on them."""
        commit(self.folder / "origin")
        git(self.folder, "clone", "--depth", "1", (self.folder / "origin").as_uri(), "clone")
        given = {"manifests": "**/*.toml\n", "base": "HEAD^1", "archive": "", **inputs}
        given |= {"check_options": "--set n=4096", "ab_options": "--set n=4096\n--max-time 0.1s"}
        env = {
            "ACTION_REPOSITORY": "owner/vkbench",
            "GITHUB_SERVER_URL": self.folder.as_uri(),
            "GITHUB_PATH": str(self.folder / "path"),
            "GITHUB_STEP_SUMMARY": str(self.folder / "summary"),
            "RUNNER_TEMP": str(self.folder),
            **{f"INPUT_{name.upper()}": value for name, value in given.items()},
        }
        done = subprocess.run(
            [ROOT / "scripts/action"], cwd=self.folder / "clone", env=os.environ | env, capture_output=True, text=True
        )
        return Finished(done.returncode, done.stdout, done.stderr)


@pytest.fixture
def project(tmp_path: Path) -> Project:
    made = Project(tmp_path)
    shutil.copytree(ROOT / "examples/saxpy", made.kernel)
    commit(tmp_path / "origin")
    shutil.copytree(DIST, made.release)
    return made


def test_an_unchanged_kernel_and_a_new_one_pass(project: Project) -> None:
    shutil.copytree(project.kernel, project.kernel / "new")
    done = project.run_action()
    assert done.code == 0, done.out + done.err
    assert done.out.count("No undefined behaviour was found") == 2 and "new/saxpy.toml is new" in done.out
    assert (project.folder / "summary").read_text().count("against the old: same shader") == 2
    assert (Path((project.folder / "path").read_text().strip()) / "vkbench").exists()


@pytest.mark.parametrize(
    "name, old, new, code, words",
    [
        ("saxpy.comp", "x[i], y[i]", "x[i + 1], y[i]", 1, "out-of-bounds"),
        ("saxpy.toml", "ulp = 1 ", "ulp = 8 ", 4, "weaker"),
    ],
)
def test_a_bad_edit_fails_the_job(project: Project, name: str, old: str, new: str, code: int, words: str) -> None:
    project.edit(name, old, new)
    done = project.run_action(archive=str(archive_for("x86_64")))
    assert done.code == code and words in (project.folder / "summary").read_text(), done.out + done.err


def test_a_damaged_download_is_not_run(project: Project) -> None:
    with (project.release / archive_for("x86_64").name).open("ab") as archive:
        archive.write(b"\0" * 4)
    done = project.run_action()
    assert (done.code, done.out) == (2, "") and "is damaged" in done.err


@pytest.mark.parametrize(
    "inputs, cause", [({"manifests": "none.toml"}, "no file matches"), ({"base": "v9"}, "no commit 'v9'")]
)
def test_a_bad_input_is_named(project: Project, inputs: dict[str, str], cause: str) -> None:
    done = project.run_action(**inputs)
    assert done.code == 2 and cause in done.err
