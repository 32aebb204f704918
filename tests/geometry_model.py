"""The definitions of `heightfield` and `instances`, in double precision and with the library's functions."""

import math

Vector = tuple[float, ...]


def pcg(x: int) -> int:
    state = (747796405 * x + 2891336453) % 2**32
    word = 277803737 * (state ^ (state >> (4 + (state >> 28)))) % 2**32
    return word ^ (word >> 22)


def hash2(a: int, b: int) -> int:
    return pcg(a ^ pcg((b + 0x9E3779B9) % 2**32))


def hash01(index: int, stream: int) -> float:
    return (hash2(index, stream) >> 8) / 2**24


def normalize(*vector: float) -> Vector:
    length = math.hypot(*vector)
    return tuple(part / length for part in vector)


def noise(x: float, z: float) -> float:
    def corner(cx: int, cz: int) -> float:
        angle = math.radians(45 * (hash2(cx, cz) % 8))
        return math.cos(angle) * (x - cx) + math.sin(angle) * (z - cz)

    def blend(a: float, b: float, f: float) -> float:
        return a + (b - a) * (6 * f**5 - 15 * f**4 + 10 * f**3)

    left, near = math.floor(x), math.floor(z)
    rows = [blend(corner(left, cz), corner(left + 1, cz), x - left) for cz in (near, near + 1)]
    return 1.4142 * blend(rows[0], rows[1], z - near)


def height(x: int, z: int, side: int = 1024, amplitude: float = 6) -> float:
    fbm = sum(0.5 ** (k + 1) * noise(2**k * 0.01 * x, 2**k * 0.01 * z) for k in range(4))
    return 0.01 * ((z * side + x) % 97) + amplitude * fbm


def normal(x: int, z: int, side: int = 1024, amplitude: float = 6) -> Vector:
    here = height(x, z, side, amplitude)
    dx = height(min(x + 1, side - 1), z, side, amplitude) - here
    dz = height(x, min(z + 1, side - 1), side, amplitude) - here
    return normalize(-dx, 1, -dz)


def hamilton(a: Vector, b: Vector) -> Vector:
    (ax, ay, az, aw), (bx, by, bz, bw) = a, b
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def instance(index: int, time: float = 1.5) -> list[float]:
    px, py, pz, *q, scale = (0.1 + 0.001 * (7919 * (8 * index + j) % 1000) for j in range(8))
    angle = time + 2 * math.pi * hash01(index, 1)
    turn = hamilton((0, math.sin(angle / 2), 0, math.cos(angle / 2)), normalize(*q))
    back = (-turn[0], -turn[1], -turn[2], turn[3])
    record: list[float] = []
    for axis in ((scale, 0, 0, 0), (0, scale, 0, 0), (0, 0, scale, 0)):
        record += [*hamilton(hamilton(turn, axis), back)[:3], 0]
    record += [px, py + 0.2 * math.sin(time + 0.01 * index), pz, 1]
    return record + [hash01(index, stream) for stream in (2, 3, 4)] + [1, 0, 0, 0, 0]
