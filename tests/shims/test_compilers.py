"""Mesa's drivers for AMD, Qualcomm, NVIDIA, Apple and Intel, on stand-in kernels. No shader executes."""

import re
import shlex

import pytest
from support import ROOT, Json, Vkbench

MATRICES = {"fp16-matrix", "bf16-matrix", "int8-matrix"}
# What each one's name holds, its statistic for spills, and what it cannot run.
GPUS: dict[str, tuple[str, str, set[str]]] = {
    "rdna2": ("NAVI21", "Spilled VGPRs", MATRICES),
    "rdna3": ("NAVI31", "Spilled VGPRs", {"bf16-matrix"}),
    "adreno": ("Turnip", "STP Count", MATRICES | {"fp64"}),
    "ampere": ("NVK", "Spills to memory", {"bf16-matrix"}),
    "m1": ("Apple M1", "Spills", MATRICES | {"fp64"}),
    "tigerlake": ("TGL GT2", "Spills", MATRICES | {"fp64"}),
    "arc": ("DG2", "Spills", {"fp64"}),
}
FEATURES = {
    "fp16-matrix": "cooperativeMatrixKHR",
    "bf16-matrix": "shaderBFloat16CooperativeMatrix",
    "int8-matrix": "cooperativeMatrixKHR",
    "fp64": "shaderFloat64",
}
OFFERED_MATRICES = [(gpu, variant) for gpu in GPUS for variant in sorted(MATRICES - GPUS[gpu][2])]
BRIEFLY = ["--verify-only", "--max-time", "1ms"]


@pytest.fixture
def gpu(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> str:
    name: str = request.param
    launcher = shlex.join([str(ROOT / "tests" / "shims" / "emulate"), name])
    monkeypatch.setenv("VKBENCH_TEST_LAUNCHER", launcher)
    monkeypatch.setenv("VKBENCH_TEST_DEVICE", GPUS[name][0])
    return name


def spills(result: Json, gpu: str) -> list[int]:
    return [stat["value"] for stat in result["shader_stats"] if stat["name"] == GPUS[gpu][1]]


def tools_allow(vkbench: Vkbench, matrices: str) -> bool:
    return vkbench.has_glslang(15, 3) if matrices == "bf16-matrix" else vkbench.has_glslang(13)


@pytest.mark.parametrize("gpu", GPUS, indirect=True)
def test_every_probe_compiles_or_is_skipped_and_none_passes(vkbench: Vkbench, gpu: str) -> None:
    done = vkbench.json("all", *BRIEFLY, "--validate", "--shader-stats")
    assert done.code == 1
    assert done.json["validation_errors"] == 0, done.json["warnings"]
    lacking = GPUS[gpu][2]
    features = " ".join(done.json["device"]["features"])
    for result in done.results:
        variant = result["variant"]
        if result["on"] == "cpu" or variant in MATRICES - lacking:
            continue  # The next test has the matrices
        assert result["status"] == ("skipped" if variant in lacking else "mismatch"), result
        if variant in lacking:
            assert FEATURES[variant] in result["reason"] and FEATURES[variant] not in features
        elif variant in ("tuned", "multipass") or result["role"].endswith("ceiling"):
            assert set(spills(result, gpu)) == {0}, result["name"]


@pytest.mark.parametrize("gpu, variant", OFFERED_MATRICES, indirect=["gpu"])
def test_khr_matrices_compile_if_the_tools_allow(vkbench: Vkbench, gpu: str, variant: str) -> None:
    done = vkbench.json("peak", "--variant", variant, *BRIEFLY, "--validate", "--shader-stats")
    (result,) = done.results
    assert done.json["validation_errors"] == 0, done.json["warnings"]
    if result["status"] == "skipped" and not tools_allow(vkbench, variant):
        assert "which this device has, but vkbench was built with" in result["reason"]
    else:
        assert (result["status"], spills(result, gpu)) == ("mismatch", [0])


@pytest.mark.parametrize("gpu", GPUS, indirect=True)
def test_the_idct_for_large_frames_does_not_spill(vkbench: Vkbench, gpu: str) -> None:
    large = ["idct", "--width", "8192", "--height", "3136", "--variant", "tuned"]
    (tuned,) = vkbench.json(*large, *BRIEFLY, "--shader-stats").results
    # Intel's compiler would run `looped` only 8 invocations wide.
    shape = "as pairs" if gpu in ("tigerlake", "arc") else "as looped"
    assert (tuned["note"], spills(tuned, gpu)) == (shape, [0])


@pytest.mark.parametrize("gpu", GPUS, indirect=True)
@pytest.mark.parametrize("job", ["gemm --shape 2048x2048x128", "gemm --shape 1501x1499x77", "gemv --shape 9x4128"])
def test_products_of_matrices_do_not_spill(vkbench: Vkbench, gpu: str, job: str) -> None:
    options = ["--variant", "tuned,tiled" if "gemm" in job else "tuned,plain", "--validate"]
    done = vkbench.json(*job.split(), *options, *BRIEFLY, "--shader-stats")
    assert done.json["validation_errors"] == 0, done.json["warnings"]
    for result in done.results:
        assert (result["status"], set(spills(result, gpu))) == ("mismatch", {0}), result["name"]
        if (result["probe"], result["variant"]) == ("gemm", "tuned"):
            matrices = f"{result['params']['type']}-matrix"
            # Intel's compiler would spill them.
            is_usable = (gpu, matrices) in OFFERED_MATRICES and tools_allow(vkbench, matrices) and gpu != "arc"
            assert ("matrices" in result["note"]) == is_usable, result["name"]


@pytest.mark.parametrize("gpu", ["rdna2"], indirect=True)
def test_a_crash_while_choosing_a_shader_costs_only_that_case(vkbench: Vkbench, gpu: str) -> None:
    """Unlike lavapipe, this driver tells of spills, so `tuned` has it compile before any case runs."""
    frames = ["idct", "--width", "64,128", "--height", "64,128", "--variant", "tuned,scalar"]
    done = vkbench.json(*frames, *BRIEFLY, env=vkbench.fault("crash-in-compiling"))
    assert [result["status"] for result in done.results] == ["error", "ok"] * 2
    assert "(Segmentation fault) while the driver compiled idct_" in done.results[2]["reason"]


@pytest.mark.parametrize("gpu", GPUS, indirect=True)
def test_a_large_sort_of_pairs_does_not_spill(vkbench: Vkbench, gpu: str) -> None:
    large = ["sort", "--pairs", "--count", "4194305", "--variant", "tuned", "--validate"]
    done = vkbench.json(*large, *BRIEFLY, "--shader-stats")
    (tuned,) = done.results
    assert done.json["validation_errors"] == 0, done.json["warnings"]
    assert (tuned["status"], set(spills(tuned, gpu))) == ("mismatch", {0})


@pytest.mark.parametrize("gpu", GPUS, indirect=True)
def test_every_vp9_shader_compiles_without_spilling(vkbench: Vkbench, gpu: str) -> None:
    options = ["--by-kind", "--variant", "tuned", "--shader-stats", "--validate"]
    done = vkbench.json("vp9", *BRIEFLY, *options)
    assert done.json["validation_errors"] == 0, done.json["warnings"]
    assert [spills(result, gpu) for result in done.results] == [[0]] * 15


@pytest.mark.parametrize("gpu", ["rdna2", "rdna3"], indirect=True)
def test_latency_is_not_that_of_the_scalar_cache(vkbench: Vkbench, gpu: str) -> None:
    latency = ["memory", "--size", "16K", "--variant", "latency", *BRIEFLY]
    dumps = vkbench(*latency, env={"RADV_DEBUG": "shaders"}).err.split("\nshader: ")
    # In a smaller workgroup, V3D would run the chasers in lockstep.
    (chase,) = (dump for dump in dumps if "workgroup_size: 16, 1, 1" in dump and "disasm:" in dump)
    code = chase.partition("disasm:")[2]
    assert len(re.findall(r"^\s*buffer_load_", code, re.M)) > 16
    assert "s_buffer_load" not in code


@pytest.mark.parametrize("gpu", ["rdna2"], indirect=True)
def test_counters_are_found_on_the_graphics_queue(vkbench: Vkbench, gpu: str) -> None:
    assert "GPU active cycles" in vkbench("counters").out
    counted = ["idct", "--variant", "tuned", "--counters=cycles", "--validate"]
    done = vkbench.json(*counted, *BRIEFLY)
    assert done.json["validation_errors"] == 0, done.json["warnings"]
    assert "VK_KHR_performance_query" not in done.err
