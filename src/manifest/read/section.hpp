#pragma once

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <span>

#include "manifest/read/manifest.hpp"

namespace vkbench::manifest {

/// One table of a manifest. Whatever it refuses, it refuses at its line.
class Section {
 public:
  enum class Lists : bool { refused, allowed };

  Section(const toml::table& table, std::string name, Place place)
      : table_(&table), name_(std::move(name)), place_(std::move(place)) {}

  const std::string& name() const { return name_; }
  const Place& place() const { return place_; }
  bool has(std::string_view key) const { return table_->contains(key); }
  Place place_of(std::string_view key) const {
    return {place_.file, table_->find(key)->first.source().begin.line};
  }

  /// In the file's order.
  std::vector<std::string> keys() const {
    std::vector<std::string> keys;
    for (const auto& entry : *table_) keys.emplace_back(entry.first.str());
    std::ranges::sort(keys, std::less<>(), [&](const std::string& key) {
      return table_->find(key)->first.source().begin;
    });
    return keys;
  }

  void allow(const std::vector<std::string_view>& known) const {
    for (const std::string& key : keys())
      if (std::ranges::count(known, key) == 0)
        place_of(key).refuse(fmt::format("'{}' is not a key of {}; its keys are {}", key,
                                         name_.empty() ? "the top level" : "'" + name_ + "'",
                                         fmt::join(known, ", ")));
  }

  /// The one of `rivals` that is given, or "".
  std::string_view one_of(std::initializer_list<std::string_view> rivals) const {
    std::string_view given;
    for (const std::string_view key : rivals) {
      if (!has(key)) continue;
      if (!given.empty())
        place_of(key).refuse(
            fmt::format("'{}' and '{}' cannot be used together; remove one", given, key));
      given = key;
    }
    return given;
  }

  std::optional<Setting> setting(std::string_view key, Lists lists = Lists::refused) const {
    const toml::node* node = table_->get(key);
    if (key.empty() || node == nullptr) return std::nullopt;
    Setting setting{std::string(key), place_of(key), {}, node->is_array()};
    if (setting.listed && lists == Lists::refused)
      setting.place.refuse(fmt::format("'{}' takes one value here, not a list", key));
    add_values(*node, setting);
    if (setting.values.empty())
      setting.place.refuse(fmt::format("'{}' is an empty list; give it a value", key));
    return setting;
  }

  /// `kind` describes T to the user.
  template <class T>
  std::optional<T> value(std::string_view key, std::string_view kind) const {
    if (!has(key)) return std::nullopt;
    if (const std::optional<T> value = table_->get(key)->value<T>()) return value;
    place_of(key).refuse(fmt::format("'{}' must be {}", key, kind));
  }
  std::optional<std::string> text(std::string_view key) const {
    std::optional<std::string> text = value<std::string>(key, "text in quotes");
    if (text == "")
      place_of(key).refuse(fmt::format("'{}' is empty; fill it in or remove it", key));
    return text;
  }

  /// A table, or each of an array of them.
  std::vector<Section> sections(const std::string& key) const {
    const toml::node* node = table_->get(key);
    if (node == nullptr) return {};
    if (node->is_table()) return {{*node->as_table(), key, place_of(key)}};
    if (!node->is_array_of_tables())
      place_of(key).refuse(fmt::format("'{0}' must be a table, as in [{0}]", key));
    std::vector<Section> all;
    for (const toml::node& each : *node->as_array())
      all.emplace_back(*each.as_table(), key, Place{place_.file, each.source().begin.line});
    return all;
  }
  std::optional<Section> section(const std::string& key) const {
    if (!has(key)) return std::nullopt;
    if (!table_->get(key)->is_table())
      place_of(key).refuse(fmt::format("'{}' must be one table, with single brackets", key));
    return sections(key).front();
  }

  /// All in the table `key`. Those in inner tables get dotted names.
  Settings settings(const std::string& key, Lists lists, int depth = 0) const {
    constexpr int deepest = 16;
    Settings all;
    const std::optional<Section> inner = section(key);
    if (!inner) return all;
    if (depth > deepest) inner->place_.refuse("these tables are nested too deep");
    for (const std::string& name : inner->keys()) {
      if (name.empty()) inner->place_of(name).refuse("a key is empty; give it a name");
      if (!inner->table_->get(name)->is_table()) {
        all.push_back(*inner->setting(name, lists));
        continue;
      }
      for (Setting& member : inner->settings(name, lists, depth + 1)) {
        member.name.insert(0, name + '.');
        all.push_back(std::move(member));
      }
    }
    return all;
  }

 private:
  /// Lists within lists, such as a matrix's columns, are run together.
  static void add_values(const toml::node& node, Setting& setting) {
    if (const toml::array* list = node.as_array())
      for (const toml::node& each : *list) add_values(each, setting);
    else if (node.is_boolean())
      setting.values.emplace_back(node.as_boolean()->get());
    else if (node.is_integer())
      setting.values.emplace_back(node.as_integer()->get());
    else if (node.is_floating_point())
      setting.values.emplace_back(node.as_floating_point()->get());
    else if (node.is_string())
      setting.values.emplace_back(node.as_string()->get());
    else
      setting.place.refuse(
          fmt::format("'{}' must be a number, true or false, or text in quotes", setting.name));
  }

  const toml::table* table_;
  std::string name_;
  Place place_;
};

}  // namespace vkbench::manifest
