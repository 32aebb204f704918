"""vp9 gives exact pixels for every kind of work in its built-in clip."""

import pytest
from support import Vkbench

KINDS = {
    "transforms": ["4x4", "8x8", "16x16", "32x32", "lossless"],
    "loop-filter": [f"{way}-{width}" for way in ("horizontal", "vertical") for width in (4, 8, 16)],
    "inter-prediction": ["copy", "across", "down", "both"],
}
COUNTS = {
    "transform_4": 3465,
    "transform_8": 673,
    "transform_16": 205,
    "transform_32": 43,
    "lossless": 144,
    "edges": 20751,
    "predictions": 10986,
    "frames": 21,
    "width": 256,
    "height": 144,
}


def test_every_kind_is_exact_and_all_the_work_is_replayed(vkbench: Vkbench) -> None:
    done = vkbench.passing("vp9", "--verify-only", "--by-kind")
    assert [(result["name"], result["status"]) for result in done.results] == [
        (f"vp9/built-in/{stage}/{kind}/{variant}", "ok")
        for stage, kinds in KINDS.items()
        for kind in kinds
        for variant in ("tuned", "libvpx")
    ]
    assert not any(result.get("warnings") for result in done.results)
    (blocks,) = done.json["verdicts"]
    # On x86, some of libvpx's loop filters call others, which must not count again.
    assert blocks["values"] == COUNTS
    items = [result["params"]["items"] for result in done.results if result["on"] == "gpu"]
    assert [*items[:5], sum(items[5:11]), sum(items[11:])] == list(COUNTS.values())[:7]


@pytest.mark.heavy
def test_work_that_is_repeated_to_a_size(vkbench: Vkbench) -> None:
    done = vkbench.passing("vp9", "--size", "7MiB", "--frames", 3, "--iters", 1)
    assert [result["status"] for result in done.results] == ["ok"] * 6
    for result in done.results:
        assert result["params"]["batches"] == 1
        rate, ns = result["throughput"]["bytes_per_s"], result["time"]["median_ns"]
        assert 7 <= rate * ns / 1e9 / 2**20 < 8.5
    assert [verdict["name"] for verdict in done.json["verdicts"]] == ["vp9/blocks", "vp9/time"]
