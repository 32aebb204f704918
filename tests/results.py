"""Result files to test with: a real one from a GPU, and edits of it."""

import json
from pathlib import Path
from typing import Any

from support import DATA, Json, Vkbench, strict_json

SAMPLE = DATA / "results" / "schema-1.json"
TUNED = "reduce/2^26/tuned"
HOSTILE = '=1+1 <script> "x" | y'


def sample() -> Json:
    return strict_json(SAMPLE.read_text())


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


def save(vkbench: Vkbench, name: str, run: Json) -> Path:
    (vkbench.folder / name).write_text(json.dumps(run))
    return Path(name)
