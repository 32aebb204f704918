"""The source is laid out as docs/contributing/development.md says."""

import re
from pathlib import Path

from support import ROOT

SOURCES = sorted((ROOT / "src").glob("*/**/*.[ch]pp"))
SYSTEM_HEADERS = r"<(sys/.*|(unistd|fcntl|poll|spawn|sched|signal|malloc|pthread)\.h|csignal)>"
SYSTEM_CALLS = r'\b(getenv|setenv|_Exit|fork|popen|system)\(|"/(proc|sys)\b'


def folder_of(source: Path) -> str:
    return source.relative_to(ROOT / "src").parts[0]


def test_a_folder_includes_only_those_above_it() -> None:
    folders = re.findall(r"(?m)^src/(\w+)/ ", (ROOT / "docs/contributing/development.md").read_text())
    assert set(folders) == set(map(folder_of, SOURCES))
    for source in SOURCES:
        included = set(re.findall(r'#include "(\w+)/', source.read_text())) & set(folders)
        assert included <= set(folders[: folders.index(folder_of(source)) + 1]), source


def test_only_one_folder_calls_the_system() -> None:
    callers = [each for each in SOURCES if re.search(f"{SYSTEM_HEADERS}|{SYSTEM_CALLS}", each.read_text())]
    assert set(map(folder_of, callers)) == {"os"}, callers
