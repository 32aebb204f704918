#include "manifest/verify/unwritten.hpp"

#include <fmt/core.h>

namespace vkbench::manifest {

void tell_of_unwritten(const std::string& probe, const std::string& label,
                       const PlannedResource& resource, const Answer& answer,
                       std::vector<Verdict>& verdicts) {
  const std::vector<bool>& unwritten = *answer.unwritten;
  std::uint64_t values = 0;
  std::uint64_t left = 0;
  for (const shader::Field& field : resource.layout.fields) {
    field.for_each(unwritten.size(), [&](std::uint64_t at) {
      ++values;
      if (unwritten[at]) ++left;
    });
  }
  std::string name = fmt::format("{}/{}/unwritten/{}", probe, label, resource.name);
  if (left == 0 || std::ranges::count(verdicts, name, &Verdict::name) > 0) return;
  verdicts.push_back(
      {std::move(name),
       probe,
       fmt::format("For {}, the reference writes only {} of the {} values of '{}', so the kernel "
                   "must leave the rest alone. If that is not meant, check the sizes.",
                   label, values - left, values, resource.name),
       {{"buffer", resource.name}, {"values", values}, {"unwritten", left}}});
}

}  // namespace vkbench::manifest
