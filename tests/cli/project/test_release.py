"""What worked in release 0.1 still works. Anything may be added, and nothing taken away."""

import lzma
import re

import pytest
from results import lost_in, save, scaled
from support import DATA, Json, Vkbench, strict_json, unwrapped

RELEASE = DATA / "release-0.1"
SAVED = ["idct", "memcpy", "memory", "reduce", "run", "threads"]


def sections(name: str) -> dict[str, list[str]]:
    """The lines under each "$" heading of a recorded file."""
    blocks = (block.strip().split("\n") for block in (RELEASE / name).read_text().split("\n$ ")[1:])
    return {heading: lines for heading, *lines in blocks}


OPTIONS = sections("options.txt")
COMMANDS = dict.fromkeys(" ".join(OPTIONS).split())
CASES = sections("cases.txt")
VERDICTS = sections("verdicts.txt")


@pytest.fixture(scope="module")
def in_data(request: pytest.FixtureRequest) -> Vkbench:
    """Runs where the recorded commands' paths start."""
    return Vkbench(request.config.getoption("--build").resolve(), DATA)


@pytest.fixture(scope="module")
def widest_lanes(in_data: Vkbench) -> int:
    (row,) = in_data.json("instances", "-V", "--count", 1, "--variant", "vector").results
    return int(row["params"]["lanes"])


def unpacked(name: str) -> str:
    return lzma.decompress((RELEASE / "results" / f"{name}.xz").read_bytes()).decode()


def old_file(vkbench: Vkbench, stem: str) -> str:
    (vkbench.folder / f"{stem}.json").write_text(unpacked(f"{stem}.json"), encoding="utf-8")
    return f"{stem}.json"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_still_offered(vkbench: Vkbench, command: str) -> None:
    done = vkbench("--help") if command == "vkbench" else vkbench(command, "--help")
    assert done.code == 0
    entries = re.findall(r"^  (-\S+)( \S)?(.*(?:\n {3,}.*)*)", done.out, re.MULTILINE)
    offered = {name: entry for entry in entries for name in entry[0].split(",")}
    headings = [heading for heading in OPTIONS if command in heading.split()]
    for line in (line for heading in headings for line in OPTIONS[heading]):
        names, _, takes = line.partition(" ")
        long_name = names.split(",")[-1]
        assert long_name in offered, line
        spellings, value, description = offered[long_name]
        assert set(names.split(",")) <= set(spellings.split(",")), line
        assert bool(value) == bool(takes), line
        if "|" in takes:
            assert set(takes.split("|")) <= set(re.findall(r"[\w-]+", description)), line


@pytest.mark.parametrize(
    "code, command, fault",
    [
        (0, "--version", ""),
        (0, "devices", ""),
        (0, "generate man", ""),
        (0, "generate bash", ""),
        (0, "compare reduce.json reduce.json", ""),
        (1, "memcpy --size 4K --variant device-shader", "flip"),
        (2, "memcpy --no-such-option", ""),
        (2, "memcpy --size 0", ""),
        (2, "report absent.json", ""),
        (2, "run absent.toml", ""),
        (3, "launch --require-gpu", ""),
        (3, "reduce --count 9 --variant tuned --workgroup-size 4096", ""),
        (3, "memcpy --size 4K --variant device-shader", "lost"),
        (4, "compare reduce.json slower.json", ""),
        (4, "compare reduce.json fewer.json", ""),
        (130, "memcpy --size 4K --variant device-shader", "ctrl-c"),
    ],
)
def test_exit_codes(vkbench: Vkbench, code: int, command: str, fault: str) -> None:
    run = strict_json(unpacked(old_file(vkbench, "reduce")))
    save(vkbench, "slower.json", scaled(run, 10))
    save(vkbench, "fewer.json", {**run, "results": run["results"][1:]})
    env = {**vkbench.fault(fault, 1), "VKBENCH_FAULT_ON": "push-constants"} if fault else {}
    done = vkbench(*command.split(), env=env)
    assert done.code == code, done.err


def is_beyond_this_host(row: Json, device: Json, widest_lanes: int) -> bool:
    if row["probe"] == "peak" and row["variant"] == "fp16":
        return "shaderFloat16" not in device["features"]  # lavapipe needs F16C for it
    return bool(row["params"].get("lanes", 0) > widest_lanes)


@pytest.mark.repeat
@pytest.mark.parametrize("command", CASES)
def test_cases_keep_their_names_and_outputs(
    in_data: Vkbench, widest_lanes: int, command: str
) -> None:
    done = in_data.json(*command.split(), "--verify-only", "--timeout", "300s")
    assert done.code == 0, done.err
    rows = {row["name"]: row for row in done.results}
    # At the CPU's full width, the row is called `vector`.
    absent = {f"lanes{lanes}" for lanes in (4, 8) if lanes >= widest_lanes}
    device = done.json["device"]
    for line in CASES[command]:
        start, processor, crc, variants = line.split("  ")
        for name in (start + variant for variant in variants.split() if variant not in absent):
            assert name in rows
            row = rows[name]
            assert row["on"] == processor, name
            if crc != "-" and not is_beyond_this_host(row, device, widest_lanes):
                assert (row["status"], row.get("output_crc32")) == ("ok", crc), name


@pytest.mark.parametrize("command", VERDICTS)
def test_verdicts_keep_their_names_and_keys(in_data: Vkbench, command: str) -> None:
    done = in_data.json(*command.split(), "--iters", 3, "--warmup", 0)
    assert done.code == 0, done.err
    values = {verdict["name"]: verdict["values"] for verdict in done.json["verdicts"]}
    for line in VERDICTS[command]:
        name, keys = line.split("  ")
        assert name in values
        assert set(keys.split()) <= values[name].keys(), name


def in_any_unit(word: str) -> str:
    """A figure's first three digits, scaled as by a prefix: 0.125 GB/s and 125 MB/s are alike."""

    def scaled(figure: re.Match[str]) -> str:
        digits, power = f"{float(figure[0]):.2e}".split("e")
        return f"{digits}e{int(power) % 3}"

    return re.sub(r" [kMGT]?(?=\w+/s)", " ", re.sub(r"(?<![\w/^=])\d+\.?\d*", scaled, unwrapped(word)))


def words_lost(then: str, now: str, pattern: str) -> set[str]:
    """A later release may lay a table or a page out anew, but must show all that it showed."""
    found = set(map(in_any_unit, re.findall(pattern, then)))
    assert found
    now = re.sub(r"(?s)GREEN\s+from.*?below", "", now)  # The legend names every band
    return found - set(map(in_any_unit, re.findall(pattern, now)))


@pytest.mark.parametrize("stem", SAVED)
def test_an_old_file_gives_a_table_with_the_same_rows(vkbench: Vkbench, stem: str) -> None:
    done = vkbench("report", old_file(vkbench, stem), "--details")
    assert done.code == 0, done.err
    then = (RELEASE / "results" / f"{stem}.txt").read_text(encoding="utf-8")
    if stem == "threads":  # The release drew sizes and thread counts as one sweep
        then = re.sub(r"\n  sweep\n(?:.+\n)+", "", then)
    row = r"(?m)^  (\S+) +ok"
    assert re.findall(row, then) == re.findall(row, done.out)
    assert not words_lost(then, done.out, r"\d+\.?\d*|GREEN|YELLOW|ORANGE|RED|AVX")


@pytest.mark.parametrize("stem", SAVED)
def test_an_old_file_gives_a_page_with_the_same_figures(vkbench: Vkbench, stem: str) -> None:
    done = vkbench("report", old_file(vkbench, stem), "--format", "html")
    assert done.code == 0, done.err
    then = re.sub(r"<text.*?</text>", "", unpacked(f"{stem}.html"))  # The axes' ticks
    assert not words_lost(then, done.out, r"<title>.*?</title>|[\d.]+ (?:[nµm]s|\w*(?:B|op)/s)")
    assert done.out.count("<polyline") >= then.count("<polyline")


@pytest.mark.parametrize("stem", SAVED)
def test_an_old_file_is_read_whole(vkbench: Vkbench, stem: str) -> None:
    done = vkbench.json("report", old_file(vkbench, stem))
    assert done.code == 0, done.err
    assert not lost_in(done.json, strict_json(unpacked(f"{stem}.json")))
