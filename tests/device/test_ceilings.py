"""peak and memory give right answers."""

import struct
import zlib

import pytest
from support import HAS_NEWER_DRIVER, Vkbench

ATOMICS = [f"atomic-{place}-{way}" for place in ("global", "shared") for way in ("spread", "contended")]


def test_peak_verifies_or_says_what_is_lacking(vkbench: Vkbench) -> None:
    done = vkbench.passing("peak", "-V", "--invocations", 300)
    needs = {
        "fp16": "shaderFloat16",
        "fp64": "shaderFloat64",
        "int16": "shaderInt16",
        "int64": "shaderInt64",
        "int8-dot": "shaderIntegerDotProduct",
        "fp16-matrix": "cooperativeMatrix",
        "bf16-matrix": "shaderBFloat16CooperativeMatrix",
        "int8-matrix": "cooperativeMatrixKHR",
    }
    assert done.variants.keys() == {"fp32", "int32", "dispatch", *needs, *ATOMICS}
    features = " ".join(done.json["device"]["features"])  # cooperativeMatrixKHR serves as well
    assert "cooperativeMatrixKHR" in features or not HAS_NEWER_DRIVER
    for variant, result in done.variants.items():
        if variant in needs and needs[variant] not in features:
            assert result["status"] == "skipped"
            assert needs[variant] in result["reason"] or "too old" in result["reason"]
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


def test_atomics_count_the_adds_that_their_sums_prove(vkbench: Vkbench) -> None:
    done = vkbench.passing("peak", "-V", "--variant", ",".join(ATOMICS), "--invocations", 256)

    def own_sums(variant: str, groups: int) -> list[int]:
        adds = done.variants[variant]["params"]["operations"] // (256 * groups)
        return [sum(range(lane + 1, lane + 1 + adds)) for lane in range(256)]

    def paired(sums: list[int]) -> list[int]:
        return [sum(sums[0::2]), sum(sums[1::2])]

    expected = {
        "atomic-global-spread": own_sums("atomic-global-spread", 1),
        "atomic-global-contended": paired(2 * own_sums("atomic-global-contended", 2)),
        "atomic-shared-spread": own_sums("atomic-shared-spread", 1),
        "atomic-shared-contended": paired(own_sums("atomic-shared-contended", 1)) + [0] * 254,
    }
    for variant, sums in expected.items():
        crc = zlib.crc32(struct.pack(f"<{len(sums)}I", *sums))
        assert done.variants[variant]["output_crc32"] == f"{crc:08x}", variant


@pytest.mark.heavy
def test_memory_at_sizes_that_do_not_divide_evenly(vkbench: Vkbench) -> None:
    done = vkbench.passing("memory", "-V", "--size", "16K,272K")
    assert [result["status"] for result in done.results] == ["ok"] * 17
