"""heightfield and instances give one checksum on every back end."""

import pytest
from support import Finished, Vkbench

SIDES = ("heightfield", "--side", "1,2,17,67", "--amplitude", "-250.5")
COUNTS = ("instances", "--count", "1,7,131,4099", "--time", "-77.25")
AWKWARD = pytest.mark.parametrize(
    "command, pinned",
    [
        (SIDES, ["ceb916b5", "ffb5daa1", "f674734e", "b037af7f"]),
        (COUNTS, ["29dd99da", "178373a9", "3fcbb8e1", "5690a7a3"]),
    ],
    ids=["heightfield", "instances"],
)


def checksums(done: Finished) -> list[str]:
    """Each different one, in order."""
    ran = [result for result in done.results if result["status"] != "skipped"]
    return list(dict.fromkeys(result["output_crc32"] for result in ran))


@pytest.mark.parametrize(
    "probe, on_gpu, pinned",
    [
        ("heightfield", {"one-pass", "two-pass"}, "1c41b737"),
        ("instances", {"direct", "staged"}, "c774cb01"),
    ],
)
@pytest.mark.repeat
def test_the_defaults(vkbench: Vkbench, probe: str, on_gpu: set[str], pinned: str) -> None:
    done = vkbench.passing(probe, "--verify-only")
    assert on_gpu | {"scalar", "vector", "threads"} <= done.variants.keys()
    assert {result["status"] for result in done.results} == {"ok"}
    assert checksums(done) == [pinned]


@AWKWARD
def test_sizes_that_fill_no_vector_or_workgroup(
    vkbench: Vkbench, command: tuple[str, ...], pinned: list[str]
) -> None:
    done = vkbench.passing(*command, "-V")
    assert {result["status"] for result in done.results} == {"ok"}
    assert checksums(done) == pinned


@AWKWARD
def test_every_width_and_thread_count(
    vkbench: Vkbench, command: tuple[str, ...], pinned: list[str]
) -> None:
    threads = ",".join(map(str, range(1, 17)))
    done = vkbench.json(
        *command, "-V", "--variant", "threads", "--lanes", "4,8,16", "--threads", threads
    )
    widest = vkbench.json(*command, "-V", "--variant", "vector").results[0]["params"]["lanes"]
    assert len({result["name"] for result in done.results}) == 4 * 3 * 16
    for result in done.results:
        assert result["status"] == ("ok" if result["params"]["lanes"] <= widest else "skipped")
    assert checksums(done) == pinned
