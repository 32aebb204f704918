#include "manifest/probe.hpp"

#include <fmt/format.h>

#include "analysis/ranking/fastest.hpp"
#include "manifest/suite.hpp"

namespace vkbench::manifest {
namespace {

void require_distinct_names(std::span<const Manifest> manifests) {
  for (const Manifest& manifest : manifests)
    if (const Manifest& first = *std::ranges::find(manifests, manifest.name, &Manifest::name);
        &first != &manifest)
      manifest.place.refuse(
          fmt::format("its cases would have the same names as those of '{}'; give one of the "
                      "two a `name` other than '{}'",
                      first.place.file, manifest.name));
}

}  // namespace

std::vector<PlannedManifest> plan_manifests(std::span<const Manifest> manifests,
                                            const Services& services) {
  std::vector<PlannedManifest> planned;
  std::vector<std::string> errors;
  for (const Manifest& manifest : manifests) {
    try {
      std::vector<Plan> plans = checked_plans(manifest, services);
      planned.push_back({manifest, std::move(plans)});
    } catch (const UsageError& error) {
      if (std::ranges::count(errors, error.what()) == 0) errors.emplace_back(error.what());
    }
  }
  if (!errors.empty()) throw UsageError(fmt::to_string(fmt::join(errors, "\n")));
  return planned;
}

Probe probe_of(const std::string& name, std::vector<PlannedManifest> planned,
               const Services& services) {
  const auto suites = std::make_shared<std::vector<std::shared_ptr<Suite>>>();
  const auto cases = [suites, planned = std::move(planned), services](
                         const Arguments& /*arguments*/, const DeviceInfo& device) {
    std::vector<Case> all;
    const auto groups = std::make_shared<AnswerGroups>();
    for (const PlannedManifest& each : planned) {
      Suite& suite =
          *suites->emplace_back(std::make_shared<Suite>(each.manifest, services, device, groups));
      if (!each.allows_self_reference) suite.require_independent_reference(each.plans);
      for (const Plan& plan : each.plans) all.push_back(suite.make_case(plan));
    }
    return all;
  };
  const auto conclude = [suites, name](std::span<const Result> /*results*/) {
    std::vector<Verdict> verdicts;
    for (const std::shared_ptr<Suite>& suite : *suites) suite->add_verdicts(name, verdicts);
    return verdicts;
  };
  return {.name = name, .summary = "", .cases = cases, .conclude = conclude};
}

Probe manifest_probe(std::span<const Manifest> manifests, const Services& services) {
  require_distinct_names(manifests);
  Probe probe = probe_of("run", plan_manifests(manifests, services), services);
  const auto used = std::make_shared<DeviceInfo>();
  probe.cases = [used, cases = std::move(probe.cases)](const Arguments& arguments,
                                                       const DeviceInfo& device) {
    return cases(arguments, *used = device);
  };
  probe.conclude = [used, conclude = std::move(probe.conclude)](std::span<const Result> results) {
    std::vector<Verdict> verdicts = analysis::name_the_fastest(results, *used);
    std::ranges::move(conclude(results), std::back_inserter(verdicts));
    return verdicts;
  };
  return probe;
}

}  // namespace vkbench::manifest
