#include "vkbench/units.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "vkbench/error.hpp"

namespace vkbench {
namespace {

TEST(Units, SizesReadAsPeopleTypeThem) {
  for (const char* text : {"1048576", "1MiB", "1 mib", "1M", "1024K", " 2^20 ", "1_048_576", "1Mi"})
    EXPECT_EQ(parse_size(text), 1048576U) << text;
  EXPECT_EQ(parse_size("1MB"), 1000000U);
  EXPECT_EQ(parse_size("1.5GiB"), 1610612736U);
  EXPECT_EQ(parse_size("7B"), 7U);
}

TEST(Units, CountsReadAsPeopleTypeThem) {
  EXPECT_EQ(parse_count("1e6"), 1000000U);
  EXPECT_EQ(parse_count("2^24"), 16777216U);
  EXPECT_EQ(parse_count("1_000_000"), 1000000U);
  EXPECT_THROW(parse_count("1MB"), UsageError);
}

TEST(Units, NonsenseIsRefused) {
  for (const char* text : {"", "MiB", "-1", "-2^2", "1.5", "1x", "nan", "inf", "1e400", "2^64",
                           "2^", "99999999999999999999", "1 1", "0x10"})
    EXPECT_THROW(parse_size(text), UsageError) << text;
  for (const char* text : {"0", "-1s", "1d", "25h", "s", "1e9s"})
    EXPECT_THROW(parse_duration(text), UsageError) << text;
  for (const char* text : {"", "0x", "-1", "18446744073709551616", "12z"})
    EXPECT_THROW(parse_seed(text), UsageError) << text;
}

TEST(Units, DurationsAndSeeds) {
  EXPECT_EQ(parse_duration("250ms").count(), 250e6);
  EXPECT_EQ(parse_duration("1.5 s").count(), 1.5e9);
  EXPECT_EQ(parse_duration("10m").count(), 600e9);
  EXPECT_EQ(parse_duration("0.5h").count(), 1800e9);
  EXPECT_EQ(parse_seed("0xDeadBeefCafeBabe"), 0xdeadbeefcafebabe);
  EXPECT_EQ(parse_seed("18446744073709551615"), ~std::uint64_t{0});
}

TEST(Units, FiguresKeepThreeDigits) {
  EXPECT_EQ(format_duration(999.4), "999 ns");
  EXPECT_EQ(format_duration(999.6), "1.00 µs");
  EXPECT_EQ(format_duration(9996), "10.0 µs");
  EXPECT_EQ(format_duration(2.5e9), "2.50 s");
  EXPECT_EQ(format_figure(0.004321), "0.00432");
  EXPECT_EQ(format_figure(4280.4), "4280");
  EXPECT_EQ(format_size(1536), "1.50 KiB");
}

TEST(Units, LabelsReadBack) {
  EXPECT_TRUE(rc::check([](std::uint16_t mantissa) {
    const std::uint64_t value = std::uint64_t{mantissa} << *rc::gen::inRange(0, 36);
    RC_ASSERT(parse_size(size_label(value)) == value);
    RC_ASSERT(parse_count(count_label(value)) == value);
  }));
}

TEST(Units, AnyTextIsReadExactlyOrRefused) {
  EXPECT_TRUE(rc::check([] {
    const auto letter = rc::gen::elementOf(std::string("0123456789._^e-+ kKmMiB"));
    const auto text = *rc::gen::resize(8, rc::gen::container<std::string>(letter));
    try {
      const std::uint64_t size = parse_size(text);
      RC_ASSERT(parse_size(size_label(size)) == size);
    } catch (const UsageError& error) {
      RC_ASSERT(std::string(error.what()).find(text) != std::string::npos);
    }
  }));
}

}  // namespace
}  // namespace vkbench
