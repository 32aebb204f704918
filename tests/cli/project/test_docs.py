"""The manual's commands run, its links lead somewhere, and the files and outputs that it shows are real."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from profiling import client
from repository import commit, git
from results import unpack
from support import DATA, ROOT, Vkbench
from twins import WITH_NUMPY

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BENCHMARKS = (
    "launch memcpy idct reduce scan sort gemm gemv heightfield instances peak memory all vp9 run ab tune"
).split()


def name_of(page: Path) -> str:
    return str(page.relative_to(ROOT))


def blocks_in(page: Path, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def commands_in(page: Path) -> list[list[str]]:
    script = "".join(blocks_in(page, "sh")).replace("\\\n", "")
    lines = (shlex.split(line, comments=True) for line in script.splitlines())
    programs = (["vkbench"], ["build/vkbench"], ["scripts/run"])
    return [words[1:] for words in lines if words[:1] in programs]


def shortened(command: list[str]) -> list[str]:
    if command[0] not in BENCHMARKS or "--init" in command:
        return command
    few_cases = ["--variant", "tuned"] if command[0] == "all" and "--variant" not in command else []
    if command[0] == "vp9":
        command = [word.replace("256MiB", "2MiB") for word in command] + ["--frames", "1"]
    command = [re.sub(r"^2\^2\d$", "2^16", word) for word in command]
    command = ["n=32" if word == "n=512" and command[0] == "run" else word for word in command]
    if command[0] in ("ab", "tune"):
        command = re.sub(r" --set n=\d+| --budget \w+", "", " ".join(command)).split()
        command += ["--budget", "1s"] if command[0] == "tune" else []
    return [*command, *few_cases, "--iters", "1", "--warmup", "0"]


def with_files(command: list[str], folder: Path) -> list[str]:
    """As a shell expands a pattern."""
    matches = ([str(file) for file in folder.glob(word)] if "*" in word else [] for word in command)
    return [each for word, files in zip(command, matches) for each in files or [word]]


@pytest.mark.repeat
@pytest.mark.parametrize("page", [p for p in PAGES if commands_in(p)], ids=name_of)
def test_the_commands_run(vkbench: Vkbench, page: Path) -> None:
    (vkbench.folder / "tests").symlink_to(ROOT / "tests")
    shutil.copytree(ROOT / "examples", vkbench.folder / "examples")
    (vkbench.folder / "nightly").mkdir()
    for saved in ("old.json", "new.json", "nightly/1.json", "nightly/2.json", "nightly/3.json"):
        shutil.copy(DATA / "results" / "schema-1.json", vkbench.folder / saved)
    for shader in ("saxpy.comp", "plain.comp"):
        shutil.copy(ROOT / "examples" / "saxpy" / shader, vkbench.folder)
    saxpy = (vkbench.folder / "saxpy.comp").read_text()
    (vkbench.folder / "kernel.comp").write_text(saxpy.replace("256", "GROUP"))
    (vkbench.folder / "old.comp").write_text(saxpy)
    shutil.copy(ROOT / "src/probes/vp9/decoder/built-in.ivf", vkbench.folder / "clip.webm")
    matmul = (ROOT / "examples/matmul/matmul.comp").read_text()
    (vkbench.folder / "padded.comp").write_text(matmul.replace("[TILE];", "[TILE + 1];"))
    stand_in = vkbench.folder / "llama-bench"
    stand_in.write_text(f"#!/bin/sh\nexec {shlex.quote(str(client(vkbench)))} copied-set\n")
    stand_in.chmod(0o755)

    for command in commands_in(page):
        command = [str(stand_in) if word == stand_in.name else word.replace("/NAME/", "/*/") for word in command]
        if "--git" in command:
            commit(vkbench.folder)
            git(vkbench.folder, "update-ref", "refs/remotes/origin/main", "HEAD")
        done = vkbench(*with_files(shortened(command), vkbench.folder), env=WITH_NUMPY)
        if "--require-gpu" in command:
            assert "--require-gpu was given" in done.err, command
        elif "/unsafe/" in command[-1]:
            assert done.code == 1 and "unsafe" in done.out, command
        else:
            # One sample a side on a shared machine may well be slower.
            assert done.code in ((0, 4) if command[0] == "compare" else (0,)), (command, done.err)
        if "--init" in command:  # The edit that the page asks for
            manifest = vkbench.folder / command[2].replace(".comp", ".toml")
            reference = '[reference]\nshader = "plain.comp"\nulp = 4\nabsolute = 1e-5'
            text = manifest.read_text().replace("GROUP = 64", "GROUP = [64, 128, 256]")
            manifest.write_text(re.sub(r"(?m)^\[reference\]", reference, text))


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_links_lead_somewhere(page: Path) -> None:
    prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text())
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


@pytest.mark.parametrize("page", [p for p in PAGES if "<!-- vkbench" in p.read_text()], ids=name_of)
def test_the_outputs_are_todays(vkbench: Vkbench, page: Path) -> None:
    """A comment above each output has the command that prints it. A line of dots skips some."""
    unpack(vkbench, "h200-manual")
    (vkbench.folder / "tests").symlink_to(ROOT / "tests")
    outputs = re.findall(r"<!-- vkbench (.*?) -->\n```text\n(.*?)```", page.read_text(), re.S)
    assert len(outputs) == len(blocks_in(page, "text"))
    for command, output in outputs:
        printed = vkbench(*command.split()).out
        assert re.fullmatch(".*".join(map(re.escape, output.split("...\n"))), printed, re.S), printed


def test_the_readme_leads_to_every_page() -> None:
    linked = re.findall(r"\]\((docs/[^)#]*)", (ROOT / "README.md").read_text())
    assert set(map(name_of, PAGES[1:])) <= set(linked)


@pytest.mark.parametrize(
    "page, language, example",
    [
        ("guides/your-kernel.md", "glsl", "saxpy/saxpy.comp"),
        ("guides/your-kernel.md", "toml", "saxpy/saxpy.toml"),
    ],
)
def test_a_page_shows_its_example_as_it_is(page: str, language: str, example: str) -> None:
    assert (ROOT / "examples" / example).read_text() in blocks_in(ROOT / "docs" / page, language)


def test_the_page_on_images_quotes_its_example() -> None:
    excerpt = blocks_in(ROOT / "docs/reference/images.md", "toml")[0]
    assert excerpt in (ROOT / "examples/blur/blur.toml").read_text()


def test_the_example_probe_stays_short() -> None:
    assert len((ROOT / "examples/probe/invert.cpp").read_text().splitlines()) < 60


def test_the_noise_allowances_are_those_of_the_code() -> None:
    code = (ROOT / "src/stats/ratio.cpp").read_text()
    table = (ROOT / "docs/explanation/comparing.md").read_text()
    allowances = re.findall(r"\{\.spread = ([\d.]+), \.tails = \d+, \.drift = ([\d.]+)", code)
    assert len(allowances) == 4
    for spread, drift in allowances:
        assert f"| {100 * float(spread):g}% | {100 * float(drift):g}% |" in table
    # A second copy of them once went out of date.
    assert not any(re.search(r"\d%\s+on\s+a\s+GPU's\s+clock", page.read_text()) for page in PAGES)


def test_the_guides_workflow_names_this_version_and_the_actions_inputs(vkbench: Vkbench) -> None:
    (workflow,) = blocks_in(ROOT / "docs/guides/ci.md", "yaml")
    assert f"/vkbench@v{vkbench('--version').out.split()[1]}\n" in workflow
    inputs = re.findall(r"([\w-]+): ", workflow.partition("with:")[2])
    assert inputs and all(f"\n  {name}:\n" in (ROOT / "action.yml").read_text() for name in inputs)
