#include "stats/paired.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace vkbench {
namespace {

std::map<std::uint32_t, std::vector<double>> medians_by_process(const Time& time) {
  std::map<std::uint32_t, std::vector<double>> medians_ns;
  for (const Round& round : time.rounds) medians_ns[round.process].push_back(round.median_ns);
  return medians_ns;
}

}  // namespace

std::optional<PairedRatio> paired_ratio(const Result& before, const Result& after, double risk) {
  if (!before.time || !after.time) return std::nullopt;
  std::vector<double> before_ns;
  std::vector<double> after_ns;
  auto others = medians_by_process(*after.time);
  for (const auto& [process, own] : medians_by_process(*before.time)) {
    const std::size_t pairs = std::min(own.size(), others[process].size());
    std::copy_n(own.begin(), pairs, std::back_inserter(before_ns));
    std::copy_n(others[process].begin(), pairs, std::back_inserter(after_ns));
  }
  if (before_ns.empty()) return std::nullopt;
  const Ratio ratio = estimate_paired_ratio(before_ns, after_ns, risk);
  // The host's clock only adds time, so a side that wins by it has still won.
  const bool is_telling = before.time->clock == after.time->clock ||
                          (before.time->clock == Clock::host ? ratio.low > 1 : ratio.high < 1);
  return is_telling ? std::optional(PairedRatio{ratio, before_ns.size()}) : std::nullopt;
}

double finest_difference(const DeviceInfo& device) { return device.is_software() ? 0.05 : 0.005; }

bool is_settled(const Ratio& ratio, double finest) {
  if (ratio.low <= 1 && ratio.high >= 1) return ratio.is_within(finest);
  return std::log(ratio.high / ratio.low) <= std::max(std::abs(std::log(ratio.value)) / 2, finest);
}

}  // namespace vkbench
