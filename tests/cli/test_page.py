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
from results import HOSTILE, SAMPLE, hostile, sample, save, scaled, with_status
from support import Json, Vkbench

# Loads each page in frames of each width and colour scheme, and writes down what they show.
VIEWER = """<pre></pre><script>
function look(frame) {
  const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
  const style = element => frame.contentWindow.getComputedStyle(element);
  const texts = selector => all(selector).map(element => element.textContent.trim());
  const folded = page.body.innerText;
  all("details").forEach(details => details.open = true);
  return {
    folded, headings: texts("h2"), captions: texts("figcaption"),
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    background: style(page.body).backgroundColor,
    colours: all("h1, .tally, .tag, small, td, a").map(element => style(element).color),
    active: all("script, img, link, iframe, [src], [href]:not([href^='#'])").length,
    bars: all(".bar i").map(bar => bar.offsetWidth),
    histograms: all(".spread path").filter(path => path.getBBox().height > 0).length,
    curves: all("polyline").map(line => [...line.points].map(point => [point.x, point.y])),
    canaries: all(".dots circle").length,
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
    pages = {
        "one": [SAMPLE],
        "history": [SAMPLE, save(vkbench, "slower.json", slower)],
        "sweep": [save(vkbench, "sweep.json", swept())],
        "fleet": [Path("sweep.json")] * 9,
        "hostile": [save(vkbench, "<script>.json", hostile())] * 2,
    }
    for name, files in pages.items():
        assert vkbench("report", *files, "-o", f"{name}.html").code == 0
    return browse(vkbench.folder, list(pages))


def luminance(colour: str) -> float:
    red, green, blue = (((int(part) / 255 + 0.055) / 1.055) ** 2.4 for part in re.findall(r"\d+", colour))
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def test_verdicts_come_first_and_then_the_figures(seen: Json) -> None:
    page = seen["one light"]
    assert page["headings"] == ["Verdicts", "reduce", "Clock canary", "Set-up"]
    assert all(words in page["folded"] for words in ("3 ok", "64.4 µs", "4167 GB/s"))
    assert page["bars"][0] / page["bars"][2] == pytest.approx(1461 / 4167, abs=0.01)
    assert (page["histograms"], page["canaries"]) == (3, 30)


def test_runs_stand_side_by_side_and_a_wrong_answer_has_no_bar(seen: Json) -> None:
    page = seen["history light"]
    assert len(page["bars"]) == 5
    assert "slower reduce/2^26/multipass 1.20x" in page["folded"]
    assert page["folded"].index("byte 3 differs") < page["folded"].index("184 µs")
    assert len(seen["fleet light"]["curves"]) == 9


def test_a_sweep_is_drawn_on_log_axes(seen: Json) -> None:
    page = seen["sweep light"]
    assert page["captions"][:2] == ["Throughput", "Time"]
    (x0, y0), (x1, y1), (x2, y2) = page["curves"][0]
    assert x1 - x0 == pytest.approx(x2 - x1, abs=0.2) and x1 > x0
    assert y1 - y0 == pytest.approx(y2 - y1, abs=0.2) and y1 < y0


def test_text_stays_text(seen: Json) -> None:
    folded = seen["hostile light"]["folded"]
    assert all(words in folded for words in (HOSTILE, "software, not a GPU", "unverified"))


def test_every_view_is_self_contained_legible_and_fits(seen: Json) -> None:
    for name, page in seen.items():
        assert (page["active"], page["overflow"]) == (0, 0), name
        background = luminance(page["background"])
        assert (background < 0.1) == name.endswith("dark"), name
        for colour in set(page["colours"]):
            darker, lighter = sorted((background, luminance(colour)))
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5, (name, colour)
