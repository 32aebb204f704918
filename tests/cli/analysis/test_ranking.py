"""Only settings that compute the same thing are ranked, and every output names one best."""

import re

import pytest
from kernels import COPY, MANIFEST, PLAIN, project, slowed_by
from results import SEARCH_SAMPLE, save, scaled
from support import PLAIN_CRASH, Vkbench, strict_json, unwrapped

TOLERANT = PLAIN + "absolute = 1e-3\n"
LESS_WORK = {
    "other-part": ("if (i < 100 / K) y[i] = x[i];", "write different parts of the output"),
    "other-answer": ("y[i] = x[i]; for (int k = 4 / K; k > 0; --k) y[i] *= x[i];", "right answer for"),
}


def sweep(vkbench: Vkbench, body: str, values: str, more: str = "") -> str:
    """The reference follows the setting, as the kernel does."""
    text = f"{MANIFEST}[defines]\nK = [{values}]\n{more}{TOLERANT}"
    return project(vkbench, body, text, body + " float spare = x[i];")


@pytest.mark.parametrize("values", ["1, 4", "4, 2, 1"])
@pytest.mark.parametrize("kind", LESS_WORK)
def test_less_work_does_not_win(vkbench: Vkbench, kind: str, values: str) -> None:
    body, cause = LESS_WORK[kind]
    manifest = sweep(vkbench, body, values)
    swept = vkbench("run", manifest, "-i", 2, "--json", "run.json")
    assert swept.code == 0 and cause in unwrapped(swept.out)
    assert "best" not in swept.out and "Fastest" not in swept.out
    assert 'class="best"' not in vkbench("report", "run.json", "--format", "html").out

    tuned = vkbench.json("tune", manifest, "--max-time", "10ms")
    assert tuned.code == 2 and cause in tuned.err and "winner" not in tuned.json["searches"][0]

    for side, value in (("old", 1), ("new", 4)):
        text = (vkbench.folder / manifest).read_text().replace(f"[{values}]", str(value))
        (vkbench.folder / f"{side}.toml").write_text(text)
    paired = vkbench("ab", "old.toml", "new.toml", "-i", 12)
    assert paired.code == 4 and cause in unwrapped(paired.out)
    assert not re.search("best|faster", paired.out)


def test_a_search_remembers_its_answer_from_worker_to_worker(vkbench: Vkbench) -> None:
    """The second combination ends a worker, and the third does less."""
    pushed = "\n#if K == 2\nlayout(push_constant) uniform P { float zero; };\n#else\n#define zero 0\n#endif"
    plain = "if (i < (K == 3 ? 50 : 100)) y[i] = x[i];"
    text = f"{MANIFEST}[defines]\nK = [1, 2, 3]\n[push]\nzero = 0\n{PLAIN}"
    manifest = project(vkbench, plain.replace("x[i];", "x[i] + zero;"), text, plain, pushed)
    env = {**vkbench.fault("crash", 1), "VKBENCH_FAULT_ON": "push-constants", **PLAIN_CRASH}
    for _ in ("afresh", "resumed"):
        done = vkbench("tune", manifest, "--max-time", "10ms", "--resume", "k.tune", env=env)
        assert done.code == 2 and "write different parts" in done.err


def test_references_that_differ_by_rounding_are_ranked(vkbench: Vkbench) -> None:
    manifest = sweep(vkbench, "y[i] = x[i] + K * 1e-5;", "1, 4")
    assert "Fastest for" in vkbench("run", manifest, "-i", 2).out
    assert vkbench.json("tune", manifest, "--max-time", "10ms").json["searches"][0]["winner"]


def test_an_output_that_is_padded_to_a_tile_is_ranked(vkbench: Vkbench) -> None:
    text = MANIFEST.replace("y]\ncount = 100", 'y]\ncount = "100 / K * K"')
    manifest = project(vkbench, COPY, f"{text}[defines]\nK = [8, 64]\n{PLAIN}", "y[i ^ 1] = x[i ^ 1];")
    assert "Fastest for" in vkbench("run", manifest, "-i", 2).out


def test_counting_more_work_makes_no_second_best(vkbench: Vkbench) -> None:
    counted = '[defines]\nK = [1, 2000]\n[throughput]\nitems = "K * K * K"\n'
    manifest = project(vkbench, slowed_by("K"), MANIFEST + counted + PLAIN)
    table = vkbench("run", manifest, "-i", 5, "--json", "run.json").out
    (marked,) = re.findall(r"^  (K=\d+) .* best ", table, re.MULTILINE)
    assert f"Fastest for kernel: {marked}," in table
    page = vkbench("report", "run.json", "--format", "html").out
    (row,) = (line for line in page.splitlines() if 'class="best"' in line)
    assert f">{marked}<" in row.replace("<wbr>", "")


def test_the_page_of_a_search_has_one_winner(vkbench: Vkbench) -> None:
    """In this real search, the winner by pairs is not the row with the least median."""
    run = strict_json(SEARCH_SAMPLE.read_text())
    page = vkbench("report", SEARCH_SAMPLE, "--format", "html").out.replace("<wbr>", "")
    (row,) = (line for line in page.splitlines() if 'class="best"' in line and "BM=" in line)
    assert run["searches"][0]["winner"] in row


def test_a_chart_gives_way_to_the_confirmation_run(vkbench: Vkbench) -> None:
    run = strict_json(SEARCH_SAMPLE.read_text())
    (setting,) = (each for each in run["searches"][0]["settings"] if each["name"] == "BK")
    setting["values"][0].update(scaled(setting["values"][0], 0.9))  # BK=8 had a lucky trial
    page = vkbench("report", save(vkbench, "lucky.json", run), "--format", "html").out
    fastest = {int(value): float(us) for value, us in re.findall(r"BK=(\d+): (\d+) µs, the fastest", page)}
    assert fastest[16] == 383 and fastest[8] == 392 and min(fastest.values()) == 383
