#include "analysis/roofline/roofline.hpp"

#include <algorithm>
#include <set>

#include "analysis/ranking/ranking.hpp"
#include "analysis/roofline/memory_curve.hpp"
#include "results/axes.hpp"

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

/// A score that is greatest for the largest stream no larger than the working set, or failing that
/// for the smallest. Rounding down keeps the ceiling from being too low.
std::pair<bool, double> fit_of(const CaseAxes& stream, std::uint64_t working_set, Cache cache) {
  const double size = axis_number(stream, CaseAxis::Kind::size);
  const bool is_within = cache == Cache::cold || size <= static_cast<double>(working_set);
  return {is_within, is_within ? size : -size};
}

/// The fastest of the streams with this role that best fit the kernel's working set.
const Result* best_stream(std::span<const Result> results, CaseRole role, const Time& kernel) {
  const auto rank = [&](const Result& stream) {
    return std::pair(fit_of(stream.axes, kernel.working_set_bytes, kernel.cache),
                     stream.throughput->bytes_per_s);
  };
  const Result* best = nullptr;
  for (const Result& result : results)
    if (result.role == role && result.throughput && (best == nullptr || rank(result) > rank(*best)))
      best = &result;
  return best;
}

/// The kernel's share of one ceiling. Empty if the ceiling was not measured.
std::optional<Roofline> against(const Result* ceiling, Bound bound, const Result& kernel) {
  const RateField rate =
      bound == Bound::memory ? &Throughput::bytes_per_s : &Throughput::operations_per_s;
  const std::optional<double> most = ceiling != nullptr ? speed_of(*ceiling, rate) : std::nullopt;
  if (!most) return std::nullopt;
  const double share = (*kernel.throughput.*rate).value_or(0) / *most;
  return Roofline{bound, ceiling->name, share * kernel.time->summary.median_ns, share};
}

/// Images and buffers reach the same memory by paths that can work side by side. So all the bytes
/// are held to the buffers' rate, unless images were faster, and the images' part to their own.
std::optional<Roofline> memory_limit(const Result& kernel, std::span<const Result> results) {
  const Time& time = *kernel.time;
  const Result* const stream = best_stream(results, CaseRole::bandwidth_ceiling, time);
  const Result* const image = best_stream(results, CaseRole::image_ceiling, time);
  std::optional<Roofline> by_buffers = against(stream, Bound::memory, kernel);
  std::optional<Roofline> by_images = against(image, Bound::memory, kernel);
  if (!by_buffers || !by_images || !time.image_bytes) return by_buffers;
  if (by_images->share < by_buffers->share)
    return curve_size(*image) == curve_size(*stream) ? by_images : by_buffers;
  const double part =
      static_cast<double>(*time.image_bytes) / static_cast<double>(time.working_set_bytes);
  by_images->share *= part;
  by_images->least_ns *= part;
  return by_images->share > by_buffers->share ? by_images : by_buffers;
}

std::optional<Roofline> arithmetic_limit(const Result& kernel, std::span<const Result> results) {
  const auto is_its_kind = [&](const Result& peak) { return limits_arithmetic_of(peak, kernel); };
  return against(find_timed(results, is_its_kind), Bound::arithmetic, kernel);
}

std::optional<Roofline> roofline_of(const Result& kernel, std::span<const Result> results) {
  const double median_ns = kernel.time->summary.median_ns;
  const Result* const dispatch = find_timed(
      results, [](const Result& result) { return result.role == CaseRole::launch_ceiling; });
  if (dispatch == nullptr || median_ns <= 0) return std::nullopt;
  // Operations that run together pay for one launch.
  const double dispatch_ns =
      dispatch->time->summary.median_ns / kernel.time->operations.value_or(1);
  std::vector<std::optional<Roofline>> limits{
      Roofline{Bound::launch, dispatch->name, dispatch_ns, dispatch_ns / median_ns}};
  if (kernel.throughput->bytes_per_s) limits.push_back(memory_limit(kernel, results));
  if (kernel.throughput->operations_per_s) limits.push_back(arithmetic_limit(kernel, results));
  if (!std::ranges::all_of(limits, &std::optional<Roofline>::has_value)) return std::nullopt;
  return *std::ranges::max_element(limits, {}, [](const auto& limit) { return limit->share; });
}

}  // namespace

bool is_ceiling(const Result& result) {
  return is_on_memory_curve(result) || result.role == CaseRole::shared_memory_ceiling ||
         std::ranges::count(roofline_roles, result.role) > 0;
}

bool limits_arithmetic_of(const Result& ceiling, const Result& kernel) {
  return ceiling.role == CaseRole::arithmetic_ceiling && ceiling.throughput && kernel.throughput &&
         kernel.throughput->arithmetic &&
         kernel.throughput->arithmetic == ceiling.throughput->arithmetic;
}

std::vector<Case> ceilings_for(const Demands& demands, std::vector<Case> cases) {
  std::vector roles{CaseRole::bandwidth_ceiling};
  if (demands.images) roles.push_back(CaseRole::image_ceiling);
  const auto point_of = [](const Case& each) {
    return std::pair(each.role, axis_number(each.axes, CaseAxis::Kind::size));
  };
  std::set<std::pair<CaseRole, double>> points;
  for (const CaseRole role : roles)
    for (const std::uint64_t working_set : demands.working_sets) {
      const auto best = std::ranges::max_element(cases, {}, [&](const Case& each) {
        return std::pair(each.role == role, fit_of(each.axes, working_set, demands.cache));
      });
      if (best != cases.end() && best->role == role) points.insert(point_of(*best));
    }
  std::erase_if(cases, [&](const Case& each) {
    if (points.contains(point_of(each))) return false;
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

void keep_binding_limits(std::span<Result> results) {
  constexpr double least_launch_share = 0.5;
  constexpr double least_other_share = 0.1;
  for (Result& result : results) {
    std::optional<Roofline>& shown = result.roofline;
    if (!shown || shown->bound != Bound::launch || shown->share >= least_launch_share) continue;
    shown.reset();
    if (!is_timed_kernel(result)) continue;
    for (const auto& other : {memory_limit(result, results), arithmetic_limit(result, results)})
      if (other && other->share >= (shown ? shown->share : least_other_share)) shown = other;
  }
}

}  // namespace vkbench::analysis
