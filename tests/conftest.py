from pathlib import Path

import pytest
from support import ROOT, Vkbench


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--build", type=Path, default=ROOT / "build", help="the build folder to test")
    parser.addoption("--one-of-each", action="store_true", help="only each test's last parameters")


def pytest_collection_finish(session: pytest.Session) -> None:
    if session.config.getoption("--one-of-each"):
        last = {item.nodeid.partition("[")[0]: item for item in session.items}
        session.items = list(last.values())


@pytest.fixture
def vkbench(request: pytest.FixtureRequest, tmp_path: Path) -> Vkbench:
    """The executable under test, run in an empty folder."""
    return Vkbench(request.config.getoption("--build").resolve(), tmp_path)
