from pathlib import Path

import pytest
from support import ROOT, Argument, Finished, Passing, Vkbench

SUBGROUP_SIZES = (4, 8, 16)


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--build", type=Path, default=ROOT / "build", help="the build folder to test")
    parser.addoption("--one-of-each", action="store_true", help="only each test's last parameters")


def pytest_collection_finish(session: pytest.Session) -> None:
    if session.config.getoption("--one-of-each"):
        last = {
            item.nodeid if item.get_closest_marker("each") else item.nodeid.partition("[")[0]: item
            for item in session.items
        }
        session.items = list(last.values())


@pytest.fixture
def vkbench(request: pytest.FixtureRequest, tmp_path: Path) -> Vkbench:
    """The executable under test, run in an empty folder."""
    return Vkbench(request.config.getoption("--build").resolve(), tmp_path)


@pytest.fixture(
    params=[
        SUBGROUP_SIZES[0],
        *(pytest.param(size, marks=pytest.mark.repeat) for size in SUBGROUP_SIZES[1:]),
    ]
)
def at_each_subgroup_size(request: pytest.FixtureRequest, vkbench: Vkbench) -> Passing:
    """`vkbench.passing` at each of lavapipe's sizes. Any other device runs once, at its own."""
    size = request.param
    lavapipe = vkbench.environment()["VKBENCH_DEVICE"] == "llvmpipe"
    if not lavapipe and size != SUBGROUP_SIZES[0]:
        pytest.skip("only lavapipe's subgroup size can be set")

    def passing(*arguments: Argument) -> Finished:
        done = vkbench.passing(*arguments, env={"LP_NATIVE_VECTOR_WIDTH": str(32 * size)})
        if lavapipe:
            assert done.json["device"]["subgroup_size"] == size
        return done

    return passing
