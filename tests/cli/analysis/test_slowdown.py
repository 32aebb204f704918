"""The patch that the gate's rates are measured with keeps up with the shaders."""

import re
import shutil
import subprocess
from pathlib import Path

from support import ROOT


def test_the_slowdown_applies_and_compiles(tmp_path: Path) -> None:
    shutil.copytree(ROOT / "shaders", tmp_path / "shaders")
    patch = re.sub("@[A-Z]+@", "10", (ROOT / "tests" / "gate" / "slowdown.patch").read_text())
    subprocess.run(["patch", "-p1"], input=patch, text=True, cwd=tmp_path, check=True)
    for shader in ("reduce_wide", "idct_block"):
        command = ["glslangValidator", "--target-env", "vulkan1.1", f"shaders/{shader}.comp"]
        subprocess.run(command, cwd=tmp_path, check=True)
