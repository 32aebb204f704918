"""The scalar code is near the definitions, and the shaders hold only exactly rounded operations."""

import random
import re
from array import array
from pathlib import Path
from typing import Iterator

import geometry_model as model
import pytest
from support import Vkbench

# As docs/reference/figures.md states them.
HEIGHT_BOUND = 2e-5
NORMAL_BOUND = 2e-5
ROTATION_BOUND = 2e-6
TRANSLATION_BOUND = 3e-5


def scalar_outputs(vkbench: Vkbench, *command: str | int) -> list["array[float]"]:
    assert vkbench(*command, "-V", "--variant", "scalar", "--dump", "dump").code == 0
    paths = sorted(vkbench.folder.glob("dump/*.output.bin"))
    return [array("f", path.read_bytes()) for path in paths]


def test_the_model_gives_the_known_answers() -> None:
    record = model.instance(777)
    assert model.hash2(1, 2) == 0x93A4CA31
    assert model.height(123, 456) == pytest.approx(-0.03982, abs=1e-5)
    assert record[:3] == pytest.approx([0.31919, 0.98511, 0.05517], abs=1e-5)
    assert record[12:15] == pytest.approx([0.604, 0.55383, 0.442], abs=1e-5)


def test_the_heightfield_is_within_its_bounds(vkbench: Vkbench) -> None:
    positions, normals = scalar_outputs(vkbench, "heightfield")
    edges = [0, 1023, 1024 * 1023, 1024 * 1024 - 1, 1024 * 500 + 1023, 1024 * 1023 + 500]
    for vertex in edges + random.Random(1).sample(range(1024 * 1024), 2000):
        z, x = divmod(vertex, 1024)
        here = slice(3 * vertex, 3 * vertex + 3)
        assert list(positions[here]) == pytest.approx([x, model.height(x, z), z], abs=HEIGHT_BOUND)
        assert list(normals[here]) == pytest.approx(model.normal(x, z), abs=NORMAL_BOUND)


def test_the_instances_are_within_their_bounds(vkbench: Vkbench) -> None:
    (records,) = scalar_outputs(vkbench, "instances")
    for index in [0, 777, 99_999] + random.Random(1).sample(range(100_000), 2000):
        record, wanted = list(records[24 * index : 24 * index + 24]), model.instance(index)
        assert record[:12] == pytest.approx(wanted[:12], abs=ROTATION_BOUND)
        assert record[12:16] == pytest.approx(wanted[12:16], abs=TRANSLATION_BOUND)
        assert record[16:] == wanted[16:]


# SPIR-V's numbers.
EXT_INST, EXECUTION_MODE, DECORATE = 12, 16, 71
NO_CONTRACTION, ROUNDING_MODE_RTE = 42, 4462
ROUNDED = {129: "FAdd", 131: "FSub", 133: "FMul", 142: "VectorTimesScalar"}
INEXACT = {115: "FConvert", 136: "FDiv", 140: "FRem", 141: "FMod", 148: "Dot"} | {
    opcode: "a matrix product" for opcode in range(143, 148)
}
EXACT_FUNCTIONS = {8: "Floor", 38: "UMin"}


def instructions(embedded: Path) -> Iterator[tuple[int, list[int]]]:
    words = [int(word, 16) for word in re.findall(r"0x[0-9a-f]{8}", embedded.read_text())]
    at = 5
    while at < len(words):
        length, opcode = divmod(words[at], 2**16)
        yield opcode, words[at + 1 : at + length]
        at += length


@pytest.mark.parametrize("build", ["", "_even"])
@pytest.mark.parametrize("shader", ["heightfield_heights", "heightfield_mesh", "instances"])
def test_every_float_operation_is_exact(vkbench: Vkbench, shader: str, build: str) -> None:
    code = list(instructions(vkbench.build / "shaders" / f"{shader}{build}.inc"))
    precise = {args[0] for opcode, args in code if opcode == DECORATE and args[1] == NO_CONTRACTION}
    rounded = {args[1] for opcode, args in code if opcode in ROUNDED}
    modes = {args[1] for opcode, args in code if opcode == EXECUTION_MODE}
    assert len(rounded) > 20
    assert rounded <= precise
    assert [INEXACT[opcode] for opcode, _ in code if opcode in INEXACT] == []
    assert {args[3] for opcode, args in code if opcode == EXT_INST} <= EXACT_FUNCTIONS.keys()
    assert (ROUNDING_MODE_RTE in modes) == (build == "_even")
