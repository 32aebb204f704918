#include "harness/verify/poison.hpp"

#include <algorithm>

namespace vkbench::harness {
namespace {

constexpr std::byte garbage{0xa5};

void poison_one(const HeldResource& resource) {
  const std::optional<Output>& answer = resource.declared().answer;
  if (answer && answer->poison) return resource.write(*answer->poison->load());
  const Data::Content expected = answer ? answer->expected.load() : nullptr;
  resource.write_in_chunks([&](std::uint64_t offset, std::span<std::byte> chunk) {
    if (expected)
      std::ranges::transform(std::span(*expected).subspan(offset, chunk.size()), chunk.begin(),
                             std::bit_not<>());
    else
      std::ranges::fill(chunk, garbage);
  });
}

bool is_right_from_the_start(const Output& output) {
  const std::optional<Data>& start = output.in_place ? output.in_place : output.poison;
  const Data::Content expected = output.expected.load();
  if (!output.forgive) return start && *start->load() == *expected;
  Bytes untouched = start ? *start->load() : *expected;
  if (!start) std::ranges::transform(untouched, untouched.begin(), std::bit_not<>());
  output.forgive(*expected, untouched);
  return untouched == *expected;
}

}  // namespace

void poison(HeldResources resources) {
  using Role = program::Resource::Role;
  for (const HeldResource& resource : resources)
    if (const Role role = resource.declared().role; role == Role::output || role == Role::scratch)
      poison_one(resource);
}

bool passes_when_idle(HeldResources resources) {
  return std::ranges::all_of(resources, [](const HeldResource& held) {
    const program::Resource& resource = held.declared();
    return resource.answer ? is_right_from_the_start(*resource.answer) : !resource.unverified();
  });
}

}  // namespace vkbench::harness
