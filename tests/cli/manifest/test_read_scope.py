"""A manifest reads only its git work tree, or else its own folder."""

from pathlib import Path

import pytest
from kernels import MANIFEST, PLAIN, write_shader
from repository import commit
from support import Vkbench

# Each way in which a manifest can name a file: a change to it, and what the kernel declares.
WAYS = {
    "file": ("random = [1, 2]", 'file = "{}/x.bin"', ""),
    "expected": ("[reference]", 'expected = "{}/x.bin"\n[reference]', ""),
    "shader": ("kernel.comp", "{}/other.comp", ""),
    "reference": ("plain.comp", "{}/other.comp", ""),
    "preamble": ("invocations", 'preamble = "{}/empty.glsl"\ninvocations', ""),
    "folder": ("invocations", 'include = ["{}"]\ninvocations', '#include "empty.glsl"'),
    "include": ("", "", '#include "{}/empty.glsl"'),
}


def write_project(root: Path, way: str, elsewhere: str) -> str:
    """The manifest is in root/m, and names files in `elsewhere`, which leads to root/other."""
    for folder in ("m", "other"):
        (root / folder).mkdir(exist_ok=True)
    (root / "other/x.bin").write_bytes(b"\0\0\x80\x3f" * 100)
    (root / "other/empty.glsl").write_text("\n")
    write_shader(root / "other/other.comp", "y[i ^ 1] = 1;")
    before, after, declared = WAYS[way]
    write_shader(root / "m/kernel.comp", "y[i] = 1 + 0 * x[i];", declared.format(elsewhere))
    write_shader(root / "m/plain.comp", "y[i] = x[i] > 0 ? 1 : 0;")
    (root / "m/k.toml").write_text((MANIFEST + PLAIN).replace(before, after.format(elsewhere), 1))
    return "m/k.toml"


@pytest.mark.parametrize("way", WAYS)
def test_each_way_to_name_a_file(vkbench: Vkbench, way: str) -> None:
    manifest = write_project(vkbench.folder, way, "../other")
    refused = vkbench("run", manifest, "-V")
    assert refused.code == 2 and "--allow-path" in refused.err
    assert vkbench("run", manifest, "-V", "--allow-path", "other").code == 0
    commit(vkbench.folder)
    assert vkbench("run", manifest, "-V").code == 0


@pytest.mark.parametrize("command", ["run", "ab", "tune"])
@pytest.mark.parametrize("route", ["absolute", "link", "git"])
def test_no_route_leads_out(vkbench: Vkbench, route: str, command: str) -> None:
    root = vkbench.folder
    elsewhere = {"absolute": str(root / "other"), "link": "inside", "git": ".git/other"}[route]
    manifest = write_project(root, "expected", elsewhere)
    (root / "m/inside").symlink_to("../other")
    if route == "git":
        commit(root / "m")
        (root / "other").rename(root / "m/.git/other")
    with open(root / manifest, "a") as file:
        file.write("[defines]\nK = [1]\n")
    done = vkbench(command, *[manifest] * (2 if command == "ab" else 1), "--json", "saved.json")
    assert done.code == 2 and "--allow-path" in done.err and not (root / "saved.json").exists()


def test_a_folder_whose_name_only_starts_alike_is_outside(vkbench: Vkbench) -> None:
    manifest = write_project(vkbench.folder, "file", "../m2")
    (vkbench.folder / "other").rename(vkbench.folder / "m2")
    assert "--allow-path" in vkbench("run", manifest, "-V").err


def test_a_shader_on_the_command_line_may_be_anywhere(vkbench: Vkbench) -> None:
    manifest = write_project(vkbench.folder, "include", "../m")
    (vkbench.folder / "m/empty.glsl").write_text("\n")
    assert vkbench("ab", "other/other.comp", manifest, "-V").code == 0


def test_init_keeps_to_the_same_bounds(vkbench: Vkbench) -> None:
    write_project(vkbench.folder, "include", "../other")
    assert "--allow-path" in vkbench("run", "--init", "m/kernel.comp").err
    assert vkbench("run", "--init", "m/kernel.comp", "--allow-path", "other").code == 0
