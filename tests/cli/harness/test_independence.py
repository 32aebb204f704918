"""A combination has one verdict and one CRC, whatever runs beside it and however it is cut."""

import itertools
import random
from pathlib import Path

import pytest
from support import Json, Vkbench

# Each T takes 16 bytes, so that only its shape tells it from another. The kernel forgets a fourth
# component, and with BUG it also runs no workgroups whenever its scratch starts as zeros.
COMMON = """#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Y { T y[]; };
layout(binding = 1) buffer Grid { uint grid[3]; };
layout(push_constant) uniform Push { uint pass; };
"""
KERNEL = """void main() {
  if (pass == 1) y[gl_WorkGroupID.x].xyz *= SCALE;
  else grid = uint[](BUG == 1 ? min(grid[0], 64) : 64, 1, 1);
}"""
PLAIN = "void main() { y[gl_WorkGroupID.x] *= SCALE; }"
MANIFEST = """version = 1
shader = "k.comp"
defines = {{ T = {T}, SCALE = {SCALE}, BUG = {BUG} }}
buffers.y = {{ count = 64, random = [1, 9] }}
buffers.grid.role = "scratch"
dispatch = [{{ groups = 1, push.pass = 0 }}, {{ indirect = "grid", push.pass = 1 }}]
reference = {{ shader = "plain.comp", groups = 64, push.pass = 1 }}
"""
Lists = dict[str, list[str] | list[int]]
Verdicts = dict[str, tuple[str, str]]


def write_sweep(folder: Path, lists: Lists) -> None:
    (folder / "k.comp").write_text(COMMON + KERNEL)
    (folder / "plain.comp").write_text(COMMON + PLAIN)
    (folder / "k.toml").write_text(MANIFEST.format(**lists))


def verdicts_of(results: list[Json]) -> Verdicts:
    return {
        "{T} {SCALE} {BUG}".format(**each["params"]): (each["status"], each["output_crc32"])
        for each in results
        if "T" in each["params"]
    }


def alone(vkbench: Vkbench, lists: Lists) -> Verdicts:
    verdicts: Verdicts = {}
    for values in itertools.product(*lists.values()):
        choice = [word for name, value in zip(lists, values) for word in ("--set", f"{name}={value}")]
        verdicts |= verdicts_of(vkbench.json("run", "k.toml", "-V", *choice).results)
    for name, (status, _) in verdicts.items():
        assert status == ("mismatch" if "vec4" in name or name.endswith("1") else "ok")
    return verdicts


@pytest.mark.parametrize("seed", range(3))
def test_alone_in_a_sweep_in_ab_and_in_tune(vkbench: Vkbench, seed: int) -> None:
    draw = random.Random(seed)
    base = draw.choice(["vec", "ivec"])
    lists: Lists = {
        "T": draw.sample([f"{base}3", f"{base}4"], 2) + draw.sample(["uvec3", "uvec4"], 1),
        "SCALE": [draw.randint(2, 3)],
        "BUG": draw.sample([0, 1], 2),
    }
    write_sweep(vkbench.folder, lists)
    right = alone(vkbench, lists)
    assert verdicts_of(vkbench.json("run", "k.toml", "-i", 1).results) == right
    paired = vkbench.json("ab", "k.toml", "k.toml", "-i", 1).results
    assert verdicts_of(paired[::2]) == verdicts_of(paired[1::2]) == right

    # One that differs from the rest in its right answer would end the search.
    one_type = ["--set", f"T={base}3,{base}4" if seed % 2 else f"T={base}4,{base}3"]
    tuned = vkbench.json("tune", "k.toml", *one_type, "--max-time", "10ms")
    assert verdicts_of(tuned.results).items() <= right.items() and len(tuned.results) == 1
    assert [(each["fate"], each["count"]) for each in tuned.json["searches"][0]["dropouts"]] == [
        ("wrong", 3)
    ]


@pytest.mark.parametrize("bug", [0, 1])
def test_cut_into_pieces_or_not(vkbench: Vkbench, bug: int) -> None:
    """The layer makes each workgroup take 2 ms, in a dispatch whose size the host gives."""
    lists: Lists = {"T": ["vec3"], "SCALE": [2], "BUG": [bug]}
    write_sweep(vkbench.folder, lists)
    cut = vkbench.json("run", "k.toml", "-i", 1, "--warmup", 0, env=vkbench.checked_fault("slow"))
    assert verdicts_of(cut.results) == alone(vkbench, lists)
    assert bug or cut.results[0]["time"]["submissions"] > 1


def test_a_slow_kernel_is_checked_from_every_start(vkbench: Vkbench) -> None:
    (vkbench.folder / "k.comp").write_text(
        COMMON + "void main() { y[gl_WorkGroupID.x] = grid[0] == 0x80000000 ? 0 : 7; }"
    )
    (vkbench.folder / "y.bin").write_bytes((7).to_bytes(4, "little") * 100)
    (vkbench.folder / "k.toml").write_text(
        'version = 1\nshader = "k.comp"\ngroups = 100\npush.pass = 0\ndefines.T = "uint"\n'
        'buffers.y.expected = "y.bin"\nbuffers.grid.role = "scratch"\ncheck.allow = ["uninitialised"]'
    )
    (result,) = vkbench.json("run", "k.toml", "-V", env=vkbench.fault("slow")).results
    assert result["status"] == "mismatch" and "the lowest int" in result["reason"]


@pytest.mark.parametrize(
    "manifest",
    [
        "buffers.words.count = 256",
        "buffers.set0_binding0.count = 256",
        'bind.quads = "x"\nbuffers.x.count = 64',
        "buffers.quads.count = 64",
    ],
)
def test_a_count_is_of_the_view_that_is_named(vkbench: Vkbench, manifest: str) -> None:
    (vkbench.folder / "k.comp").write_text(
        """#version 450
        layout(binding = 0) readonly buffer A { uint words[]; };
        layout(binding = 0) readonly buffer B { uvec4 quads[]; };
        layout(binding = 1) buffer Y { uint y; };
        void main() { y = words[1] + quads[1].x; }"""
    )
    filled = manifest.splitlines()[-1].replace("count", "fill")
    (vkbench.folder / "k.toml").write_text(
        f'version = 1\nshader = "k.comp"\ngroups = 1\n{manifest}\n{filled}\nbuffers.y = {{}}\n'
    )
    (result,) = vkbench.passing("run", "k.toml", "--unverified", "-V").results
    assert result["work"]["input_bytes"] == 1024
