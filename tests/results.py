"""Result files to test with: a real one from a GPU, and edits of it."""

import json
import math
import tarfile
from pathlib import Path
from typing import Any, Iterator

from support import DATA, ROOT, Json, Vkbench, strict_json

SAMPLE = DATA / "results" / "schema-1.json"
SEARCH_SAMPLE = DATA / "results" / "schema-1-searches.json"
SCHEMA = json.loads((ROOT / "docs" / "result-file.schema.json").read_text())
TUNED = "reduce/2^26/tuned"
HOSTILE = '=1+1 <script> "x" | y'


def sample() -> Json:
    return strict_json(SAMPLE.read_text())


def unpack(vkbench: Vkbench, archive: str, folder: str = ".") -> list[Path]:
    """The real runs in one of the archives under tests/data/runs."""
    with tarfile.open(DATA / "runs" / f"{archive}.tar.xz") as runs:
        runs.extractall(vkbench.folder / folder)
    return sorted((vkbench.folder / folder).glob("*.json"))


def closed(schema: Any) -> Any:
    """The schema, refusing every key that it does not describe."""
    if not isinstance(schema, dict):
        return schema
    copy = {key: closed(value) for key, value in schema.items()}
    return {**copy, "additionalProperties": False} if "properties" in schema else copy


def case(run: Json, name: str = TUNED) -> Json:
    found: Json = next(result for result in run["results"] if result["name"] == name)
    return found


def scaled(value: Any, factor: float, canary: float = 1, key: str = "") -> Any:
    """A copy with every duration multiplied by `factor`, and the clock canary by `canary`."""
    if isinstance(value, dict):
        return {name: scaled(member, factor, canary, name) for name, member in value.items()}
    if isinstance(value, list):
        return [scaled(member, factor, canary, key) for member in value]
    if key.endswith("_ns"):
        return value * (canary if key.startswith("canary") else factor)
    return value


def nightlies(factors: list[float], model: Json | None = None) -> list[Json]:
    """A run a day, in which the tuned case takes each factor times as long."""
    runs = []
    for day, factor in enumerate(factors, 1):
        run = scaled(model or sample(), 1 + day % 3 / 1000)
        for result in run["results"]:
            del result["time"]["samples_ns"][4:]  # To keep the tests quick
        case(run).update(scaled(case(run), factor))
        runs.append({**run, "started": f"2026-03-{day:02}T02:00:00Z", "label": f"night-{day}"})
    return runs


def in_processes(run: Json, factors: list[float], canaries: list[float] | None = None) -> Json:
    """As if --processes had made it, with each process that many times slower."""
    pooled: Json = scaled(run, math.prod(factors) ** (1 / len(factors)))
    for result, model in zip(pooled["results"], run["results"]):
        result["time"]["rounds"] = [
            dict(taken, process=process)
            for process, factor in enumerate(factors)
            for taken in scaled(model["time"]["rounds"], factor, canaries[process] if canaries else 1)
        ]
    return pooled


def with_status(run: Json, status: str, reason: str = "because") -> Json:
    case(run).update(status=status, reason=reason)
    if status != "unverified":
        del case(run)["time"], case(run)["throughput"]
    return run


def hostile() -> Json:
    """A software device, with awkward text wherever a user or a driver can put it."""
    run = with_status(sample(), "unverified", HOSTILE)
    run["device"].update(name=HOSTILE, type="cpu", driver=HOSTILE + "\x1b[2J")
    run.update(command=[HOSTILE], started=HOSTILE, warnings=[HOSTILE], host={HOSTILE: HOSTILE})
    run["verdicts"] = [{"name": HOSTILE, "probe": HOSTILE, "text": HOSTILE}]
    first = run["results"][0]
    first.update({key: HOSTILE for key in ("name", "probe", "label", "variant", "note")})
    first.update(counters=[{"name": HOSTILE, "value": HOSTILE}], warnings=["a\r\nb"])
    first["throughput"] = {"items_per_s": 1e9, "item": HOSTILE}
    return run


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Each path with its value. A list also gives its length, so only objects may grow."""
    if isinstance(value, dict):
        yield path, "an object"
        for key, member in value.items():
            yield from leaves(member, f"{path}.{key}")
    elif isinstance(value, list):
        yield path, f"a list of {len(value)}"
        for index, member in enumerate(value):
            yield from leaves(member, f"{path}[{index}]")
    else:
        yield path, json.dumps(value)


def lost_in(now: Json, then: Json) -> set[tuple[str, str]]:
    """What a saved run held, and does not once it has been read and written again."""
    return set(leaves(then)) - set(leaves(now))


def save(vkbench: Vkbench, name: str, run: Json) -> Path:
    (vkbench.folder / name).write_text(json.dumps(run))
    return Path(name)
