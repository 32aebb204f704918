#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "vkbench/result.hpp"

// What several formats say about a run, said once.
namespace vkbench::report {

inline bool has_passed(const Result& result) {
  return result.status == Status::ok || result.status == Status::unverified;
}

/// Such as "12 ok, 1 mismatch, interrupted".
std::string tally(const Run& run);

/// The run's warnings and its cases', each text once.
std::vector<std::string> merged_warnings(const Run& run);

/// The rounds that count. A file that records none gets runs of neighbouring samples.
std::vector<Round> kept_rounds(const Time& time);

/// The rate that best describes a result: bytes, operations or items.
struct Rate {
  double per_second = 0;
  std::string unit;  ///< Such as B or block
};
std::optional<Rate> rate_of(const Result& result);
inline bool has_rate(const Result& result) { return rate_of(result).has_value(); }
std::string format_rate(const Rate& rate);  ///< Such as 4167 GB/s

/// `items` sorted into groups that share a key, each in the order of its first appearance.
template <class Item, class Key>
std::vector<std::vector<Item>> group_by(const std::vector<Item>& items, Key key) {
  std::vector<std::vector<Item>> groups;
  std::map<std::decay_t<std::invoke_result_t<Key, const Item&>>, std::size_t> places;
  for (const Item& item : items) {
    const auto [place, added] = places.emplace(std::invoke(key, item), groups.size());
    if (added) groups.emplace_back();
    groups[place->second].push_back(item);
  }
  return groups;
}

}  // namespace vkbench::report
