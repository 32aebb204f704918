"""scan and sort give the answers that Python does, at awkward counts and every subgroup size."""

import random
import struct
from itertools import accumulate

import pytest
from support import ROOT, Finished, Passing, Vkbench, crc, gpu_statuses

BRIEFLY = ["--verify-only", "--max-time", "0.1s"]
SHADERS = ["--allow-path", str(ROOT / "shaders")]


def packed(words: list[int]) -> bytes:
    return struct.pack(f"<{len(words)}I", *words)


def unpacked(data: bytes) -> list[int]:
    return [word for (word,) in struct.iter_unpack("<I", data)]


def answers(done: Finished) -> set[str]:
    """Of all the rows, on both processors."""
    assert {row["on"] for row in done.results} == {"gpu", "cpu"}
    return {row["output_crc32"] for row in done.results}


def test_scan_at_awkward_counts(at_each_subgroup_size: Passing) -> None:
    variants = ["--variant", "multipass,tuned"]
    done = at_each_subgroup_size("scan", *BRIEFLY, *variants, "--count", "1,4096,100003")
    assert gpu_statuses(done) == ["ok"] * 6


def test_scan_adds_up_the_tiles_that_never_post(at_each_subgroup_size: Passing) -> None:
    stalled = ["--variant", "tuned", "--count", 200002, "--stall", "2,37"]
    done = at_each_subgroup_size("scan", *BRIEFLY, *stalled)
    assert [(row["name"], row["status"]) for row in done.results] == [
        ("scan/200002/tuned", "ok"),
        ("scan/200002/stall2/tuned", "ok"),
        ("scan/200002/stall37/tuned", "ok"),
    ]


@pytest.mark.repeat
def test_scan_is_right_when_workgroups_outnumber_the_cores(vkbench: Vkbench) -> None:
    """The system then stops some of lavapipe's threads while others wait for their posts."""
    crowded = {"LP_NUM_THREADS": "16"}
    done = vkbench.passing("scan", "-V", "--variant", "tuned", "--count", "2^22", env=crowded)
    assert gpu_statuses(done) == ["ok"]


@pytest.mark.repeat
def test_a_scan_takes_nothing_from_the_run_before(vkbench: Vkbench) -> None:
    """The probe cannot show this, since its runs share an input and so an old post is right."""
    tiles, count = 64, 64 * 1024
    manifest = f"""
        version = 1
        shader = "{ROOT}/shaders/scan_single_pass.comp"
        groups = {tiles}
        [constants]
        local_size_x = 64
        COUNT = {count}
        ALL_TILES = {tiles}
        TAKES_TICKETS = false
        [buffers.board]
        count = {tiles}
        fill = 0
        role = "scratch"
    """
    for run in range(3):
        values = random.Random(run).choices(range(2**15), k=count)
        (vkbench.folder / f"values{run}").write_bytes(packed(values))
        (vkbench.folder / f"sums{run}").write_bytes(packed(list(accumulate(values))))
        manifest += f"""
            [buffers.values{run}]
            file = "values{run}"
            [buffers.sums{run}]
            expected = "sums{run}"
            [[dispatch]]
            bind = {{ values = "values{run}", sums = "sums{run}", Board = "board" }}
        """
    (vkbench.folder / "scans.toml").write_text(manifest)
    # Each thread starts part of the way along, where the posts before it are still the old ones.
    done = vkbench.passing("run", "scans.toml", *BRIEFLY, *SHADERS, env={"LP_NUM_THREADS": "4"})
    assert gpu_statuses(done) == ["ok"]


@pytest.mark.heavy
def test_scan_of_a_file(vkbench: Vkbench) -> None:
    values = random.Random(1).choices(range(2**32), k=9001)
    (vkbench.folder / "values").write_bytes(packed(values))
    done = vkbench.passing("scan", "--input", "values", "--iters", 3)
    assert answers(done) == {crc(packed([total % 2**32 for total in accumulate(values)]))}
    assert [verdict["name"] for verdict in done.json["verdicts"]] == ["scan/9001/file/offload"]


@pytest.mark.parametrize("pairs", [[], ["--pairs"]], ids=["keys", "pairs"])
def test_sort_is_right_past_a_whole_tile(at_each_subgroup_size: Passing, pairs: list[str]) -> None:
    options = ["--variant", "tuned", "--count", 9001, "--pattern", "uniform,few-distinct"]
    assert gpu_statuses(at_each_subgroup_size("sort", *BRIEFLY, *options, *pairs)) == ["ok"] * 2


@pytest.mark.parametrize("pairs", [[], ["--pairs"]], ids=["keys", "pairs"])
def test_sort_counts_the_tiles_that_never_post(at_each_subgroup_size: Passing, pairs: list[str]) -> None:
    stalled = ["--variant", "tuned", "--count", 20002, "--stall", "2,5", "--keys-each", 4, "--window", 3]
    assert gpu_statuses(at_each_subgroup_size("sort", *BRIEFLY, *stalled, *pairs)) == ["ok"] * 3


@pytest.mark.repeat
def test_sort_is_right_when_workgroups_outnumber_the_cores(vkbench: Vkbench) -> None:
    """At the larger count, each workgroup that counts the digits also takes several tiles."""
    options = ["--variant", "tuned", "--count", "1,2200001"]
    done = vkbench.passing("sort", *BRIEFLY, *options, env={"LP_NUM_THREADS": "16"})
    assert gpu_statuses(done) == ["ok"] * 2


@pytest.mark.repeat
@pytest.mark.parametrize("size, keys_each", [(256, 32), (128, 3), (384, 7)])
def test_sort_with_other_tiles(vkbench: Vkbench, size: int, keys_each: int) -> None:
    """The first is a discrete GPU's. In the others, an invocation looks after two digit values or none."""
    tile = f"--workgroup-size {size} --keys-each {keys_each} --subgroup-size 1 --window 4".split()
    done = vkbench.json("sort", "--pairs", "--count", 20001, "--variant", "tuned", *tile, *BRIEFLY)
    (row,) = done.results
    limits = done.json["device"]["limits"]
    fits = size <= limits["workgroup_invocations"] and 4 * size * keys_each < limits["shared_memory_bytes"]
    assert row["status"] == ("ok" if fits else "skipped")


@pytest.mark.heavy
def test_sort_of_a_file_is_stable(vkbench: Vkbench) -> None:
    # The highest key is also what fills out the last tile.
    keys = random.Random(2).choices([0, 1, 255, 256, 2**31, 2**32 - 256, 2**32 - 1], k=5003)
    (vkbench.folder / "keys").write_bytes(packed(keys))
    done = vkbench.passing("sort", "--input", "keys", "--pairs", "--iters", 3)
    indices = sorted(range(len(keys)), key=keys.__getitem__)
    assert answers(done) == {crc(packed(sorted(keys) + indices))}
    (verdict,) = done.json["verdicts"]
    assert verdict["name"] == "sort/5003/file/pairs/offload"
    assert "r_with_transfers" in verdict["values"]


def test_each_pattern_is_what_it_is_called(vkbench: Vkbench) -> None:
    def keys_and_sorted(pattern: str) -> tuple[list[int], list[int]]:
        options = ["--pattern", pattern, "--count", "999", "--variant", "vector", "--dump", pattern]
        vkbench.passing("sort", "--pairs", *BRIEFLY, *options)
        dumps = sorted((vkbench.folder / pattern).glob("*.output.bin"))
        ascending, indices = (unpacked(dump.read_bytes()) for dump in dumps)
        return [key for _, key in sorted(zip(indices, ascending))], ascending

    uniform, ascending = keys_and_sorted("uniform")
    assert len(set(uniform)) == 999 and uniform != ascending == sorted(uniform)
    assert keys_and_sorted("sorted")[0] == ascending
    assert keys_and_sorted("reversed")[0] == ascending[::-1]
    assert len(set(keys_and_sorted("few-distinct")[0])) == 16
