"""Each export is read back by a parser that is not ours."""

import csv
import io
import json
import subprocess
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from results import HOSTILE, SAMPLE, TUNED, case, hostile, sample, save, scaled, with_status
from support import Json, Vkbench

FORMATS = pytest.mark.parametrize("form", ["table", "csv", "markdown", "junit", "gbench", "gha"])


def export(vkbench: Vkbench, run: Json, form: str) -> str:
    done = vkbench("report", save(vkbench, "run.json", run), "--format", form)
    assert done.code == 0, done.err
    return done.out


def csv_rows(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(text), strict=True))


@FORMATS
def test_a_run_prints_what_its_file_does(vkbench: Vkbench, form: str) -> None:
    run = vkbench("reduce", "--count", 999, "--iters", 3, "--format", form, "--json", "run.json")
    assert run.code == 0 and "tuned" in run.out
    assert vkbench("report", "run.json", "--format", form).out == run.out


@FORMATS
def test_software_and_unverified_are_always_said(vkbench: Vkbench, form: str) -> None:
    frank, plain = export(vkbench, hostile(), form), export(vkbench, sample(), form)
    for words in ("software, not a GPU", "unverified"):
        assert words in frank and words not in plain
    assert "\x1b" not in frank


@pytest.mark.parametrize("form", ["table", "csv", "markdown", "junit", "gbench", "gha", "html"])
def test_a_copy_names_the_memory_at_each_end(vkbench: Vkbench, form: str) -> None:
    upload = ["memcpy", "--variant", "upload", "-i", "1", "--no-heat", "--json", "run.json"]
    (result,) = vkbench.json(*upload, env=vkbench.fault("discrete")).results
    assert [(end["name"], end["type"], end["heap"], end["properties"]) for end in result["memory"]] == [
        ("from", 1, 1, ["host-visible", "coherent"]),
        ("to", 0, 0, ["device-local"]),
    ]
    assert vkbench("report", "run.json", "--format", form, "-o", "out").code == 0
    text = (vkbench.folder / "out").read_text().replace("\\", "")
    assert "memory type 1 (host-visible, coherent) in heap 1" in text
    assert ("from type 1 to type 0" if form == "table" else "to memory type 0 (device-local)") in text


def test_csv(vkbench: Vkbench) -> None:
    run = sample()
    case(run).update(status="mismatch", reason='at 3, "here"')  # Its time must not get through
    rows = csv_rows(export(vkbench, run, "csv"))
    assert [row["name"] for row in rows] == [result["name"] for result in run["results"]]
    assert float(rows[0]["median_ns"]) == run["results"][0]["time"]["median_ns"]
    assert float(rows[0]["bytes_per_s"]) == run["results"][0]["throughput"]["bytes_per_s"]
    assert (rows[2]["median_ns"], rows[2]["reason"]) == ("", 'at 3, "here"')


def test_csv_holds_no_formula(vkbench: Vkbench) -> None:
    rows = csv_rows(export(vkbench, hostile(), "csv"))
    assert [row["device"] for row in rows] == ["'" + HOSTILE] * 3
    assert not any(cell.startswith("=") for row in rows for cell in row.values())


@pytest.mark.parametrize(
    "status, element, total",
    [
        ("mismatch", "failure", "failures"),
        ("error", "error", "errors"),
        ("skipped", "skipped", "skipped"),
    ],
)
def test_junit(vkbench: Vkbench, status: str, element: str, total: str) -> None:
    run = with_status(hostile(), status, HOSTILE + "\x01")
    suite = ElementTree.fromstring(export(vkbench, run, "junit"))[0]
    assert HOSTILE in suite.attrib["name"]
    assert (suite.get("tests"), suite.get(total)) == ("3", "1")
    first, _, last = suite.findall("testcase")
    assert (first.get("name"), float(first.attrib["time"])) == (HOSTILE, 183680e-9)
    assert float(suite.attrib["time"]) == pytest.approx(
        sum(float(each.attrib["time"]) for each in suite.findall("testcase"))
    )
    assert (last[0].tag, last[0].get("message")) == (element, f"{status}: {HOSTILE}\\x01")


def test_markdown_keeps_text_as_text(vkbench: Vkbench) -> None:
    run = hostile()
    run["results"][1]["note"] = note = "*a* `b` [c](d) \\ &amp; _e_"
    html = MarkdownIt().enable("table").render(export(vkbench, run, "markdown"))
    page = ElementTree.fromstring(f"<body>{html}</body>")
    assert HOSTILE in page.findtext("h3", "")
    rows = [[cell.text for cell in row] for row in page.findall("table")[-1].findall("tbody/tr")]
    assert rows[0][:3] == [HOSTILE, "ok", "184 µs"]
    assert rows[1][-1] == note


def test_gbench_has_a_row_for_each_kept_round(vkbench: Vkbench) -> None:
    run = with_status(hostile(), "mismatch")
    rounds = run["results"][0]["time"]["rounds"]
    rounds[0]["kept"] = False
    exported = json.loads(export(vkbench, run, "gbench"))
    assert exported["context"]["device"] == HOSTILE
    times = [row["real_time"] for row in exported["benchmarks"] if row["name"] == HOSTILE]
    assert times == [taken["median_ns"] for taken in rounds[1:]]
    assert TUNED not in {row["name"] for row in exported["benchmarks"]}


def test_google_benchmarks_compare_reads_gbench(vkbench: Vkbench) -> None:
    for name, factor in [("old.json", 1), ("new.json", 1.5)]:
        (vkbench.folder / name).write_text(export(vkbench, scaled(sample(), factor), "gbench"))
    tool = ["/usr/bin/python3", "/usr/share/benchmark/compare.py", "--no-color"]
    printed = subprocess.check_output(
        [*tool, "benchmarks", "old.json", "new.json"], cwd=vkbench.folder, text=True
    )
    rows = [line.split() for line in printed.splitlines()]
    assert [row[1] for row in rows if row[:1] == [TUNED]] == ["+0.5000"] * 10
    assert any(row[:1] == [TUNED + "_pvalue"] for row in rows)


def test_gha(vkbench: Vkbench) -> None:
    run = with_status(hostile(), "error")
    rows = json.loads(export(vkbench, run, "gha"))
    assert [(row["name"], row["value"], row["unit"]) for row in rows] == [
        (result["name"], result["time"]["median_ns"], "ns") for result in run["results"][:2]
    ]


def test_a_sweep_gets_bars_in_proportion(vkbench: Vkbench) -> None:
    run = sample()
    assert "█" not in export(vkbench, run, "table")
    smaller = dict(case(run), name="reduce/2^20/tuned", label="2^20")
    smaller["throughput"] = {"bytes_per_s": case(run)["throughput"]["bytes_per_s"] / 4}
    run["results"].append(smaller)
    lines = export(vkbench, run, "table").splitlines()
    assert [line.count("█") for line in lines if "█" in line] == [10, 2]


def test_report_overwrites_no_result_file_and_merges_none(vkbench: Vkbench) -> None:
    file = save(vkbench, "run.json", sample())
    assert vkbench("report", file, "-o", "./run.json").code == 2
    assert json.loads((vkbench.folder / file).read_text()) == sample()
    assert "-o report.html" in vkbench("report", file, SAMPLE, "--format", "gha").err


@pytest.mark.parametrize("status, element", [("mismatch", "failure"), ("error", "error")])
def test_junit_has_the_reason_as_text_for_gitlab(vkbench: Vkbench, status: str, element: str) -> None:
    suite = ElementTree.fromstring(export(vkbench, with_status(sample(), status, HOSTILE), "junit"))
    (failure,) = suite.iter(element)
    assert failure.text == failure.attrib["message"] and HOSTILE in failure.attrib["message"]
