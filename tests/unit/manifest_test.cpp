#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cmath>

#include "manifest/plan/combinations.hpp"
#include "manifest/plan/expression.hpp"
#include "manifest/read/manifest.hpp"
#include "os/files.hpp"
#include "vkbench/error.hpp"
#include "vkbench/units.hpp"

namespace vkbench::manifest {
namespace {

constexpr const char* sample_manifest = TEST_DATA "/manifests/version-1/sample.toml";
constexpr std::string_view least_manifest = "version = 1\nshader = 'a.comp'\ngroups = 1\n";

/// Empty if `text` reads.
std::string refusal_of(const std::string& text, const std::string& path = "m.toml") {
  try {
    Manifest manifest = parse_manifest(text, path, FileAccess(path));
    combinations(manifest, manifest.faults);
    manifest.faults.raise();
    return {};
  } catch (const UsageError& error) {
    return error.what();
  }
}

TEST(Manifest, ADamagedOneReadsOrIsRefusedAtALine) {
  const std::string clean = os::read_file(sample_manifest, MiB);
  ASSERT_EQ(refusal_of(clean, sample_manifest), "");
  const std::vector<std::string> scraps{"",      "[",   "]", "[[",   "{",   "}", "\"",
                                        "=",     ".",   ",", "\n",   "[]",  "-", "0",
                                        "1e999", "nan", "#", "\xff", "true"};
  EXPECT_TRUE(rc::check([&] {
    for (int attempt = 0; attempt < 10; ++attempt) {
      std::string text = clean;
      const auto at = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, text.size()));
      text.replace(at, *rc::gen::inRange<std::size_t>(0, 12), *rc::gen::elementOf(scraps));
      const std::string refusal = refusal_of(text, sample_manifest);
      RC_ASSERT(refusal.empty() || refusal.starts_with(sample_manifest + std::string(":")));
    }
  }));
}

TEST(Manifest, AnyUnknownKeyIsRefusedAtItsLine) {
  EXPECT_TRUE(rc::check([] {
    const std::string table = *rc::gen::element("", "[buffers.x]", "[reference]", "[throughput]",
                                                "[[dispatch]]", "[[reference.dispatch]]");
    const std::string key = "zz" + *rc::gen::container<std::string>(rc::gen::inRange('a', 'z'));
    const auto blanks = *rc::gen::inRange<std::size_t>(1, 30);
    const std::string text =
        fmt::format("{}{}{}{} = 1", least_manifest, table, std::string(blanks, '\n'), key);
    RC_ASSERT(refusal_of(text).find(fmt::format("m.toml:{}: '{}' is not a key", 4 + blanks, key)) !=
              std::string::npos);
  }));
}

TEST(Manifest, AnyTextSurvivesBeingWrittenAndRead) {
  EXPECT_TRUE(rc::check([] {
    const std::string name = "é" + *rc::gen::container<std::string>(
                                       rc::gen::resize(100, rc::gen::inRange<char>(1, 127)));
    const std::string text = fmt::format("{}name = {}", least_manifest, toml_string(name));
    RC_ASSERT(parse_manifest(text, "m.toml", FileAccess("m.toml")).name == name);
  }));
}

TEST(Manifest, ALaterVersionIsRefusedBeforeItsNewKeys) {
  EXPECT_EQ(refusal_of("novelty = 1\nversion = 2"),
            "m.toml:2: this vkbench reads version 1, not 2; correct it, or update vkbench");
}

TEST(Manifest, ASweepHasEachCombinationOnce) {
  const std::string lists =
      "sizes.n = ['1K', 1024, 7]\ndefines.B = ['x', 2.0]\nconstants.A = [1, 2]";
  std::vector<std::string> names;
  Faults faults;
  for (const Combination& each : combinations(
           parse_manifest(std::string(least_manifest) + lists, "m.toml", FileAccess("m.toml")),
           faults))
    names.push_back(each.label + '/' + each.variant);
  EXPECT_EQ(names,
            (std::vector<std::string>{"m/n=1024/B=x+A=1", "m/n=1024/B=x+A=2", "m/n=1024/B=2.0+A=1",
                                      "m/n=1024/B=2.0+A=2", "m/n=7/B=x+A=1", "m/n=7/B=x+A=2",
                                      "m/n=7/B=2.0+A=1", "m/n=7/B=2.0+A=2"}));

  std::string huge(least_manifest);
  for (int list = 0; list < 70; ++list) huge += fmt::format("defines.D{} = [0, 1]\n", list);
  EXPECT_TRUE(refusal_of(huge).starts_with("m.toml:12: the sweep has over 256"));
}

TEST(Expression, FollowsArithmeticAndDividesUpwards) {
  EXPECT_TRUE(rc::check([](std::uint16_t a, std::uint16_t b, std::uint8_t c) {
    const double quotient = std::ceil((a - 2.0 * b) / (c + 1));
    RC_ASSERT(evaluate(fmt::format(" 1 KiB-(a - 2*{})/( {}+1 ) * 2^3 ", b, c), {{"a", a}}) ==
              1024 - 8 * static_cast<std::int64_t>(quotient));
  }));
  for (const char* text : {"", "1 +", "(1", "1)", "1 / 0", "n", "1.5", "2^52 * 2^52", "(1) 2",
                           "1 % 0", "1 = 1", "1 & 1", "0 || 1 / 0"})
    EXPECT_THROW(evaluate(text, {}), UsageError) << text;
}

TEST(Expression, ConditionsAreThoseOfC) {
  EXPECT_TRUE(rc::check([] {
    const std::int64_t a = *rc::gen::inRange(0, 4);
    const std::int64_t b = *rc::gen::inRange(0, 4);
    const auto holds = [&](const char* text) { return evaluate(text, {{"a", a}, {"b", b}}) == 1; };
    RC_ASSERT(holds("a < b || a >= 3 && b != 2") == (a < b || (a >= 3 && b != 2)));
    RC_ASSERT(holds("!(a + 1 <= b * 2) && !b == 0") == (a + 1 > b * 2 && b != 0));
    RC_ASSERT(holds("b > 0 && a % b == 0") == (b > 0 && a % b == 0));
  }));
}

TEST(Scalar, EveryHalfSurvivesARoundTrip) {
  const shader::Scalar half = shader::Scalar::of(RealFormat::f16);
  for (std::uint64_t bits = 0; bits < 65536; ++bits) {
    const shader::Number value = half.decode(bits);
    ASSERT_TRUE(std::isnan(shader::as_real(value)) || half.encode(value) == bits) << bits;
  }
}

TEST(Scalar, ADoubleIsRoundedToAHalfOnce) {
  const shader::Scalar half = shader::Scalar::of(RealFormat::f16);
  // A float cannot hold these, and the nearest one is a tie between two halves.
  EXPECT_EQ(half.encode(1 + 0x1p-11 + 0x1p-40), 0x3c01U);
  EXPECT_EQ(half.encode(1 + 0x3p-11 - 0x1p-40), 0x3c01U);
  EXPECT_EQ(half.encode(-1 - 0x1p-11 - 0x1p-40), 0xbc01U);
  EXPECT_EQ(half.encode(1 + 0x1p-11), 0x3c00U);
  EXPECT_EQ(half.encode(1e-300), 0U);
}

}  // namespace
}  // namespace vkbench::manifest
