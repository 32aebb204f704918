"""`vkbench run` verifies a user's kernel against each kind of reference, and refuses misfits."""

import math
import shutil
import struct
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from kernels import COPY, LET_THROUGH, MANIFEST, PLAIN, N, project, write_shader
from support import DATA, ROOT, Environment, Finished, Vkbench

SAMPLE = DATA / "manifests" / "version-1"
NEXT_FLOAT = "y[i] = uintBitsToFloat(floatBitsToUint(x[i]) + 3);"
NAN = "y[i] = i < 9 ? uintBitsToFloat(0x7fc00000 + {}) : x[i];"
FIRST = "y[i] = i == 0 ? {} : x[i];"


def statuses(done: Finished) -> list[str]:
    return [result["status"] for result in done.results]


def two_devices(vkbench: Vkbench) -> Environment:
    lavapipe = next(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"))
    files = f"{lavapipe}:{shutil.copy(lavapipe, vkbench.folder)}"
    return {"VK_ICD_FILENAMES": files, "VKBENCH_DEVICE": "0"}


@pytest.mark.parametrize(
    "manifest, variants",
    [
        ("saxpy/saxpy.toml", ["kernel"]),
        ("matmul/matmul.toml", ["TILE=4", "TILE=8", "TILE=16", "TILE=32"]),
        ("two-pass/sum.toml", ["local_size_x=64", "local_size_x=128"]),
    ],
)
@pytest.mark.repeat
def test_the_examples(vkbench: Vkbench, manifest: str, variants: list[str]) -> None:
    done = vkbench.passing("run", ROOT / "examples" / manifest, "--iters", 1, "--warmup", 0)
    assert list(done.variants) == variants and set(statuses(done)) == {"ok"}
    assert all(result["throughput"]["bytes_per_s"] > 0 for result in done.results)
    fastest = min(done.results, key=lambda each: float(each["time"]["median_ns"]))["variant"]
    named = [verdict["values"]["variant"] for verdict in done.json["verdicts"]]
    assert named == ([fastest] if len(variants) > 1 else [])


@pytest.mark.repeat
def test_two_commands_and_one_edit_give_a_verified_figure(vkbench: Vkbench) -> None:
    shutil.copy(ROOT / "examples" / "saxpy" / "plain.comp", vkbench.folder / "saxpy.comp")
    manifest = vkbench.folder / "saxpy.toml"
    assert vkbench("run", "--init", "saxpy.comp").code == 0
    refused = vkbench("run", manifest)
    assert refused.code == 2 and "--unverified" in refused.err

    edited = manifest.read_text().replace('# device = "llvmpipe"', "device = 1")
    manifest.write_text(edited)
    (result,) = vkbench.passing("run", manifest, "-i", 1, env=two_devices(vkbench)).results
    assert result["status"] == "ok" and result["throughput"]["bytes_per_s"] > 0

    again = vkbench("run", "--init", "saxpy.comp")
    assert again.code == 2 and manifest.read_text() == edited
    itself = vkbench("run", manifest, "--device", 1, env=two_devices(vkbench))
    assert itself.code == 2 and "would prove nothing" in itself.err
    one_device = {"VK_ICD_FILENAMES": str(next(vkbench.folder.glob("lvp*")))}
    alone = vkbench("run", manifest, env=one_device)
    assert alone.code == 3 and "the reference's device, '1', is not here" in alone.err


@pytest.mark.parametrize("shader", ["matmul/plain.comp", "two-pass/sum.comp", "saxpy/saxpy.comp"])
def test_what_init_writes_runs_as_it_is(vkbench: Vkbench, shader: str) -> None:
    copy = shutil.copy(ROOT / "examples" / shader, vkbench.folder / "my shader.comp")
    shutil.copy(ROOT / "examples" / "matmul" / "matrices.glsl", vkbench.folder)
    assert vkbench("run", "--init", copy).code == 0
    done = vkbench.passing("run", "my shader.toml", "--unverified", "-V")
    assert statuses(done) == ["unverified"]


@pytest.mark.repeat
def test_every_output_of_an_unverified_run_says_so(vkbench: Vkbench) -> None:
    manifest = project(vkbench, COPY, MANIFEST)
    for form in ("table", "json", "csv", "markdown", "junit", "gbench", "gha"):
        done = vkbench("run", manifest, "--unverified", "-i", 1, "--format", form)
        assert done.code == 0 and "unverified" in done.out, form
    (result,) = vkbench.json("run", manifest, "--unverified", "-i", 1).results
    assert "time" in result and "check" not in result


@pytest.mark.parametrize(
    "body, plain, tolerance, detail",
    [
        (NEXT_FLOAT, COPY, "", "(3 ULP)"),
        (NEXT_FLOAT, COPY, "ulp = 2\nabsolute = 3e-7", "(3 ULP)"),
        (NEXT_FLOAT, COPY, "ulp = 3", None),
        (NEXT_FLOAT, COPY, "absolute = 4e-7", None),
        (NAN.format(1), NAN.format(2), "ulp = 0", None),
        (NAN.format(1), COPY, "absolute = 0.1", "is nan"),
        (FIRST.format("3.4028235e38"), FIRST.format("uintBitsToFloat(0x7f800000)"), "ulp = 9", "not inf"),
        ("", COPY, "", "left as it was"),
        ("", "y[i] = 0;", "absolute = 1e300\nulp = 9_000_000_000", "left as it was"),
        ("if (i > 0) " + NAN.format(0), NAN.format(0), "ulp = 1", "y[0] was left as it was"),
        ("if (i != 77) y[i] = 0;", "y[i] = 0;", "absolute = 1e300", "y[77] was left as it was"),
        (COPY, "if (i < 60) y[i] = x[i];", "", "the reference does not write it"),
        ("if (i < 59) y[i] = x[i];", "if (i < 60) y[i] = x[i];", "ulp = 1", "y[59] was left"),
    ],
)
def test_a_tolerance_passes_what_is_close_and_nothing_else(
    vkbench: Vkbench, body: str, plain: str, tolerance: str, detail: str | None
) -> None:
    done = vkbench.json("run", project(vkbench, body, MANIFEST + PLAIN + tolerance, plain), "-i", 1)
    (result,) = done.results
    if detail is None:
        assert done.code == 0 and "time" in result and result["note"].startswith("within")
    else:
        assert done.code == 1 and "time" not in result and detail in result["check"]["detail"]
        assert "output 'y' differs" in result["reason"]


def test_what_the_reference_leaves_unwritten_is_told_of(vkbench: Vkbench) -> None:
    part = "if (i < 60) y[i] = x[i];"
    manifest = project(vkbench, part, MANIFEST + PLAIN, part + "y[0] = x[0];")
    done = vkbench.passing("run", manifest, "-V")
    assert done.json["verdicts"][0]["values"] == {"buffer": "y", "values": N, "unwritten": 40}


@pytest.mark.parametrize(
    "plain, extra, code, reason",
    [
        ("if (i > 999) y[i] = 0;", PLAIN, 3, "did nothing would pass"),
        ("y[i] += 0.01;", "fill = 1\n" + PLAIN + "absolute = 0.1", 3, "did nothing would pass"),
        ("y[i] += x[i];", PLAIN + LET_THROUGH, 2, "give the buffer `fill = 0`"),
    ],
)
def test_a_reference_that_proves_nothing_passes_nothing(
    vkbench: Vkbench, plain: str, extra: str, code: int, reason: str
) -> None:
    done = vkbench.json("run", project(vkbench, "", MANIFEST + extra, plain))
    assert done.code == code and reason in done.results[0]["reason"]


def test_expected_files_of_halves(vkbench: Vkbench) -> None:
    values = [0.0, 6e-8, 1 / 3, -2.5, 2049, 65504, math.inf, 6.1e-5]
    (vkbench.folder / "halves").write_bytes(struct.pack("<8e", *values))
    (vkbench.folder / "copy.comp").write_text(
        "#version 450\n#extension GL_EXT_shader_16bit_storage : require\n"
        "layout(binding = 0) readonly buffer X { float16_t x[8]; };\n"
        "layout(binding = 1) buffer Y { float16_t y[]; };\n"
        "void main() { y[gl_WorkGroupID.x] = x[gl_WorkGroupID.x]; }"
    )
    (vkbench.folder / "copy.toml").write_text(
        'version = 1\nshader = "copy.comp"\ngroups = 8\nbuffers.y.expected = "halves"\n'
        f"buffers.x.values.x = {values}"
    )
    assert statuses(vkbench.passing("run", "copy.toml", "-V")) == ["ok"]


def test_spirv_with_another_entry_point_and_no_names(vkbench: Vkbench) -> None:
    manifest = MANIFEST.replace('"kernel.comp"', '"kernel.spv"\nentry = "go"') + PLAIN
    manifest = manifest.replace(".x]", ".set0_binding0]").replace(".y]", ".set0_binding1]")
    project(vkbench, COPY, manifest)
    compile_it = "glslangValidator --quiet -V -g0 -e go --sep main kernel.comp -o kernel.spv"
    subprocess.run(compile_it.split(), cwd=vkbench.folder, check=True)
    assert statuses(vkbench.passing("run", "kernel.toml", "-V")) == ["ok"]


def test_one_wrong_or_oversized_combination_does_not_stop_the_others(vkbench: Vkbench) -> None:
    manifest = project(
        vkbench,
        "tile[i % WORDS] = 0; barrier(); y[i] = x[i] + tile[i % WORDS] + (WORDS == 2 ? 1 : 0);",
        MANIFEST.replace("[1, 2]", "[1, 1]") + 'expected = "y"\n[constants]\nWORDS=[1,2,5000,3]',
        declarations="layout(constant_id = 5) const uint WORDS = 1; shared float tile[WORDS];",
    )
    (vkbench.folder / "y").write_bytes(struct.pack("<f", 1) * N)
    done = vkbench.json("run", manifest, "-i", 1, env=vkbench.fault("least-limits"))
    assert (done.code, statuses(done)) == (1, ["ok", "mismatch", "skipped", "ok"])
    assert "needs 20000 bytes of shared memory" in done.results[2]["reason"]
    assert done.json["verdicts"][0]["values"]["variant"] in ("WORDS=1", "WORDS=3")


@pytest.mark.parametrize(
    "body, target, fault, need",
    [
        ("y[i] = float16_t(x[i]) * 2.0hf;", "1.1", "least-limits", "shaderFloat16"),
        ("y[i] = subgroupAdd(x[i]);", "1.1", "no-subgroup-arithmetic", "subgroup arithmetic"),
        (COPY, "1.2", "least-limits", "is SPIR-V 1.5"),
    ],
)
def test_a_need_that_the_device_lacks_is_named(
    vkbench: Vkbench, body: str, target: str, fault: str, need: str
) -> None:
    manifest = MANIFEST.replace("kernel.comp", "kernel.spv") + PLAIN
    extensions = ("GL_EXT_shader_explicit_arithmetic_types", "GL_KHR_shader_subgroup_arithmetic")
    enabled = "\n".join(f"#extension {name} : enable" for name in extensions)
    project(vkbench, body, manifest, declarations=enabled)
    compile_it = f"glslangValidator --quiet --target-env vulkan{target} kernel.comp -o kernel.spv"
    subprocess.run(compile_it.split(), cwd=vkbench.folder, check=True)
    done = vkbench.json("run", "kernel.toml", env=vkbench.fault(fault))
    assert (done.code, statuses(done)) == (3, ["skipped"]) and need in done.err


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("random", "randon", "kernel.toml:6: 'randon' is not a key of 'x'"),
        ("buffers.y", "buffers.z", "kernel.toml:7: no shader has a buffer 'z'; choose from x, y"),
        ("scale =", "scael =", "kernel.toml:12: no shader has a push constant 'scael'"),
        ("scale = 1", "", "has the push constant 'scale'"),
        ("scale = 1", "scale = -1", "kernel.toml:12: 'scale' is u32 in the shader"),
        ("scale = 1", "scale = [1, 2]", "has 2 values here, but 1 in the shader"),
        ("scale = 1", "scale = 1\n[constants]\nK = 1", "no shader has a specialisation constant"),
        ("scale = 1", "scale = 1\n[defines]\nK = [1, 2]", "every value of 'K' gives the same code"),
        ("scale = 1", 'scale = 1\n[throughput]\narithmetic = "f32"', "'f32' is not one of fp32"),
        ("random = [1, 2]", "", "the input 'x' has no content"),
        ("random = [1, 2]", "random = [2, 1]", "give the least one first"),
        ("random = [1, 2]", 'file = "plain.comp"\ntype = "u8"', "has 100 bytes, but its `file` has"),
        ("random = [1, 2]", 'random = "varied"\nlargest = 0', "'largest' must be from 1"),
        ("random = [1, 2]", "random = [1, 2]\nlargest = 5", 'goes with random = "varied"'),
        (f"count = {N}\nrandom", "size = 401\nrandom", "its elements have 4 each"),
        (f"count = {N}\nrandom", 'count = "2^40"\nrandom', "over the limit of 4GiB"),
        ('"kernel.comp"', '"kernel.comp"\nentry = "go"', "no entry point 'go'"),
        ('"kernel.comp"', '"absent.comp"', "kernel.toml:2: cannot read 'absent.comp'"),
        ('"plain.comp"', '"broken.comp"', "inner.glsl:2: 'nonsense' : undeclared identifier"),
        ('"plain.comp"', '"endless.comp"', "included without end"),
    ],
)
def test_a_manifest_that_disagrees_with_its_shader_is_refused_without_vulkan(
    vkbench: Vkbench, old: str, new: str, message: str
) -> None:
    manifest = (MANIFEST + PLAIN + "[push]\nscale = 1").replace(old, new)
    push = "layout(push_constant) uniform Push { uint scale; };"
    project(vkbench, "y[i] = scale;", manifest, declarations=push)
    write_shader(vkbench.folder / "broken.comp", COPY, '#include "inner.glsl"')
    write_shader(vkbench.folder / "endless.comp", COPY, '#include "loop.glsl"')
    (vkbench.folder / "inner.glsl").write_text("\nint bad = nonsense;\n")
    (vkbench.folder / "loop.glsl").write_text('#include "loop.glsl"\n')
    done = vkbench("run", "kernel.toml", env={"VK_ICD_FILENAMES": "/nonexistent"})
    assert (done.code, done.out) == (2, "") and message in done.err


def test_files_saved_on_windows_read_like_clean_ones(vkbench: Vkbench) -> None:
    shutil.copytree(SAMPLE, vkbench.folder / "my kernels")
    for path in (vkbench.folder / "my kernels").rglob("*"):
        if path.suffix in (".toml", ".comp", ".glsl"):
            path.write_text(path.read_text().rstrip(), encoding="utf-8-sig", newline="\r\n")
    done = vkbench.passing("run", "my kernels/sample.toml", "-V")
    assert {result["output_crc32"] for result in done.results} == {"f06b3bc7"}


@pytest.mark.repeat
def test_a_long_3d_grid_is_cut_and_runs_each_workgroup_once(vkbench: Vkbench) -> None:
    """The sides are primes, so that pieces begin and end inside rows and planes."""
    (vkbench.folder / "ones").write_bytes(struct.pack("<I", 1) * 5 * 3 * 13)
    (vkbench.folder / "slow.comp").write_text(
        "#version 450\nlayout(binding = 0) buffer Visits { uint visits[]; };\n"
        "void main() {\n  uvec3 group = gl_WorkGroupID;\n"
        "  visits[(group.z * 3 + group.y) * 5 + group.x] += 1;\n}"
    )
    (vkbench.folder / "slow.toml").write_text(
        'version = 1\nshader = "slow.comp"\ngroups = [5, 3, 13]\n'
        'buffers.visits = { fill = 0, expected = "ones" }'
    )
    env = vkbench.checked_fault("slow")
    (result,) = vkbench.passing("run", "slow.toml", "-i", 1, "--warmup", 0, env=env).results
    assert result["status"] == "ok" and result["time"]["submissions"] > 1


def test_a_number_run_into_a_name_is_no_unit(vkbench: Vkbench) -> None:
    done = vkbench("run", DATA / "wrong-kernels" / "2m" / "k.toml")
    assert done.code == 2 and "`2 * m`" in done.err


def test_a_variant_with_a_comma_in_it_can_be_chosen(vkbench: Vkbench) -> None:
    sweep = '[defines]\nT = ["min(x[i], 9)", "max(x[i], 0)"]\n'
    manifest = project(vkbench, "y[i] = T;", MANIFEST + sweep + PLAIN)
    done = vkbench.json("run", manifest, "-V", "--variant", "T=min(x[i], 9)")
    assert statuses(done) == ["ok"]


def test_a_utf_16_shader_is_named_as_one(vkbench: Vkbench) -> None:
    manifest = project(vkbench, COPY, MANIFEST + PLAIN)
    shader = vkbench.folder / "kernel.comp"
    shader.write_text(shader.read_text(), encoding="utf-16")
    done = vkbench("run", manifest)
    assert done.code == 2 and "UTF-16" in done.err and "save it as UTF-8" in done.err


def test_a_reference_among_several_dispatches_needs_its_own_size(vkbench: Vkbench) -> None:
    done = vkbench("run", project(vkbench, COPY, MANIFEST + "[[dispatch]]\n" * 2 + PLAIN))
    assert done.code == 2 and "or `groups` under [reference]" in done.err


def test_a_name_that_xml_cannot_hold(vkbench: Vkbench) -> None:
    manifest = project(vkbench, "y[i] = x[i] + 0;", 'name = "a\\uFFFF\\uFFFE"\n' + MANIFEST + PLAIN)
    case = ElementTree.fromstring(vkbench("run", manifest, "-V", "--format", "junit").out).find(".//testcase")
    assert case is not None and "a\\uffff\\ufffe" in case.attrib["name"]


@pytest.mark.parametrize("condition", ["n > 1 == 1", "1 == n > 1", "0 < n - 1 < 1 == 0", "n != 1 != 0"])
def test_comparisons_chain_as_in_c(vkbench: Vkbench, condition: str) -> None:
    text = f'where = ["{condition}"]\n{MANIFEST}[sizes]\nn = [1, 2]\n{PLAIN}'
    done = vkbench.json("run", project(vkbench, "y[i ^ 1] = x[i ^ 1];", text), "-V")
    assert [result["params"]["n"] for result in done.results] == [2]
