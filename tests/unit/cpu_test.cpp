#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <random>

#include "instruction_sets.hpp"
#include "probes/idct/cpu/idct.hpp"
#include "probes/idct/cpu/libvpx.hpp"
#include "probes/reduce/cpu/sum.hpp"
#include "probes/scan/cpu/scan.hpp"
#include "probes/sort/cpu/sort.hpp"

namespace vkbench::cpu {
namespace {

using Block = std::array<std::int16_t, 64>;
using Plane = std::vector<std::uint8_t>;

#ifdef __SANITIZE_ADDRESS__
constexpr std::size_t many_blocks = 10'000;  // That build is not optimised
#else
constexpr std::size_t many_blocks = 1'000'000;
#endif

/// From 1 to 64 coefficients of 4 to 16 bits, so that many blocks are near 16 bits' limit.
Block random_block(std::mt19937_64& random) {
  Block block{};
  std::int16_t* values = block.data();
  const auto spare_bits = static_cast<int>(random() % 13);
  for (int left = 1 << random() % 7; left > 0; --left) {
    const std::uint64_t draw = random();
    values[draw % 64] =
        static_cast<std::int16_t>(static_cast<std::int16_t>(draw >> 16) >> spare_bits);
  }
  return block;
}

Plane random_plane(std::mt19937_64& random, std::size_t size) {
  Plane plane(size);
  for (std::uint8_t& pixel : plane) pixel = static_cast<std::uint8_t>(random());
  return plane;
}

void expect_reference_equals(const Libvpx& libvpx, std::size_t blocks) {
  ASSERT_TRUE(libvpx.takes_32_bit_coefficients());
  std::mt19937_64 random(1);
  const Plane predictions = random_plane(random, 4096);
  alignas(16) std::array<std::int32_t, 64> wide{};
  while (blocks > 0) {
    const Block block = random_block(random);
    if (!libvpx.is_exact_on(block)) continue;
    std::array<std::uint8_t, 64> ours{};
    std::copy_n(&predictions[blocks-- % 4000], 64, ours.begin());
    auto theirs = ours;
    for (std::size_t at = 0; at < 64; ++at) wide.data()[at] = block.data()[at];
    idct_add_scalar(block, ours, 8);
    libvpx.add(wide, theirs, 8);
    ASSERT_EQ(ours, theirs) << testing::PrintToString(block);
  }
}

TEST(IdctReference, EqualsLibvpxOnConformantBlocks) {
  if (!libvpx_c()) GTEST_SKIP() << "built without libvpx.a";
  expect_reference_equals(*libvpx_c(), many_blocks);
  expect_reference_equals(*libvpx_vector(), many_blocks / 10);
}

TEST(Libvpx, IsTrustedUpToTheLimitOf16Bits) {
  const Libvpx c{"C", nullptr, INT16_MAX};
  const Libvpx saturating{"SSE2", nullptr, INT16_MAX - 16};
  const auto block = [](std::int16_t dc, std::int16_t fifth) { return Block{dc, 0, 0, 0, fifth}; };
  EXPECT_TRUE(c.is_exact_on(block(23170, 23170)));  // x0 + x4 takes 17 bits, and a0 is 32766
  EXPECT_FALSE(c.is_exact_on(block(23171, 23171)));

  Block high = block(23170, 23170);
  high[32] = 19192;  // Both rows give 46337 in all, and then T is 32765
  EXPECT_TRUE(c.is_exact_on(high));
  EXPECT_FALSE(saturating.is_exact_on(high));
}

TEST(IdctVector, EqualsTheReferenceOnAnyBlock) {
  constexpr std::size_t width = 8 * 7;  // Leaves a tail for vectors of two and of four blocks
  std::mt19937_64 random(2);
  std::vector<std::int16_t> coefficients;
  for (std::size_t count = 0; count < 7 * (many_blocks / 100); ++count) {
    const Block block = random_block(random);
    coefficients.insert(coefficients.end(), block.begin(), block.end());
  }
  const Plane prediction = random_plane(random, coefficients.size());
  Plane expected = prediction;
  idct_add_scalar(coefficients, expected, width);
  on_every_instruction_set([&] {
    for (const std::uint32_t threads : {1U, 3U}) {
      Plane actual = prediction;
      idct_add_vector(coefficients, actual, width, threads);
      EXPECT_TRUE(actual == expected) << threads << " threads";
    }
  });
}

TEST(SumVector, EqualsTheReferenceAtEveryLength) {
  std::mt19937 random(3);
  std::vector<std::uint32_t> values(200);
  std::ranges::generate(values, [&] { return static_cast<std::uint32_t>(random()); });
  on_every_instruction_set([&] {
    for (std::size_t count = 1; count <= values.size(); ++count) {
      const auto some = std::span(values).first(count);
      ASSERT_EQ(sum_vector(some, 1), sum_scalar(some)) << count;
      ASSERT_EQ(sum_vector(some, 3), sum_scalar(some)) << count;
    }
  });
}

TEST(ScanVector, EqualsTheReferenceAtEveryLength) {
  std::mt19937 random(4);
  std::vector<std::uint32_t> values(200), expected(values.size());
  std::ranges::generate(values, [&] { return static_cast<std::uint32_t>(random()); });
  scan_scalar(values, expected);
  on_every_instruction_set([&] {
    for (std::size_t count = 1; count <= values.size(); ++count) {
      for (const std::uint32_t threads : {1U, 3U}) {
        std::vector<std::uint32_t> sums(count);
        scan_vector(std::span(values).first(count), sums, threads);
        ASSERT_TRUE(std::ranges::equal(sums, std::span(expected).first(count))) << count;
      }
    }
  });
}

/// Keys differ in the bits of `mask` alone, which decides how the threads share them out.
void expect_sorts_agree(std::size_t count, std::uint32_t mask) {
  std::mt19937 random(5);
  std::vector<std::uint32_t> keys(count);
  std::vector<std::uint64_t> pairs(count);
  for (std::uint32_t index = 0; index < count; ++index) {
    keys[index] = static_cast<std::uint32_t>(random()) | ~mask;
    pairs[index] = pair_of(keys[index], index);
  }
  const auto check = [&]<class Item>(std::vector<Item> items) {
    std::vector<Item> expected(count);
    sort_scalar<Item>(items, expected);
    for (const std::uint32_t threads : {1U, 3U}) {
      std::vector<Item> sorted(count);
      sort_vector<Item>(items, sorted, threads);
      EXPECT_EQ(sorted, expected) << count << " on " << threads << ", mask " << mask;
    }
    sort_by_counting<Item>(items);
    EXPECT_EQ(items, expected) << count << ", mask " << mask;
  };
  check(keys);
  check(pairs);
}

TEST(CpuSorts, AgreeWithTheStandardSort) {
  for (const std::size_t count : {1U, 2U, 255U, 3001U})
    for (const std::uint32_t mask : {0U, 0x7U, 0x3ff00U, 0x80000001U, ~0U})
      expect_sorts_agree(count, mask);
  expect_sorts_agree((1U << 20) + 300, 0x10101U);  // The reference takes this in two chunks
}

}  // namespace
}  // namespace vkbench::cpu
