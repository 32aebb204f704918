"""The gate and the history, on real runs of unchanged code."""

import json

import pytest
from planted import count_slowdowns, count_steps, failing_pairs
from results import unpack
from support import DATA, Vkbench

pytestmark = pytest.mark.repeat
RUNS = DATA / "runs"


def test_no_pair_fails(vkbench: Vkbench) -> None:
    files = unpack(vkbench, "h200-all")
    assert len(files) == 5 and not failing_pairs(vkbench, files)
    assert not failing_pairs(vkbench, [RUNS / "lavapipe-old.json", RUNS / "lavapipe-new.json"])


def test_eight_per_cent_shows_in_every_steady_row(vkbench: Vkbench) -> None:
    runs = [json.loads(file.read_text()) for file in unpack(vkbench, "h200-all")]
    count = count_slowdowns(vkbench, runs)
    assert count.found == count.planted > 150 and count.others == 0


def test_history_finds_each_planted_step_and_no_other(vkbench: Vkbench) -> None:
    files = unpack(vkbench, "h100-all")
    assert vkbench.json("history", *files).json["changes"] == []
    count = count_steps(vkbench, [json.loads(file.read_text()) for file in files], range(1))
    assert count.found == count.planted > 30 and count.others == 0
