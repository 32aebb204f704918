"""The archives that `scripts/package --portable` has left in dist/."""

from pathlib import Path

from support import ROOT

DIST = ROOT / "dist"


def archive_for(architecture: str) -> Path:
    (archive,) = DIST.glob(f"vkbench-*-linux-{architecture}.tar.xz")
    return archive
