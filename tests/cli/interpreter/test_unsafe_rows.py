"""What the interpreter does under `run`, `ab`, `tune` and `compare`."""

import json

import jsonschema  # type: ignore[import]
import pytest
from kernels import COPY, MANIFEST, PLAIN, project, slowed_by, write_shader
from results import SCHEMA, closed
from support import Vkbench, unwrapped

# The answer is right on any device that survives the read.
STRAY = "float next = x[i + 1]; y[i] = x[i] + (i > 999 ? next : 0);"
ALLOW = '[check]\nallow = ["out-of-bounds"]\n'
LARGE = MANIFEST.replace("100", "600_000")


def test_an_unsafe_row_has_no_time_in_any_format(vkbench: Vkbench) -> None:
    done = vkbench("run", project(vkbench, STRAY, MANIFEST + PLAIN), "--json", "run.json")
    assert done.code == 1 and "kernel.comp:6: out-of-bounds" in done.out and "1 unsafe" in done.out
    assert done.err.endswith('in the manifest: allow = ["out-of-bounds"]\n')
    saved = json.loads((vkbench.folder / "run.json").read_text())
    jsonschema.validate(saved, closed(SCHEMA))
    (result,) = saved["results"]
    assert result["status"] == "unsafe" and "time" not in result
    for name in ("table", "csv", "markdown", "junit", "html"):
        shown = vkbench("report", "run.json", "--format", name).out
        assert "unsafe" in shown and "kernel.comp:6" in shown, name


def test_what_is_allowed_is_timed_and_told_of_and_weaker(vkbench: Vkbench) -> None:
    for name, body, allow in (("strict", COPY + "y[i] += 0;", ""), ("lax", STRAY, ALLOW)):
        manifest = project(vkbench, body, MANIFEST + PLAIN + allow)
        assert vkbench("run", manifest, "-i", 3, "--json", f"{name}.json").code == 0
    for name in ("table", "csv", "markdown", "junit", "html", "gbench", "gha"):
        assert "the manifest allows out-of-bounds" in vkbench("report", "lax.json", "--format", name).out
    # Both get the same times, since a busy host could make either one `slower`.
    strict, lax = (json.loads((vkbench.folder / f"{name}.json").read_text()) for name in ("strict", "lax"))
    lax["results"][0]["time"] = strict["results"][0]["time"]
    (vkbench.folder / "lax.json").write_text(json.dumps(lax))
    (case,) = vkbench.json("compare", "strict.json", "lax.json").json["cases"]
    assert (case["verdict"], case["reason"]) == ("weaker", "its manifest now allows out-of-bounds")
    assert vkbench.json("compare", "lax.json", "strict.json").json["cases"][0]["verdict"] != "weaker"


def test_robust_access_gives_zeros_on_the_device_too(vkbench: Vkbench) -> None:
    plain = "y[i] = i < 50 ? x[i + 50] : 0;"
    manifest = project(vkbench, "y[i] = x[i + 50]; y[i + 100] = 1;", "robust = true\n" + MANIFEST + PLAIN, plain)
    done = vkbench.passing("run", manifest, "-V")
    assert "robustBufferAccess" in done.json["device"]["features"]
    assert done.results[0]["safety"]["robust"] and vkbench("check", manifest).code == 0
    project(vkbench, COPY, MANIFEST)
    usual = vkbench.json("run", manifest, "-V", "--unverified")
    assert "robustBufferAccess" not in usual.json["device"]["features"]


def test_ab_fails_an_unsafe_side(vkbench: Vkbench) -> None:
    manifest = project(vkbench, COPY + "y[i] += 0;", MANIFEST + PLAIN)
    write_shader(vkbench.folder / "new.comp", STRAY)
    done = vkbench.json("ab", manifest, "new.comp", "-i", 1)
    assert done.code == 1 and [each["status"] for each in done.results] == ["ok", "unsafe"]
    assert "new has undefined behaviour" in done.json["verdicts"][0]["text"]


def test_tune_never_names_an_unsafe_winner(vkbench: Vkbench) -> None:
    """The quickest strays in a workgroup that only the shortlist's longer check reaches."""
    stray = "if (STEPS == 20 && i == 14000) y[i] += 0 * x[i + 30000];"
    manifest = MANIFEST.replace("100", "30_000") + PLAIN + "[defines]\nSTEPS = [200, 20]\n"
    done = vkbench.json("tune", project(vkbench, slowed_by("STEPS") + stray, manifest), "--max-time", "20ms")
    (search,) = done.json["searches"]
    assert done.code == 0 and search["winner"] == "STEPS=200"
    assert [(each["fate"], each["variant"]) for each in search["dropouts"]] == [("unsafe", "STEPS=20")]


@pytest.mark.repeat
def test_a_large_dispatch_is_sampled_from_its_ends(vkbench: Vkbench) -> None:
    assert vkbench("run", project(vkbench, STRAY, LARGE + PLAIN), "-V").code == 1
    done = vkbench("run", project(vkbench, slowed_by(30), LARGE + PLAIN), "-V")
    assert done.code == 0 and " of 60000 workgroups" in done.out


@pytest.mark.repeat
@pytest.mark.parametrize("slack, status", [(0, "ok"), (1, "unsafe")])
def test_a_later_dispatch_starts_from_the_device(vkbench: Vkbench, slack: int, status: str) -> None:
    """The second reads its indices from workgroups of the first that were not interpreted."""
    body = f"""if (pass == 0) {{ {slowed_by(30)} at[i] = i + (i == 555555 ? {slack} * 600000 : 0); }}
    else y[i] = x[at[555555 + i]];"""
    declarations = "layout(binding = 2) buffer At { uint at[]; }; layout(push_constant) uniform P { uint pass; };"
    manifest = LARGE + '[buffers.at]\ncount = 600_000\nrole = "scratch"\n'
    manifest += "[[dispatch]]\npush.pass = 0\n[[dispatch]]\npush.pass = 1\ngroups = 1\n"
    done = vkbench.json("run", project(vkbench, body, manifest, COPY, declarations), "-V", "--unverified")
    (result,) = done.results
    assert result["safety"]["checked_workgroups"] < 60_000 and "not_checked" not in result["safety"]
    assert result["status"].replace("unverified", "ok") == status, result["reason"]


def test_the_interpreter_as_the_reference(vkbench: Vkbench) -> None:
    reference = '[reference]\ndevice = "interpreter"\n'
    (result,) = vkbench.passing("run", project(vkbench, COPY, MANIFEST + reference), "-V").results
    assert result["params"]["reference"] == "kernel.comp on interpreter"
    wrong = project(vkbench, "y[i] = x[i ^ 1];", MANIFEST + reference + 'shader = "plain.comp"')
    assert vkbench.json("run", wrong, "-V").results[0]["status"] == "mismatch"


NESTED = "float sum = 0; for (uint a = 0; a < 5000 * uint(x[i] > 0); ++a) for (uint b = 0; b < 16; ++b) sum += x[b]; y[i] = x[i] + 0 * sum;"


@pytest.mark.parametrize(
    "kernel, plain, said",
    [
        (slowed_by(60_000), COPY, ""),
        (NESTED, COPY, "the interpreter cannot tell whether this kernel's run longer"),
        (COPY, slowed_by(70_000), "the reference's run longer, or for ever"),
        (f"while (x[i] < 5) {COPY}", COPY, "this kernel's run longer, or for ever"),
    ],
    ids=["short", "perhaps-unrolled", "reference", "endless"],
)
def test_a_loop_that_lavapipe_would_cut(vkbench: Vkbench, kernel: str, plain: str, said: str) -> None:
    done = vkbench.json("run", project(vkbench, kernel, MANIFEST + PLAIN, plain), "-V")
    (result,) = done.results
    assert (done.code, result["status"]) == ((3, "error") if "for ever" in said else (0, "ok"))
    told = " ".join([result.get("reason", ""), *result["warnings"]])
    assert said in told and ("65535" in told) == bool(said)


@pytest.mark.repeat
def test_a_long_wait_is_not_taken_for_a_loop_that_is_cut(vkbench: Vkbench) -> None:
    declarations = "layout(binding = 2) buffer T { uint arrived; };"
    wait = "for (uint n = 0; n < 70000 && atomicOr(arrived, 0) == 0; ++n);"
    manifest = MANIFEST + '[buffers.arrived]\nrole = "scratch"\nfill = 0\n' + PLAIN
    done = vkbench.json("run", project(vkbench, wait + COPY, manifest, COPY, declarations), "-V")
    assert done.results[0]["status"] == "ok", done.results[0]["reason"]


def test_what_cannot_be_interpreted_is_timed_and_named(vkbench: Vkbench) -> None:
    calls = "void f0() {}" + "".join(f"void f{n + 1}() {{ f{n}(); }}" for n in range(120))
    done = vkbench("run", project(vkbench, "f120();" + COPY, MANIFEST + PLAIN, COPY, calls), "-i", 1)
    said = "not checked for undefined behaviour: the interpreter cannot run calls that are nested"
    assert done.code == 0 and all(said in unwrapped(text) for text in (done.out, done.err))
