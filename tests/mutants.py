#!/usr/bin/env python3
"""Makes wrong kernels from the built-in shaders and the examples, and counts those caught."""

import argparse
import json
import random
import shutil
import struct
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORDS = "random = [1, 0xffff_ffff]"


@dataclass(frozen=True)
class Subject:
    shader: str
    manifest: str = ""  # For a built-in shader, whose unchanged copy is the reference
    command: str = "run kernel.toml"
    data: bytes = field(default=b"", repr=False)  # For the file of that name


@dataclass(frozen=True)
class Mutant:
    subject: Subject
    old: str
    new: str
    occurrence: int = 0

    @property
    def name(self) -> str:
        return f"{Path(self.subject.shader).stem}: {self.old} -> {self.new} ({self.occurrence})"


TREE = Subject(
    "shaders/reduce_tree.comp",
    f"""groups = 40
    constants.local_size_x = 128
    push.count = 10_001
    buffers.values = {{ count = 10_240, {WORDS} }}
    buffers.sums.count = 40""",
)
WIDE = Subject(
    "shaders/reduce_wide.comp",
    f"""groups = 245
    defines.TICKET = 32
    constants = {{ local_size_x = 128, COUNT = 1_000_001, ALL_GROUPS = 245 }}
    bind.quads = "values"
    buffers.values = {{ size = 4_000_016, {WORDS} }}
    buffers.total = {{}}
    buffers.Tally = {{ role = "scratch", fill = 0 }}""",
)
COPY = Subject(
    "shaders/memcpy.comp",
    f"""invocations = 257
    constants.local_size_x = 64
    push.size = 4099
    buffers.source = {{ count = 258, {WORDS} }}
    buffers.target.count = 258""",
)
SHARED = Subject(
    "shaders/memory_shared.comp",
    f"""groups = 8
    constants.local_size_x = 128
    push = {{ rounds = 3, stride = 7 }}
    buffers.source = {{ count = 512, {WORDS} }}
    buffers.results.count = 1024""",
)
INSTANCES = Subject(
    "shaders/instances.comp",
    """invocations = 1000
    constants = { local_size_x = 128, STAGED = true }
    push = { first = 0, count = 1000, time = 1.5 }
    buffers.source = { count = 2000, random = [1, 2] }
    buffers.records.count = 6000""",
)
TILED = Subject(
    "shaders/gemm_tiled.comp",
    f"""groups = 4
    defines.INT8 = 1
    constants = {{ local_size_x = 64, M = 35, N = 41, QUADS = 5, BLOCK_ROWS = 32, BLOCK_COLUMNS = 32 }}
    buffers.a = {{ count = 175, {WORDS} }}
    buffers.b = {{ count = 205, {WORDS} }}
    buffers.c.count = 1435""",
)
REGISTERS = Subject(
    "shaders/gemm_registers.comp",
    f"""groups = 2
    defines.INT8 = 1
    constants = {{ local_size_x = 128, M = 35, N = 41, QUADS = 9, BLOCK_ROWS = 32, TILE = 4, DEPTH = 4 }}
    buffers.a = {{ count = 315, {WORDS} }}
    buffers.b = {{ count = 369, {WORDS} }}
    buffers.c.count = 1435""",
)
GEMV = Subject(
    "shaders/gemv.comp",
    """groups = 3
    defines.BITS = 4
    constants = { local_size_x = 16, ROWS = 5, COLUMNS = 768, BAND = 2 }
    buffers.words.file = "data"
    buffers.x = { count = 192, random = [1, 2] }
    buffers.y.count = 5""",
    data=b"".join(struct.pack("<e", 2 + at % 3) + random.Random(at).randbytes(16) for at in range(120)),
)
IDCT = Subject(
    "shaders/idct_lanes.comp", command="idct -w 136 --height 72 --spv idct_lanes.comp --variant spv"
)
SAXPY = Subject("examples/saxpy/saxpy.comp", command="run saxpy.toml")
MATMUL = Subject("examples/matmul/matmul.comp", command="run matmul.toml --variant TILE=16")
SUM = Subject("examples/two-pass/sum.comp", command="run sum.toml --variant local_size_x=128")

MUTANTS = [
    Mutant(TREE, "barrier();", ""),
    Mutant(TREE, "index < count", "index <= count"),
    Mutant(TREE, "index < count", "index + 1u < count"),
    Mutant(TREE, "live > 1u", "live > 2u"),
    Mutant(TREE, "lane + stride < live", "lane + stride + 1u < live"),
    Mutant(TREE, "if (lane == 0u) sums", "if (lane == 0u && group_index() != 39u) sums"),
    Mutant(TREE, "sums[group_index()] =", "sums[group_index() + 1u] ="),
    Mutant(WIDE, "barrier();", ""),
    Mutant(WIDE, "barrier();", "", 1),
    Mutant(WIDE, "atomicAdd(group_sum, sum);", "group_sum += sum;", 1),
    Mutant(WIDE, "atomicAdd(running_sum, sum);", "running_sum += sum;"),
    Mutant(WIDE, "atomicAdd(arrived, 1u) + 1u", "++arrived"),
    Mutant(WIDE, "index < COUNT", "index <= COUNT"),
    Mutant(WIDE, "load < LOADS", "load < LOADS - 1u"),
    Mutant(WIDE, "total = atomicExchange", "total += atomicExchange"),
    Mutant(WIDE, "total = atomicExchange(running_sum, 0u);", "atomicMax(total, running_sum);"),
    Mutant(WIDE, "total = atomicExchange(running_sum, 0u);", "atomicAnd(total, running_sum);"),
    Mutant(COPY, "index < size / 16u", "index <= size / 16u"),
    Mutant(COPY, "target[index] = merged;", ""),
    Mutant(COPY, "target[index] = source[index];", "target[index].xyz = source[index].xyz;"),
    Mutant(COPY, "target[index] = source[index];", "target[index] |= source[index];"),
    Mutant(COPY, "uvec4 merged = target[index];", "uvec4 merged = uvec4(0u);"),
    Mutant(SHARED, "barrier();", ""),
    Mutant(SHARED, "round < rounds", "round <= rounds"),
    Mutant(SHARED, "load < 32u", "load < 31u"),
    Mutant(
        SHARED, "results[invocation_index()] =", "if (local > 0u) results[invocation_index()] ="
    ),
    Mutant(INSTANCES, "barrier();", ""),
    Mutant(INSTANCES, "index < count", "index + 1u < count"),
    Mutant(INSTANCES, "quad < QUADS * count", "quad + 1u < QUADS * count"),
    Mutant(INSTANCES, "part < QUADS", "part < QUADS - 1u"),
    Mutant(TILED, "barrier();", ""),
    Mutant(TILED, "barrier();", "", 1),
    Mutant(TILED, "first + place < QUADS", "first + place + 1u < QUADS"),
    Mutant(TILED, "corner.y + j * SIDE + x", "corner.y + (j ^ 1) * SIDE + x"),
    Mutant(REGISTERS, "barrier();", ""),
    Mutant(REGISTERS, "quad >= QUADS", "quad > QUADS"),
    Mutant(REGISTERS, "slice + 1u < SLICES)", "slice < SLICES)"),
    Mutant(REGISTERS, "corner.y + column_at(line)", "corner.y + line"),
    Mutant(GEMV, "barrier();", ""),
    Mutant(GEMV, "scaled_dot(weights, scale,", "scaled_dot(weights, 1.0,"),
    Mutant(GEMV, "band_at + start / 2u", "band_at + start / 18u * 9u"),
    Mutant(GEMV, "+ row >= ROWS", "+ row > ROWS"),
    Mutant(IDCT, "barrier();", ""),
    Mutant(IDCT, "barrier();", "", 1),
    Mutant(IDCT, "block < block_count", "block + 1u < block_count"),
    Mutant(IDCT, "pixels[at] = add", "if (lane != 7u) pixels[at] = add"),
    Mutant(SAXPY, "i < n / 4", "i < n / 4 - 1"),
    Mutant(SAXPY, "y[i] = fma(vec4(a), x[i], y[i])", "y[i].xyz = fma(vec4(a), x[i], y[i]).xyz"),
    Mutant(SAXPY, "x[i], y[i]", "x[i], y[i ^ 1]"),
    Mutant(MATMUL, "barrier();", ""),
    Mutant(MATMUL, "barrier();", "", 1),
    Mutant(MATMUL, "k < TILE", "k < TILE - 1"),
    Mutant(MATMUL, "start + x < n", "start + x + 1 < n"),
    Mutant(MATMUL, "row < n && column < n) c", "row < n && column <= n) c"),
    Mutant(MATMUL, "row < n && column < n) c", "row + 1 < n && column < n) c"),
    Mutant(MATMUL, "column] = sum", "column] += sum"),
    Mutant(SUM, "barrier();", ""),
    Mutant(SUM, "at < end", "at <= end"),
    Mutant(SUM, "width > 0", "width > 1"),
    Mutant(SUM, "if (lane == 0) sums", "if (lane == 0 && gl_WorkGroupID.x != 7) sums"),
]
SUBJECTS = list(dict.fromkeys(mutant.subject for mutant in MUTANTS))


def lay_out(subject: Subject, folder: Path, mutant: Mutant | None = None) -> list[str]:
    """Writes the files into `folder`, and gives the arguments that run them there."""
    original = ROOT / subject.shader
    shutil.copytree(original.parent, folder, dirs_exist_ok=True)
    if subject.manifest:
        # vkbench refuses a reference that is the very same code.
        (folder / "reference.comp").write_text(f"{original.read_text()}shared uint unused;\n")
        launch = [line for line in subject.manifest.splitlines() if "bind." in line]
        (folder / "kernel.toml").write_text(
            f'version = 1\nshader = "{original.name}"\n{subject.manifest}\n'
            '[reference]\nshader = "reference.comp"\n' + "\n".join(launch)
        )
    if subject.data:
        (folder / "data").write_bytes(subject.data)
    if subject is MATMUL:  # Quicker, and still no multiple of the tile
        manifest = folder / "matmul.toml"
        manifest.write_text(manifest.read_text().replace("n = 200", "n = 72"))
    if mutant:
        parts = original.read_text().split(mutant.old)
        before, after = parts[: mutant.occurrence + 1], parts[mutant.occurrence + 1 :]
        assert after, f"{mutant.name} does not apply"
        text = mutant.old.join(before) + mutant.new + mutant.old.join(after)
        (folder / original.name).write_text(text)
    return [*subject.command.split(), "--verify-only"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vkbench", type=Path, default=ROOT / "build" / "vkbench")
    parser.add_argument("--max-time", default="0.5s", help="a longer one checks more runs")
    options = parser.parse_args()
    caught = 0
    for mutant in MUTANTS:
        with tempfile.TemporaryDirectory() as folder:
            arguments = lay_out(mutant.subject, Path(folder), mutant)
            done = subprocess.run(
                [
                    options.vkbench.resolve(),
                    *arguments,
                    "--max-time",
                    options.max_time,
                    "--format",
                    "json",
                ],
                cwd=folder,
                capture_output=True,
                text=True,
            )
        if not done.stdout:
            raise SystemExit(f"{mutant.name}: {done.stderr}")
        (result,) = json.loads(done.stdout)["results"]
        check = result.get("check", {})
        caught += result["status"] in ("mismatch", "unsafe")
        print(
            f"{result['status']:9}{check.get('wrong_runs', 0):4}/{check.get('runs', 0):<5}{mutant.name}"
        )
    print(f"{caught} of {len(MUTANTS)} caught")


if __name__ == "__main__":
    main()
