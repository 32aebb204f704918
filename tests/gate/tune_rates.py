#!/usr/bin/env python3
"""Holds `vkbench tune`, on several seeds, against a run that tries every combination."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass


@dataclass
class Outcome:
    seconds: float
    tried: int
    winner: str
    median_ns: float

    def __str__(self) -> str:
        best = f"{self.median_ns / 1000:.1f} µs with {self.winner}"
        return f"{self.tried} tried in {self.seconds:.1f} s; {best}"


def tune(command: list[str]) -> Outcome:
    # With a driver's cache of compiled shaders, each search would be quicker than the one before.
    with tempfile.TemporaryDirectory() as cache:
        caches = {"__GL_SHADER_DISK_CACHE_PATH": cache, "MESA_SHADER_CACHE_DIR": cache}
        start = time.monotonic()
        done = subprocess.run(
            [*command, "--format", "json"], capture_output=True, env={**os.environ, **caches}
        )
        seconds = time.monotonic() - start
    assert done.returncode == 0, done.stderr.decode()
    run = json.loads(done.stdout)
    (search,) = run["searches"]
    (winner,) = (result for result in run["results"] if result["variant"] == search["winner"])
    return Outcome(seconds, search["tried"], search["winner"], winner["time"]["median_ns"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("vkbench")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="of tune, for one size")
    options = parser.parse_args()
    command = [options.vkbench, "tune", *options.arguments]
    whole = tune([*command, "--exhaustive"])
    print(f"exhaustive: {whole}", flush=True)
    for seed in range(1, options.seeds + 1):
        found = tune([*command, "--seed", str(seed)])
        slower = found.median_ns / whole.median_ns - 1
        share = found.seconds / whole.seconds
        print(f"seed {seed}: {found}; {slower:+.1%}, in {share:.0%} of the time", flush=True)


if __name__ == "__main__":
    main()
