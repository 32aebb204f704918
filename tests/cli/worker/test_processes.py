"""--processes: one run, made by several fresh processes."""

import json
import statistics
from collections import Counter

import pytest
from kernels import COPY as COPY_BODY
from kernels import MANIFEST, project
from support import Vkbench, end_to_end_ns

COPY = "memcpy", "--size", "4K", "--variant", "upload,device-shader"


def test_each_round_says_which_process_took_it(vkbench: Vkbench) -> None:
    done = vkbench.json(*COPY, "--processes", 3, "--iters", 11)
    assert done.code == 0 and done.json["options"]["processes"] == 3
    for result in done.results:
        time, samples = result["time"], Counter[int]()
        for taken in time["rounds"]:
            samples[taken["process"]] += taken["count"]
        assert samples == {0: 3, 1: 4, 2: 4}
        starts = [taken["start_ns"] for taken in time["rounds"]]
        assert starts == sorted(starts)
        assert time["count"] == len(time["samples_ns"]) == 11
        assert time["median_ns"] == statistics.median(time["samples_ns"])
    upload = done.variants["upload"]
    assert upload["throughput"]["bytes_per_s"] == pytest.approx(4096e9 / upload["time"]["median_ns"])


def test_the_processes_are_fresh(vkbench: Vkbench) -> None:
    """The loader tells of each instance that it makes."""

    def instances(processes: int) -> int:
        done = vkbench(*COPY, "-V", "--processes", processes, env={"VK_LOADER_DEBUG": "layer"})
        return done.err.count("vkCreateInstance layer callstack")

    assert instances(3) == 3 * instances(1) > 0


def test_verdicts_come_from_all_the_processes(vkbench: Vkbench) -> None:
    command = "idct -w 64 --height 64 --variant tuned,vector --processes 3 --iters 6"
    done = vkbench.json(*command.split())
    gpu, cpu = done.variants["tuned"], done.variants["vector"]
    expected = cpu["time"]["median_ns"] / end_to_end_ns(gpu)
    assert done.json["verdicts"][0]["values"]["r"] == pytest.approx(expected)


def test_a_wrong_case_gets_no_time_and_the_rest_go_on(vkbench: Vkbench) -> None:
    env = {**vkbench.fault("flip", 1), "VKBENCH_FAULT_ON": "push-constants"}
    done = vkbench.json(*COPY, "--processes", 2, "--iters", 2, env=env)
    wrong, right = done.variants["device-shader"], done.variants["upload"]
    assert (done.code, wrong["status"], "time" in wrong) == (1, "mismatch", False)
    assert {taken["process"] for taken in right["time"]["rounds"]} == {0, 1}


def test_the_label_is_saved_as_it_is(vkbench: Vkbench) -> None:
    vkbench(*COPY, "-V", "--label", 'v1.2 "é"', "--json", "run.json")
    assert json.loads((vkbench.folder / "run.json").read_text())["label"] == 'v1.2 "é"'


@pytest.mark.parametrize("count", ["0", "101", "many"])
def test_a_bad_count_is_refused(vkbench: Vkbench, count: str) -> None:
    done = vkbench(*COPY, "--processes", count)
    assert done.code == 2 and "--processes" in done.err


def test_every_process_runs_the_sources_as_they_were_first_read(vkbench: Vkbench) -> None:
    """The reference runs in each process, and there it spoils the manifest and the shader."""
    script = "cp $0/x.npy $0/y.npy; echo spoilt | tee kernel.toml > kernel.comp"
    reference = f'[reference]\ncommand = ["sh", "-c", "{script}"]\n'
    manifest = project(vkbench, COPY_BODY, MANIFEST + reference)
    done = vkbench.json("run", manifest, "--allow-commands", "--processes", 3, "--iters", 3)
    assert done.code == 0, done.err
    assert (vkbench.folder / "kernel.comp").read_text() == "spoilt\n"
    assert {taken["process"] for taken in done.results[0]["time"]["rounds"]} == {0, 1, 2}
