"""`order`, `length`, `ignore` and an output's own tolerance pass what they should, and no more."""

from collections.abc import Callable

import jsonschema  # type: ignore[import]
import numpy as np
import pytest
from kernels import checking_on
from results import SCHEMA, closed
from support import Finished, Json, Vkbench, unwrapped
from twins import run_twins, write_twins

LISTS = """layout(local_size_x = 50) in;
struct Item { vec3 place; uint id; float spare; };
layout(binding = 0) readonly buffer X { uint x[]; };
layout(binding = 1) buffer Keys { uint keys[]; };
layout(binding = 2) buffer Items { Item items[]; };
layout(binding = 3) buffer Kept { uint kept; };
void keep(uint at, uint i) {
  keys[at] = x[i];
  items[at].place = vec3(i, 2 * i, x[i] % 7) / 3;
  items[at].id = i;
}
"""
# It appends from the last, so its order is never the reference's.
APPEND = """void main() {
  uint i = 999 - gl_GlobalInvocationID.x;
  if (x[i] % 2 == 0) return;
  uint at = atomicAdd(kept, 1);
  keep(at, i);
  RIGHT;
  if (WRONG == 1) { FAULT; }
}"""
IN_ORDER = """void main() {
  for (uint i = 0; gl_GlobalInvocationID.x == 0 && i < 1000; ++i) if (x[i] % 2 == 1) keep(kept++, i);
}"""
UNORDERED = 'order = "any", length = "kept"'
BOTH_PLACES = pytest.mark.parametrize("where", ["host", "device"])


def write_lists(
    vkbench: Vkbench,
    fault: str = "keys[at] += 2",
    keys: str = UNORDERED,
    items: str = UNORDERED,
    right: str = "",
    room: int = 1000,
    inputs: str = "random = [0, 100000]",
) -> None:
    (vkbench.folder / "plain.comp").write_text(f"#version 450\n{LISTS}{IN_ORDER}")
    write_twins(
        vkbench,
        LISTS + APPEND.replace("FAULT", fault).replace("RIGHT", right),
        f"""invocations = 1000
        robust = {str(room < 1000).lower()}
        buffers.x = {{ count = 1000, {inputs} }}
        buffers.keys = {{ {", ".join(filter(None, [f"count = {room}", keys]))} }}
        buffers.items = {{ {", ".join(filter(None, ["count = 1000", items]))} }}
        buffers.kept.fill = 0
        reference = {{ shader = "plain.comp", groups = 1 }}""",
    )


def run_right_one(vkbench: Vkbench, *options: str) -> Finished:
    return vkbench.json("run", "k.toml", "--set", "WRONG=0", "-i", 1, *options)


@BOTH_PLACES
@pytest.mark.parametrize(
    "fault, told",
    [
        ("if (at == 7) keys[at] += 2", "1 of the"),
        ("if (at == 7) items[at].place.y += 1", "extra:   {place = ("),
        ("items[at].id = i ^ 1; items[at].id = i; keys[at] = x[i] + 2 * (at % 2)", "missing: "),
        ("if (at == 7) atomicAdd(kept, 1)", "kept is"),
    ],
    ids=["one-key", "one-member", "many", "length"],
)
def test_a_list_in_any_order(vkbench: Vkbench, where: str, fault: str, told: str) -> None:
    write_lists(vkbench, fault)
    assert told in run_twins(vkbench, env=checking_on(vkbench, where))["check"]["detail"]


@pytest.mark.parametrize("items", ['order = "any"', 'order = "any", ulp = 2'])
def test_a_list_needs_no_length_if_the_rest_is_left_alone(vkbench: Vkbench, items: str) -> None:
    write_lists(vkbench, "if (at == 0) keys[999] = 1", keys='order = "any"', items=items)
    run_twins(vkbench)


@BOTH_PLACES
def test_what_is_past_the_length_or_ignored_may_hold_anything(vkbench: Vkbench, where: str) -> None:
    write_lists(
        vkbench,
        items=UNORDERED + ', ignore = ["spare", "z"], ulp = 2',
        right="float unset; items[at].spare = unset; items[at].place.z = at; if (at == 0) keys[999] = 5;"
        "items[at].place.x = uintBitsToFloat(floatBitsToUint(items[at].place.x) + i % 2)",
    )
    run_twins(vkbench, env=checking_on(vkbench, where))


PAIRS = """layout(local_size_x = 64) in;
layout(binding = 0) buffer Keys { uint keys[]; };
layout(binding = 1) buffer Values { uint values[]; };
layout(binding = 2) coherent buffer Runs { uint runs; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  keys[63 - i] = i;
  values[63 - i] = 100 + (WRONG == 1 && WHEN ? i ^ 1 : i);
}"""


def write_pairs(vkbench: Vkbench, order: str, when: str = "true") -> None:
    write_twins(
        vkbench,
        PAIRS.replace("WHEN", when),
        f"""groups = 1
        check.allow = ["uninitialised"]
        buffers.keys = {{ order = "any", expected = "keys.npy" }}
        buffers.values = {{ order = "{order}", expected = "values.npy" }}
        buffers.runs.role = "scratch" """,
        keys=np.arange(64, dtype="u4"),
        values=np.arange(100, 164, dtype="u4"),
    )


@BOTH_PLACES
@pytest.mark.parametrize("when", ["true", "runs == 0x7fffffff"], ids=["always", "in-a-late-run"])
def test_values_must_stay_with_their_keys(vkbench: Vkbench, where: str, when: str) -> None:
    write_pairs(vkbench, "any", when)
    done = vkbench.json("run", "k.toml", "-V", env=checking_on(vkbench, where))
    assert [each["status"] for each in done.results] == ["ok", "mismatch"]
    assert 'order = "separate"' in done.results[1]["reason"]


def test_separate_lists_need_not_be_in_one_order(vkbench: Vkbench) -> None:
    write_pairs(vkbench, "separate")
    assert [each["status"] for each in vkbench.passing("run", "k.toml", "-V").results] == ["ok", "ok"]


def test_a_mere_permutation_names_the_key(vkbench: Vkbench) -> None:
    write_lists(vkbench, keys="", items="")
    for done in (run_right_one(vkbench), vkbench("check", "k.toml", "--set", "WRONG=0")):
        assert done.code == 1 and 'put order = "any" under [buffers.keys]' in done.err
        assert "race" not in done.err


@BOTH_PLACES
@pytest.mark.parametrize(
    "block, length",
    [
        ("uint spare; uint n; uint16_t y[];", "n"),
        ("uvec3 n; uint16_t y[80];", "list.n[1]"),
        ("uvec2 n; uint16_t y[];", "list.n.y"),
    ],
)
def test_a_length_in_the_lists_own_header(vkbench: Vkbench, where: str, block: str, length: str) -> None:
    count = "list.n" if "uint n" in block else "list.n.y"
    source = f"""#extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(local_size_x = 64) in;
        layout(binding = 0) buffer List {{ {block} }} list;
        void main() {{
          uint i = gl_LocalInvocationID.x;
          if (i == 0) {count} = 41;
          list.y[i] = uint16_t(i < 41 - WRONG ? i + 1 : ELSE);
        }}"""
    (vkbench.folder / "plain.comp").write_text("#version 450\n" + source.replace("WRONG", "0").replace("ELSE", "7"))
    size = "" if "[80]" in block else "count = 80, "
    write_twins(
        vkbench,
        source.replace("ELSE", "9"),
        f'groups = 1\nbuffers.list = {{ {size}length = "{length}" }}\nreference.shader = "plain.comp"',
    )
    assert "y[40] is 9, not 41" in run_twins(vkbench, env=checking_on(vkbench, where))["check"]["detail"]


@BOTH_PLACES
@pytest.mark.parametrize("dtype", ["u1", "i1", "i2", "u4", "i4", "i8", "u8"])
def test_integers_take_an_absolute_tolerance(vkbench: Vkbench, where: str, dtype: str) -> None:
    name = f"{np.dtype(dtype).name}_t"
    limits = np.iinfo(np.dtype(dtype))
    x = np.arange(64).astype(dtype)
    x[62:] = np.array([limits.min, limits.max], dtype)
    write_twins(
        vkbench,
        f"""#extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(local_size_x = 64) in;
        layout(binding = 0) readonly buffer X {{ {name} x[]; }};
        layout(binding = 1) buffer Y {{ {name} y[]; }};
        // The wrong one takes a single step, from the greatest value round to the least.
        void main() {{ uint i = gl_LocalInvocationID.x; y[i] = x[i] + {name}(i < 63 ? 1 : WRONG); }}""",
        'groups = 1\nbuffers.x.file = "x.npy"\nbuffers.y = { expected = "x.npy", absolute = 1 }',
        x=x,
    )
    assert "1 of 64 values" in run_twins(vkbench, env=checking_on(vkbench, where))["check"]["detail"]


TWO = """layout(local_size_x = 64) in;
layout(binding = 0) buffer Coarse { float coarse[]; };
layout(binding = 1) buffer Fine { float fine[]; };
layout(binding = 2) buffer Index { uint index[]; };
void main() {
  uint i = gl_LocalInvocationID.x;
  coarse[i] = 100 * i + 1.5;
  fine[i] = 100 * i;
  index[i] = 100 * i;
  FAULT += WRONG;
}"""


def write_two(vkbench: Vkbench, fault: str, fine: str = "ulp = 2") -> None:
    write_twins(
        vkbench,
        TWO.replace("FAULT", fault),
        f"""groups = 1
        buffers.coarse.expected = "f.npy"
        buffers.fine = {{ expected = "f.npy", {fine} }}
        buffers.index.expected = "u.npy"
        reference.absolute = 2""",
        f=np.arange(0, 6400, 100, dtype="f4"),
        u=np.arange(0, 6400, 100, dtype="u4"),
    )


@BOTH_PLACES
@pytest.mark.parametrize("output", ["fine", "index"])
def test_the_references_tolerance_reaches_neither_an_output_with_its_own_nor_indices(
    vkbench: Vkbench, where: str, output: str
) -> None:
    write_two(vkbench, f"{output}[i]")
    assert f"[buffers.{output}]" in run_twins(vkbench, env=checking_on(vkbench, where))["check"]["detail"]


@BOTH_PLACES
@pytest.mark.parametrize("texels, ignored", [("rgba8", "a"), ("rgb10_a2", "w")])
def test_a_channel_can_be_ignored(vkbench: Vkbench, where: str, texels: str, ignored: str) -> None:
    source = f"""layout(local_size_x = 16) in;
        layout(binding = 0, {texels}) writeonly uniform image1D y;
        void main() {{
          int i = int(gl_LocalInvocationID.x);
          imageStore(y, i, vec4(i / 15.0, 1, i == 3 ? WRONG : 0, ALPHA));
        }}"""
    (vkbench.folder / "plain.comp").write_text("#version 450\n" + source.replace("WRONG", "0").replace("ALPHA", "0"))
    write_twins(
        vkbench,
        source.replace("ALPHA", "1"),
        f'groups = 1\nimages.y = {{ size = 16, ignore = "{ignored}" }}\nreference.shader = "plain.comp"',
    )
    assert "1 of 48 values" in run_twins(vkbench, env=checking_on(vkbench, where))["check"]["detail"]


def test_a_part_that_only_the_kernel_writes_names_the_key(vkbench: Vkbench) -> None:
    write_lists(vkbench, keys='role = "scratch"', items="", right="items[at].spare = 1")
    (vkbench.folder / "k.comp").write_text(
        f"#version 450\n{LISTS.replace('id = i;', 'id = i; items[at].spare = WRONG;')}{IN_ORDER}"
    )
    detail = run_right_one(vkbench).results[0]["check"]["detail"]
    assert 'put ignore = ["items.spare"] under [buffers.items]' in detail


@pytest.mark.parametrize(
    "write, told",
    [
        (lambda v: write_two(v, "fine[i]", 'length = "index[0]"'), "leaves 0 in 'index[0]', so no element"),
        (lambda v: write_lists(v, room=100), "'keys' has room for only 100 elements"),
        (lambda v: write_lists(v, keys=UNORDERED + ", absolute = 1e6"), "cannot tell right from wrong"),
        (lambda v: write_lists(v, keys='length = "kep"'), "k.toml:7: 'length' names the output"),
        (lambda v: write_lists(v, keys='length = "items"'), "k.toml:7: 'length' must name one integer"),
        (lambda v: write_lists(v, keys='length = "items.id[0]"'), "a length must itself be compared"),
        (lambda v: write_lists(v, keys='order = "sorted"'), "is not one of fixed, any, separate"),
        (lambda v: write_lists(v, keys='ignore = "keys"'), "leaves nothing of 'keys' to compare"),
        (lambda v: write_lists(v, items='ignore = "w"'), "k.toml:8: 'items' has no member or component 'w'"),
        (lambda v: write_lists(v, keys="ulp = 1"), "has only integers"),
        (lambda v: write_lists(v, inputs='fill = 1, order = "any"'), "k.toml:6: only an output takes 'order'"),
    ],
)
def test_a_wrong_use_is_refused(vkbench: Vkbench, write: Callable[[Vkbench], None], told: str) -> None:
    write(vkbench)
    done = vkbench("run", "k.toml", "--set", "WRONG=0", "-V")
    assert done.code == 2 and told in done.err


def test_a_run_that_only_permutes_proves_nothing_in_any_order(vkbench: Vkbench) -> None:
    write_twins(
        vkbench,
        "layout(binding = 0) buffer Y { uint y[]; };\nvoid main() { y[0] = y[0] + WRONG; }",
        'groups = 1\nbuffers.y = { values = [3, 1, 2], expected = "y.npy", order = "any" }',
        y=np.array([1, 2, 3], "u4"),
    )
    assert run_right_one(vkbench).results[0]["status"] == "skipped"


@pytest.mark.parametrize("form", ["table", "csv", "markdown", "junit", "html", "check"])
def test_every_format_tells_of_a_weaker_check(vkbench: Vkbench, form: str) -> None:
    write_lists(vkbench, items=UNORDERED + ', ignore = "spare"')
    saved = run_right_one(vkbench, "--json", "r.json")
    jsonschema.validate(saved.json, closed(SCHEMA))
    assert saved.results[0]["check"]["outputs"][1]["together_with"] == ["keys"]
    shown = vkbench("check", "k.toml", "--set", "WRONG=0") if form == "check" else vkbench("report", "r.json", "--format", form)
    text = unwrapped(shown.out)
    assert all(words in text for words in ("is compared in any order", "up to", "without spare"))


@pytest.mark.parametrize(
    "before, after, told",
    [
        ("ulp = 2", "absolute = 1", "'fine' had to be within 2 ULP, and now only within ±1"),
        ("ulp = 2", 'role = "output"', "'fine' had to be within 2 ULP"),
        ("ulp = 2", 'ulp = 2, order = "any"', "'fine' may now be in any order"),
        ("ulp = 2", 'ulp = 2, length = "index[0]"', ""),
        ('ulp = 2, order = "any"', "ulp = 2", None),
    ],
)
def test_compare_calls_it_weaker(vkbench: Vkbench, before: str, after: str, told: str | None) -> None:
    for name, keys in (("old.json", before), ("new.json", after)):
        write_two(vkbench, "fine[i]", keys)
        np.save(vkbench.folder / "u.npy", np.arange(9, 6409, 100, dtype="u4"))
        source = vkbench.folder / "k.comp"
        source.write_text(source.read_text().replace("index[i] = 100 * i", "index[i] = 100 * i + 9"))
        assert run_right_one(vkbench, "--json", name).code == 0
    case: Json = vkbench.json("compare", "old.json", "new.json", "--threshold", "1000000").json["cases"][0]
    assert (case["verdict"] == "weaker") == (told is not None) and (told or "") in str(case)


def test_ab_and_tune_rank_lists_whose_orders_differ(vkbench: Vkbench) -> None:
    write_lists(vkbench, fault="", right="if (at == 0) keys[999] = WRONG")
    (vkbench.folder / "plain.comp").write_text(
        f"#version 450\n{LISTS}" + IN_ORDER.replace("if (x[i] % 2 == 1) keep(kept++, i)", "if (x[J] % 2 == 1) keep(kept++, J)").replace("J", "(i + 500 * WRONG) % 1000")
    )
    assert vkbench.passing("tune", "k.toml", "-i", 2).json["searches"][0]["winner"]
    (vkbench.folder / "other.comp").write_text(f"#version 450\n{LISTS}{IN_ORDER}")
    done = vkbench.json("ab", "k.toml", "other.comp", "--set", "WRONG=1", "-i", 2)
    assert [each["status"] for each in done.results] == ["ok", "ok"]
    assert len({each["work"]["answer_group"] for each in done.results}) == 1
