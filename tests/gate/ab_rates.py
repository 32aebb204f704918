#!/usr/bin/env python3
"""Counts how often `vkbench ab` is right about a kernel that is given a little more work."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

SHADER = """#version 450
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer X { uvec4 x[]; };
layout(binding = 1) writeonly buffer Y { uvec4 y[]; };

void main() {
  uint i = gl_GlobalInvocationID.x % COUNT;  // The extra invocations do some of the work again
  uvec4 value = x[i];
  for (uint step = 0; step < STEPS; ++step) value = value * 2654435761u ^ value >> 15;
  y[i] = value;
}
"""
MANIFEST = """version = 1
shader = "mix.comp"
invocations = {invocations}
defines = {{ COUNT = {count}, STEPS = {steps} }}
buffers.x = {{ size = {size}, random = [0, 1000000] }}
buffers.y = {{ size = {size} }}
reference = {{ shader = "mix.comp", invocations = {checked} }}
"""


def write_manifest(path: Path, count: int, steps: int, extra_percent: float) -> Path:
    invocations = round(count * (1 + extra_percent / 100))
    path.write_text(
        MANIFEST.format(
            invocations=invocations, checked=2 * count, count=count, steps=steps, size=16 * count
        )
    )
    return path


def report(vkbench: str, old: Path, new: Path, runs: int) -> str:
    ratios, seconds, pairs, old_ns = [], [], [], []
    slower = faster = failed = 0
    for _ in range(runs):
        start = time.monotonic()
        done = subprocess.run(
            [vkbench, "ab", old, new, "--format", "json"], capture_output=True, text=True
        )
        seconds.append(time.monotonic() - start)
        assert done.returncode in (0, 4), done.stderr
        run = json.loads(done.stdout)
        values = run["verdicts"][-1]["values"]
        ratios.append(values["ratio"])
        pairs.append(values["pairs"])
        old_ns.append(run["results"][0]["time"]["median_ns"])
        slower += values["differs"] and values["ratio"] > 1
        faster += values["differs"] and values["ratio"] < 1
        failed += done.returncode == 4
    return (
        f"{slower} slower, {faster} faster and {failed} failed of {runs}; "
        f"new/old {min(ratios):.4f} to {max(ratios):.4f}, median {statistics.median(ratios):.4f}; "
        f"old takes {statistics.median(old_ns) / 1000:.1f} µs; "
        f"{min(pairs)} to {max(pairs)} pairs; longest run {max(seconds):.1f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vkbench")
    parser.add_argument("--count", type=int, default=2**20, help="of 16-byte values")
    parser.add_argument("--steps", type=int, default=0, help="of arithmetic on each value")
    parser.add_argument("--extra", type=float, nargs="+", default=[0, 1], help="work, in percent")
    parser.add_argument("--runs", type=int, default=20)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "mix.comp").write_text(SHADER)
        old = write_manifest(folder / "old.toml", options.count, options.steps, 0)
        for extra in options.extra:
            new = write_manifest(folder / "new.toml", options.count, options.steps, extra)
            print(f"{extra:g}% more: {report(options.vkbench, old, new, options.runs)}", flush=True)


if __name__ == "__main__":
    main()
