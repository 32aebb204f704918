#include "manifest/probe.hpp"

#include <fmt/format.h>

#include <deque>

#include "analysis/ranking.hpp"
#include "manifest/verify/unwritten.hpp"

namespace vkbench::manifest {
namespace {

class Suites {
 public:
  Suites(std::span<const Manifest> manifests, const Means& means) {
    std::vector<std::string> errors;
    for (const Manifest& manifest : manifests) {
      const Manifest& first = *std::ranges::find(manifests, manifest.name, &Manifest::name);
      try {
        if (&first != &manifest)
          manifest.place.refuse(
              fmt::format("its cases would have the same names as those of '{}'; give one of the "
                          "two a `name` other than '{}'",
                          first.place.file, manifest.name));
        suites_.emplace_back(manifest, means);
      } catch (const UsageError& error) {
        errors.emplace_back(error.what());
      }
    }
    if (!errors.empty()) throw UsageError(fmt::to_string(fmt::join(errors, "\n")));
  }

  std::vector<Case> cases(const Arguments& /*arguments*/, const DeviceInfo& device) {
    device_ = device;
    std::vector<Case> all;
    for (Suite& suite : suites_) std::ranges::move(suite.cases(device), std::back_inserter(all));
    return all;
  }

  std::vector<Verdict> conclude(std::span<const Result> results) const {
    std::vector<Verdict> verdicts = analysis::name_the_fastest(results, device_);
    for (const Suite& suite : suites_) suite.add_verdicts(verdicts);
    return verdicts;
  }

 private:
  std::deque<Suite> suites_;
  DeviceInfo device_;
};

}  // namespace

Probe manifest_probe(std::span<const Manifest> manifests, const Means& means) {
  const auto suites = std::make_shared<Suites>(manifests, means);
  return {.name = probe_name,
          .summary = manifests.front().name,
          .cases = std::bind_front(&Suites::cases, suites),
          .conclude = std::bind_front(&Suites::conclude, suites)};
}

}  // namespace vkbench::manifest
