#include "harness/execute/buffer_pool.hpp"

#include <algorithm>
#include <cstring>

namespace vkbench::harness {
namespace {

bool hold_the_same(const Data& one, const Data& other) {
  return one.shares_content_with(other) ||
         std::memcmp(one.load()->data(), other.load()->data(), one.size()) == 0;
}

bool can_reuse(const program::Resource& wanted, const program::Resource& pooled) {
  using enum program::Resource::Role;
  if (wanted.type != pooled.type || wanted.role != pooled.role || wanted.role == state)
    return false;
  if (!wanted.addresses.empty() || !pooled.addresses.empty()) return false;
  return wanted.role != input || hold_the_same(*wanted.initial, *pooled.initial);
}

}  // namespace

Reused find_reusable(const program::Program& program, HeldResources pool) {
  Reused reused;
  for (const program::Resource& wanted : program.resources) {
    const auto found = std::ranges::find_if(pool, [&](const HeldResource& held) {
      return std::ranges::count(reused, &held) == 0 && can_reuse(wanted, held.declared());
    });
    reused.push_back(found == pool.end() ? nullptr : &*found);
  }
  return reused;
}

bool has_same_inputs(const program::Program& program, const Reused& reused) {
  std::uint64_t all = 0;
  std::uint64_t own = 0;
  for (std::size_t index = 0; index < reused.size(); ++index) {
    const program::Resource& resource = program.resources[index];
    if (resource.role != program::Resource::Role::input) continue;
    all += resource.bytes();
    if (reused[index] == nullptr && resource.addresses.empty()) own += resource.bytes();
  }
  return own <= all / 100;  // Such as a block of parameters
}

}  // namespace vkbench::harness
