"""Makes seeded shaders on integers, with branches, loops and calls, that have one right answer."""

from random import Random

INVOCATIONS = 128
VARIABLES = ("a", "b", "c", "d")
# Each has no undefined operands, whatever the values of {0}, {1} and {2}.
EXPRESSIONS = [
    *(f"({{0}} {operator} {{1}})" for operator in "+-*&|^"),
    "({0} / ({1} | 1u))",
    "({0} % ({1} % 97u + 1u))",
    "uint(int({0}) / (int({1} % 99u) + 1))",
    "uint(int({0}) / -int({1} % 99u + 2u))",
    "uint(int({0} >> 1) % int({1} % 99u + 1u))",
    "({0} << ({1} & 31u))",
    "({0} >> ({1} & 31u))",
    "uint(int({0}) >> ({1} & 31u))",
    "(~{0})",
    "uint(-int({0}))",
    "min({0}, {1})",
    "uint(max(int({0}), int({1})))",
    "uint(clamp(int({0}), -int({1} >> 1), int({2} >> 1)))",
    "uint(abs(int({0})) * sign(int({1})))",
    "uint(bitCount({0}) + findLSB({1}) + findMSB({2}) + findMSB(int({0})))",
    "bitfieldReverse({0})",
    "bitfieldExtract({0}, int({1} % 16u), int({2} % 17u))",
    "uint(bitfieldExtract(int({0}), int({1} % 16u), int({2} % 16u + 1u)))",
    "bitfieldInsert({0}, {1}, int({2} % 16u), 11)",
    "({0} < {1} ? {2} : {0})",
    "(int({0}) >= int({1}) != ({2} % 3u == 0u) ? {1} : {2})",
    "uint(any(lessThan(uvec2({0}, {1}), uvec2({2}))))",
    "(uvec3({0}, {1}, {2}).zxy * 3u)[{0} % 3u]",
    "table[{0} % 5u]",
    "x[{0} % 128u]",
    "widened({0}, {1})",
    "uint(float({0} >> 12) * 0.25)",
]
HEAD = """#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer X { uint x[]; };
layout(binding = 1) writeonly buffer Y { uvec4 y[]; };
shared uint slots[64];
uint table[5] = uint[](3u, 1u, 4u, 1u, 5u);

uint widened(uint p, uint q) {
  uint high, low, carry, borrow;
  int signed_high, signed_low;
  umulExtended(p, q, high, low);
  imulExtended(int(p), int(q), signed_high, signed_low);
  return uaddCarry(high, q, carry) + usubBorrow(p, low, borrow) + carry + 2u * borrow + uint(signed_high);
}
"""
# These are for where the whole workgroup is together.
COLLECTIVES = [
    "{0} += subgroupAdd({1});",
    "{0} ^= subgroupExclusiveAdd({1}) + subgroupInclusiveMax({0});",
    "{0} += uint(subgroupMin(int({1}))) + subgroupXor({0});",
    "{0} += subgroupShuffle({1}, {0} % gl_SubgroupSize) + subgroupBroadcastFirst({0});",
    "{0} += subgroupBallotExclusiveBitCount(subgroupBallot({1} % 3u == 0u));",
    "{0} += subgroupBallotFindMSB(subgroupBallot({1} % 3u == 0u || subgroupElect()));",
    "barrier(); slots[gl_LocalInvocationID.x] = {1}; barrier(); {0} += slots[{0} % 64u];",
    "barrier(); slots[gl_LocalInvocationID.x] = 0u; barrier(); atomicAdd(slots[{0} % 8u], {1});"
    "barrier(); {0} ^= slots[{1} % 8u];",
]


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.functions = 0

    def expression(self, depth: int = 2) -> str:
        if depth == 0:
            constant = self.random.choice([0, 1, 31, 2**31, 2**32 - 1, self.random.getrandbits(32)])
            return self.random.choice([*VARIABLES, *VARIABLES, f"{constant}u"])
        operands = [self.expression(self.random.randrange(depth)) for _ in range(3)]
        return self.random.choice(EXPRESSIONS).format(*operands)

    def block(self, depth: int, exits: list[str]) -> str:
        count = self.random.randint(1, 3)
        return "{\n" + "\n".join(self.statement(depth, exits) for _ in range(count)) + "\n}"

    def statement(self, depth: int, exits: list[str]) -> str:
        target, other = self.random.sample(VARIABLES, 2)
        test = f"{self.expression(1)} % 3u == 1u"
        kind = self.random.randrange(9 if depth > 0 else 4)
        in_loop = [*exits, "break;", "continue;"]
        if kind == 1:
            return f"table[{other} % 5u] ^= {self.expression()};"
        if kind == 2 and exits:
            return f"if ({test}) {self.random.choice(exits)}"
        if kind == 3 and self.functions > 0:
            return f"{target} += f{self.random.randrange(self.functions)}({other}, {target} + 1u, x[1]);"
        if kind in (4, 5):
            return f"if ({test}) {self.block(depth - 1, exits)} else {self.block(depth - 1, exits)}"
        if kind == 6:
            k = f"k{depth}"
            return f"for (uint {k} = {other} % 4u; {k} > 0u; --{k}) {self.block(depth - 1, in_loop)}"
        if kind == 7:
            body = self.block(depth - 1, in_loop)
            return f"{{ uint n{depth} = 3u; do {body} while (--n{depth} > 0u && {test}); }}"
        if kind == 8:
            one, two, rest = (self.block(depth - 1, exits) for _ in range(3))
            return f"switch ({other} % 5u) {{ case 0u: {one} case 3u: {two} break; default: {rest} }}"
        return f"{target} += {self.expression()};"

    def function(self) -> str:
        body = self.block(2, ["return b ^ c;"])
        self.functions += 1
        name = f"f{self.functions - 1}"
        return f"uint {name}(inout uint a, uint b, uint c) {{ uint d = a ^ b; {body} return d; }}\n"


def random_program(seed: int) -> str:
    writer = Writer(seed)
    functions = writer.function() + writer.function()
    steps = (
        writer.block(2, []) + writer.random.choice(COLLECTIVES).format(*writer.random.sample(VARIABLES, 2))
        for _ in range(3)
    )
    return f"""{HEAD}{functions}
void main() {{
  uint i = gl_GlobalInvocationID.x;
  uint a = x[i], b = x[i ^ 5u], c = x[i / 2u] >> 20, d = i;
  {"".join(steps)}
  y[i] = uvec4(a, b, c, d + table[i % 5u]);
}}
"""
