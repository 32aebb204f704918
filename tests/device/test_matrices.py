"""gemm and gemv are right at awkward shapes and every subgroup size, and agree with NumPy."""

import numpy as np
import pytest
from support import HAS_NEWER_DRIVER, ROOT, Passing, Vkbench, gpu_statuses

BRIEFLY = ["--verify-only", "--max-time", "10ms"]
ON_GPU = ["--variant", "tiled,tuned"]


def test_every_row_of_a_job_gives_the_same_bits(vkbench: Vkbench) -> None:
    for probe, shape, types in [("gemm", "33x65x19", 4), ("gemv", "13x96", 3)]:
        done = vkbench.passing(probe, "--shape", shape, *BRIEFLY)
        assert {(row["on"], row["status"]) for row in done.results} == {("gpu", "ok"), ("cpu", "ok")}
        assert len({(row["params"]["type"], row["output_crc32"]) for row in done.results}) == types


@pytest.mark.heavy
@pytest.mark.parametrize("kind", ["fp32", "bf16", "int8", "fp16"])
def test_gemm_at_awkward_shapes(vkbench: Vkbench, kind: str) -> None:
    shapes = ["1x1x1", "64x64x64", "1x130x257", "577x68x9"]
    done = vkbench.passing("gemm", "--type", kind, "--shape", ",".join(shapes), *ON_GPU, *BRIEFLY)
    assert [(row["name"], row["status"]) for row in done.results] == [
        (f"gemm/{shape}/{kind}/{variant}", "ok") for shape in shapes for variant in ("tiled", "tuned")
    ]


@pytest.mark.heavy
def test_gemm_with_each_block(vkbench: Vkbench) -> None:
    """On a driver with matrices, these are shapes for those, and otherwise for sums in registers."""
    job = ["gemm", "--shape", "131x132x70", "--type", "fp16", "--variant", "tuned", "--band", "2"]
    large = [(64, 64, 32, 4), (32, 64, 64, 4)] if HAS_NEWER_DRIVER else [(128, 128, 256, 2), (128, 64, 128, 2)]
    for rows, columns, size, depth in large:
        block = f"--block-rows {rows} --block-columns {columns} --workgroup-size {size} --depth {depth}".split()
        (row,) = vkbench.passing(*job, *block, *BRIEFLY).results
        assert row["status"] == "ok" and row["note"].startswith(f"{rows}x{columns} blocks")


def test_the_shader_for_matrices_has_one_shared_variable() -> None:
    """With a second, NVIDIA's driver misaligns the first and gives wrong products. No driver here shows that."""
    source = "".join((ROOT / "shaders" / name).read_text() for name in ("gemm_matrices.comp", "gemm.glsl"))
    assert sum(line.startswith("shared ") for line in source.splitlines()) == 1


@pytest.mark.repeat
def test_the_deepest_product_is_right_or_skipped(vkbench: Vkbench) -> None:
    done = vkbench.passing("gemm", "--shape", "2x3x52428,2x3x131072", "--type", "fp32", *ON_GPU, *BRIEFLY)
    cuts_loops_short = "llvmpipe" in done.json["device"]["name"]
    assert gpu_statuses(done) == ["ok", "ok", "skipped" if cuts_loops_short else "ok", "ok"]


@pytest.mark.skipif(not HAS_NEWER_DRIVER, reason="this lavapipe has no cooperative matrices")
def test_tuned_takes_matrices_for_all_but_fp32(vkbench: Vkbench) -> None:
    options = ["--type", "fp32,fp16,int8", "--variant", "tuned"]
    done = vkbench.passing("gemm", *options, *BRIEFLY)
    assert ["matrices" in row["note"] for row in done.results] == [False, True, True]


def test_gemv_at_awkward_shapes(at_each_subgroup_size: Passing) -> None:
    done = at_each_subgroup_size("gemv", "--shape", "1x32,19x2208", "--variant", "plain,tuned", *BRIEFLY)
    assert gpu_statuses(done) == ["ok"] * 12


@pytest.mark.repeat
def test_gemv_at_its_extremes(vkbench: Vkbench) -> None:
    on_gpu = ["--variant", "plain,tuned", *BRIEFLY]
    longest = vkbench.passing("gemv", "--shape", "3x65536", *on_gpu)
    ragged = vkbench.passing("gemv", "--shape", "1x1,7x1031,70001x3", "--type", "fp16", *on_gpu)
    assert gpu_statuses(longest) + gpu_statuses(ragged) == ["ok"] * 12


@pytest.mark.heavy
@pytest.mark.parametrize("bits", [8, 4])
def test_gemv_reads_blocks_as_their_format_has_them(vkbench: Vkbench, bits: int) -> None:
    rows, blocks = 3, 8
    random = np.random.default_rng(bits)
    weights = random.integers(-(2 ** (bits - 1)), 2 ** (bits - 1), (rows, blocks, 32))
    scales = (random.integers(1, 9, (rows, blocks, 1)) / 8).astype("<f2")
    x = random.integers(-9, 10, 32 * blocks).astype("<f4")
    packed = weights if bits == 8 else weights[..., :16] + 8 | weights[..., 16:] + 8 << 4
    np.concatenate([scales.view("u1"), packed.astype("u1")], axis=2).tofile(vkbench.folder / "w")
    x.tofile(vkbench.folder / "x")
    ((weights * scales.astype(float)).reshape(rows, -1) @ x).astype("<f4").tofile(vkbench.folder / "y")
    (vkbench.folder / "gemv.toml").write_text(f"""
        version = 1
        shader = "{ROOT}/shaders/gemv.comp"
        defines.BITS = {bits}
        groups = {rows}
        constants = {{ local_size_x = 16, ROWS = {rows}, COLUMNS = {x.size} }}
        buffers = {{ words.file = "w", x.file = "x", y.expected = "y" }}
    """)
    done = vkbench.passing("run", "gemv.toml", "--allow-path", ROOT / "shaders", *BRIEFLY)
    assert gpu_statuses(done) == ["ok"]


@pytest.mark.heavy
def test_gemm_counts_its_arithmetic_and_gets_a_verdict(vkbench: Vkbench) -> None:
    done = vkbench.passing("gemm", "--shape", "32x48x64", "--type", "fp16", "--iters", 3)
    assert {row["work"]["operations"] for row in done.results} == {2 * 32 * 48 * 64}
    assert [verdict["name"] for verdict in done.json["verdicts"]] == ["gemm/32x48x64/fp16/offload"]


@pytest.mark.heavy
def test_a_sweep_of_gemm_is_drawn_in_operations(vkbench: Vkbench) -> None:
    done = vkbench("gemm", "--shape", "32x32x32,64x64x64", "--type", "int8", "--variant", "vector", "--iters", 3)
    assert done.out.partition("sweep")[2].count("op/s") == 2


@pytest.mark.heavy
def test_gemv_counts_its_weights_and_meets_cold_caches(vkbench: Vkbench) -> None:
    done = vkbench.passing("gemv", "--shape", "64x256", "--type", "q4_0", "--iters", 3)
    rows = [row for row in done.results if row["probe"] == "gemv"]
    assert {(row["work"]["moved_bytes"], row["time"]["cache"]) for row in rows} == {(64 * 8 * 18, "cold")}
    assert all("roofline" in row for row in rows if row["on"] == "gpu")
    assert [verdict["name"] for verdict in done.json["verdicts"]] == ["gemv/64x256/q4_0/offload"]
