"""NumPy and PNG files as people save them are read rightly, and bad ones are refused."""

import gzip
import io
import struct
import subprocess
import zlib

import numpy as np
import pytest
from PIL import Image  # type: ignore[import]
from support import Vkbench
from twins import Array, noise, run_twins, write_twins

X = noise("f4", 4, 6)
COPY_FLOATS = """layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) buffer Y { float y[]; };
void main() { y[gl_WorkGroupID.x] = x[gl_WorkGroupID.x] + WRONG; }"""
FLOATS = 'groups = 24\nbuffers.x = { count = 24, file = "x.npy" }\nbuffers.y.expected = "y.npy"'
COPY_TEXELS = """layout(binding = 0) uniform sampler2D x;
layout(binding = 1) buffer Y { vec4 y[]; };
void main() {
  ivec2 at = ivec2(gl_WorkGroupID.xy);
  y[at.y * 9 + at.x] = texelFetch(x, at, 0) + WRONG;
}"""
TEXELS = """groups = [9, 5]
reference.absolute = 1e-6
buffers.y.expected = "y.npy"
images.x.file = "x.png"
"""
RGBA = noise("u1", 5, 9, 4, top=255)


def npy(array: Array, version: tuple[int, int] = (1, 0)) -> bytes:
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)  # type: ignore[no-untyped-call]
    return file.getvalue()


def png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def raw_png(width: int, height: int, rows: bytes, interlaced: bool = False) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, interlaced)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        map(chunk, [header, b"IDAT" + zlib.compress(rows), b"IEND"])
    )


def interlaced_png(pixels: Array = RGBA) -> bytes:
    passes = [(0, 8, 0, 8), (0, 8, 4, 8), (4, 8, 0, 4), (0, 4, 2, 4), (2, 4, 0, 2), (0, 2, 1, 2)]
    parts = [pixels[y::down, x::across] for y, down, x, across in [*passes, (1, 2, 0, 1)]]
    rows = b"".join(b"\0" + row.tobytes() for part in parts for row in part if row.size)
    return raw_png(pixels.shape[1], pixels.shape[0], rows, True)


@pytest.mark.parametrize(
    "saved", [npy(X.ravel()), npy(X, (3, 0)), npy(np.asfortranarray(X))], ids=len
)
def test_an_array_as_numpy_saves_it(vkbench: Vkbench, saved: bytes) -> None:
    write_twins(vkbench, COPY_FLOATS, FLOATS, y=X)
    (vkbench.folder / "x.npy").write_bytes(saved)
    run_twins(vkbench)


def test_the_padding_in_an_expected_array_is_not_demanded(vkbench: Vkbench) -> None:
    write_twins(
        vkbench,
        "layout(binding = 0) buffer Y { vec3 y[]; };\nvoid main() { y[0] = vec3(1, 2, 3 + WRONG); }",
        'groups = 1\nbuffers.y.expected = "y.npy"',
        y=np.array([[1, 2, 3, 0]], "f4"),
    )
    run_twins(vkbench)
    np.save(vkbench.folder / "y.npy", np.ones((4, 3), "f4"))
    assert "each element of 'y' takes 4; pad the rows" in vkbench("run", "k.toml").err


@pytest.mark.parametrize("mode", ["RGBA", "RGB", "P", "L", "LA", "1", "I;16", "interlaced"])
def test_a_picture_as_editors_save_it(vkbench: Vkbench, mode: str) -> None:
    if mode == "interlaced":
        saved, texels = interlaced_png(), RGBA / 255
    elif mode == "I;16":
        grey = noise("u2", 5, 9, top=65535)
        saved = png(Image.fromarray(grey))
        texels = np.dstack([grey / 65535] * 3 + [np.ones((5, 9))])
    else:
        picture = Image.fromarray(RGBA).convert(mode)
        saved = png(picture)
        texels = np.array(Image.open(io.BytesIO(saved)).convert("RGBA")) / 255
    write_twins(vkbench, COPY_TEXELS, TEXELS, y=texels.astype("f4"))
    (vkbench.folder / "x.png").write_bytes(saved)
    run_twins(vkbench)


def with_shape(shape: bytes) -> bytes:
    return npy(X).replace(b"(4, 6), }".ljust(len(shape) + 3), shape + b", }")


def refusal(vkbench: Vkbench) -> str:
    """With no driver, and too little memory for what any of these files claims to hold."""
    is_sanitized = "VKBENCH_SANITIZE:BOOL=ON" in (vkbench.build / "CMakeCache.txt").read_text()
    limit = [] if is_sanitized else ["prlimit", f"--as={200 << 20}"]  # ASan reserves terabytes
    done = subprocess.run(
        [*limit, *vkbench.command("run", "k.toml")],
        cwd=vkbench.folder,
        env=vkbench.environment({"VK_ICD_FILENAMES": "/nonexistent"}),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    return done.stderr


BAD_ARRAYS = {
    "is not a .npy file": X.tobytes(),
    "is truncated in its header": npy(X)[:40],
    "is truncated: its header promises float32 of shape (4, 6), and 95 bytes": npy(X)[:-1],
    "is too long": npy(X) + b"\0",
    "promises float32 of shape (1000000000,)": with_shape(b"(1000000000,)"),
    "shape (4611686018427387928,)": with_shape(b"(4611686018427387928,)"),
    "has a damaged header; save": with_shape(b"(-4, -6)"),
    "has a damaged header": b"\x93NUMPY\2\0\xff\xff\xff\xff",
    "holds float64, but 'x' takes float32; convert it with .astype(numpy.float32)": npy(
        X.astype("f8")
    ),
    "holds int32, but": npy(X.astype("i4")),
    "is big-endian": npy(X.astype(">f4")),
    "the type '<c8'": npy(X.astype("c8")),
    "the type '|O'": npy(X.astype(object)),
    "a structured array": npy(X.view([("a", "f4"), ("b", "f4")])),
    "has 18 values, but 'x' takes 24": npy(X[:3]),
}


@pytest.mark.parametrize("message", BAD_ARRAYS)
def test_a_bad_array_is_refused(vkbench: Vkbench, message: str) -> None:
    write_twins(vkbench, COPY_FLOATS, FLOATS, y=X)
    (vkbench.folder / "x.npy").write_bytes(BAD_ARRAYS[message])
    assert message in refusal(vkbench)


def test_an_array_over_the_limit_is_refused_unread(vkbench: Vkbench) -> None:
    write_twins(vkbench, COPY_FLOATS, FLOATS.replace("count = 24,", ""), y=X)
    with open(vkbench.folder / "x.npy", "wb") as file:
        file.write(with_shape(b"(2000000000,)"))
        file.truncate(128 + 8_000_000_000)
    assert "over the limit of 4GiB" in refusal(vkbench)


GOOD_PICTURE = png(Image.fromarray(RGBA))
BAD_PICTURES = {
    "is not a PNG file": (b"\xff\xd8\xff\xe0" + bytes(100), ""),
    "is truncated": (GOOD_PICTURE[:100], ""),
    "the limit is 16384 a side": (raw_png(100_000, 100_000, b""), ""),
    "save it again as a PNG": (raw_png(16384, 16384, bytes(100)), ""),
    "is 9x5, but 'x' takes 5x9": (GOOD_PICTURE, "images.x.size = [5, 9]"),
    "is in colour, but 'x' is r8": (GOOD_PICTURE, 'images.x.format = "r8"'),
    "has 16 bits": (png(Image.fromarray(noise("u2", 5, 9))), 'images.x.format = "rgba8"'),
    "is damaged": (GOOD_PICTURE[:90] + bytes(4) + GOOD_PICTURE[94:], ""),
}


@pytest.mark.parametrize("message", BAD_PICTURES)
def test_a_bad_picture_is_refused(vkbench: Vkbench, message: str) -> None:
    saved, keys = BAD_PICTURES[message]
    write_twins(vkbench, COPY_TEXELS, TEXELS + keys, y=RGBA.astype("f4"))
    (vkbench.folder / "x.png").write_bytes(saved)
    assert message in refusal(vkbench)


def test_an_image_with_its_sides_swapped_is_refused(vkbench: Vkbench) -> None:
    manifest = TEXELS.replace("x.png", "x.npy") + "images.x.size = [5, 9]"
    write_twins(vkbench, COPY_TEXELS, manifest, x=RGBA, y=RGBA.astype("f4"))
    assert "has the shape (5, 9, 4), but 'x' takes (9, 5, 4)" in refusal(vkbench)


@pytest.mark.parametrize("width, height", [(1, 1), (1, 5), (2, 1), (8, 1), (9, 1), (3, 2)])
def test_an_interlaced_picture_with_empty_passes(vkbench: Vkbench, width: int, height: int) -> None:
    pixels = RGBA[:height, :width]
    source = COPY_TEXELS.replace("* 9", f"* {width}")
    manifest = TEXELS.replace("[9, 5]", f"[{width}, {height}]")
    write_twins(vkbench, source, manifest, y=(pixels / 255).astype("f4"))
    (vkbench.folder / "x.png").write_bytes(interlaced_png(pixels))
    run_twins(vkbench)


def npz() -> bytes:
    file = io.BytesIO()
    np.savez(file, x=X)
    return file.getvalue()


CSV = "-1.5,2.0,-3.0,4\n" * 6
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"a" * 64 + b"\nsize 96\n"


@pytest.mark.parametrize(
    "name, content, type, cause",
    [
        ("x.csv", CSV.encode(), "f32", "is text"),
        ("x.bin", CSV.encode("utf-16"), "f32", "is text"),
        ("x.txt", b"\xef\xbb\xbfid;n\r\n" + b"12;345\r\n" * 12, "u32", "is text"),
        ("x.json", b'{"weights": [0.5, 0.25], "bias": "none"}', "f16", "is text"),
        ("x.npz", npz(), "u8", "is an .npz archive"),
        ("x.gz", gzip.compress(X.tobytes()), "f32", "another packed format"),
        ("x.npy", LFS_POINTER, "f32", "git lfs pull"),
        ("x.bin", LFS_POINTER, "u8", "git lfs pull"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_not_raw_values(
    vkbench: Vkbench, name: str, content: bytes, type: str, cause: str
) -> None:
    manifest = FLOATS.replace('count = 24, file = "x.npy"', f'file = "{name}", type = "{type}"')
    write_twins(vkbench, COPY_FLOATS, manifest, y=X)
    (vkbench.folder / name).write_bytes(content)
    assert cause in refusal(vkbench)


@pytest.mark.parametrize("text, type", [(CSV, "u8"), ("Words to be hashed, four to a uint.\n" * 4, "u32")])
def test_a_kernel_may_read_text_as_bytes(vkbench: Vkbench, text: str, type: str) -> None:
    manifest = FLOATS.replace('count = 24, file = "x.npy"', f'file = "x.txt", type = "{type}"')
    write_twins(
        vkbench,
        COPY_FLOATS.replace("float", "uint"),
        manifest,
        y=np.frombuffer(text.encode()[:96], "u4"),
    )
    (vkbench.folder / "x.txt").write_text(text)
    run_twins(vkbench)
