"""A module that is valid but odd is run, or gets a message."""

import subprocess

from support import Vkbench, unwrapped

MODULE = """OpCapability Shader
OpCapability VariablePointers
OpCapability Int64
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize {lanes} 1 1
OpDecorate %words ArrayStride 4
OpDecorate %to_word ArrayStride 4
OpDecorate %Y Block
OpMemberDecorate %Y 0 Offset 0
OpDecorate %y DescriptorSet 0
OpDecorate %y Binding 0
%void = OpTypeVoid
%action = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%ulong = OpTypeInt 64 0
%words = OpTypeRuntimeArray %uint
%Y = OpTypeStruct %words
%to_Y = OpTypePointer StorageBuffer %Y
%to_word = OpTypePointer StorageBuffer %uint
%y = OpVariable %to_Y StorageBuffer
%true = OpConstantTrue %bool
%0 = OpConstant %uint 0
%1 = OpConstant %uint 1
%huge = OpConstant %uint 2000000000
%vast = OpConstant %ulong 0xffffffffffffff00
{globals}
%main = OpFunction %void None %action
%start = OpLabel
{variables}
%first = OpAccessChain %to_word %y %0 %0
OpStore %first %1
{body}
OpReturn
OpFunctionEnd
{functions}
"""
MANIFEST = 'version = 1\nshader = "k.spv"\ngroups = 1\nbuffers.set0_binding0.count = 4\n'


def calls(depth: int, each: int) -> dict[str, str]:
    def function(level: int) -> str:
        inner = "".join(f"%c{level}_{n} = OpFunctionCall %void %f{level + 1}\n" for n in range(each))
        body = inner if level < depth else ""
        return f"%f{level} = OpFunction %void None %action\n%l{level} = OpLabel\n{body}OpReturn\nOpFunctionEnd\n"

    return {"body": "%c = OpFunctionCall %void %f0", "functions": "".join(map(function, range(depth + 1)))}


def nested(depth: int, length: str, innermost: str = "%uint") -> str:
    inner = [innermost, *(f"%a{level}" for level in range(depth))]
    types = "".join(f"%a{level} = OpTypeArray {inner[level]} {length}\n" for level in range(depth))
    return f"{types}%to_a = OpTypePointer Function {inner[depth]}\n"


LOCAL = "%v = OpVariable %to_a Function"
ODD: dict[str, tuple[dict[str, str], str]] = {
    "deep calls": (calls(3000, 1), "calls that are nested over 100 deep"),
    "calls that double": (calls(60, 2), "so much code"),
    "deep types": ({"globals": nested(200, "%1"), "variables": LOCAL}, "nested over 64 deep"),
    "a vast local": ({"globals": nested(3, "%huge"), "variables": LOCAL}, "so much code and local data"),
    "a vast null": ({"globals": nested(1, "%huge") + "%n = OpConstantNull %a0"}, "over a million scalars"),
    "a vast array of nothing": (
        {
            "globals": "%none = OpTypeStruct\n" + nested(2, "%huge", "%none"),
            "variables": LOCAL,
            "body": "%copy = OpLoad %a1 %v\nOpStore %v %copy",
        },
        "1 ok",
    ),
    "a vast workgroup": ({"lanes": "100000"}, "a workgroup of over 2048 invocations"),
    "a vast index": ({"body": "%p = OpAccessChain %to_word %y %0 %vast\nOpStore %p %1"}, "out-of-bounds"),
    "a step back": ({"body": "%p = OpPtrAccessChain %to_word %first %vast\nOpStore %p %1"}, "at byte -1024"),
    "a null pointer": (
        {"globals": "%p = OpConstantNull %to_word", "body": "%old = OpAtomicIIncrement %uint %p %1 %0"},
        "a pointer that leads nowhere",
    ),
    "a null buffer's length": (
        {"globals": "%p = OpConstantNull %to_Y", "body": "%n = OpArrayLength %uint %p 0"},
        "1 ok",
    ),
    "an undefined pointer": (
        {"body": "%u = OpUndef %to_word\n%p = OpSelect %to_word %true %u %first\n%w = OpLoad %uint %p"},
        "uninitialised",
    ),
    "a constant divided by zero": ({"globals": "%q = OpSpecConstantOp %uint UDiv %1 %0"}, "1 ok"),
    "an end that is reached": ({"body": "OpUnreachable\n%never = OpLabel"}, "reaches OpUnreachable"),
    "a switch with no cases": (
        {"body": "OpSelectionMerge %end None\nOpSwitch %vast %end\n%end = OpLabel"},
        "1 ok",
    ),
    "a loop of one block": (
        {"body": "OpBranch %loop\n%loop = OpLabel\nOpLoopMerge %end %loop None\nOpBranch %loop\n%end = OpLabel"},
        "still in the loop at k.spv, instruction",
    ),
    "many blocks": ({"body": "".join(f"OpBranch %b{n}\n%b{n} = OpLabel\n" for n in range(3000))}, "1 ok"),
}


def test_each_odd_module(vkbench: Vkbench) -> None:
    (vkbench.folder / "k.toml").write_text(MANIFEST)
    for name, (parts, said) in ODD.items():
        blank = {"lanes": "1", "globals": "", "variables": "", "body": "", "functions": ""}
        assembler = ["spirv-as", "--target-env", "vulkan1.1", "-o", str(vkbench.folder / "k.spv"), "-"]
        subprocess.run(assembler, input=MODULE.format(**blank | parts), text=True, check=True)
        time = "1s" if "loop" in name else "100s"
        done = vkbench("check", "k.toml", "--max-time", time, "--timeout", "300s")
        if "OpArrayLength %uint %p" in parts.get("body", "") and vkbench.has_glslang(16):
            assert done.code == 2 and "not valid SPIR-V" in done.err  # Current tools refuse this one
            continue
        assert said in unwrapped(done.out), (name, done.out, done.err)
