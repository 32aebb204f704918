#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace vkbench {

using Nanoseconds = std::chrono::duration<double, std::nano>;

inline constexpr std::uint64_t KiB = 1024;
inline constexpr std::uint64_t MiB = 1024 * KiB;
inline constexpr std::uint64_t GiB = 1024 * MiB;

constexpr std::uint64_t ceil_div(std::uint64_t value, std::uint64_t divisor) {
  return (value + divisor - 1) / divisor;
}
constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t multiple) {
  return ceil_div(value, multiple) * multiple;
}

// Quantities as people type them, in any locale. Each parser throws UsageError.
std::uint64_t parse_size(std::string_view text);    ///< 1048576, 1MiB, "1 mib", 64K, 1MB, 1.5GiB
std::uint64_t parse_count(std::string_view text);   ///< 1000, 1e6, 2^24, 1_000_000, 64K
std::uint64_t parse_seed(std::string_view text);    ///< Decimal or 0x hex
double parse_real(std::string_view text);           ///< Finite
Nanoseconds parse_duration(std::string_view text);  ///< 250ms, 1.5s, 2m, 1h; seconds without a unit

// Exact forms, for case names. The parsers read them back.
std::string size_label(std::uint64_t bytes);   ///< 1MiB, 1001B
std::string count_label(std::uint64_t count);  ///< 2^24, 513

// Rounded forms, for people.
std::string format_figure(double value);  ///< Three significant digits, or every whole one
std::string format_size(std::uint64_t bytes);
std::string format_duration(double ns);

}  // namespace vkbench
