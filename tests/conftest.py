from pathlib import Path

import pytest
from support import ROOT, Vkbench


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--build", type=Path, default=ROOT / "build", help="the build folder to test")


@pytest.fixture
def vkbench(request: pytest.FixtureRequest, tmp_path: Path) -> Vkbench:
    """The executable under test, run in an empty folder."""
    return Vkbench(request.config.getoption("--build").resolve(), tmp_path)
