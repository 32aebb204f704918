"""`vkbench tune PROBE` searches a built-in kernel's settings, and the probe takes them as options."""

import json
import shlex
import subprocess

import pytest
from support import Vkbench, strict_json, unwrapped

BRIEFLY = ("--max-time", "20ms")
# A small job for each probe, and lists that leave two combinations.
SEARCHES = {
    "reduce": "--count 5000 --workgroup-size 64,128 --loads 3",
    "scan": "--count 5000 --workgroup-size 64 --loads 1,3 --subgroup-size 1",
    "sort": "--count 999 --pairs --workgroup-size 128 --keys-each 1,2 --window 1 --subgroup-size 1",
    "idct": "--width 64 --height 24 --shader pairs,columns --workgroup-size 32",
    "gemm": "--shape 9x70x5 --type fp32 --block-rows 64 --block-columns 64 --workgroup-size 256 --depth 4 --band 1,2",
    "gemv": "--shape 9x64 --type q4_0 --workgroup-size 16 --rows-each 1,3 --subgroup-size 1",
}


@pytest.mark.heavy
@pytest.mark.parametrize("probe", SEARCHES)
def test_the_printed_command_runs_the_winner(vkbench: Vkbench, probe: str) -> None:
    done = vkbench.json("tune", probe, *SEARCHES[probe].split(), *BRIEFLY)
    (search,) = done.json["searches"]
    assert (done.code, search["tried"], search["dropouts"], search["first"]) == (0, 3, [], "default")
    (winner,) = (row for row in done.results if row["variant"] == search["winner"])

    (line,) = search["lines"]
    program, *command = shlex.split(line)
    assert (program, command[0]) == ("vkbench", probe)
    (row,) = vkbench.passing(*command, "--variant", "tuned", "--verify-only", *BRIEFLY).results
    assert all(row[key] == winner[key] for key in ("params", "note", "output_crc32"))


def test_settings_shape_the_tuned_rows_and_no_others(vkbench: Vkbench) -> None:
    shapes = ["--workgroup-size", "32,64", "--loads", "2", "--variant", "multipass,tuned,transfer"]
    done = vkbench.passing("scan", "--count", 999, *shapes, "--verify-only", *BRIEFLY)
    names = [row["name"].removeprefix("scan/999/") for row in done.results]
    assert names == ["multipass", *(f"wg{size}/loads2/{row}" for size in (32, 64) for row in ("tuned", "transfer"))]
    assert [row["note"].partition(",")[0] for row in done.results[1::2]] == ["32 x 8 values", "64 x 8 values"]


def test_a_wrong_shape_is_never_ranked_and_an_unfit_one_never_tried(vkbench: Vkbench) -> None:
    command = vkbench.command("tune", "shaped", *BRIEFLY, "--format", "json")
    command[command.index(str(vkbench.build / "vkbench"))] = f"{vkbench.build}/tests/probe/example_probe"
    done = subprocess.run(command, env=vkbench.environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    searches = strict_json(done.stdout)["searches"]
    assert [search["label"] for search in searches] == ["1000", "3000"]
    for search in searches:
        assert search["tried"] == 4 and search["winner"] in ("default", "wg20", "wg100")
        assert [(each["fate"], each["variant"]) for each in search["dropouts"]] == [("wrong", "wg48")]


def test_the_table_ends_with_a_command_that_a_shell_takes(vkbench: Vkbench) -> None:
    name = "it's a $file"
    (vkbench.folder / name).write_bytes(bytes(range(256)) * 20)
    done = vkbench("tune", *BRIEFLY, "reduce", "--input", name, "--workgroup-size", 64, "--loads", 1)
    heading, line = done.out.splitlines()[-2:]
    assert heading == "# For 1280/file, this runs the best:"
    assert shlex.split(line)[:2] == ["vkbench", "reduce"] and shlex.split(line).count(name) == 1
    assert "default" in done.out and "first listed" not in unwrapped(done.out)


def test_a_search_goes_on_only_with_the_same_options(vkbench: Vkbench) -> None:
    search = ["tune", "reduce", *SEARCHES["reduce"].split(), "--resume", "saved", *BRIEFLY]
    for _ in range(2):
        assert vkbench(*search).code == 0
        lines = map(json.loads, (vkbench.folder / "saved").read_text().splitlines())
        assert sum("combination" in line for line in lines) == 3
    changed = vkbench(*search, "--loads", 4)
    assert changed.code == 2 and "an option of the probe has changed" in changed.err


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("tune --set n=1 sort", "`tune sort` does not take --set"),
        ("tune kernel.toml sort", "`tune sort` does not take a file"),
        ("tune sort --threads 2", "see `vkbench tune sort --help`"),
        ("tune launch", "`launch` has no settings to tune; name a manifest, or one of idct, reduce"),
        ("tune sort --keys-each 33", "--keys-each: '33' is over the limit of 32"),
        ("tune sort --workgroup-size 4096", "no combination of the settings can run 2^16/uniform"),
        ("sort --keys-each 1,2,3,4,5,6,7,8,9 --window 1,2,3,4,5,6,7,8 --subgroup-size 1,2,4,8", "over 256"),
    ],
)
def test_misuse_is_refused_with_the_cause(vkbench: Vkbench, arguments: str, message: str) -> None:
    done = vkbench(*arguments.split())
    assert done.code == 2 and message in unwrapped(done.err)
