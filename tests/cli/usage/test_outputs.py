"""An output goes where it was sent, and never over something that the command was given."""

import os
import shutil
import signal
import subprocess

import pytest
from kernels import MANIFEST, PLAIN, project
from results import SAMPLE
from support import Vkbench, strict_json

QUICK = ["launch", "--variant", "fence", "-i", "1"]


@pytest.mark.parametrize(
    "command",
    [
        "run kernel.toml --json kernel.toml",
        "run --json kernel.toml other.toml",
        "run kernel.toml --json shared.h",
        "reduce --input d.bin --json d.bin",
        "reduce --input d.bin --json link",
        "reduce --input dump/reduce_4_file_tuned.1.output.bin --variant tuned -V --dump dump",
        "report -o run1.json run2.json",
        "report run1.json -o run1.json --format json",
    ],
)
def test_no_input_is_replaced(vkbench: Vkbench, command: str) -> None:
    folder = vkbench.folder
    project(vkbench, "y[i] = x[i] + 0;", MANIFEST + PLAIN, declarations='#include "shared.h"')
    shutil.copy(folder / "kernel.toml", folder / "other.toml")
    (folder / "shared.h").write_text("// Nothing\n")
    (folder / "dump").mkdir()
    for data in ("d.bin", "dump/reduce_4_file_tuned.1.output.bin"):
        (folder / data).write_bytes(bytes(range(16)))
    (folder / "link").symlink_to("d.bin")
    for saved in ("run1.json", "run2.json"):
        shutil.copy(SAMPLE, folder / saved)
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    assert vkbench(*command.split()).code == 2
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize("name, redirection", [("/dev/stdout", ">>"), ("/dev/fd/5", "5>>")])
def test_a_log_keeps_its_earlier_lines(vkbench: Vkbench, name: str, redirection: str) -> None:
    log = vkbench.folder / "log"
    log.write_text("earlier\n")
    command = vkbench.command("report", SAMPLE, "-o", name)
    subprocess.run(
        ["sh", "-c", f'"$@" {redirection} log', "sh", *command], cwd=vkbench.folder, check=True
    )
    assert log.read_text().lower().startswith("earlier\n<!doctype html>")


def test_a_dash_is_standard_output(vkbench: Vkbench) -> None:
    done = vkbench(*QUICK, "--json", "-")
    assert done.results[0]["name"] == "launch/fence" and "median" in done.err
    assert vkbench("report", SAMPLE, "-o", "-").out.lower().startswith("<!doctype html>")
    assert not list(vkbench.folder.iterdir())


def test_a_dangling_link_stays_a_link(vkbench: Vkbench) -> None:
    link = vkbench.folder / "latest.json"
    link.symlink_to("today.json")
    assert vkbench(*QUICK, "--json", link).code == 0
    assert link.is_symlink() and strict_json((vkbench.folder / "today.json").read_text())["results"]


def test_a_fifo_with_no_reader_holds_up_neither_the_table_nor_a_signal(vkbench: Vkbench) -> None:
    os.mkfifo(vkbench.folder / "fifo")
    command = vkbench.command(*QUICK, "--json", vkbench.folder / "fifo")
    with subprocess.Popen(command, env=vkbench.environment(), stdout=subprocess.PIPE) as process:
        assert process.stdout and any(line.startswith(b"1 ok") for line in process.stdout)
        process.terminate()
        assert process.wait(60) == -signal.SIGTERM
