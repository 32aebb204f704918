"""The report page, as headless Chromium lays it out."""

import copy
import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from results import (
    HOSTILE,
    SAMPLE,
    SEARCH_SAMPLE,
    TUNED,
    hostile,
    nightlies,
    sample,
    save,
    scaled,
    unpack,
    with_status,
)
from support import DATA, Json, Vkbench

# Loads each page in frames of each width and colour scheme, and writes down what they show.
VIEWER = """<pre></pre><script>
function collisions(svg) {
  const boxes = [...svg.querySelectorAll("text")].map(text => [text.textContent, text.getBBox()]);
  const meet = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width &&
                         a.y < b.y + b.height - 1 && b.y < a.y + a.height - 1;
  return boxes.filter(([, box], at) => box.x < -1 || box.x + box.width > 441 ||
    boxes.slice(at + 1).some(([, other]) => meet(box, other))).map(([text]) => text);
}
function brokenNumbers(page) {
  const broken = [], range = page.createRange();
  const walk = page.createTreeWalker(page.body, NodeFilter.SHOW_TEXT);
  while (walk.nextNode())
    for (const number of walk.currentNode.data.matchAll(/[0-9]{2,}/g)) {
      range.setStart(walk.currentNode, number.index);
      range.setEnd(walk.currentNode, number.index + number[0].length);
      if (range.getClientRects().length > 1) broken.push(walk.currentNode.data);
    }
  return broken;
}
function look(frame) {
  const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
  const style = element => frame.contentWindow.getComputedStyle(element);
  const texts = selector => all(selector).map(element => element.textContent.trim());
  const folded = page.body.innerText, height = page.body.offsetHeight;
  const opening = page.querySelector("details[open] > .cards h3");
  const first = opening && [opening.textContent, opening.getBoundingClientRect().bottom];
  all("details").forEach(details => details.open = true);
  return {
    folded, height, first, answers: texts(".card h3"),
    undrawn: all(".legend .unmarked").filter(item => ![...item.closest("figure").querySelectorAll("g")].some(
      line => line.getAttribute("class") == item.className && line.getBBox().width > 0)).length,
    headings: texts("h2"), captions: texts("figcaption"),
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    background: style(page.body).backgroundColor,
    colours: all("h1, h3, .tally, .tag, small, td").map(element => style(element).color),
    active: all("script, img, link, iframe, [src], [href]:not([href^='#'])").length,
    bars: all(".bar i").map(bar => bar.offsetWidth),
    histograms: all(".spread path").filter(path => path.getBBox().height > 0).length,
    curves: all("polyline").map(line => [...line.points].map(point => [point.x, point.y])),
    ranking: all(".ranking li").map(item => [item.querySelector(".work").textContent, item.querySelector("i").offsetWidth]),
    timeline: all(".timeline path").map(path => path.getBBox().y),
    canaries: all(".dots circle").length,
    tallies: all(".tally").map(tally => [tally.textContent, tally.classList.contains("good")]),
    shares: texts(".shares li"), legends: texts(".legend li"), labels: texts("svg text"),
    strokes: all("polyline").map(line => [style(line).stroke, style(line).strokeDasharray]),
    rows: Object.fromEntries(all(".cases tbody tr").map(row =>
      [row.cells[0].textContent, [row.innerText, row.querySelector(".bar i")?.offsetWidth ?? 0]])),
    collisions: all("figure svg").flatMap(collisions), broken: brokenNumbers(page),
  };
}
onload = () => document.querySelector("pre").textContent = JSON.stringify(
  Object.fromEntries([...document.querySelectorAll("iframe")].map(f => [f.name, look(f)])));
</script>"""
VIEWS = {
    "light": "width:1200px;color-scheme:light",
    "dark": "width:1200px;color-scheme:dark",
    "phone": "width:360px;color-scheme:light",
}


def swept() -> Json:
    """Three sizes, each four times the last in data and in throughput."""
    run = sample()
    model = run["results"].pop()
    run["results"] = []
    for power in (20, 22, 24):
        result = copy.deepcopy(model)
        result.update(name=f"reduce/2^{power}/tuned", label=f"2^{power}")
        result["time"]["working_set_bytes"] = 2**power
        result["throughput"]["bytes_per_s"] = 2**power * 1e4
        run["results"].append(result)
    return run


def crowded() -> Json:
    """Twelve variants with long names, of which the last four are on the CPU."""
    run = swept()
    run["results"] = [
        dict(scaled(result, 1.2**index), name=f"{result['name']}/{variant}", variant=variant, on=on)
        for index, on in enumerate(["gpu"] * 8 + ["cpu"] * 4)
        for variant in [f"WORKGROUP=1024,TILE_WIDTH=1024,UNROLL={1000 + index}"]
        for result in run["results"]
    ]
    return run


def browse(folder: Path, pages: list[str]) -> Json:
    frames = "".join(
        f'<iframe name="{page} {view}" src="{page}.html" style="{style}"></iframe>'
        for page in pages
        for view, style in VIEWS.items()
    )
    (folder / "viewer.html").write_text(VIEWER + frames)
    command = ["chromium", "--headless", "--disable-gpu", "--no-first-run", "--disable-sync"]
    command += ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    command += ["--allow-file-access-from-files", f"--user-data-dir={folder / 'profile'}"]
    command += ["--no-sandbox"] if os.geteuid() == 0 else []
    command += ["--dump-dom", (folder / "viewer.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300).stdout
    seen: Json = json.loads(html.unescape(dom[dom.index("<pre>") + 5 : dom.index("</pre>")]))
    return seen


@pytest.fixture(scope="module")
def seen(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Json:
    if not shutil.which("chromium") and "CI" not in os.environ:
        pytest.skip("Chromium is not installed")
    vkbench = Vkbench(request.config.getoption("--build").resolve(), tmp_path_factory.mktemp("page"))
    slower = with_status(scaled(sample(), 1.2), "mismatch", "byte 3 differs")
    fewer = dict(sample(), results=sample()["results"][:2])
    fleet = [dict(swept(), device={"name": f"GPU {index}"}) for index in range(9)]
    nights = nightlies([1.0] * 3 + [0.6] * 5 + [0.75] * 4)
    h200 = unpack(vkbench, "h200-all", "h200")
    unpack(vkbench, "h200-manual", "manual")
    pages = {
        "one": [SAMPLE],
        "two": [SAMPLE, save(vkbench, "slower.json", slower)],
        "fewer": [SAMPLE, save(vkbench, "fewer.json", fewer)],
        "sweep": [save(vkbench, "sweep.json", swept())],
        "crowded": [save(vkbench, "crowded.json", crowded())],
        "fleet": [save(vkbench, f"gpu-{index}.json", run) for index, run in enumerate(fleet)],
        "nights": sorted(save(vkbench, f"{day}.json", run) for day, run in enumerate(nights, 1)),
        "tuned": [SEARCH_SAMPLE],
        "profile": [DATA / "results" / "schema-1-profile.json"],
        "all": h200[:1],
        "five": h200,
        "noisy": h200[:2],
        "vp9": [Path("manual/vp9.json")],
        "idct": [Path("manual/idct.json")],
        "ab": [Path("manual/ab.json")],
        "unsafe": [Path("manual/unsafe.json")],
        "hostile": [save(vkbench, "<script>.json", dict(hostile(), label=HOSTILE))] * 3,
    }
    for name, files in pages.items():
        # A page shows each path, so where its lines break would depend on where the tests are run.
        for file in filter(Path.is_absolute, files):
            shutil.copy(file, vkbench.folder / f"run-{file.name}")
        paths = [f"run-{file.name}" if file.is_absolute() else str(file) for file in files]
        assert vkbench("report", *paths, "-o", f"{name}.html").code == 0
    return browse(vkbench.folder, list(pages))


def luminance(colour: str) -> float:
    red, green, blue = (((int(part) / 255 + 0.055) / 1.055) ** 2.4 for part in re.findall(r"\d+", colour))
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def test_a_small_run_shows_its_rows_at_once(seen: Json) -> None:
    page = seen["one light"]
    assert page["headings"] == ["reduce, row by row", "Clock canary", "Set-up"]
    assert all(words in page["folded"] for words in ("3 ok", "64.4 µs", "4.17 TB/s"))
    assert page["bars"][0] / page["bars"][2] == pytest.approx(1461 / 4167, abs=0.01)
    assert (page["histograms"], page["canaries"]) == (3, 30)


@pytest.mark.parametrize(
    "name, answer",
    [
        ("all", "The device's limits"),
        ("idct", "Offloading idct 1920x1088/sparse pays if the data stays on the GPU"),
        ("vp9", "Offloading could add at most 56%"),
        ("ab", "The new shader against the old: slower"),
        ("tuned", "Best for sgemm/n=2048: 383 µs"),
        ("two", "B against A. Failed"),
        ("five", "No case got worse"),
        ("nights", "1 of 3 cases got worse"),
    ],
)
def test_a_page_opens_with_its_answer_and_folds_the_rest(seen: Json, name: str, answer: str) -> None:
    for view in VIEWS:
        headline, bottom = seen[f"{name} {view}"]["first"]
        assert headline.startswith(answer) and bottom < 500, view
    assert seen[f"{name} light"]["height"] < 2000


def test_a_failure_is_told_once(seen: Json) -> None:
    assert seen["unsafe light"]["folded"].count("reads element 4004") == 1


def test_inconclusive_is_explained_where_it_appears(seen: Json) -> None:
    page = seen["noisy light"]
    assert re.search("inconclusive: too noisy to tell.*--processes 5", page["folded"], re.S)
    unsure = [text for text, _ in page["rows"].values() if "inconclusive" in text]
    assert unsure and all("too noisy to tell" in text for text in unsure)


def test_a_profile_opens_with_its_ranking_and_its_timeline(seen: Json) -> None:
    page = seen["profile light"]
    assert page["headings"][0] == "Where the GPU's time went" and "unverified" in page["folded"]
    names, bars = zip(*page["ranking"][:10])
    assert names[0].startswith("mul_mat_vec_q4_0") and names[8:] == ("10 more kernels ", "copies ")
    assert bars[0] > bars[1] > bars[7]
    tops = page["timeline"]
    assert len(tops) == 10 and tops[:9] == sorted(tops[:9], reverse=True) and 0 <= tops[8] < 25


def test_runs_stand_side_by_side_and_a_wrong_answer_has_no_bar(seen: Json) -> None:
    page = seen["two light"]
    assert len(page["bars"]) == 5
    assert re.search(r"2 slower: .*reduce/2\^26/multipass\s+184 µs\s+22\d µs\s+1.20x", page["folded"], re.S)
    assert page["folded"].index("byte 3 differs") < page["folded"].index("184 µs")
    assert len(seen["fleet light"]["curves"]) == 9


def test_a_comparison_leads_and_every_row_has_its_verdict(seen: Json) -> None:
    assert re.search(r"slower 1.20x \(.*\) the time of A", seen["two light"]["rows"]["Bsubgroup"][0])
    page = seen["fewer light"]
    assert page["answers"][0].startswith("B against A. Failed: 1 missing")
    assert page["tallies"] == [["3 ok", True], ["2 ok", False]] and TUNED in page["folded"]


def test_many_runs_become_trends_in_order_of_time(seen: Json) -> None:
    page = seen["nights light"]
    assert page["headings"][0] == "History" and "12.json" in page["folded"]
    assert {"2026-03-01", "night-1", "1.25x time at night-9"} <= set(page["labels"])
    heights = [y for _, y in page["curves"][0]]
    assert len(heights) == 12 and heights[0] < heights[11] < heights[4]


def test_the_roofline_names_each_limit_and_each_mark(seen: Json) -> None:
    page = seen["all light"]
    assert page["shares"][0].startswith("memcpy/1MiB/device-shader88% of the launch limit")
    shares = [int(share) for item in page["shares"] for share in re.findall(r"(\d+)% of", item)]
    assert len(shares) == 13 and shares == sorted(shares, reverse=True)
    assert any(legend.startswith("launch limit") for legend in page["legends"])
    assert "5. idct/1920x1088/sparse/columns" in page["legends"] and "5" in page["labels"]


def test_bars_show_speed_and_rows_their_standing(seen: Json) -> None:
    rows = seen["all light"]["rows"]
    assert rows["fp16"][1] == pytest.approx(2 * rows["fp64"][1], abs=2) and rows["dispatch"][1] == 0
    assert "18.5 Top/s" in rows["two-pass"][0] and "best" in rows["two-pass"][0]
    assert "1.88x" in rows["one-pass"][0]


def test_twelve_lines_differ_and_the_cpus_are_dashed(seen: Json) -> None:
    strokes = seen["crowded light"]["strokes"][:12]
    assert len({colour for colour, _ in strokes}) == 12
    assert [dashes != "none" for _, dashes in strokes] == [False] * 8 + [True] * 4


def test_a_sweep_is_drawn_on_log_axes(seen: Json) -> None:
    page = seen["sweep light"]
    assert page["captions"][:2] == ["Throughput", "Time"]
    (x0, y0), (x1, y1), (x2, y2) = page["curves"][0]
    assert x1 - x0 == pytest.approx(x2 - x1, abs=0.2) and x1 > x0
    assert y1 - y0 == pytest.approx(y2 - y1, abs=0.2) and y1 < y0


def test_the_setting_that_matters_most_comes_first(seen: Json) -> None:
    page = seen["tuned light"]
    assert page["captions"][:2] == ["BN: up to 1.22x the time", "TM: up to 1.17x the time"]
    assert page["captions"][7] == "PAD: up to 1.00x the time"
    heights = [y for _, y in page["curves"][0]]
    assert len(heights) == 4 and heights == sorted(heights) and "BN = 256" in page["folded"]


def test_text_stays_text(seen: Json) -> None:
    folded = seen["hostile light"]["folded"]
    assert all(words in folded for words in (HOSTILE, "software, not a GPU", "unverified"))


def test_every_view_is_self_contained_legible_and_fits(seen: Json) -> None:
    for name, page in seen.items():
        assert (page["active"], page["overflow"], page["undrawn"]) == (0, 0, 0), name
        assert (page["collisions"], page["broken"]) == ([], []), name
        background = luminance(page["background"])
        assert (background < 0.1) == name.endswith("dark"), name
        for colour in set(page["colours"]):
            darker, lighter = sorted((background, luminance(colour)))
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5, (name, colour)
