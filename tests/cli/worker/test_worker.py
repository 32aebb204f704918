"""Whatever a shader or a driver does to the worker process costs one case, and no more."""

import select
import subprocess

import pytest
from kernels import MANIFEST, PLAIN, project, write_shader
from support import DATA, PLAIN_CRASH, Vkbench, strict_json

# Of these, only the shader pushes constants.
COPIES = ["memcpy", "--size", "4K,8K", "--variant", "upload,device-shader"]


def striking(vkbench: Vkbench, fault: str) -> dict[str, str]:
    return {**vkbench.fault(fault, 1), "VKBENCH_FAULT_ON": "push-constants", **PLAIN_CRASH}


@pytest.mark.parametrize(
    "fault, cause",
    [
        ("lost", "the device was lost"),
        ("hang", "timed out: the device did not finish"),
        ("crash", "crashed (Segmentation fault) while running work on the device"),
        ("killed", "out of memory"),
    ],
)
def test_the_other_cases_go_on(vkbench: Vkbench, fault: str, cause: str) -> None:
    options = ["-i", "2", "--timeout", "1s", "--json", "saved.json"]
    done = vkbench.json(*COPIES, *options, env=striking(vkbench, fault))
    assert done.code == 3 and cause in done.err
    assert strict_json((vkbench.folder / "saved.json").read_text()) == done.json
    assert [result["status"] for result in done.results] == ["ok", "error"] * 2
    for result in done.results:
        assert "time" in result if result["status"] == "ok" else cause in result["reason"]


@pytest.mark.repeat
def test_a_driver_call_that_never_returns(vkbench: Vkbench) -> None:
    command = ["memcpy", "-V", "--variant", "upload,device-shader", "--timeout", "1s"]
    upload, shader = vkbench.json(*command, env=striking(vkbench, "block")).results
    assert upload["status"] == "ok" and "the worker process timed out after 6" in shader["reason"]


def test_a_crash_among_shaders_compiled_together_blames_the_right_case(vkbench: Vkbench) -> None:
    done = vkbench.json(*COPIES, "-V", env=striking(vkbench, "crash-in-compiling"))
    assert [result["status"] for result in done.results] == ["ok", "error"] * 2
    assert "while the driver compiled memcpy" in done.results[1]["reason"]


def test_a_shader_that_crashes_the_driver(vkbench: Vkbench) -> None:
    manifest = DATA / "wrong-kernels" / "crash-in-sweep" / "k.toml"
    done = vkbench.json("run", manifest, "-i", 2, env=PLAIN_CRASH)
    good, bad = done.results
    assert done.code == 3 and "time" in good
    assert bad["status"] == "error" and "crashed (Segmentation fault)" in bad["reason"]


def test_a_reference_that_crashes_is_named(vkbench: Vkbench) -> None:
    manifest = project(vkbench, "y[i] = x[i];", MANIFEST + "[push]\nzero = 0\n" + PLAIN)
    pushed = "layout(push_constant) uniform Push { float zero; };"
    write_shader(vkbench.folder / "plain.comp", "y[i] = x[i] + zero;", pushed)
    (result,) = vkbench.json("run", manifest, env=striking(vkbench, "crash")).results
    assert result["reason"].startswith("the reference: the worker process crashed")


def test_a_driver_that_crashes_on_closing_loses_no_result(vkbench: Vkbench) -> None:
    done = vkbench.json("launch", "-V", env={**vkbench.fault("crash-on-closing"), **PLAIN_CRASH})
    assert {result["status"] for result in done.results} == {"ok"}
    assert "while closing the device" in done.json["warnings"][-1]


@pytest.mark.repeat
def test_a_driver_that_never_unloads_is_not_waited_for(vkbench: Vkbench) -> None:
    done = vkbench.json("launch", "-V", "--timeout", "1s", env=vkbench.fault("block-on-unloading"))
    assert done.code == 0 and {result["status"] for result in done.results} == {"ok"}


@pytest.mark.repeat  # AddressSanitizer cannot start under such a limit
def test_running_out_of_address_space(vkbench: Vkbench) -> None:
    command = vkbench.command(
        "reduce", "-V", "--count", 5000, "--threads", "1024,1", "--format", "json"
    )
    done = subprocess.run(
        ["sh", "-c", 'ulimit -v 4000000 && exec "$@"', "sh", *command],
        env=vkbench.environment({"OMP_STACKSIZE": "8M", "LP_NUM_THREADS": "2"}),
        capture_output=True,
        text=True,
    )
    failed = [result for result in strict_json(done.stdout)["results"] if result["status"] != "ok"]
    assert done.returncode == 3
    assert [result["name"] for result in failed] == ["reduce/5000/t1024/threads"]
    assert "out of memory" in failed[0]["reason"] and "ulimit -v" in failed[0]["reason"]


@pytest.mark.parametrize(
    "command", [["kernel.toml"], ["--init", "other.comp"]], ids=["run", "init"]
)
@pytest.mark.parametrize(
    "declarations, value, cause",
    [
        ("", "+".join(["x[i]"] * 100_000), "a very long expression"),
        (
            "#define M0 x[i];\n" + "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40)),
            "M40",
            "macros that expand without end",
        ),
    ],
    ids=["deep", "endless"],
)
@pytest.mark.repeat
def test_a_shader_that_the_compiler_cannot_take(
    vkbench: Vkbench, command: list[str], declarations: str, value: str, cause: str
) -> None:
    project(vkbench, f"y[i] = {value};", MANIFEST + PLAIN, declarations=declarations)
    (vkbench.folder / "other.comp").write_text((vkbench.folder / "kernel.comp").read_text())
    timeout = "1s" if "macros" in cause else "60s"
    done = vkbench("run", *command, "--timeout", timeout, env=PLAIN_CRASH)
    assert done.code == 2 and cause in done.err and ".comp'" in done.err


def test_no_worker_outlives_a_kill(vkbench: Vkbench) -> None:
    with subprocess.Popen(
        vkbench.command(*COPIES, "-V", "--timeout", "300s"),
        env=vkbench.environment(striking(vkbench, "block")),
        stderr=subprocess.PIPE,
    ) as process:
        assert process.stderr and b"injected" in process.stderr.readline()
        process.kill()
        # The worker holds the other end of this pipe for as long as it lives.
        assert select.select([process.stderr], [], [], 60)[0] and process.stderr.read() == b""


def test_a_driver_with_no_device(vkbench: Vkbench) -> None:
    done = vkbench("launch", env=vkbench.fault("no-device"))
    assert done.code == 3 and "found no device" in done.err and "--gpus all" in done.err


def test_no_driver_at_all(vkbench: Vkbench) -> None:
    done = vkbench("launch", env=dict.fromkeys(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"], "/nonexistent"))
    assert done.code == 3 and "no Vulkan driver" in done.err and "--gpus all" in done.err


def test_a_program_that_a_worker_starts_may_be_vkbench(vkbench: Vkbench) -> None:
    script = f"{vkbench.build}/vkbench --version > version.txt && cp $0/x.npy $0/y.npy"
    reference = f'[reference]\ncommand = ["sh", "-c", "{script}"]\n'
    manifest = project(vkbench, "y[i] = x[i];", MANIFEST + reference)
    done = vkbench("run", manifest, "-V", "--allow-commands")
    assert done.code == 0, done.err
    assert (vkbench.folder / "version.txt").read_text().startswith("vkbench")
