#include "analysis/roofline.hpp"

#include <algorithm>
#include <set>

#include "core/axes.hpp"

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

/// Greatest for the largest stream that is no larger than the working set, or failing that for the
/// smallest. Rounding down keeps the ceiling from being too low.
std::pair<bool, double> fit_of(const CaseAxes& stream, std::uint64_t working_set, Cache cache) {
  const double size = axis_number(stream, CaseAxis::Kind::size);
  const bool is_within = cache == Cache::cold || size <= static_cast<double>(working_set);
  return {is_within, is_within ? size : -size};
}

/// The fastest of those that fit best.
const Result* best_stream(std::span<const Result> results, const Time& kernel) {
  const auto rank = [&](const Result& stream) {
    return std::pair(fit_of(stream.axes, kernel.working_set_bytes, kernel.cache),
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

std::vector<Case> ceilings_for(const Demands& demands, std::vector<Case> cases) {
  std::set<double> stream_sizes;
  for (const std::uint64_t working_set : demands.working_sets) {
    const auto best = std::ranges::max_element(cases, {}, [&](const Case& each) {
      return std::pair(each.role == CaseRole::bandwidth_ceiling,
                       fit_of(each.axes, working_set, demands.cache));
    });
    if (best != cases.end()) stream_sizes.insert(axis_number(best->axes, CaseAxis::Kind::size));
  }
  std::erase_if(cases, [&](const Case& each) {
    if (each.role == CaseRole::bandwidth_ceiling)
      return !stream_sizes.contains(axis_number(each.axes, CaseAxis::Kind::size));
    return each.role == CaseRole::arithmetic_ceiling ? each.arithmetic != demands.arithmetic
                                                     : each.role != CaseRole::launch_ceiling;
  });
  return cases;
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
