#include "tune/ceilings.hpp"

#include "analysis/roofline/roofline.hpp"

namespace vkbench::tune {

std::vector<harness::Request> ceilings_for(std::span<const manifest::Plan> plans,
                                           const std::string& arithmetic,
                                           std::span<const Probe> probes,
                                           const harness::Settings& settings) {
  analysis::Demands demands{.cache = settings.cache};
  bool has_throughput = false;
  for (const manifest::Plan& plan : plans) {
    std::uint64_t working_set = 0;
    for (const manifest::PlannedResource& resource : plan.kernel.resources) {
      working_set += resource.size();
      demands.images = demands.images || std::holds_alternative<program::ImageType>(resource.type);
    }
    if (plan.bytes > 0) demands.working_sets.push_back(working_set);
    if (plan.operations > 0) demands.arithmetic = arithmetic;
    has_throughput = has_throughput || plan.bytes > 0 || plan.operations > 0 || plan.items > 0;
  }
  std::vector<harness::Request> requests;
  if (!has_throughput) return requests;
  for (Probe probe : probes) {
    probe.cases = [demands, all = probe.cases](const Arguments& arguments,
                                               const DeviceInfo& device) {
      return analysis::ceilings_for(demands, all(arguments, device));
    };
    requests.push_back({probe, {probe.options, {}, settings.seed}});
  }
  return requests;
}

}  // namespace vkbench::tune
