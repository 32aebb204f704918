"""Reports go by each result's role and axes, and never by what it is called."""

import re
import shutil

import pytest
from results import save
from support import ROOT, Json, Vkbench

QUICK = ("--iters", 1, "--warmup", 0)


def page_of(vkbench: Vkbench, run: Json) -> str:
    done = vkbench("report", save(vkbench, "run.json", run), "--format", "html")
    assert done.code == 0, done.err
    return done.out


def table_of(vkbench: Vkbench, run: Json) -> str:
    return vkbench("report", save(vkbench, "run.json", run)).out


def curves_of(page: str) -> list[str]:
    return re.findall(r'<polyline[^>]* points="([^"]*)"', page)


@pytest.mark.repeat
def test_a_size_sweep_of_a_users_kernel_gets_a_chart(vkbench: Vkbench) -> None:
    manifest = shutil.copytree(ROOT / "examples" / "matmul", vkbench.folder / "m") / "matmul.toml"
    swept, edits = re.subn(r"(?m)^n = .*", "n = [32, 64, 96]", manifest.read_text())
    assert edits == 1
    manifest.write_text(swept)
    run = vkbench.json("run", manifest, "--variant", "TILE=8,TILE=16", *QUICK).json
    # Each variant's throughput and time, through three sizes.
    assert [len(curve.split()) for curve in curves_of(page_of(vkbench, run))] == [3] * 4


@pytest.mark.parametrize("counts", ["1000", "1000,2000"])
def test_reduce_is_set_against_scalar_at_every_size(vkbench: Vkbench, counts: str) -> None:
    done = vkbench("reduce", "--count", counts, "--variant", "tuned,scalar", "--details", *QUICK)
    assert done.out.count("speed/scalar") == len(counts.split(","))


def test_idct_has_a_fairer_baseline_than_scalar(vkbench: Vkbench) -> None:
    done = vkbench("idct", "-w", 64, "--height", 64, "--variant", "tuned,scalar", "--details", *QUICK)
    assert "over one core (R)" in done.out and "speed/scalar" not in done.out


@pytest.mark.parametrize(
    "command",
    [
        "memory --size 16K,32K --variant read,latency,shared",
        "memcpy --size 4K,8K",
        "reduce --count 100,200 --workgroup-size 32,64 --variant tuned,scalar,threads",
        "idct -w 16,32 --height 8 --threads 1,2 --concurrent --variant tuned,transfer,threads",
        "instances --count 10,20 --time 2 --variant direct,scalar,vector",
    ],
)
def test_names_can_stand_in_for_roles_and_roles_need_no_names(
    vkbench: Vkbench, command: str
) -> None:
    run = vkbench.json(*command.split(), *QUICK).json
    page, table = page_of(vkbench, run), table_of(vkbench, run)
    assert curves_of(page)

    def with_results(results: list[Json]) -> Json:
        return {**run, "results": results}

    old = with_results(
        [{key: each[key] for key in each.keys() - {"role", "axes"}} for each in run["results"]]
    )
    assert (page_of(vkbench, old), table_of(vkbench, old)) == (page, table)
    inferred = vkbench.json("report", save(vkbench, "old.json", old)).results
    assert [each["role"] for each in inferred] == [each["role"] for each in run["results"]]

    names = ("name", "probe", "label", "variant")
    backwards = [
        {**each, **{key: each.get(key, "")[::-1] for key in names}} for each in run["results"]
    ]
    assert curves_of(page_of(vkbench, with_results(backwards))) == curves_of(page)
