#!/usr/bin/python3
"""Makes VP9 clips of a drawn scene, with vpxenc. Run by itself, it makes the built-in clip."""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

IVF_HEADER = 32
Plane = NDArray[np.float64]


def scene(width: int, height: int, time: int, chroma: int) -> Plane:
    """Soft waves that drift, under hard-edged shapes that move at speeds of their own."""
    y, x = np.mgrid[0:height, 0:width] * (2.0 if chroma else 1.0)
    u, v = x + 1.37 * time, y - 0.61 * time
    plane: Plane = 128 + 50 * np.sin(u / 37 + chroma) * np.cos(v / 29)
    plane += 25 * np.sin(u * v / 400) * (np.sin(u / 50) > 0.5)
    for shape, (across, down) in enumerate([(2.3, 0), (0, -1.7), (-3, 2), (0.4, 1.1)]):
        u = (x - across * time - 70 * shape) % 190 - 30
        v = (y - down * time - 40 * shape) % 130 - 30
        inside = u * u + v * v < 700 if shape % 2 else np.maximum(abs(u), abs(v)) < 22
        stripes = 128 + (140 - 30 * shape) * np.sin((u + shape * v) / (1.3 + shape + chroma))
        plane = np.where(inside, stripes, plane)
    return plane


def encode(path: Path, width: int, height: int, frames: int, *options: str) -> Path:
    """The name's extension chooses between WebM and IVF. The options are vpxenc's."""
    dice = np.random.default_rng(1)
    halves = (width + 1) // 2, (height + 1) // 2
    with tempfile.NamedTemporaryFile(dir=path.parent) as raw:
        for time in range(frames):
            for chroma, sides in enumerate([(width, height), halves, halves]):
                plane = scene(*sides, time, chroma)
                raw.write((plane + dice.normal(0, 1, plane.shape)).clip(0, 255).astype("u1").tobytes())
        raw.flush()
        container = "--webm" if path.suffix == ".webm" else "--ivf"
        size = [f"--width={width}", f"--height={height}"]
        command = ["vpxenc", "--quiet", "--codec=vp9", "--threads=1", container, *size, *options]
        subprocess.run([*command, "-o", str(path), raw.name], check=True, capture_output=True)
    return path


def join(path: Path, *parts: Path) -> Path:
    """IVF clips, one after another."""
    header = parts[0].read_bytes()[:IVF_HEADER]
    path.write_bytes(header + b"".join(part.read_bytes()[IVF_HEADER:] for part in parts))
    return path


def make_built_in(path: Path) -> None:
    """Enough frames for the encoder to predict from two at once, and then a lossless one."""
    with tempfile.TemporaryDirectory() as folder:
        quality = ["--end-usage=q", "--cq-level=42", "--cpu-used=0", "--passes=2", "--auto-alt-ref=1"]
        lossy = encode(Path(folder, "lossy.ivf"), 256, 144, 20, *quality)
        join(path, lossy, encode(Path(folder, "lossless.ivf"), 48, 32, 1, "--lossless=1"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path, help="such as src/probes/vp9/decoder/built-in.ivf")
    make_built_in(parser.parse_args().clip)
