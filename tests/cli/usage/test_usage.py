"""Help, bad input, and an unfriendly machine."""

import os
import pty
import shutil
import subprocess
from pathlib import Path

import pytest
from results import SAMPLE
from support import DATA, NO_DRIVER, Vkbench, strict_json

QUICK = ["reduce", "--count", "1000", "--variant", "tuned", "--iters", "2"]


def test_help_and_version_need_no_driver(vkbench: Vkbench) -> None:
    for arguments in ("", "--help", "idct --help"):
        done = vkbench(*arguments.split(), env=NO_DRIVER)
        assert done.code == 0
        assert "Examples:\n  vkbench " in done.out
        assert max(map(len, done.out.splitlines())) <= 80
    assert vkbench("--version").out.startswith("vkbench 0.")


@pytest.mark.parametrize(
    "command, cause",
    [
        ("lunch", "vkbench --help"),
        ("launch --size 1", "vkbench launch --help"),
        ("launch --variant pol", "wait-idle, fence, poll"),
        ("launch --iters 0", "from 1 to 1000000"),
        ("launch --max-time soon", "250ms"),
        ("launch --seed x", "0x2a"),
        ("launch --format yaml", "table"),
        ("memcpy --size 0", "the least is 1"),
        ("memcpy --size -4", "negative"),
        ("memcpy --size 1e30", "too large"),
        ("memcpy --size 5GiB", "limit of 4GiB"),
        ("memcpy --size 1MiB,", "not a size"),
        ("reduce --count 1,000,000", "1_000_000"),
        ("reduce --count 2^31", "over the limit"),
        ("reduce --input .", "directory"),
        ("reduce --input missing", "No such file"),
        ("scan --stall 3,1", "give 2 or more"),
        ("sort --count 2^31", "over the limit"),
        ("sort --pattern few", "uniform, few-distinct, sorted, reversed"),
        ("sort --pattern sorted --input keys", "the file gives the keys"),
        ("gemm --shape 64x64", "give MxNxK, as in 1024x1024x1024"),
        ("gemm --shape 64x0x64", "the least is 1"),
        ("gemm --shape 1x1x131073", "over the limit"),
        ("gemm --type q4_0", "fp32, fp16, bf16, int8"),
        ("gemv --shape 64x", "give ROWSxCOLUMNS"),
        ("gemv --shape 8x100", "give 128 columns, or --type fp16"),
        ("gemv --shape 8x65568", "limit of 65536"),
        ("gemv --type int8", "fp16, q8_0, q4_0"),
        ("idct --height 1083", "1080 and 1088"),
        ("idct --width 65536", "limit of 32768"),
        ("idct --pattern noise", "sparse, dense, stress"),
        ("idct --width 8,16 --height 8,16,24", "as many of each"),
        ("launch --json missing/out.json", "cannot write"),
        ("launch --json .", "Is a directory"),
        ("launch --dump /dev/null/folder", "cannot write"),
    ],
)
def test_bad_usage_names_the_remedy(vkbench: Vkbench, command: str, cause: str) -> None:
    done = vkbench(*command.split())
    assert (done.code, done.out) == (2, "")
    assert cause in done.err


def test_a_list_option_given_twice_adds_up(vkbench: Vkbench) -> None:
    done = vkbench.json("memcpy", "-V", "--variant", "upload", "--size", "4K", "--size", "8K,16K")
    assert [result["label"] for result in done.results] == ["4KiB", "8KiB", "16KiB"]


def test_a_row_gives_the_threads_that_openmp_allows(vkbench: Vkbench) -> None:
    command = ["reduce", "-V", "--count", "99", "--variant", "threads", "--threads", "8"]
    (result,) = vkbench.json(*command, env={"OMP_THREAD_LIMIT": "3"}).results
    assert result["params"]["threads"] == 3 and result["note"].startswith("3 x")


def test_a_swapped_frame_blames_no_kernel(vkbench: Vkbench) -> None:
    done = vkbench("idct", "--input", DATA / "idct" / "natural-512x256", "-w", 256, "--height", 512)
    assert (done.code, done.out) == (2, "") and "are not swapped" in done.err


def test_variants_add_up(vkbench: Vkbench) -> None:
    done = vkbench.json("launch", "-V", "--variant", "poll", "--variant", "fence,batched")
    assert list(done.variants) == ["fence", "poll", "batched"]


def test_a_sweep_may_repeat_one_side(vkbench: Vkbench) -> None:
    done = vkbench.json("idct", "-V", "--variant", "tuned", "-w", "8,8,16,8", "--height", "8,16,8,8")
    assert [result["label"] for result in done.results] == [
        f"{size}/sparse" for size in ("8x8", "8x16", "16x8")
    ]


def test_a_size_past_the_devices_limit_is_skipped_at_once(vkbench: Vkbench) -> None:
    done = vkbench.json("idct", "--width", 32768, "--height", 32768, "--variant", "lanes,tuned")
    assert done.code == 3
    assert "no case could run" in done.err and "128 MiB" in done.err


@pytest.fixture
def data_set(vkbench: Vkbench) -> list[str]:
    for extension in ("coeffs", "pred", "expected"):
        shutil.copy(DATA / "idct" / f"sparse-128x128.{extension}", vkbench.folder / f"set.{extension}")
    return ["idct", "--input", "set", "--width", "128", "--height", "128", "--iters", "1"]


@pytest.mark.parametrize("extension", ["coeffs", "pred", "expected"])
def test_a_truncated_input(vkbench: Vkbench, data_set: list[str], extension: str) -> None:
    os.truncate(vkbench.folder / f"set.{extension}", 1000)
    done = vkbench(*data_set)
    assert done.code == 2
    assert f"'set.{extension}' has 1000 bytes" in done.err


def test_the_expected_file_binds_too_and_is_optional(vkbench: Vkbench, data_set: list[str]) -> None:
    expected = vkbench.folder / "set.expected"
    expected.write_bytes(bytes(pixel ^ 1 for pixel in expected.read_bytes()))
    done = vkbench(*data_set, "--variant", "tuned")
    assert done.code == 2
    assert "the reference itself disagrees with 'set.expected' in 256 of 256 blocks" in done.err
    expected.unlink()
    assert vkbench(*data_set).code == 0


def test_an_input_that_an_idle_device_would_pass(vkbench: Vkbench, data_set: list[str]) -> None:
    (vkbench.folder / "set.coeffs").write_bytes(bytes(2 * 128 * 128))
    (vkbench.folder / "set.expected").unlink()
    done = vkbench(*data_set)
    assert done.code == 3
    assert "did nothing would pass" in done.err


def test_no_loader(vkbench: Vkbench) -> None:
    for name in ("libvulkan.so", "libvulkan.so.1"):
        (vkbench.folder / name).write_text("found first, and no library")
    done = vkbench("launch", env={"LD_LIBRARY_PATH": str(vkbench.folder)})
    assert done.code == 3
    assert "libvulkan1" in done.err


@pytest.mark.parametrize("command", ["launch", "devices"])
def test_no_driver(vkbench: Vkbench, command: str) -> None:
    done = vkbench(command, env=NO_DRIVER)
    assert (done.code, done.out) == (3, "")
    for remedy in ("mesa-vulkan-drivers", "NVIDIA_DRIVER_CAPABILITIES", "EGL"):
        assert remedy in done.err


def test_choosing_a_device(vkbench: Vkbench) -> None:
    listing = vkbench.json("devices").json
    for name in (listing["default"], "LLVMpipe"):
        done = vkbench.json("launch", "-V", "-d", name, env={"VKBENCH_DEVICE": "none"})
        assert done.json["device"] == listing["devices"][listing["default"]]
    for refused, cause in ((["-d", "Voodoo"], "llvmpipe"), (["--require-gpu"], "software device")):
        failed = vkbench("launch", *refused)
        assert failed.code == 3
        assert cause in failed.err


def test_the_seed_decides_the_input(vkbench: Vkbench) -> None:
    def crc(*seed: str) -> str:
        return str(vkbench.json(*QUICK, *seed).results[0]["output_crc32"])

    assert crc() == crc("-s", "0") == crc("-s", "0xdeadbeefcafebabe") != crc("-s", "1")


def test_dump(vkbench: Vkbench) -> None:
    vkbench("idct", "-V", "-w", 128, "--height", 128, "--variant", "tuned", "--dump", "new/folder")
    stem = vkbench.folder / "new" / "folder" / "idct_128x128_sparse_tuned"
    for dumped, original in (
        ("0.input", "coeffs"),
        ("1.input", "pred"),
        ("1.output", "expected"),
        ("1.expected", "expected"),
    ):
        known = DATA / "idct" / f"sparse-128x128.{original}"
        assert Path(f"{stem}.{dumped}.bin").read_bytes() == known.read_bytes()


def test_a_full_disk_leaves_the_old_file_whole(vkbench: Vkbench) -> None:
    old = vkbench.folder / "out.json"
    old.write_text(SAMPLE.read_text())
    done = vkbench(*QUICK, "--json", old, env=vkbench.fault("disk-full"))
    assert done.code == 2
    assert "cannot write" in done.err and "median" in done.out
    assert old.read_text() == SAMPLE.read_text()
    assert list(vkbench.folder.iterdir()) == [old]


def test_a_closed_pipe_ends_quietly_and_still_saves(vkbench: Vkbench) -> None:
    reader, writer = os.pipe()
    os.close(reader)
    saved = vkbench.folder / "out.json"
    done = subprocess.run(
        vkbench.command(*QUICK, "--json", saved),
        env=vkbench.environment(),
        stdout=writer,
        stderr=subprocess.PIPE,
        text=True,
    )
    os.close(writer)
    assert done.returncode == 0
    assert "error:" not in done.stderr
    assert strict_json(saved.read_text())["results"][0]["status"] == "ok"


def on_a_terminal(vkbench: Vkbench, no_colour: str) -> str:
    master, terminal = pty.openpty()
    env = vkbench.environment({"TERM": "xterm", "NO_COLOR": no_colour})
    subprocess.run(vkbench.command(*QUICK), env=env, stdout=terminal, stderr=terminal, check=True)
    os.write(terminal, b"END")
    shown = b""
    while not shown.endswith(b"END"):
        shown += os.read(master, 4096)
    os.close(master)
    os.close(terminal)
    return shown.decode()


def test_colour_and_progress_are_for_terminals(vkbench: Vkbench) -> None:
    assert "\x1b[32mok" in on_a_terminal(vkbench, no_colour="")
    plain = on_a_terminal(vkbench, no_colour="1")
    assert "[0/1] timing reduce/1000/tuned" in plain and "\x1b[32m" not in plain
    piped = vkbench(*QUICK)
    assert "\x1b" not in piped.out + piped.err
    assert "not a GPU" in piped.out


def test_exact_counts(vkbench: Vkbench) -> None:
    time = vkbench.json(*QUICK, "--iters", 23, "--warmup", 3).results[0]["time"]
    assert (len(time["samples_ns"]), time["warmups"], time["stop"]) == (23, 3, "iterations")
    assert [each["count"] for each in time["rounds"]] == [3] * 3 + [2] * 7
    assert all(each["canary_before_ns"] > 0 < each["canary_after_ns"] for each in time["rounds"])
