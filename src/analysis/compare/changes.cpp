#include "analysis/compare/changes.hpp"

#include <fmt/format.h>

#include <array>
#include <map>
#include <set>

#include "results/device_text.hpp"

namespace vkbench::analysis {
namespace {

Params set_up_of(const Run& run) {
  Params facts{{"device", device_line(run.device)},
               {"driver", driver_of(run.device)},
               {"vkbench", run.version}};
  for (const auto& [name, value] : run.options) facts.emplace_back("option " + name, value);
  for (const auto& [name, value] : run.host) facts.emplace_back("host " + name, value);
  return facts;
}

std::string listed(const std::set<std::string>& values) {
  return values.empty() ? "not set" : fmt::to_string(fmt::join(values, " and "));
}

}  // namespace

bool same_device(const DeviceInfo& one, const DeviceInfo& other) {
  const bool both_have_ids = one.vendor_id != 0 && other.vendor_id != 0;
  return one.name == other.name && one.type == other.type &&
         (!both_have_ids || (one.vendor_id == other.vendor_id && one.device_id == other.device_id));
}

std::vector<Change> find_changes(Side before, Side after) {
  std::map<std::string, std::array<std::set<std::string>, 2>> values;
  const auto gather = [&](Side side, std::size_t column) {
    for (const SavedRun& saved : side)
      for (const auto& [name, value] : set_up_of(saved.run))
        // Values are compared as text, so that 1.0 and 1 are the same.
        values[name][column].insert(
            std::visit([](const auto& held) { return fmt::to_string(held); }, value));
  };
  gather(before, 0);
  gather(after, 1);
  std::vector<Change> changes;
  for (const auto& [name, sides] : values)
    if (sides[0] != sides[1]) changes.push_back({name, listed(sides[0]), listed(sides[1])});
  return changes;
}

}  // namespace vkbench::analysis
