#pragma once

#include <functional>
#include <map>
#include <vector>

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

}  // namespace vkbench
