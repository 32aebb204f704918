"""The cache curves, and the roofline that is drawn from peak and memory."""

import re

import pytest
from support import ROOT, Json, Vkbench

STREAMS = ("read", "write", "copy", "triad")


def test_the_ladder_stops_at_16_mib_on_a_software_device(vkbench: Vkbench) -> None:
    done = vkbench.json("memory", "--variant", "latency", "--iters", 1)
    assert done.code == 0
    if done.json["device"]["type"] == "cpu":
        assert [result["params"]["size"] for result in done.results] == [
            2**power for power in range(14, 25)
        ]


def test_a_sweep_has_a_line_for_each_size(vkbench: Vkbench) -> None:
    done = vkbench("memory", "--size", "16K,32K", "--variant", "copy,latency", "--iters", 1)
    lines = [line.split() for line in done.out.splitlines()]
    at = lines.index(["working", "set", "copy", "latency"])
    assert [line[0] for line in lines[at + 1 : at + 3]] == ["16KiB", "32KiB"]


def test_a_size_must_be_a_multiple_of_16_kib(vkbench: Vkbench) -> None:
    done = vkbench("memory", "--size", "20K")
    assert done.code == 2 and "16384" in done.err


def least_times(kernel: Json, named: dict[str, Json], size: str) -> dict[str, tuple[float, str]]:
    def need(rate: str, ceiling: str) -> tuple[float, str]:
        share = kernel["throughput"][rate] / named[ceiling]["throughput"][rate]
        return share * kernel["time"]["median_ns"], ceiling

    return {
        "launch": (named["peak/dispatch"]["time"]["median_ns"], "peak/dispatch"),
        "arithmetic": need("operations_per_s", "peak/fp32"),
        "memory": min(need("bytes_per_s", f"memory/{size}/{stream}") for stream in STREAMS),
    }


def test_each_kernel_gets_the_tightest_ceiling_for_its_working_set(vkbench: Vkbench) -> None:
    done = vkbench.json(
        "heightfield", "--side", "1,256", "--variant", "one-pass,scalar", "--roofline", "-i", 1
    )
    assert done.code == 0
    named = {result["name"]: result for result in done.results}
    assert not any(result["variant"] in ("two-pass", "latency") for result in done.results)
    placed = {name for name, result in named.items() if "roofline" in result}
    assert placed == {"heightfield/1x1/one-pass", "heightfield/256x256/one-pass"}
    for name, size in zip(sorted(placed), ("16KiB", "1MiB")):
        kernel = named[name]
        bound, (least_ns, ceiling) = max(
            least_times(kernel, named, size).items(), key=lambda entry: entry[1]
        )
        assert kernel["roofline"] == {
            "bound": bound,
            "ceiling": ceiling,
            "least_ns": pytest.approx(least_ns),
            "share": pytest.approx(least_ns / kernel["time"]["median_ns"]),
        }


def test_a_kernel_of_images_gets_the_image_ceilings(vkbench: Vkbench) -> None:
    blur = ROOT / "examples" / "blur" / "blur.toml"
    done = vkbench.json("run", blur, "--roofline", "-i", 1)
    kernel = done.results[0]
    assert kernel["time"]["image_bytes"] == kernel["time"]["working_set_bytes"]
    measured = {result["name"] for result in done.results if result["role"] == "image-ceiling"}
    assert "roofline" in kernel and "memory/64KiB/image-sample" in measured


def test_image_rows_have_a_table_of_their_own(vkbench: Vkbench) -> None:
    done = vkbench("memory", "--size", "16K,32K", "--variant", "copy,image-load", "--iters", 1)
    headings = [line.split()[2:] for line in done.out.splitlines() if "working set" in line]
    assert headings == [["copy"], ["image-load"]]


def test_verifying_measures_no_ceilings(vkbench: Vkbench) -> None:
    done = vkbench.json("instances", "--count", 8, "--roofline", "-V")
    assert {result["probe"] for result in done.results} == {"instances"}


def test_the_page_draws_the_roofline_and_the_cache_curves(vkbench: Vkbench) -> None:
    vkbench("instances", "--count", 4096, "--roofline", "-i", 1, "--json", "roof.json")
    vkbench("memory", "--size", "16K,32K", "--variant", "latency", "-i", 1, "--json", "chase.json")
    assert vkbench("report", "roof.json", "chase.json", "-o", "page.html").code == 0
    page = (vkbench.folder / "page.html").read_text()
    figures = dict(re.findall(r"<figcaption>(.*?)</figcaption>(.*?)</figure>", page))
    for title in ("By arithmetic intensity in A", "By working set in A"):
        assert re.search(r"<title>instances/\S+: \d+% of the \w+ limit", figures[title])
    assert re.search(r"instances/\S+/staged</b>", page)
    assert "<title>memory/1MiB/triad: " in figures["Bandwidth in A"]
    assert figures["Latency"].count("<circle") == 2
