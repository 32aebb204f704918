#!/usr/bin/env python3
"""Measures how often `vkbench compare` cries wolf, and how often it sees a real slowdown.

With a slowed build, the runs go slowed, plain, slowed, over and over, and each slowed run is judged
against the plain one beside it. Every run is also judged against the others of its own build.
"""

import argparse
import itertools
import json
import os
import shlex
import statistics
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Cases = list[dict[str, Any]]


@dataclass
class Judge:
    vkbench: Path
    threshold: str

    def __call__(self, old: Path, new: Path) -> dict[str, Any]:
        command = [str(self.vkbench), "compare", str(old), str(new), "--format", "json"]
        done = subprocess.run([*command, "--threshold", self.threshold], capture_output=True)
        verdicts: dict[str, Any] = json.loads(done.stdout)
        return verdicts


def take_runs(order: list[Path], benchmark: str, stem: Path) -> dict[Path, list[Path]]:
    """Each build's files. Those that are there already are kept, so that they can be judged again."""
    files: dict[Path, list[Path]] = {build: [] for build in order}
    for turn, build in enumerate(order):
        file = Path(f"{stem}-{turn:03}.json")
        files[build].append(file)
        if not file.exists():
            command = [str(build), *shlex.split(benchmark), "--json", str(file)]
            subprocess.run(command, check=True, capture_output=True)
            with open(f"{stem}.load", "a") as loads:
                print(os.getloadavg()[0], file=loads)
    return files


def tally(cases: Cases) -> str:
    counts = Counter(case["verdict"] for case in cases)
    return ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())


def print_false_alarms(judge: Judge, builds: list[list[Path]]) -> None:
    neighbours = [judge(*pair)["cases"] for runs in builds for pair in itertools.pairwise(runs)]
    wrong = sum(any(c["verdict"] in ("slower", "faster") for c in cases) for cases in neighbours)
    print(f"  consecutive pairs with a case called slower or faster: {wrong} of {len(neighbours)}")
    print(f"    their cases: {tally(sum(neighbours, []))}")
    passed = [judge(*pair)["passed"] for runs in builds for pair in itertools.permutations(runs, 2)]
    print(f"  ordered pairs that fail: {passed.count(False)} of {len(passed)}")


def print_catches(judge: Judge, plain: list[Path], slowed: list[Path]) -> None:
    tuned = [
        case
        for index, run in enumerate(slowed)
        for case in judge(plain[index // 2], run)["cases"]
        if case["name"].endswith("/tuned")
    ]
    ratios = [case["ratio"] for case in tuned]
    print(f"  slowed tuned: {tally(tuned)}, of {len(tuned)}")
    print(f"    its ratio: {statistics.median(ratios):.3f} ({min(ratios):.3f} to {max(ratios):.3f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plain", type=Path, help="a vkbench, which is also the judge")
    parser.add_argument("benchmark", help="with its options: 'reduce --processes 5'")
    parser.add_argument("--slowed", type=Path, help="a vkbench built with slowdown.patch")
    parser.add_argument("--runs", type=int, default=20, help="of the slowed build, or else the plain")
    parser.add_argument("--threshold", default="5%", help="for compare")
    parser.add_argument("--folder", type=Path, default=Path("build/rates"), help="for the runs")
    arguments = parser.parse_args()

    plain = arguments.plain.resolve()
    slowed = arguments.slowed and arguments.slowed.resolve()
    order = [slowed, plain, slowed] * (arguments.runs // 2) if slowed else [plain] * arguments.runs
    arguments.folder.mkdir(parents=True, exist_ok=True)
    stem = arguments.folder / "_".join(arguments.benchmark.replace("/", " ").split())
    stem = stem.with_name(stem.name + ("_slowed" if slowed else ""))
    files = take_runs(order, arguments.benchmark, stem)

    loads = [float(load) for load in Path(f"{stem}.load").read_text().split()]
    device = json.loads(files[plain][0].read_text())["device"]["name"]
    print(f"{arguments.benchmark} on {device}, load average {min(loads):.1f} to {max(loads):.1f}")
    judge = Judge(plain, arguments.threshold)
    print_false_alarms(judge, list(files.values()))
    if slowed:
        print_catches(judge, files[plain], files[slowed])


if __name__ == "__main__":
    main()
