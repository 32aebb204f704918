"""vp9 on clips of several kinds, good and bad, and the answer that it gives."""

import random
import shutil
import struct
import subprocess
from pathlib import Path
from typing import Callable

import pytest
from clips import IVF_HEADER, encode, join
from support import DATA, ROOT, Finished, Json, Vkbench, end_to_end_ns, strict_json

BUILT_IN = ROOT / "src/probes/vp9/decoder/built-in.ivf"
QUICK = ["--cpu-used=4", "--passes=1"]
STAGES = ["transforms", "loop-filter", "inter-prediction"]


def verdicts(done: Finished) -> dict[str, Json]:
    return {verdict["name"].removeprefix("vp9/"): verdict for verdict in done.json["verdicts"]}


def verified(vkbench: Vkbench, clip: Path) -> tuple[list[str], Json]:
    """The stages that had work, and the clip's counts."""
    done = vkbench.passing("vp9", clip, "--verify-only")
    assert all(result["status"] == "ok" and not result.get("warnings") for result in done.results)
    return [result["axes"][1]["value"] for result in done.results[::2]], verdicts(done)["blocks"]


@pytest.mark.parametrize("fault", ["least-limits", "discrete"])
def test_the_shaders_on_random_work(vkbench: Vkbench, fault: str) -> None:
    program = vkbench.build / "tests" / "vp9" / "vp9_shaders"
    done = subprocess.run(
        [program, "random", "-V", "--max-time", "1ms", "--validate", "--format", "json"],
        env=vkbench.environment(vkbench.checked_fault(fault)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert [result["status"] for result in strict_json(done.stdout)["results"]] == ["ok"] * 15


def test_webm_and_ivf_of_an_odd_size_hold_the_same_work(vkbench: Vkbench) -> None:
    (stages, webm), (_, ivf) = (
        verified(vkbench, encode(vkbench.folder / name, 99, 53, 5, *QUICK))
        for name in ("odd.webm", "odd.ivf")
    )
    assert stages == STAGES and webm == ivf
    assert [webm["values"][key] for key in ("frames", "width", "height")] == [5, 99, 53]


@pytest.mark.repeat
def test_a_lossless_clip_has_no_loop_filter(vkbench: Vkbench) -> None:
    clip = encode(vkbench.folder / "exact.webm", 64, 48, 3, "--lossless=1", *QUICK)
    stages, blocks = verified(vkbench, clip)
    assert "loop-filter" not in stages
    assert blocks["values"]["transform_4"] == 0 < blocks["values"]["lossless"] <= 3 * 288


@pytest.mark.repeat
def test_a_clip_without_subsampled_colour(vkbench: Vkbench) -> None:
    clip = encode(vkbench.folder / "full.webm", 64, 48, 6, "--i444", "--profile=1", *QUICK)
    assert verified(vkbench, clip)[1]["values"]["frames"] == 3  # It takes two of ours for each


def test_a_change_of_size_between_key_frames(vkbench: Vkbench) -> None:
    stages, blocks = verified(vkbench, DATA / "vp9" / "rescaled.ivf")
    assert stages == STAGES
    assert "up to 160x96" in blocks["text"] and "of another size" in blocks["text"]


def test_a_long_clip_is_counted_whole_and_sampled(vkbench: Vkbench) -> None:
    part = encode(vkbench.folder / "part.ivf", 64, 48, 7, *QUICK)
    once = verified(vkbench, part)[1]["values"]
    done = vkbench.passing("vp9", join(vkbench.folder / "long.ivf", *[part] * 30), "-V")
    sides = {"width": 64, "height": 48}
    assert verdicts(done)["blocks"]["values"] == {key: 30 * once[key] for key in once} | sides
    assert "from 64 of 180 frames" in done.results[-2]["note"]
    assert done.results[-2]["params"]["batches"] == 64


def test_the_answer_follows_from_the_rows_and_the_shares(vkbench: Vkbench) -> None:
    done = vkbench.passing("vp9", "--frames", 2, "--iters", 2)
    told = {name: verdict["values"] for name, verdict in verdicts(done).items()}
    parts = ["parsing", "transforms", "prediction", "loop_filter", "other"]
    assert sum(told["time"][f"share_{part}"] for part in parts) == pytest.approx(1)
    saved = 0.0
    for stage, gpu, cpu in zip(STAGES, done.results[::2], done.results[1::2]):
        r = cpu["time"]["median_ns"] / end_to_end_ns(gpu)
        share = told["time"]["share_" + stage.replace("-", "_")]
        assert (told[stage]["r"], told[stage]["share"]) == pytest.approx((r, share))
        if told[stage]["r_low"] > 1:  # A win that is within the noise does not count
            saved += share * (1 - 1 / r)
    fastest = told["time"]["frames_per_s"] / (1 - saved)
    assert told["offload"]["frames_per_s"] == pytest.approx(fastest)
    assert "upper bound" in verdicts(done)["offload"]["text"]


def test_a_stage_with_wrong_pixels_gets_no_answer(vkbench: Vkbench) -> None:
    done = vkbench.json("vp9", "--frames", 2, "--iters", 1, env=vkbench.fault("skip"))
    assert done.code == 1
    assert list(verdicts(done)) == ["blocks", "time"]


def small(folder: Path, name: str, *options: str) -> bytes:
    return encode(folder / name, 64, 48, 4, *QUICK, *options).read_bytes()


def with_a_large_frame(folder: Path) -> bytes:
    """A key frame's width and height, less one, start at its 37th bit."""
    clip = bytearray(small(folder, "a.ivf"))
    at = IVF_HEADER + 12 + 4
    bits = int.from_bytes(clip[at : at + 5], "big") & 0xF00000000F
    clip[at : at + 5] = (bits | 9999 << 20 | 7999 << 4).to_bytes(5, "big")
    return bytes(clip)


def without_its_key_frame(folder: Path) -> bytes:
    clip = small(folder, "a.ivf")
    (length,) = struct.unpack_from("<I", clip, IVF_HEADER)
    return clip[:IVF_HEADER] + clip[IVF_HEADER + 12 + length :]


BAD_CLIPS: dict[str, Callable[[Path], bytes]] = {
    "is empty": lambda _: b"",
    "is neither a WebM nor an IVF": lambda _: b"not a video\n",
    "is an MP4": lambda _: b"\0\0\0\x18ftypisom" + bytes(12),
    "holds VP8, not VP9": lambda folder: small(folder, "a.webm").replace(b"V_VP9", b"V_VP8"),
    "holds AV1, not VP9": lambda folder: small(folder, "a.ivf").replace(b"VP90", b"AV01"),
    "is 10-bit": lambda folder: small(folder, "a.webm", "--profile=2", "--bit-depth=10"),
    "has no frames": lambda _: BUILT_IN.read_bytes()[:IVF_HEADER],
    "key frame": without_its_key_frame,
    "has a frame of 10000x8000": with_a_large_frame,
    "ends 12 bytes too soon, after 0": lambda _: BUILT_IN.read_bytes()[:20],
    "ends 7 bytes too soon": lambda _: BUILT_IN.read_bytes()[:-7],
    "claims to have 4294967295 bytes": lambda _: BUILT_IN.read_bytes() + b"\xff" * 20,
    "cannot decode packet 2": lambda folder: small(folder, "a.ivf", "--limit=1")
    + struct.pack("<IQ", 40, 1)
    + b"\x86" * 40,
    "its WebM structure is broken": lambda folder: small(folder, "a.webm")[:40] + bytes(400),
    "is truncated": lambda folder: small(folder, "a.webm")[:-100],
}


@pytest.mark.parametrize("cause", BAD_CLIPS)
def test_a_bad_clip_is_refused_with_its_cause(vkbench: Vkbench, cause: str) -> None:
    (vkbench.folder / "clip").write_bytes(BAD_CLIPS[cause](vkbench.folder))
    done = vkbench("vp9", "clip", "-V")
    assert (done.code, done.out) == (2, "")
    assert "'clip' " in done.err and cause in done.err


def test_damage_anywhere_is_refused_or_replayed_exactly(vkbench: Vkbench) -> None:
    dice = random.Random(1)
    whole = small(vkbench.folder, "a.webm")
    codes = set()
    for _ in range(8):
        at = dice.randrange(len(whole) - 4)
        (vkbench.folder / "clip").write_bytes(whole[:at] + dice.randbytes(4) + whole[at + 4 :])
        codes.add(vkbench("vp9", "clip", "-V", "--variant", "libvpx").code)
    assert 2 in codes and codes <= {0, 2}


def test_the_result_file_cannot_replace_the_clip(vkbench: Vkbench) -> None:
    clip = Path(shutil.copy(BUILT_IN, vkbench.folder))
    assert vkbench("vp9", clip, "-V", "--json", clip).code == 2
    assert clip.read_bytes() == BUILT_IN.read_bytes()


def test_idct_points_here(vkbench: Vkbench) -> None:
    refused = vkbench("idct", "--input", BUILT_IN)
    assert refused.code == 2 and f"`vkbench vp9 {BUILT_IN}`" in refused.err
    idct = ["idct", "-w", "8", "--height", "8", "--variant", "tuned,vector", "-i", "1"]
    (verdict,) = vkbench.json(*idct, "--json", "saved.json").json["verdicts"]
    assert "`vkbench vp9 CLIP`" in verdict["text"]
    assert vkbench("report", "saved.json", "-o", "page.html").code == 0
    assert "vkbench vp9 CLIP" in (vkbench.folder / "page.html").read_text()
