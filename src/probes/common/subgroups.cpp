#include "probes/common/subgroups.hpp"

#include <fmt/core.h>

#include <bit>

#include "probes/common/settings.hpp"
#include "program/abilities.hpp"

namespace vkbench::probes {
namespace {

bool has_full_subgroups(const DeviceInfo& device) {
  return program::abilities_of(device).subgroup_choice && device.has("computeFullSubgroups") &&
         std::ranges::all_of(std::array{"arithmetic", "shuffle", "shuffle-relative"},
                             [&](const char* operation) { return device.has_subgroup(operation); });
}

}  // namespace

Subgroups::Subgroups(const DeviceInfo& device, std::uint32_t lanes)
    : lanes_(lanes), most_invocations_(device.fit_workgroup(UINT32_MAX)) {
  const auto& choice = program::abilities_of(device).subgroup_choice;
  if (are_used() && choice && choice->most_in_workgroup < most_invocations_ / lanes)
    most_invocations_ = choice->most_in_workgroup * lanes;
}

std::vector<Subgroups> Subgroups::best_first(const Bench& bench) {
  const DeviceInfo& device = bench.device();
  const std::optional<std::uint32_t> asked = bench.setting("subgroup-size");
  if (asked ? *asked == 1 : !has_full_subgroups(device)) return {none(device)};
  if (!has_full_subgroups(device))
    throw Unsupported("this device lacks the subgroup operations; give --subgroup-size 1");
  if (asked && !std::has_single_bit(*asked))
    throw Unsupported("--subgroup-size must be a power of two");
  if (asked) return {{device, *asked}};
  std::vector<Subgroups> sizes;
  const std::uint32_t least = program::abilities_of(device).subgroup_choice->least;
  for (std::uint32_t lanes = device.subgroup_size; lanes >= least; lanes /= 2)
    sizes.push_back({device, lanes});
  return sizes;
}

std::string Subgroups::text() const {
  return are_used() ? fmt::format("subgroups of {}", lanes_) : "no subgroup operations";
}

std::uint32_t Subgroups::usual_workgroup() const {
  return std::bit_floor(std::min(most_invocations_, 256U));
}

Dispatch Subgroups::fit(Dispatch dispatch, const Shader& subgroup_build) const {
  if (dispatch.workgroup_size % lanes_ != 0)
    throw Unsupported(fmt::format("a workgroup of {} is not a whole number of subgroups of {}",
                                  dispatch.workgroup_size, lanes_));
  dispatch.constants.insert(dispatch.constants.begin(), lanes_);
  if (are_used()) {
    dispatch.shader = subgroup_build;
    dispatch.subgroup_size = lanes_;
  }
  return dispatch;
}

Option subgroup_size_setting() {
  return count_setting("subgroup-size", "Invocations in a subgroup; 1 for none", 1, 128,
                       {"sg", "1,4,8,16,32,64,128"});
}

}  // namespace vkbench::probes
