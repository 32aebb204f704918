"""Each kernel has a right form, which must not be accused, and a wrong one, found at its line."""

import re
import shutil
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

import pytest
from support import DATA, NO_DRIVER, Finished, Vkbench

SAMPLES = DATA / "undefined"
EXTENSIONS = [
    *(
        f"GL_KHR_shader_subgroup_{each}"
        for each in ("basic", "vote", "ballot", "arithmetic", "shuffle_relative", "clustered")
    ),
    "GL_KHR_shader_subgroup_shuffle",
    "GL_KHR_memory_scope_semantics",
    "GL_EXT_shader_explicit_arithmetic_types",
    "GL_EXT_buffer_reference",
    "GL_EXT_nonuniform_qualifier",
]
HEAD = (
    "#version 450\n"
    + "".join(f"#extension {each} : require\n" for each in EXTENSIONS)
    + """layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer X { uint x[]; };
layout(binding = 1) buffer Y { uint y[]; };
#define i gl_GlobalInvocationID.x
#define l gl_LocalInvocationID.x
#define g gl_WorkGroupID.x
#define DEVICE(order) gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_Semantics##order
#define RELAXED gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed
"""
)
MANIFEST = """version = 1
shader = "k.comp"
groups = 4
defines.WRONG = [0, 1]
buffers.x = { count = 256, random = [1, 100] }
buffers.y.count = 256
"""
SHARED = "shared uint s[64];"
STATE = "layout(binding = 2) coherent buffer T { uint flags[4]; uint data[256]; };"
ZEROED = 'buffers.T = { role = "scratch", fill = 0 }'
SCRATCH = 'buffers.T.role = "scratch"'
IMAGE = "layout(binding = 2, r32ui) uniform uimage2D image;"
FILLED_IMAGE = 'images.image = { size = [64, 4], fill = 3, role = "scratch" }'
POINTER = """layout(buffer_reference, buffer_reference_align = 4) buffer P { uint v[]; };
layout(push_constant) uniform Push { P p; };"""
ADDRESSED = 'push.p.address = "z"\nbuffers.z = { count = 256, fill = 1, role = "input" }'


@dataclass(frozen=True)
class Kernel:
    """`{right|wrong}` gives both forms. HERE marks the lines at which the finding may be."""

    name: str
    kind: str
    body: str
    declarations: str = ""
    manifest: str = ""
    says: str = ""

    def source(self) -> str:
        text = f"{HEAD}{self.declarations}\nvoid main() {{\n{self.body}\n}}\n"
        forms = r"\{([^{}|]*)\|([^{}|]*)\}"
        macros = "".join(
            f"#if WRONG\n#define F{n} {wrong}\n#else\n#define F{n} {right}\n#endif\n"
            for n, (right, wrong) in enumerate(re.findall(forms, text))
        )
        numbers = iter(range(99))
        return re.sub(forms, lambda _: f" F{next(numbers)} ", text).replace(HEAD, HEAD + macros)


def bounds(name: str, body: str, declarations: str = "", manifest: str = "", says: str = "") -> Kernel:
    return Kernel(name, "out-of-bounds", body + " // HERE", declarations, manifest, says)


def operation(name: str, right: str, wrong: str) -> Kernel:
    """The operation is done in both forms. In the right one, a fault is thrown away or avoided."""
    body = f"uint v = x[i]; float f = float(v);\ny[i] = uint({{{right}|{wrong}}}); // HERE"
    return Kernel(name, "undefined-operation", body)


KERNELS = [
    bounds("before a buffer", "y[i] = x[{i|int(i) - 1}];", says="element -1 of 'x', which has 256"),
    bounds("write past a buffer", "y[i + {0|1}] = x[i];", says="writes element 256 of 'y'"),
    bounds("atomic past a buffer", "y[i] = atomicAdd(data[i + {0|1}], x[i]);", STATE, ZEROED),
    bounds("local array", "uint a[4] = uint[](1, 2, 3, x[i]); y[i] = a[l % {4|5}];", says="'a'"),
    bounds("vector", "y[i] = (uvec3(x[i]) * l)[l % {3|4}];"),
    bounds(
        "a row's end, within the array",
        "t[l / 8][l % 8] = x[i]; barrier(); y[i] = t[0][l % {8|9}];",
        "shared uint t[8][8];",
        says="element 8 of 't', which has 8",
    ),
    bounds("address", "y[i] = x[i] + p.v[i + {0|1}];", POINTER, ADDRESSED, "byte 1024 of input 'z'"),
    bounds("null address", "y[i] = x[i] + P(uint64_t(p) * {1|0}).v[i];", POINTER, ADDRESSED),
    bounds(
        "descriptor array",
        "y[i] = x[i] + a[g % {3|4}].v;",
        "layout(binding = 2) readonly buffer A { uint v; } a[3];",
        "buffers.a.fill = 1",
    ),
    bounds(
        "image load",
        "uint v = imageLoad(image, ivec2(l + 1, g)).x; y[i] = x[i] + (l < {63|64} ? v : 0);",
        IMAGE,
        FILLED_IMAGE,
    ),
    bounds(
        "texel buffer, though not an image store",
        "imageStore(image, ivec2(l + 9, g), uvec4(1)); y[i] = x[i] + texelFetch(t, int(i) + {0|1}).x;",
        IMAGE + "layout(binding = 3) uniform usamplerBuffer t;",
        FILLED_IMAGE + '\nbuffers.t = { format = "r32ui", count = 256, fill = 1 }',
    ),
    bounds(
        "shared memory, though the manifest is robust",
        "s[l + {0|1}] = x[i + 9]; y[i + 9] = 1;",
        SHARED,
        "robust = true",
    ),
    bounds(
        "a cooperative matrix",
        "fcoopmatNV<32, gl_ScopeSubgroup, 8, 8> m = fcoopmatNV<32, gl_ScopeSubgroup, 8, 8>(x[g]);\n"
        "y[i] = 1; coopMatStoreNV(m, tile, 0, {8|9}, false);",
        "#extension GL_NV_cooperative_matrix : require\nshared float tile[64];",
        "subgroup_size = 64",
        "writes 'tile' at byte 256",
    ),
    Kernel(
        "a write after others' reads",
        "race",
        "s[l] = x[i]; barrier(); uint v = s[63 - l]; {barrier();|}\ns[l] = v; // HERE\ny[i] = v;",
        SHARED,
        says="writes 's' at byte 0, which invocation 63 of workgroup 0 reads at k.comp:",
    ),
    Kernel(
        "a read of a sum that is not done",
        "race",
        "if (l == 0) s[0] = 0; barrier(); atomicAdd(s[0], x[i]); {barrier();|}\n"
        "if (l == 63) y[g] = s[0]; // HERE",
        SHARED,
    ),
    Kernel(
        "writes of one value, or of two",
        "race",
        "s[0] = x[{g|i}]; // HERE\ny[i] = s[0]; // HERE",
        SHARED,
    ),
    Kernel(
        "bytes of one word",
        "race",
        "b[l / {1|2}] = uint8_t(x[i]); // HERE\nbarrier(); y[i] = b[l / 2];",
        "shared uint8_t b[64];",
    ),
    Kernel(
        "a barrier with no fence, for a buffer",
        "race",
        "data[i] = x[i]; {memoryBarrierBuffer();|} barrier();\ny[i] = data[i ^ 63]; // HERE",
        STATE,
        ZEROED,
        "Put memoryBarrierBuffer() before it",
    ),
    Kernel(
        "a fence for the wrong memory",
        "race",
        "imageStore(image, ivec2(l, g), uvec4(x[i])); {memoryBarrierImage|memoryBarrierBuffer}();"
        "barrier();\ny[i] = imageLoad(image, ivec2(63 - l, g)).x; // HERE",
        IMAGE,
        FILLED_IMAGE,
        "memoryBarrierImage()",
    ),
    Kernel(
        "a subgroup's barrier, for another subgroup",
        "race",
        "s[l] = x[i]; subgroupBarrier();\ny[i] = s[l ^ {3|4}]; // HERE",
        SHARED,
        says="only with subgroups of 4.",
    ),
    Kernel(
        "lanes that are trusted to be in step",
        "race",
        "s[l] = x[i]; {subgroupBarrier|subgroupMemoryBarrier}();\ny[i] = s[l ^ 1]; // HERE",
        SHARED,
    ),
    Kernel(
        "a neighbour in another workgroup",
        "race",
        "data[i] = x[i]; // HERE\nmemoryBarrier(); barrier(); y[i] = data[i ^ {1|64}]; // HERE",
        STATE,
        ZEROED,
        "Nothing orders the two workgroups",
    ),
    Kernel(
        "a total that the first workgroup clears",
        "race",
        "if (i == 0) data[{1|0}] = 0; memoryBarrier(); barrier();\n"
        "atomicAdd(data[0], x[i]); y[i] = 1; // HERE",
        STATE,
        ZEROED,
    ),
    Kernel(
        "atomics of too narrow a scope",
        "race",
        "atomicAdd(data[0], x[i], {gl_ScopeDevice|gl_ScopeWorkgroup}, 0, 0); y[i] = 1; // HERE",
        STATE,
        ZEROED,
        "scope",
    ),
    *(
        Kernel(
            f"a last workgroup's sum with {what}",
            "race",
            f"""if (l < 2) parts[2 * g + l] = x[i];
            {first}; barrier();
            if (l == 0) is_last = atomicAdd(tickets, 1) == 3;
            barrier();
            if (!is_last) return;
            {second};
            y[l] = parts[l % 8]; // HERE
            if (l == 0) tickets = 0;""",
            f"layout(binding = 2) {coherent} buffer T {{ uint tickets; uint parts[8]; }};"
            "shared bool is_last;",
            ZEROED,
        )
        for what, first, second, coherent in [
            ("no release", "{memoryBarrierBuffer()|}", "memoryBarrierBuffer()", "coherent"),
            ("no acquire", "memoryBarrierBuffer()", "{memoryBarrierBuffer()|}", "coherent"),
            ("a local fence", "{memoryBarrier|groupMemoryBarrier}()", "memoryBarrier()", "coherent"),
            ("cached data", "memoryBarrierBuffer()", "memoryBarrierBuffer()", "{coherent|}"),
        ]
    ),
    Kernel(
        "a look-back scan",
        "race",
        """if (l != 0) return;
        uint sum = x[i];
        if (g > 0) {
          while (atomicLoad(flags[g - 1], DEVICE(Acquire)) == 0) ;
          for (uint earlier = 0; earlier < g; ++earlier) sum += data[earlier]; // HERE
        }
        data[g] = x[i];
        atomicStore(flags[g], 1u, {DEVICE(Release)|RELAXED});
        y[g] = sum;""",
        STATE,
        ZEROED,
    ),
    Kernel(
        "a wait for a later workgroup",
        "race",
        """if (l != 0) return;
        if (g < 3) while (atomicLoad(flags[g + 1], {DEVICE(Acquire)|RELAXED}) == 0) ;
        y[g] = data[g] = x[i] + (g < 3 ? data[g + 1] : 0); // HERE
        atomicStore(flags[g], 1u, DEVICE(Release));""",
        STATE,
        ZEROED,
    ),
    Kernel(
        "a wait for another subgroup",
        "race",
        """if (l == 0) s[0] = 0;
        barrier();
        if (l == 0) {
          while (atomicOr(s[0], 0) == 0) ;
          memoryBarrierShared();
          y[g] = s[1]; // HERE
        } else if (l == 63) {
          s[1] = x[i]; {memoryBarrierShared();|} atomicExchange(s[0], 1);
        }
        barrier();""",
        SHARED,
        "subgroup_size = 32",
    ),
    Kernel(
        "a lock",
        "race",
        """for (bool is_done = false; !is_done;) {
          if (atomicCompSwap(flags[0], 0, 1) != 0) continue;
          memoryBarrierBuffer();
          y[i] = data[0] += x[i]; // HERE
          {memoryBarrierBuffer();|} atomicExchange(flags[0], 0);
          is_done = true;
        }""",
        STATE,
        ZEROED,
    ),
    Kernel(
        "a variable that one path sets",
        "uninitialised",
        "uint v; if (x[i] > 50) v = 1;\ny[i] = x[i] > {50|40} ? v : 2; // HERE",
        says="'v' is read before",
    ),
    Kernel(
        "a branch",
        "uninitialised",
        "bool done {= false|};\nif (!done) // HERE\ny[i] = x[i];",
        says="a branch",
    ),
    Kernel(
        "an index",
        "uninitialised",
        "uint at[2]; at[0] = i; at[{1|0}] = i;\ny[i] = x[at[l % 2]]; // HERE",
        says="an index into 'x'",
    ),
    Kernel(
        "a variable's second call",
        "uninitialised",
        "y[i] = twice(true, x[i]) + twice({true|false}, 1);",
        "uint twice(bool sets, uint v) { uint w; if (sets) w = v;\nreturn 2 * w; } // HERE",
    ),
    Kernel(
        "half a word",
        "uninitialised",
        "uint w; w = bitfieldInsert(w, x[i], 0, 16); // HERE\ny[i] = w & {0xffff|0x1ffff};",
    ),
    Kernel(
        "half a packed pair",
        "uninitialised",
        "vec2 pair; pair.x = float(x[i]);\ny[i] = uint(unpackHalf2x16(packHalf2x16(pair))[{0|1}]); // HERE",
    ),
    Kernel(
        "shared memory, passed on through a subgroup",
        "uninitialised",
        "if (l < {64|63}) s[l] = x[i]; barrier();\nuint v = s[l]; // HERE\ny[i] = subgroupMax(v) / 999;",
        SHARED,
    ),
    Kernel(
        "scratch",
        "uninitialised",
        "{data[i] = 0;|}\ny[i] = data[i] + x[i]; // HERE",
        STATE,
        SCRATCH,
        "`fill = 0`",
    ),
    Kernel("an output's own maximum", "uninitialised", "{y[i] = 0;|}\natomicMax(y[i], x[i]); // HERE"),
    Kernel(
        "an output that is put right later, or is not",
        "uninitialised",
        "uint v;\ny[i] = v; // HERE\nif (l < {64|63}) y[i] = x[i];",
    ),
    Kernel(
        "part of an output's word",
        "uninitialised",
        "y[i] = bitfieldInsert(y[i], x[i], 0, {16|12}); // HERE",
    ),
    Kernel(
        "a barrier in a loop of varying length",
        "divergent-barrier",
        "for (uint k = 0; k < x[{g|i}]; ++k)\nbarrier(); // HERE\ny[i] = 1;",
    ),
    Kernel(
        "one barrier, called from both sides",
        "divergent-barrier",
        "if (x[{g|i}] > 50) wait(); else wait(); y[i] = 1;",
        "void wait() {\nbarrier(); } // HERE",
    ),
    Kernel(
        "a workgroup's barrier where a subgroup's may diverge",
        "divergent-barrier",
        "if (x[i] > 50)\n{subgroupBarrier|barrier}(); // HERE\ny[i] = 1;",
    ),
    operation("remainder by zero", "v % (l + 1)", "v % l"),
    operation("the lowest int by -1", "(int(v + 1 - v % 2) << 31) / -2", "(int(v + 1 - v % 2) << 31) / -1"),
    operation("shift", "mix(v << l, 0u, l >= 32)", "mix(v << l, 0u, l > 32)"),
    operation("64-bit shift", "uint64_t(v) << l", "uint64_t(v) << (l + 1)"),
    operation("bit field", "bitfieldExtract(v, int(l % 25), 8)", "bitfieldExtract(v, int(l % 26), 8)"),
    operation("negative remainder", "(int(v) - 1) % 7", "(int(v) - 50) % 7"),
    operation("root", "mix(sqrt(f - 50), 0, f < 50)", "mix(sqrt(f - 50), 0, f < 40)"),
    operation("logarithm", "log2(f)", "abs(log2(f - 50))"),
    operation("arc cosine", "acos(f / 100)", "acos(f / 90)"),
    operation("clamp", "clamp(f, 0, f)", "clamp(f, 50, f)"),
    operation("negative to unsigned", "f - 1.5", "f - 50"),
    operation("too large for a byte", "int8_t(f)", "int8_t(2 * f)"),
    operation("a lane before the first", "subgroupShuffleUp(v, 1) * (l % 4)", "subgroupShuffleUp(v, 1)"),
    operation("an inactive lane", "l % 4 < 2 ? subgroupShuffleXor(v, 1) : 0", "l % 4 < 1 ? subgroupShuffleXor(v, 1) : 0"),
    operation("an empty ballot", "v + subgroupBallotFindLSB(subgroupBallot(true))", "v + subgroupBallotFindLSB(subgroupBallot(false))"),
    operation("a cluster wider than the subgroup", "subgroupClusteredAdd(v, 4)", "subgroupClusteredAdd(v, 8)"),
    Kernel(
        "a descriptor that varies",
        "undefined-operation",
        "y[i] = x[i] + a[{nonuniformEXT(l % 3)|l % 3}].v; // HERE",
        "layout(binding = 2) readonly buffer A { uint v; } a[3];",
        "buffers.a.fill = 1",
    ),
    Kernel(
        "an address that is not aligned",
        "undefined-operation",
        "y[i] = x[i] + P(uint64_t(p) + {4|2}).v[l]; // HERE",
        POINTER,
        ADDRESSED,
    ),
    Kernel(
        "a sum that takes 32 lanes for granted",
        "subgroup-size",
        """uint sum = subgroupAdd(x[i]);
        if (l == 0) s[0] = 0;
        barrier();
        if ({subgroupElect()|l % 32 == 0}) atomicAdd(s[0], sum); // HERE
        barrier();
        y[i] = s[0];""",
        SHARED,
        says="subgroups of 4, 8, 16, 64 and 128 is not the one that 32 gives",
    ),
    Kernel(
        "reals in another order, or fewer of them",
        "subgroup-size",
        """float sum = subgroupAdd((float(x[i]) - 50.5) / 7); // HERE
        if (subgroupElect()) parts[gl_SubgroupID] = sum;
        barrier();
        sum = 0;
        for (uint k = 0; k < min(gl_NumSubgroups, {64|8}); ++k) sum += parts[k];
        y[i] = floatBitsToUint(sum);""",
        "shared float parts[64];",
        'buffers.y.type = "f32"',
        "subgroups of 4 is not",
    ),
]


def check(vkbench: Vkbench, manifest: Path | str = "k.toml") -> Finished:
    return vkbench.json("check", manifest, env=NO_DRIVER)


def marked_lines(source: str) -> set[int]:
    return {number for number, line in enumerate(source.splitlines(), 1) if "HERE" in line}


@pytest.mark.parametrize("kernel", KERNELS, ids=attrgetter("name"))
def test_only_the_wrong_form_is_accused(vkbench: Vkbench, kernel: Kernel) -> None:
    (vkbench.folder / "k.comp").write_text(kernel.source())
    (vkbench.folder / "k.toml").write_text(MANIFEST + kernel.manifest)
    done = check(vkbench)
    findings = done.json["findings"]
    assert [case["status"] for case in done.json["cases"]] == ["ok", "unsafe"], findings
    assert done.code == 1 and {each["case"] for each in findings} == {"check/k/WRONG=1"}
    of_its_kind = [each for each in findings if each["kind"] == kernel.kind]
    assert of_its_kind and {each["line"] for each in of_its_kind} <= marked_lines(kernel.source())
    assert any(kernel.says in each["message"] for each in of_its_kind), findings


@pytest.mark.parametrize(
    "name, kind",
    [
        ("read-past-end", "out-of-bounds"),
        ("shared-write-past-end", "out-of-bounds"),
        ("memory-barrier-only", "race"),
        ("race-global", "race"),
        ("unset-accumulator", "uninitialised"),
        ("return-before-barrier", "divergent-barrier"),
        ("pow-negative-square", "undefined-operation"),
        ("divide-by-zero-unused", "undefined-operation"),
        ("ballot-low-word", "subgroup-size"),
    ],
)
def test_a_fault_from_real_work(vkbench: Vkbench, name: str, kind: str) -> None:
    shutil.copytree(SAMPLES / "unsafe" / name, vkbench.folder, dirs_exist_ok=True)
    (finding,) = check(vkbench).json["findings"]
    assert (finding["kind"], finding["file"]) == (kind, "k.comp")
    assert finding["line"] in marked_lines((vkbench.folder / "k.comp").read_text())
    shutil.copy(vkbench.folder / "right.comp", vkbench.folder / "k.comp")
    mended = check(vkbench)
    assert mended.code == 0 and mended.json["cases"][0]["compared"], mended.out


@pytest.mark.parametrize("folder", sorted((SAMPLES / "safe").iterdir()), ids=attrgetter("name"))
def test_what_only_looks_wrong(vkbench: Vkbench, folder: Path) -> None:
    done = check(vkbench, folder / "k.toml")
    assert done.code == 0 and done.json["cases"][0]["compared"], done.out


def test_hlsl_has_its_lines_and_its_conditionals_guard(vkbench: Vkbench) -> None:
    """glslang works out both sides of ?:, and `countbits` makes vkbench rewrite the source."""
    (vkbench.folder / "k.hlsl").write_text(
        """StructuredBuffer<uint> x;
        RWStructuredBuffer<uint> y;
        [numthreads(64, 1, 1)]
        void main(uint3 id : SV_DispatchThreadID) {
          uint i = id.x + 1;
          y[id.x] = countbits(i) + (i % 2 != 0 && 8 / (i % 2) > 1) +
                    (i < 256 + WRONG ? x[i] : 0);
        }"""
    )
    (vkbench.folder / "k.toml").write_text(MANIFEST.replace("k.comp", "k.hlsl"))
    (finding,) = check(vkbench).json["findings"]
    assert [finding[key] for key in ("case", "kind", "file", "line")] == [
        "check/k/WRONG=1",
        "out-of-bounds",
        "k.hlsl",
        7,
    ]
