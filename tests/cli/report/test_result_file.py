"""The result file keeps to its schema, and the reader takes what people do to it."""

import copy
import json
import random
import re
import subprocess
from pathlib import Path
from typing import Any, Iterator

import jsonschema  # type: ignore[import]
import pytest
from results import SAMPLE, SCHEMA, SEARCH_SAMPLE, TUNED, case, closed, lost_in, sample, save, unpack, with_status
from support import DATA, Finished, Json, Vkbench


def small_sample() -> Json:
    run = sample()
    for result in run["results"]:
        del result["time"]["samples_ns"][4:], result["time"]["rounds"][3:]
    return run


def read(vkbench: Vkbench, content: bytes, form: str = "json") -> Finished:
    (vkbench.folder / "in.json").write_bytes(content)
    return vkbench("report", "in.json", "--format", form)


def places(value: Any) -> Iterator[tuple[Any, Any]]:
    """Every container and key in a document."""
    if isinstance(value, (dict, list)):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def resaved(value: Any, chance: random.Random) -> Any:
    """With keys reordered and added, and whole numbers respelt."""
    if isinstance(value, list):
        return [resaved(member, chance) for member in value]
    if isinstance(value, dict):
        items = [(key, resaved(member, chance)) for key, member in value.items()]
        items.append(("unknown", chance.choice([None, [[1]], {"name": '[{\\"é'}])))
        return dict(chance.sample(items, len(items)))
    if type(value) in (int, float) and value == int(value):
        return chance.choice([int, float])(value)
    return value


@pytest.mark.repeat
def test_a_real_run_keeps_to_the_schema_and_reads_back_whole(vkbench: Vkbench) -> None:
    done = vkbench("all", "--iters", 1, "--warmup", 0, "--shader-stats", "--json", "run.json")
    assert done.code == 0, done.err
    run = json.loads((vkbench.folder / "run.json").read_text())
    jsonschema.validate(run, closed(SCHEMA))
    assert vkbench.json("report", "run.json").json == run
    assert vkbench("report", "run.json").out == done.out


def test_the_schema_allows_no_time_for_a_wrong_answer() -> None:
    run = with_status(small_sample(), "mismatch")
    jsonschema.validate(run, SCHEMA)
    case(run)["time"] = {"median_ns": 1}
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(run, SCHEMA)


def test_the_sample_of_each_schema_opens(vkbench: Vkbench) -> None:
    for version in range(1, SCHEMA["properties"]["schema"]["const"] + 1):
        assert vkbench("report", DATA / "results" / f"schema-{version}.json").code == 0
    run = vkbench.json("report", SAMPLE).json
    assert run["device"]["name"] == "NVIDIA H200"
    assert case(run)["time"]["median_ns"] == 64416
    assert not lost_in(case(run)["time"], case(sample())["time"])


def test_a_sample_with_roles_and_axes_opens_whole(vkbench: Vkbench) -> None:
    path = DATA / "results" / "schema-1-roles.json"
    saved = json.loads(path.read_text())
    assert {result["role"] for result in saved["results"]} > {"kernel", "scalar-baseline"}
    assert not lost_in(vkbench.json("report", path).json, saved)


def test_a_sample_from_several_processes_opens_whole(vkbench: Vkbench) -> None:
    path = DATA / "results" / "schema-1-processes.json"
    saved = json.loads(path.read_text())
    assert {taken["process"] for taken in saved["results"][0]["time"]["rounds"]} == {0, 1}
    assert not lost_in(vkbench.json("report", path).json, saved)


def test_a_sample_of_a_search_opens_whole(vkbench: Vkbench) -> None:
    saved = json.loads(SEARCH_SAMPLE.read_text())
    assert saved["searches"][0]["tried"] == 217
    assert not lost_in(vkbench.json("report", SEARCH_SAMPLE).json, saved)


def test_a_sample_of_a_profile_opens_whole(vkbench: Vkbench) -> None:
    path = DATA / "results" / "schema-1-profile.json"
    run = json.loads(path.read_text())
    jsonschema.validate(run, closed(SCHEMA))
    assert vkbench.json("report", path).json == run


def test_names_are_split_where_the_parts_are_left_out(vkbench: Vkbench) -> None:
    results = [{"name": name, "status": "ok"} for name in ("idct/8x8/sparse/tuned", "launch/poll")]
    file = save(vkbench, "in.json", {"schema": 1, "device": {"name": "V3D"}, "results": results})
    assert [
        (result["probe"], result.get("label"), result["variant"])
        for result in vkbench.json("report", file).results
    ] == [("idct", "8x8/sparse", "tuned"), ("launch", None, "poll")]


def test_a_pipe_is_read(vkbench: Vkbench) -> None:
    command = vkbench.command("report", "/dev/stdin", "--format", "csv")
    assert TUNED.encode() in subprocess.check_output(command, input=SAMPLE.read_bytes())


def test_property_resaving_changes_nothing(vkbench: Vkbench) -> None:
    chance = random.Random(1)
    clean = read(vkbench, json.dumps(small_sample()).encode()).json
    for _ in range(25):
        text = json.dumps(
            resaved(small_sample(), chance),
            indent=chance.choice([None, 1, "\t"]),
            ensure_ascii=chance.random() < 0.5,
        )
        text = text.replace("\n", chance.choice(["\n", "\r\n"])) + chance.choice(["", "\r\n\r\n"])
        assert read(vkbench, text.encode(chance.choice(["utf-8", "utf-8-sig"]))).json == clean


def test_property_every_truncation_is_refused_as_one(vkbench: Vkbench) -> None:
    content = json.dumps(small_sample()).encode()
    for length in random.Random(2).sample(range(1, len(content)), 40):
        done = read(vkbench, content[:length])
        assert (done.code, done.out) == (2, "") and "truncated" in done.err, length


ODDITIES: list[object] = [None, True, "", "/", "\0", [], {}, 0, -1, 0.5, 1e-320, 1e30, 1e308, 2**64 - 1]


@pytest.mark.each
@pytest.mark.parametrize("name", ["vp9.json", "ab.json", "sort.json", SEARCH_SAMPLE])
def test_property_answers_are_drawn_soundly_from_damaged_values(vkbench: Vkbench, name: str | Path) -> None:
    chance = random.Random(4)
    unpack(vkbench, "h200-manual")
    whole = json.loads((vkbench.folder / name).read_text())
    for result in whole["results"]:
        del result["time"]["samples_ns"][1:], result["time"]["rounds"][3:]
    for _ in range(30):
        run = copy.deepcopy(whole)
        for part in ("verdicts", "results", "searches"):
            for container, key in chance.sample(list(places(run[part])), 1) if run.get(part) else []:
                container[key] = chance.choice(ODDITIES)
        done = read(vkbench, json.dumps(run).encode(), "table")
        assert done.code in (0, 2) and not re.search(r"\b(nan|inf)[x% ]", done.out), done.out + done.err


@pytest.mark.parametrize("number", [-1, 1e308])
def test_a_verdict_of_impossible_numbers_shows_none_of_them(vkbench: Vkbench, number: float) -> None:
    unpack(vkbench, "h200-manual")
    for name in ("vp9.json", "ab.json"):
        run = json.loads((vkbench.folder / name).read_text())
        for values in (verdict["values"] for verdict in run["verdicts"]):
            values.update({key: number for key, value in values.items() if isinstance(value, float)})
        done = read(vkbench, json.dumps(run).encode(), "table")
        assert done.code == 0 and not re.search(r"\b(nan|inf)| -1|\d{20}", done.out), done.out


def test_property_a_damaged_file_is_refused_or_shown_soundly(vkbench: Vkbench) -> None:
    chance = random.Random(3)
    good = save(vkbench, "good.json", small_sample())
    codes = set()
    for _ in range(80):
        run = small_sample()
        for container, key in chance.sample(list(places(run)), 2):
            container[key] = chance.choice(ODDITIES)
        page = read(vkbench, json.dumps(run).encode(), "html")
        codes.add(page.code)
        if page.code == 2:
            assert page.out == "" and "cannot read 'in.json'" in page.err
            continue
        assert not any(word in page.out for word in ("nan", '"inf', ":inf", ">inf"))
        assert vkbench("report", "in.json").code == 0
        compared = vkbench.json("compare", good, "in.json", "--across-devices")
        assert compared.json["passed"] == (compared.code == 0) and ": null" not in compared.out
    assert codes == {0, 2}


@pytest.mark.parametrize(
    "content, words",
    [
        (b"", "empty"),
        (b"name,median\n", "not JSON"),
        ('{"schema": 1}'.encode("utf-16"), "UTF-8"),
        (b'{\n"schema": NaN}', "line 2"),
        (b'{"schema": 1e999}', "too large"),
        (b'{"context": {}, "benchmarks": []}', "not a vkbench result file"),
        (b"[1]", "not a vkbench result file"),
        (b'{"schema": 2}', "use a newer one"),
        (b'{"schema": 1, "device": {"name": "x"}}', ".results must be present"),
        (b"[" * 1_000_000, "64 levels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(vkbench: Vkbench, content: bytes, words: str) -> None:
    done = read(vkbench, content)
    assert (done.code, done.out) == (2, "") and words in done.err and "in.json" in done.err


def test_refusals_say_where(vkbench: Vkbench) -> None:
    run = small_sample()
    for absurd in (-1, 1e308, "5"):
        case(run)["time"]["rounds"][1]["median_ns"] = absurd
        assert ".results[2].time.rounds[1].median_ns" in read(vkbench, json.dumps(run).encode()).err
    run = sample()
    run["results"].append(case(run))
    assert f"two results are named '{TUNED}'" in read(vkbench, json.dumps(run).encode()).err


def test_what_is_too_large_or_no_file_is_refused(vkbench: Vkbench) -> None:
    with open(vkbench.folder / "large.json", "wb") as large:
        large.truncate(2**40)
    for path, words in [
        ("large.json", "256 MiB"),
        ("/dev/zero", "256 MiB"),
        ("absent.json", "No such file"),
        (".", "directory"),
    ]:
        done = vkbench("report", path)
        assert done.code == 2 and words in done.err
    (vkbench.folder / "large.json").unlink()
