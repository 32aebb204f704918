"""A manifest that uses every key gives the same bytes on every driver, and in every release."""

import struct

from support import DATA, Vkbench

SAMPLE = DATA / "manifests" / "version-1"


def test_a_version_1_manifest_means_what_it_did(vkbench: Vkbench) -> None:
    done = vkbench.passing("run", SAMPLE / "sample.toml", "--iters", 2, "--dump", "out")
    assert [(result["name"], result["output_crc32"]) for result in done.results] == [
        (f"run/every key/side=6/DEPTH={depth}", "f06b3bc7") for depth in (1, 2)
    ]
    assert [each["name"] for each in done.results[0]["time"]["passes"]] == ["mix", "count"]
    assert done.results[0]["throughput"]["arithmetic"] == "int32"

    dump = next((vkbench.folder / "out").glob("*DEPTH=2.4.output.bin")).read_bytes()
    ramp, noise, packed, settings = zip(*struct.iter_unpack("<4f", dump))
    assert list(ramp) == [0.5 * i - 4 for i in range(216)]
    assert -1.5 <= min(noise) < -1.3 and 1.3 < max(noise) <= 1.5
    assert 1 <= min(packed) < 10 and 190 < max(packed) <= 200
    assert set(settings) == {2 + 10 * 7 + 100 * 8}
