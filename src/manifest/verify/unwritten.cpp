#include "manifest/verify/unwritten.hpp"

#include <fmt/core.h>
#include "analysis/findings.hpp"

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
  const Verdict verdict = verdict_of(probe, label + "/unwritten/" + resource.name,
                                     {findings::Unwritten{label, resource.name, values, left}});
  if (left > 0 && std::ranges::count(verdicts, verdict.name, &Verdict::name) == 0)
    verdicts.push_back(verdict);
}

}  // namespace vkbench::manifest
