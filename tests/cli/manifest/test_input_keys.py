"""A range for each member, `distinct`, `file_offset` and [inputs] give the data that they promise."""

import numpy as np
import pytest
from support import Argument, Finished, Vkbench
from twins import WITH_NUMPY, Array, run_twins, write_twins

SHADER = """#extension GL_EXT_shader_explicit_arithmetic_types : require
struct Particle {{ vec2 place; uint index; float mass; }};
layout(binding = 0) readonly buffer X {{ {} x[]; }};
layout(binding = 1) buffer Y {{ float y; }};
void main() {{ y = float(x[0]{}) + 1 + WRONG; }}"""
PARTICLE = np.dtype([("place", "f4", 2), ("index", "u4"), ("mass", "f4")])
ALLOW = "--allow-commands"


def run(vkbench: Vkbench, element: str, keys: str, *options: Argument, more: str = "") -> Finished:
    source = SHADER.format(element, ".mass" if element == "Particle" else "")
    write_twins(vkbench, source, f"groups = 1\nbuffers.y = {{}}\n{more}\n[buffers.x]\n{keys}")
    arguments = ("--set", "WRONG=0", "-V", "--unverified", "--dump", "out", *options)
    return vkbench("run", "k.toml", *arguments, env=WITH_NUMPY)


def content(vkbench: Vkbench, element: str, keys: str, dtype: "np.dtype[np.void] | str") -> Array:
    done = run(vkbench, element, keys)
    assert done.code == 0, done.err
    (dumped,) = (vkbench.folder / "out").glob("*.input.bin")
    return np.fromfile(dumped, dtype)


def test_each_member_has_its_own_range(vkbench: Vkbench) -> None:
    keys = 'count = 4000\nfill = 7\nrandom = { "place.y" = [-1, 1], index = [0, "2^6 - 1"] }'
    x = content(vkbench, "Particle", keys, PARTICLE)
    assert set(x["index"]) == set(range(64)) and set(x["mass"]) == set(x["place"][:, 0]) == {7}
    assert -1 <= x["place"][:, 1].min() < -0.9 and 0.9 < x["place"][:, 1].max() <= 1


@pytest.mark.parametrize(
    "element, dtype, count, bounds",
    [
        ("uint", "u4", 300000, "[1, 300000]"),
        ("int8_t", "i1", 256, "[-128, 127]"),
        ("float", "f4", 300000, "[-1, 1]"),
        ("float16_t", "f2", 4097, "[-1, 1]"),
        ("float", "f4", 128, "[0, 127]\nwhole = true"),
    ],
)
def test_distinct_values(vkbench: Vkbench, element: str, dtype: str, count: int, bounds: str) -> None:
    x = content(vkbench, element, f"count = {count}\ndistinct = true\nrandom = {bounds}", dtype)
    least, greatest = map(int, bounds.split("]")[0][1:].split(","))
    assert len(set(x)) == count and least <= x.min() and x.max() <= greatest
    assert abs(np.corrcoef(x.astype("f8"), np.arange(count))[0, 1]) < 0.3


def test_only_some_members_can_be_distinct(vkbench: Vkbench) -> None:
    keys = 'count = 64\ndistinct = "index"\nrandom = { index = [0, 63], place = "varied", mass = [1, 2] }\nwhole = true'
    x = content(vkbench, "Particle", keys, PARTICLE)
    assert len(set(x["index"])) == 64 and set(x["mass"]) == {1, 2}


@pytest.mark.parametrize("size, expected", [("count = 3", [2, 3, 4]), ("", range(2, 10))])
def test_part_of_a_file(vkbench: Vkbench, size: str, expected: range) -> None:
    (vkbench.folder / "model.gguf").write_bytes(b"GGUF" + np.arange(10, dtype="f4").tobytes())
    x = content(vkbench, "float", f'file = "model.gguf"\nfile_offset = "4 + 8"\n{size}', "f4")
    assert list(x) == list(expected)


@pytest.mark.parametrize(
    "element, keys, told",
    [
        ("Particle", "count = 9\nrandom.index = [0, 8]", "has no value for 'x.place', 'x.mass'; add each to `random`"),
        ("Particle", "count = 9\nfill = 0\nrandom.size = [0, 8]", "k.toml:10: 'x' has no member or component 'size'"),
        ("Particle", "count = 9\nfill = 0\nrandom.index = [-1, 8]", "is u32 in the shader, which cannot hold -1"),
        ("Particle", "count = 9\nfill = 0\nrandom.index = [1, 2, 3]", "takes the least and the greatest"),
        ("uint", "count = 9\nrandom = [0, 7]\ndistinct = true", "needs 9 different values for 'x', and this range has 8"),
        ("uint", "count = 9\nfill = 1\ndistinct = true", "k.toml:10: 'distinct' goes with a range"),
        ("uint", "count = 9\nfill = 1\nfile_offset = 4", "k.toml:10: 'file_offset' goes with 'file'"),
        ("uint", 'count = 9\nfile = "raw.bin"\nfile_offset = 8', "has 40 bytes, too few for 36 from byte 8 on"),
        ("uint", 'file = "x.npy"\nfile_offset = 8', "'file_offset' is for raw bytes"),
    ],
)
def test_a_wrong_use_is_refused(vkbench: Vkbench, element: str, keys: str, told: str) -> None:
    (vkbench.folder / "raw.bin").write_bytes(bytes(40))
    np.save(vkbench.folder / "x.npy", np.zeros(4, "u4"))
    done = run(vkbench, element, keys)
    assert done.code == 2 and told in done.err


SCRIPT = """import json, sys, pathlib, numpy as np
folder = pathlib.Path(sys.argv[1])
open("calls", "a").write(folder.joinpath("seed.json").read_text())
n = json.loads(folder.joinpath("sizes.json").read_text())["n"]
"""
COMMAND = 'sizes.n = 5\ninputs.command = ["python3", "make.py"]'


def test_a_script_makes_the_inputs_once_for_a_sweep(vkbench: Vkbench) -> None:
    (vkbench.folder / "make.py").write_text(SCRIPT + 'np.save(folder / "x.npy", np.full(n, n, "f4"))')
    manifest = f'groups = 1\n{COMMAND}\nbuffers.x = {{}}\nbuffers.y.expected = "y.npy"'
    write_twins(vkbench, SHADER.format("float", ""), manifest, y=np.array([6], "f4"))
    assert "pass --allow-commands" in vkbench("run", "k.toml").err
    calls = vkbench.folder / "calls"
    assert not calls.exists()
    assert vkbench("run", "k.toml", "-V", ALLOW, "--seed", 3, env=WITH_NUMPY).code == 1
    assert calls.read_text() == "3\n"

    run_twins(vkbench, ALLOW, env=WITH_NUMPY)
    tuned = vkbench.json("tune", "k.toml", ALLOW, "-i", 1, "--resume", "r.tune", env=WITH_NUMPY)
    assert tuned.json["searches"][0]["winner"] == "WRONG=0" and "changed" not in tuned.err
    assert vkbench("ab", "k.toml", "k.comp", "--set", "WRONG=0", ALLOW, "-i", 1, env=WITH_NUMPY).code == 0


@pytest.mark.parametrize(
    "body, keys, told",
    [
        ("raise SystemExit('no tree today')", "", "no tree today"),
        ("", "count = 5", "have the command of [inputs] save x.npy"),
        ('np.save(folder / "z.npy", np.ones(n, "f4"))', "count = 5\nfill = 1", "there is no [buffers.z]"),
        ('np.save(folder / "x.npy", np.ones(n, "f4"))', "count = 5\nfill = 1", "keep one of the two"),
        ('np.save(folder / "x.npy", np.ones(n))', "", "convert it with .astype(numpy.float32)"),
    ],
)
def test_a_script_that_goes_wrong(vkbench: Vkbench, body: str, keys: str, told: str) -> None:
    (vkbench.folder / "make.py").write_text(SCRIPT + body)
    done = run(vkbench, "float", keys, ALLOW, more=COMMAND)
    assert done.code == 2 and told in done.err and "k.toml:" in done.err
