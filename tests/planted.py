#!/usr/bin/env python3
"""Plants slowdowns in real runs of one unchanged build, and counts those that vkbench finds."""

import argparse
import itertools
import json
import random
import tempfile
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path

from results import save, scaled
from support import Json, Vkbench

Steps = dict[str, tuple[int, float]]  # For each case, the first run after its step, and the ratio


@dataclass
class Count:
    planted: int = 0
    found: int = 0
    others: int = 0  # Reports of a change where there is none


def medians_on_gpu_clock(run: Json) -> dict[str, float]:
    times = {result["name"]: result["time"] for result in run["results"] if "time" in result}
    return {name: time["median_ns"] for name, time in times.items() if time["clock"] == "device"}


def with_factors(run: Json, factors: dict[str, float]) -> Json:
    results = [scaled(result, factors.get(result["name"], 1)) for result in run["results"]]
    return {**run, "results": results}


def failing_pairs(vkbench: Vkbench, files: list[Path]) -> list[tuple[Path, ...]]:
    return [pair for pair in itertools.permutations(files, 2) if vkbench("compare", *pair).code]


def count_slowdowns(vkbench: Vkbench, runs: list[Json]) -> Count:
    """8% in each row of 15 µs or more that repeats to 1%, with each run against the one before."""
    medians = [medians_on_gpu_clock(run) for run in runs]
    series = {name: [each[name] for each in medians] for name in medians[0]}
    steady = {name for name, ns in series.items() if 15e3 <= min(ns) and max(ns) <= 1.01 * min(ns)}
    count = Count()
    for old, new in itertools.pairwise(runs):
        slowed = with_factors(new, dict.fromkeys(steady, 1.08))
        files = save(vkbench, "old.json", old), save(vkbench, "new.json", slowed)
        cases = vkbench.json("compare", *files).json["cases"]
        slower = {case["name"] for case in cases if case["verdict"] == "slower"}
        count.planted += len(steady)
        count.found += len(slower & steady)
        count.others += len(slower - steady)
    return count


def save_with_steps(vkbench: Vkbench, runs: list[Json], steps: Steps) -> list[Path]:
    return [
        save(
            vkbench,
            f"{index}.json",
            with_factors(run, {name: ratio for name, (at, ratio) in steps.items() if index >= at}),
        )
        for index, run in enumerate(runs)
    ]


def count_steps(vkbench: Vkbench, runs: list[Json], seeds: range) -> Count:
    """For each seed, a step of 10% up or down at any run, in half of the rows on the GPU's clock."""
    names = list(medians_on_gpu_clock(runs[0]))
    count = Count()
    for dice in map(random.Random, seeds):
        steps = {
            name: (dice.randrange(1, len(runs)), dice.choice([1.1, 0.9]))
            for name in dice.sample(names, len(names) // 2)
        }
        changes = vkbench.json("history", *save_with_steps(vkbench, runs, steps)).json["changes"]
        reported = {(each["name"], each["file"], each["ratio"] > 1) for each in changes}
        planted = {(name, f"{at}.json", ratio > 1) for name, (at, ratio) in steps.items()}
        count.planted += len(planted)
        count.found += len(reported & planted)
        count.others += len(reported - planted)
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds vkbench")
    parser.add_argument("files", type=Path, nargs="+", help="result files from a GPU")
    arguments = parser.parse_args()

    files = [file.resolve() for file in arguments.files]
    runs = sorted((json.loads(file.read_text()) for file in files), key=itemgetter("started"))
    with tempfile.TemporaryDirectory() as folder:
        vkbench = Vkbench(arguments.build.resolve(), Path(folder))
        pairs = len(files) * (len(files) - 1)
        print(f"ordered pairs that fail: {len(failing_pairs(vkbench, files))} of {pairs}")
        print("compare, 8% slowdowns:", count_slowdowns(vkbench, runs))
        print("history, 10% steps:", count_steps(vkbench, runs, range(10)))


if __name__ == "__main__":
    main()
