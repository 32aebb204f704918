"""peak and memory give right answers."""

import struct
import zlib

import pytest
from support import HAS_NEWER_TOOLS, Vkbench


def test_peak_verifies_or_says_what_is_lacking(vkbench: Vkbench) -> None:
    done = vkbench.passing("peak", "-V", "--invocations", 300)
    needs = {
        "fp16": "shaderFloat16",
        "fp64": "shaderFloat64",
        "int8-dot": "shaderIntegerDotProduct",
        "fp16-matrix": "cooperativeMatrix",
    }
    assert done.variants.keys() == {"fp32", "int32", "dispatch", *needs}
    features = " ".join(done.json["device"]["features"])  # cooperativeMatrixKHR serves as well
    assert "cooperativeMatrixKHR" in features or not HAS_NEWER_TOOLS
    for variant, result in done.variants.items():
        if variant in needs and needs[variant] not in features:
            assert result["status"] == "skipped" and needs[variant] in result["reason"]
        else:
            assert result["status"] == "ok"


def test_peak_counts_the_steps_that_its_output_proves(vkbench: Vkbench) -> None:
    result = vkbench.passing("peak", "--variant", "fp32", "--invocations", 256, "-i", 2).results[0]
    multiply_adds = result["params"]["operations"] // 2 // 256
    # Four chains start at lane, ..., lane + 3, and every second step gains 1.
    sums = [4 * lane + 6 + multiply_adds // 2 for lane in range(256)]
    assert result["output_crc32"] == f"{zlib.crc32(struct.pack('<256I', *sums)):08x}"
    assert result["throughput"]["operations_per_s"] == pytest.approx(
        result["params"]["operations"] * 1e9 / result["time"]["median_ns"]
    )


@pytest.mark.heavy
def test_memory_at_sizes_that_do_not_divide_evenly(vkbench: Vkbench) -> None:
    done = vkbench.passing("memory", "-V", "--size", "16K,272K")
    assert [result["status"] for result in done.results] == ["ok"] * 11
