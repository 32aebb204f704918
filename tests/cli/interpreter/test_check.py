"""`vkbench check`: what it prints, how it ends, and what it does when it cannot finish."""

import re
import shutil
import subprocess
import xml.etree.ElementTree as xml

import pytest
from kernels import COPY, MANIFEST, PLAIN, project, slowed_by
from support import DATA, NO_DRIVER, ROOT, Argument, Finished, Vkbench

PAST_END = "y[i] = x[i + 1];"
BALLOT = DATA / "undefined" / "unsafe" / "ballot-low-word"


def check(vkbench: Vkbench, *arguments: Argument) -> Finished:
    return vkbench("check", *arguments, env=NO_DRIVER)


def test_the_table_ends_with_lines_that_work(vkbench: Vkbench) -> None:
    done = check(vkbench, project(vkbench, PAST_END, MANIFEST))
    assert done.code == 1 and "kernel.comp:6: out-of-bounds\n" in done.out
    assert "Invocation 9 of workgroup 9 reads element 100 of 'x', which has 100" in done.out
    lines = done.out.partition("at the end of the manifest:\n")[2].partition("\n\n")[0]
    allowed = check(vkbench, project(vkbench, PAST_END, MANIFEST + lines))
    assert allowed.code == 0 and "out-of-bounds, which the manifest allows" in allowed.out


def test_junit_has_a_failure(vkbench: Vkbench) -> None:
    done = check(vkbench, project(vkbench, PAST_END, MANIFEST), "--format", "junit")
    (failure,) = xml.fromstring(done.out).iter("failure")
    assert done.code == 1 and "kernel.comp:6: out-of-bounds" in failure.attrib["message"]


def test_a_wrong_answer_needs_no_device(vkbench: Vkbench) -> None:
    done = check(vkbench, project(vkbench, "y[i] = x[i] + float(i == 7);", MANIFEST + PLAIN))
    assert done.code == 1 and "mismatch" in done.out and "y[7] is" in done.out


def test_a_finding_in_the_reference_or_in_an_include_names_that_file(vkbench: Vkbench) -> None:
    (vkbench.folder / "part.glsl").write_text("\nfloat before(uint i) { return x[i - 1]; }\n")
    manifest = project(vkbench, "y[i] = before(i);", MANIFEST + PLAIN, PAST_END, '#include "part.glsl"')
    findings = check(vkbench, manifest, "--format", "json").json["findings"]
    assert [(each["file"], each["line"]) for each in findings] == [("part.glsl", 2), ("plain.comp", 6)]
    assert findings[1]["message"].startswith("This is in the reference")


def test_lines_that_never_ran(vkbench: Vkbench) -> None:
    body = f"\nif (x[i] > 2) {{\ny[i] = 1;\ny[i] += 2;\n}} else\n{COPY}"
    done = check(vkbench, project(vkbench, body, MANIFEST))
    assert done.code == 0 and "so not checked: kernel.comp:8-9\n" in done.out


@pytest.mark.parametrize("option, line", [("-g0", 0), ("-g", 6), ("-gVS", 6)])
def test_spirv_gives_its_line_or_else_its_instruction(vkbench: Vkbench, option: str, line: int) -> None:
    names = {"buffers.x": "buffers.set0_binding0", "buffers.y": "buffers.set0_binding1"}
    text = re.sub("buffers.[xy]", lambda old: names[old[0]], MANIFEST.replace(".comp", ".spv"))
    manifest = project(vkbench, PAST_END, text)
    # Newer tools find an old glslang's information for debuggers invalid, so take the build's own.
    glslang = shutil.which("glslangValidator", path=vkbench.build / "tools/bin") or "glslangValidator"
    compiler = [glslang, "--quiet", "-V", option, "kernel.comp", "-o", "kernel.spv"]
    subprocess.run(compiler, cwd=vkbench.folder, check=True)
    (finding,) = check(vkbench, manifest, "--format", "json").json["findings"]
    assert finding["line"] == line
    if option == "-g0":
        listing = subprocess.check_output(["spirv-dis", "--no-header", vkbench.folder / "kernel.spv"])
        assert b"OpLoad %float" in listing.splitlines()[finding["instruction"] - 1]


@pytest.mark.parametrize(
    "setting, sizes, wrong_at",
    [("", "4,32", None), ("", "64", 64), ("subgroup_size = 32\n", "64,128", None)],
)
def test_the_sizes_that_are_tried(vkbench: Vkbench, setting: str, sizes: str, wrong_at: int | None) -> None:
    shutil.copytree(BALLOT, vkbench.folder, dirs_exist_ok=True)
    (vkbench.folder / "k.toml").write_text(setting + (BALLOT / "k.toml").read_text())
    done = check(vkbench, "k.toml", "--subgroup-size", sizes, "--set", "n=256", "--format", "json")
    assert [each["subgroup_size"] for each in done.json["findings"]] == ([wrong_at] if wrong_at else [])


def test_an_endless_loop_ends_in_a_message(vkbench: Vkbench) -> None:
    manifest = project(vkbench, f"\nwhile (i == 93 && x[i] > 0) {COPY}", MANIFEST)
    done = check(vkbench, manifest, "--max-time", "1s")
    assert done.code == 3
    assert "invocation 3 of workgroup 9 was still in the loop at kernel.comp:7" in done.err


@pytest.mark.repeat
def test_too_little_time_covers_some_workgroups_and_says_so(vkbench: Vkbench) -> None:
    manifest = project(vkbench, slowed_by(300), MANIFEST.replace("100", "5_000_000") + PLAIN)
    (case,) = check(vkbench, manifest, "--max-time", "2s", "--format", "json").json["cases"]
    assert case["status"] == "ok" and not case["compared"]
    assert 0 < case["checked_workgroups"] < case["workgroups"] == 500_000


def test_what_it_cannot_run_is_named(vkbench: Vkbench) -> None:
    clock = "#extension GL_ARB_shader_clock : require"
    done = check(vkbench, project(vkbench, "y[i] = x[i] + clock2x32ARB().x;", MANIFEST, COPY, clock))
    assert done.code == 3 and "not checked: the interpreter cannot run OpReadClockKHR" in done.err


@pytest.mark.parametrize(
    "arguments, manifest, message",
    [
        ([], "", "name the manifests to check, or else pass --built-in"),
        (["kernel.toml", "--subgroup-size", "24"], "", "'24' is not one of 4, 8, 16, 32, 64 and 128"),
        (["kernel.toml"], 'check.allow = ["races"]\n', "kernel.toml:1: 'races' is not one of out-of-bounds, race,"),
        (["kernel.toml"], 'robust = "yes"\n', "'robust' must be true or false"),
    ],
)
def test_bad_input(vkbench: Vkbench, arguments: list[str], manifest: str, message: str) -> None:
    project(vkbench, COPY, manifest + MANIFEST)
    done = check(vkbench, *arguments)
    assert done.code == 2 and message in done.err


@pytest.mark.repeat
def test_the_examples_are_clean(vkbench: Vkbench) -> None:
    for name, *options in [("saxpy",), ("blur",), ("two-pass",), ("matmul", "--set", "n=40")]:
        done = check(vkbench, *(ROOT / "examples" / name).glob("*.toml"), *options, "--format", "json")
        assert done.code == 0 and all(case["compared"] for case in done.json["cases"]), done.out


@pytest.mark.repeat
def test_every_built_in_shader_is_clean_and_right_at_every_size(vkbench: Vkbench) -> None:
    """The answers are those that lavapipe must give too, bit for bit."""
    done = check(vkbench, "--built-in", "--max-time", "10m", "--format", "json")
    cases = done.json["cases"]
    assert done.code == 0 and not done.json["findings"], done.err
    assert all(case["compared"] and case["checked_workgroups"] == case["workgroups"] for case in cases)
    # A block that options give to gemm can be shared out only at some sizes.
    sizes = {tuple(case["subgroup_sizes"]) for case in cases if "block_rows" not in case["params"]}
    assert sizes == {(), (4, 8, 16, 32, 64, 128)}

    listed = (ROOT / "shaders" / "CMakeLists.txt").read_text()
    for least, mark in [((15, 3), "NEEDS_GLSLANG_15.3"), ((13,), "NEEDS_GLSLANG_13")]:
        if not vkbench.has_glslang(*least):
            listed = listed.partition(mark)[0]
    shaders = set(re.findall(r"(?m)^  ([a-z]\w+)", listed))
    checked = {name for case in cases for name in case["params"]["shaders"].split()}
    # Those of the harness have no case of their own, and the empty shader's twin stands for it.
    harness = {"clock_chain", "cache_evict", "check_start", "check_compare", "check_digest", "check_shared"}
    assert shaders - checked - {"peak_matrix_nvidia"} == harness | {"launch_empty"}
    assert any(name.startswith("peak_matrix") for name in checked)


def test_a_loop_that_only_rounding_to_nearest_ends_is_no_hang(vkbench: Vkbench) -> None:
    """Rounded up, the sum grows for billions of rounds."""
    body = "float s = x[i]; while (s + 1e-30 != s) s += 1e-30; y[i] = s * gl_SubgroupSize;"
    basic = "#extension GL_KHR_shader_subgroup_basic : require"
    done = check(vkbench, project(vkbench, body, MANIFEST, COPY, basic), "--max-time", "2s")
    assert done.code == 3 and "whether rounding explains that did not end in time" in done.err
