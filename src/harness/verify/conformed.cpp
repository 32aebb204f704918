#include "harness/verify/conformed.hpp"

#include <algorithm>

namespace vkbench::harness {

ConformedOutputs::ConformedOutputs(std::span<const program::Resource* const> resources,
                                   const Read& read) {
  if (std::ranges::all_of(resources, [](auto* each) { return each->leeway.is_strict(); })) return;
  std::vector<Data::Content> answers;
  std::vector<ComparedOutput> outputs;
  for (std::size_t index = 0; index < resources.size(); ++index) {
    const program::Resource& resource = *resources[index];
    if (!resource.answer) continue;
    const Output& answer = *resource.answer;
    outputs.push_back({resource.leeway,
                       answer.tolerance,
                       answer.reals,
                       *answers.emplace_back(answer.expected.load()),
                       {}});
    if (!resource.leeway.is_strict()) outputs.back().actual = contents_[&resource] = read(index);
  }
  conform(outputs);
}

const Bytes* ConformedOutputs::find(const program::Resource& resource) const {
  const auto found = contents_.find(&resource);
  return found == contents_.end() ? nullptr : &found->second;
}

std::uint64_t compared_elements(const program::Resource& output,
                                std::span<const program::Resource* const> resources) {
  const Leeway& leeway = output.leeway;
  std::uint32_t outputs = 0;
  for (const program::Resource* each : resources)
    if (leeway.length && each->answer && outputs++ == leeway.length->output)
      return std::min(leeway.length->read(*each->answer->expected.load()), leeway.capacity);
  return leeway.capacity;
}

}  // namespace vkbench::harness
