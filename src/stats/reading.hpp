#pragma once

#include <span>
#include <vector>

#include "vkbench/result.hpp"

namespace vkbench {

/// A time below this counts as none.
inline constexpr double shortest_ns = 1e-3;

/// The source of a time's noise, from the steadiest to the least steady.
enum class Noise : std::uint8_t {
  gpu_clock,
  host_clock,  ///< The work is on a GPU
  host_cores,  ///< The work is on the CPU, or on a software device
};

/// The logarithm of a time. In logarithms, noise is a share of the time and a ratio is a
/// difference.
struct LogTime {
  double value = 0;
  double error = 0;  ///< Its standard error, as far as the rounds can show it
};

/// One process's measurement of one case.
struct Reading {
  double ns = 0;
  LogTime time{};
  std::optional<LogTime> over_canary{};  ///< Set if the canary follows the host's speed
  std::optional<double> canary_ns{};
  double jump_ns = 0;    ///< By how much another process may differ, however short the work
  double host_load = 0;  ///< 0 unless the host was busy
  std::uint32_t rounds = 0;
  Noise noise = Noise::gpu_clock;
  Clock clock = Clock::device;
};
using Readings = std::span<const Reading>;

/// The rounds that count. A file that records none gets runs of neighbouring samples.
std::vector<Round> kept_rounds(const Time& time);

/// Returns a reading for each process that timed the case.
std::vector<Reading> readings_of(const Result& result, const DeviceInfo& device);
std::vector<Reading> readings_of(const Result& result, Noise noise);

/// The geometric mean of the readings' times. There is at least one reading.
double typical_ns(Readings readings);

/// True if every reading can have the host's speed divided out.
bool all_over_canary(Readings readings);

}  // namespace vkbench
