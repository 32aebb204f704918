#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "vkbench/result.hpp"

namespace vkbench {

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

template <std::ranges::contiguous_range Range>
auto addresses_of(const Range& range) {
  std::vector<const std::ranges::range_value_t<Range>*> addresses;
  addresses.reserve(std::ranges::size(range));
  for (const auto& each : range) addresses.push_back(&each);
  return addresses;
}

/// Splits `results` into stretches of neighbours that come from one probe.
inline std::vector<std::span<const Result>> results_by_probe(std::span<const Result> results) {
  std::vector<std::span<const Result>> stretches;
  for (auto first = results.begin(); first != results.end(); first = stretches.back().end())
    stretches.emplace_back(first, std::find_if(first, results.end(), [&](const Result& result) {
                             return result.probe != first->probe;
                           }));
  return stretches;
}

}  // namespace vkbench
