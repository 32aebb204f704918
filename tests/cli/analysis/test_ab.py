"""`vkbench ab` verifies two versions of a kernel, and times them in pairs."""

import json

import pytest
from kernels import COPY, MANIFEST, PLAIN, project, slowed_by, write_shader
from support import ROOT, Finished, Json, Vkbench, unwrapped

PAIRS = ("--iters", 15)
SWAPPED = "y[i ^ 1] = x[i ^ 1];"  # A copy by other code


def answers(done: Finished) -> dict[str, Json]:
    verdicts = done.json["verdicts"]
    return {each["name"]: each for each in verdicts if each["name"].endswith("/difference")}


def only_answer(done: Finished) -> Json:
    (answer,) = answers(done).values()
    return answer


def plain_copy(vkbench: Vkbench) -> str:
    return project(vkbench, COPY, MANIFEST + PLAIN, plain=SWAPPED)


def other_side(vkbench: Vkbench, body: str, manifest: str) -> str:
    write_shader(vkbench.folder / "other.comp", body)
    (vkbench.folder / "other.toml").write_text(manifest.replace("kernel.comp", "other.comp"))
    return "other.toml"


@pytest.mark.parametrize("new_is_slower", [False, True])
def test_the_slower_side_is_told_and_gated(vkbench: Vkbench, new_is_slower: bool) -> None:
    """With no fixed count of pairs, since a busy host can spoil any number of them."""
    sides = [plain_copy(vkbench), other_side(vkbench, slowed_by(20_000), MANIFEST + PLAIN)]
    done = vkbench.json("ab", *(sides if new_is_slower else sides[::-1]), "--validate")
    answer = only_answer(done)
    word = "slower" if new_is_slower else "faster"
    assert done.code == (4 if new_is_slower else 0), done.err
    assert answer["values"]["outcome"] == word and f"x {word}, " in answer["text"]
    assert answer["values"]["low"] <= answer["values"]["ratio"] <= answer["values"]["high"]
    old, new = done.variants["old"], done.variants["new"]
    assert len(old["time"]["rounds"]) == len(new["time"]["rounds"]) == answer["values"]["pairs"]
    assert done.json["validation_errors"] == 0


def test_too_few_pairs_settle_nothing(vkbench: Vkbench) -> None:
    manifest = plain_copy(vkbench)
    slow = other_side(vkbench, slowed_by(20_000), MANIFEST + PLAIN)
    done = vkbench.json("ab", manifest, slow, "--iters", 3)
    assert done.code == 0 and "not settled" in only_answer(done)["text"]
    assert only_answer(done)["values"]["settled"] is False
    assert vkbench("ab", manifest, slow, "--iters", 3, "--strict").code == 4


@pytest.mark.parametrize("wrong", ["old", "new"])
@pytest.mark.parametrize("body", ["if (i > 0) y[i] = x[i];", "y[i] = 2 * x[i];"])
def test_a_wrong_side_gets_no_time(vkbench: Vkbench, wrong: str, body: str) -> None:
    """Though the other side leaves the right answer in the very same buffer."""
    sides = [plain_copy(vkbench), other_side(vkbench, body, MANIFEST + PLAIN)]
    done = vkbench.json("ab", *(sides if wrong == "new" else sides[::-1]), *PAIRS)
    assert done.code == 1 and "time" not in done.variants[wrong]
    assert [each["status"] for each in done.results if each["variant"] != wrong] == ["ok"]
    assert f"{wrong} gave a wrong answer" in only_answer(done)["text"]
    assert "ratio" not in only_answer(done)["values"]


@pytest.mark.parametrize(
    "files, code",
    [
        (["kernel.toml", "kernel.comp", "right.comp"], 0),
        (["kernel.toml", "right.comp"], 0),
        (["right.comp", "kernel.toml"], 0),
        (["kernel.toml", "kernel.comp", "wrong.comp"], 1),
    ],
)
def test_the_old_shader_is_the_reference(vkbench: Vkbench, files: list[str], code: int) -> None:
    project(vkbench, COPY, MANIFEST)
    write_shader(vkbench.folder / "right.comp", SWAPPED)
    write_shader(vkbench.folder / "wrong.comp", "y[99 - i] = x[i];")
    done = vkbench.json("ab", *files, "-V")
    assert done.code == code, done.err
    assert done.variants["new"]["status"] == ("mismatch" if code else "ok")


def test_a_copy_elsewhere_finds_the_originals_includes(vkbench: Vkbench) -> None:
    copy = vkbench.folder / "matmul.comp"
    original = (ROOT / "examples/matmul/matmul.comp").read_text()
    copy.write_text(original.replace("[TILE];", "[TILE + 1];"))
    done = vkbench("ab", copy, ROOT / "examples/matmul/matmul.toml", "--set", "TILE=4", "-V")
    assert done.code == 0, done.err


def test_the_old_shader_need_not_know_the_new_settings(vkbench: Vkbench) -> None:
    text = MANIFEST + "[defines]\nK = [1, 2]\n[constants]\nc = 1\n[push]\np = 1\n"
    declarations = """layout(constant_id = 0) const int c = 0;
layout(push_constant) uniform Push { float p; };"""
    manifest = project(vkbench, "y[i] = x[i] < 0 ? K + c + p : x[i];", text, COPY, declarations)
    done = vkbench.json("ab", "plain.comp", manifest, "-V")
    assert done.code == 0 and len(done.results) == 4, done.err


def test_each_size_and_setting_has_its_line(vkbench: Vkbench) -> None:
    sized = MANIFEST.replace("100", '"n"') + "[sizes]\nn = [100, 200]\n" + PLAIN
    old = project(vkbench, COPY, sized)
    new = other_side(vkbench, "y[i] = x[i] + K - K;", sized + "ulp = 4\n[defines]\nK = [0, 1]\n")
    done = vkbench.json("ab", old, new, "--iters", 2, "--accept", "*")
    assert done.code == 0, done.err
    assert list(answers(done)) == [
        f"ab/other/n={n}/K={k}/difference" for n in (100, 200) for k in (0, 1)
    ]
    narrowed = vkbench.json("ab", old, new, "-V", "--set", "n=300", "--accept", "*")
    assert {result["params"]["n"] for result in narrowed.results} == {300}


def test_a_renamed_buffer_gets_the_same_input(vkbench: Vkbench) -> None:
    old = plain_copy(vkbench)
    renamed = MANIFEST.replace("buffers.x", "buffers.source") + PLAIN.replace("plain", "same")
    new = other_side(vkbench, COPY, renamed)
    for name, model in (("other.comp", "kernel.comp"), ("same.comp", "plain.comp")):
        source = (vkbench.folder / model).read_text().replace("x[", "source[")
        (vkbench.folder / name).write_text(source)
    done = vkbench.json("ab", old, new, "-V")
    assert done.code == 0 and "inputs are not" not in unwrapped(done.err)
    assert done.variants["old"]["output_crc32"] == done.variants["new"]["output_crc32"]


@pytest.mark.parametrize(
    "manifest, outcome",
    [
        (MANIFEST + PLAIN + "ulp = 4\n", "weaker"),
        (MANIFEST.replace("100", "50") + PLAIN, "changed"),
    ],
    ids=["weaker", "changed"],
)
def test_an_easier_job_is_no_gain(vkbench: Vkbench, manifest: str, outcome: str) -> None:
    sides = plain_copy(vkbench), other_side(vkbench, COPY, manifest)
    done = vkbench.json("ab", *sides, "--iters", 2)
    assert done.code == 4 and only_answer(done)["values"]["outcome"] == outcome
    assert vkbench("ab", *sides, "--iters", 2, "--accept", "*").code == 0


def test_pairs_from_several_processes_are_pooled_and_saved(vkbench: Vkbench) -> None:
    manifest = plain_copy(vkbench)
    done = vkbench("ab", manifest, manifest, "--iters", 4, "--processes", 2, "--json", "ab.json")
    saved = json.loads((vkbench.folder / "ab.json").read_text())
    assert saved["verdicts"][-1]["values"]["pairs"] == 4
    assert vkbench("report", "ab.json").out == done.out


@pytest.mark.parametrize(
    "files, cause",
    [
        (["kernel.toml"], "give two manifests"),
        (["kernel.comp", "plain.comp"], "give two manifests"),
        (["kernel.toml"] * 3, "give two manifests"),
        (["kernel.toml", "kernel.comp", "absent.comp"], "absent.comp"),
        (["kernel.toml", "other.toml"], "has no counterpart"),
    ],
)
def test_what_cannot_be_paired_is_refused(vkbench: Vkbench, files: list[str], cause: str) -> None:
    sized = MANIFEST.replace("100", '"n"') + PLAIN + "[sizes]\n"
    project(vkbench, COPY, sized + "n = 100\n")
    other_side(vkbench, COPY, sized + "n = 200\n")
    done = vkbench("ab", *files)
    assert done.code == 2 and cause in done.err and done.out == ""
