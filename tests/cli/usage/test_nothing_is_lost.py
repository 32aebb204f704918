"""No slip on the command line costs a file, and no kill leaves anything behind."""

import os
import select
import subprocess
from time import monotonic, sleep

import pytest
from kernels import COPY, MANIFEST, PLAIN, project
from results import SAMPLE
from support import Vkbench

QUICK = ["launch", "-V", "--variant", "fence"]
SWAPPED = "y[i ^ 1] = x[i ^ 1];"


@pytest.mark.parametrize("name", ["clip.ivf", "notes.json", "README"])
def test_json_replaces_only_a_result_or_an_empty_file(vkbench: Vkbench, name: str) -> None:
    file = vkbench.folder / name
    file.write_text('{"mine": 1}')
    done = vkbench(*QUICK, "--json", name)
    assert done.code == 2 and "not a result file" in done.err and file.read_text() == '{"mine": 1}'
    for content in ("", SAMPLE.read_text()):
        file.write_text(content)
        assert vkbench(*QUICK, "--json", name).code == 0 and "launch/fence" in file.read_text()


@pytest.mark.parametrize(
    "format, ending",
    [("html", "html"), ("table", "txt"), ("json", "json"), ("csv", "CSV"), ("markdown", "md")]
    + [("junit", "xml"), ("gbench", "json"), ("gha", "json")],
)
def test_a_report_replaces_only_a_file_with_its_ending(vkbench: Vkbench, format: str, ending: str) -> None:
    for name, code in ((f"old.{ending}", 0), ("k.toml", 2)):
        (vkbench.folder / name).write_text("version = 1")
        assert vkbench("report", SAMPLE, "--format", format, "-o", name).code == code
        assert ((vkbench.folder / name).read_text() == "version = 1") == (code == 2)


def test_a_run_that_measured_nothing_leaves_the_old_file(vkbench: Vkbench) -> None:
    (vkbench.folder / "old.json").write_text(SAMPLE.read_text())
    copy = ["memcpy", "--variant", "device-shader", "--size", "4K", "--json", "old.json"]
    for fault, code in (("ctrl-c-at-start", 130), ("lost", 3)):
        done = vkbench(*copy, env={**vkbench.fault(fault, 1), "VKBENCH_FAULT_ON": "push-constants"})
        assert done.code == code and "is left as it was" in done.err
        assert (vkbench.folder / "old.json").read_text() == SAMPLE.read_text()


def test_a_dump_replaces_links_and_does_not_follow_them(vkbench: Vkbench) -> None:
    dump = vkbench.folder / "dump"
    dump.mkdir()
    (vkbench.folder / "mine.txt").write_text("mine")
    (dump / "run_kernel_kernel.0.input.bin").symlink_to("../mine.txt")
    (dump / "run_kernel_kernel.1.output.bin").symlink_to("../new.txt")
    os.mkfifo(dump / "run_kernel_kernel.1.expected.bin")
    reader = os.open(dump / "run_kernel_kernel.1.expected.bin", os.O_RDONLY | os.O_NONBLOCK)
    done = vkbench("run", project(vkbench, SWAPPED, MANIFEST + PLAIN), "-V", "--dump", dump)
    os.close(reader)
    assert done.code == 0 and [file.lstat().st_size for file in dump.iterdir()] == [400] * 3
    assert (vkbench.folder / "mine.txt").read_text() == "mine"
    assert not (vkbench.folder / "new.txt").exists()


def test_a_line_break_in_a_name_is_escaped(vkbench: Vkbench) -> None:
    named = 'name = "a\\nb\\u0000c"\n' + MANIFEST + PLAIN
    done = vkbench("run", project(vkbench, "y[i] = 0;", named), "-V", "--dump", "dump")
    assert "error: run/a\\x0ab\\x00c/kernel: output 'y' differs" in done.err
    assert len(list((vkbench.folder / "dump").glob("run_a\\x0ab\\x00c_kernel.*.bin"))) == 2
    done = vkbench("run", project(vkbench, COPY, '"x\\ny" = 1\n' + MANIFEST + PLAIN))
    assert "'x\\x0ay' is not a key" in done.err


def test_a_kill_ends_a_reference_script_and_removes_its_folder(vkbench: Vkbench) -> None:
    temporary = vkbench.folder / "tmp"
    temporary.mkdir()
    os.mkfifo(vkbench.folder / "alive")
    alive = os.open(vkbench.folder / "alive", os.O_RDONLY | os.O_NONBLOCK)
    script = '[reference]\ncommand = ["sh", "-c", "(echo up; sleep 60) > alive; true"]\n'
    manifest = project(vkbench, COPY, MANIFEST + script)
    with subprocess.Popen(
        vkbench.command("run", manifest, "--allow-commands", "--timeout", "300s"),
        cwd=vkbench.folder,
        env=vkbench.environment({"TMPDIR": str(temporary)}),
    ) as process:
        assert select.select([alive], [], [], 60)[0] and os.read(alive, 9) == b"up\n"
        assert os.listdir(temporary)
        process.kill()
    # The script's child holds the other end of this pipe for as long as it lives.
    assert select.select([alive], [], [], 20)[0] and os.read(alive, 9) == b""
    os.close(alive)
    deadline = monotonic() + 20
    while os.listdir(temporary) and monotonic() < deadline:
        sleep(0.05)
    assert not os.listdir(temporary)
