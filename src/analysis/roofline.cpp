#include "analysis/roofline.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "analysis/memory_curve.hpp"

namespace vkbench::analysis {
namespace {

constexpr double most_share = 1.02;  // Two equal kernels differ by this much

bool is_timed_kernel(const Result& result) {
  return result.role == CaseRole::kernel && result.time && result.throughput;
}

const Result* find_timed(std::span<const Result> results, const auto& fits) {
  const auto found = std::ranges::find_if(
      results, [&](const Result& result) { return result.time && fits(result); });
  return found == results.end() ? nullptr : &*found;
}

/// The fastest stream at the largest size that is no larger than the working set, or failing that
/// at the smallest size. Rounding down keeps the ceiling from being too low.
const Result* best_stream(std::span<const Result> results, const Time& kernel) {
  const std::uint64_t working_set = kernel.cache == Cache::cold
                                        ? std::numeric_limits<std::uint64_t>::max()
                                        : kernel.working_set_bytes;
  const auto rank = [&](const Result& stream) {
    const std::uint64_t size = static_cast<std::uint64_t>(curve_size(stream));
    return std::tuple(size <= working_set, size <= working_set ? size : ~size,
                      stream.throughput->bytes_per_s);
  };
  const Result* best = nullptr;
  for (const Result& result : results)
    if (result.role == CaseRole::bandwidth_ceiling && result.throughput &&
        (best == nullptr || rank(result) > rank(*best)))
      best = &result;
  return best;
}

std::optional<Roofline> roofline_of(const Result& kernel, std::span<const Result> results) {
  const double median_ns = kernel.time->summary.median_ns;
  const Result* const dispatch = find_timed(
      results, [](const Result& result) { return result.role == CaseRole::launch_ceiling; });
  if (dispatch == nullptr || median_ns <= 0) return std::nullopt;
  const double dispatch_ns = dispatch->time->summary.median_ns;
  Roofline tightest{Bound::launch, dispatch->name, dispatch_ns, dispatch_ns / median_ns};

  for (const Bound bound : {Bound::memory, Bound::arithmetic}) {
    const bool of_memory = bound == Bound::memory;
    const auto rate = of_memory ? &Throughput::bytes_per_s : &Throughput::operations_per_s;
    const std::optional<double> reached = *kernel.throughput.*rate;
    if (!reached) continue;
    const Result* const ceiling = of_memory ? best_stream(results, *kernel.time)
                                            : find_timed(results, [&](const Result& peak) {
                                                return limits_arithmetic_of(peak, kernel);
                                              });
    if (ceiling == nullptr || !ceiling->throughput || !(*ceiling->throughput.*rate))
      return std::nullopt;
    const double share = *reached / *(*ceiling->throughput.*rate);
    if (share > tightest.share) tightest = {bound, ceiling->name, share * median_ns, share};
  }
  return tightest;
}

}  // namespace

bool limits_arithmetic_of(const Result& ceiling, const Result& kernel) {
  return ceiling.role == CaseRole::arithmetic_ceiling && ceiling.throughput && kernel.throughput &&
         kernel.throughput->arithmetic &&
         kernel.throughput->arithmetic == ceiling.throughput->arithmetic;
}

void place_on_roofline(std::span<Result> results) {
  for (Result& result : results) {
    if (!is_timed_kernel(result)) continue;
    result.roofline = roofline_of(result, results);
    if (result.roofline && result.roofline->share > most_share)
      result.warnings.emplace_back(
          "faster than the ceiling measured for it; check its count of bytes and operations, and "
          "that nothing else was using the device");
  }
}

}  // namespace vkbench::analysis
