#!/usr/bin/env python3
"""Measures how often `vkbench compare` cries wolf, and how often it sees a real slowdown.

Every run is a fresh process, in the order slowed, plain, slowed, over and over. Each slowed run is
judged against the plain one beside it, and each run against the last of its own build.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

Cases = list[dict[str, Any]]
Pair = tuple[Path, Path]


def take_runs(builds: dict[str, Path], probe: str, trials: int, stem: Path) -> dict[str, list[Path]]:
    """Files that are there already are kept, so that old runs can be judged again."""
    files: dict[str, list[Path]] = {build: [] for build in builds}
    for build in ["slowed", "plain", "slowed"] * (trials // 2):
        file = Path(f"{stem}-{build}-{len(files[build]):02}.json")
        files[build].append(file)
        if not file.exists():
            command = [str(builds[build]), *shlex.split(probe), "--json", str(file)]
            subprocess.run(command, check=True, capture_output=True)
            with open(f"{stem}.load", "a") as loads:
                print(os.getloadavg()[0], file=loads)
    return files


def judge(vkbench: Path, pair: Pair) -> Cases:
    command = [str(vkbench), "compare", *map(str, pair), "--format", "json"]
    cases: Cases = json.loads(subprocess.run(command, capture_output=True).stdout)["cases"]
    return cases


def tally(cases: Cases) -> str:
    counts = Counter(case["verdict"] for case in cases)
    return ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())


def print_rates(vkbench: Path, files: dict[str, list[Path]]) -> None:
    alike = [judge(vkbench, pair) for runs in files.values() for pair in zip(runs, runs[1:])]
    alarms = sum(any(case["verdict"] == "slower" for case in cases) for cases in alike)
    print(f"  false alarms: {alarms} in {len(alike)} pairs (cases: {tally(sum(alike, []))})")

    tuned = [
        case
        for index, slowed in enumerate(files["slowed"])
        for case in judge(vkbench, (files["plain"][index // 2], slowed))
        if case["name"].endswith("/tuned")
    ]
    ratios = [case["ratio"] for case in tuned]
    print(f"  slowed tuned: {tally(tuned)}, of {len(tuned)}")
    print(f"  its ratio: {statistics.median(ratios):.3f} ({min(ratios):.3f} to {max(ratios):.3f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plain", type=Path, help="a vkbench, which is also the judge")
    parser.add_argument("slowed", type=Path, help="one built with slowdown.patch")
    parser.add_argument("probes", nargs="+", help="each with its options: 'reduce --count 2^26'")
    parser.add_argument("--trials", type=int, default=20, help="slowed runs of each probe")
    parser.add_argument("--folder", type=Path, default=Path("build/rates"), help="for the runs")
    arguments = parser.parse_args()

    builds = {"plain": arguments.plain.resolve(), "slowed": arguments.slowed.resolve()}
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for probe in arguments.probes:
        stem = arguments.folder / probe.split()[0]
        files = take_runs(builds, probe, arguments.trials, stem)
        loads = [float(load) for load in Path(f"{stem}.load").read_text().split()]
        device = json.loads(files["plain"][0].read_text())["device"]["name"]
        print(f"{probe} on {device}, load average {min(loads):.1f} to {max(loads):.1f}")
        print_rates(builds["plain"], files)


if __name__ == "__main__":
    main()
