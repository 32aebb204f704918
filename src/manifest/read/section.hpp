#pragma once

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <set>

#include "manifest/read/manifest.hpp"

namespace vkbench::manifest {

/// One table of a manifest. Whatever is wrong becomes a fault at its line, and reads as absent.
class Section {
 public:
  enum class Lists : bool { refused, allowed };

  Section(const toml::table& table, std::string name, Place place, Faults& faults,
          const FileAccess& files)
      : table_(&table),
        name_(std::move(name)),
        place_(std::move(place)),
        faults_(&faults),
        files_(&files) {}

  const std::string& name() const { return name_; }
  const Place& place() const { return place_; }
  Faults& faults() const { return *faults_; }
  bool has(std::string_view key) const { return table_->contains(key); }
  bool has_table(std::string_view key) const { return has(key) && table_->get(key)->is_table(); }
  bool has_tables(std::string_view key) const {
    return has_table(key) || (has(key) && table_->get(key)->is_array_of_tables());
  }
  Place place_of(std::string_view key) const {
    return {place_.file, table_->find(key)->first.source().begin.line};
  }
  void fault(std::string_view key, std::string_view message) const {
    faults_->add(place_of(key), message);
  }
  const FileAccess& files() const { return *files_; }

  /// The table's keys, in the file's order.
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
        fault(key, fmt::format("'{}' is not a key of {}; its keys are {}", key,
                               name_.empty() ? "the top level" : "'" + name_ + "'",
                               fmt::join(known, ", ")));
  }

  /// The first of `alternatives` that is given, or "". Any further one is a fault.
  std::string_view one_of(std::initializer_list<std::string_view> alternatives) const {
    std::string_view given;
    for (const std::string_view key : alternatives) {
      if (!has(key)) continue;
      if (given.empty())
        given = key;
      else
        fault(key, fmt::format("'{}' and '{}' cannot be used together; remove one", given, key));
    }
    return given;
  }

  std::optional<Setting> setting(std::string_view key, Lists lists = Lists::refused) const {
    const toml::node* node = table_->get(key);
    if (key.empty() || node == nullptr) return std::nullopt;
    Setting setting{std::string(key), place_of(key), {}, node->is_array()};
    if (setting.listed && lists == Lists::refused)
      fault(key, fmt::format("'{}' takes one value here, not a list", key));
    else if (!add_values(*node, setting.values))
      fault(key, fmt::format("'{}' must be a number, true or false, or text in quotes", key));
    else if (setting.values.empty())
      fault(key, fmt::format("'{}' is an empty list; give it a value", key));
    else
      return setting;
    return std::nullopt;
  }

  /// `kind` describes T to the user.
  template <class T>
  std::optional<T> value(std::string_view key, std::string_view kind) const {
    if (!has(key)) return std::nullopt;
    const std::optional<T> value = table_->get(key)->value<T>();
    if (!value) fault(key, fmt::format("'{}' must be {}", key, kind));
    return value;
  }
  std::optional<std::string> text(std::string_view key) const {
    std::optional<std::string> text = value<std::string>(key, "text in quotes");
    if (text != "") return text;
    fault(key, fmt::format("'{}' is empty; fill it in or remove it", key));
    return std::nullopt;
  }
  /// One text, or a list of them. `kind` describes them to the user.
  std::vector<std::string> texts(std::string_view key, std::string_view kind) const {
    std::vector<std::string> texts;
    for (const Literal& each : setting(key, Lists::allowed).value_or(Setting{}).values) {
      if (!std::holds_alternative<std::string>(each)) {
        fault(key, fmt::format("'{}' takes {}, in quotes", key, kind));
        return {};
      }
      texts.push_back(std::get<std::string>(each));
    }
    return texts;
  }
  /// The enumerator that `key` names, for an enumeration that has names_of.
  template <class Enum>
  std::optional<Enum> choice(std::string_view key) const {
    const std::optional<std::string> word = text(key);
    return word ? enumerator<Enum>(key, *word) : std::nullopt;
  }
  /// The same for a list, which may be empty. `kind` describes its items to the user.
  template <class Enum>
  std::set<Enum> choices(std::string_view key, std::string_view kind) const {
    std::set<Enum> chosen;
    if (const toml::array* list = table_->get_as<toml::array>(key);
        list != nullptr && list->empty())
      return chosen;
    for (const std::string& word : texts(key, kind))
      if (const std::optional<Enum> one = enumerator<Enum>(key, word)) chosen.insert(*one);
    return chosen;
  }

  /// A table, or each of an array of them.
  std::vector<Section> sections(const std::string& key) const {
    const toml::node* node = table_->get(key);
    if (node == nullptr) return {};
    if (node->is_table()) return {{*node->as_table(), key, place_of(key), *faults_, *files_}};
    if (!node->is_array_of_tables()) {
      fault(key, fmt::format("'{0}' must be a table, as in [{0}]", key));
      return {};
    }
    std::vector<Section> all;
    for (const toml::node& each : *node->as_array())
      all.emplace_back(*each.as_table(), key, Place{place_.file, each.source().begin.line},
                       *faults_, *files_);
    return all;
  }
  std::optional<Section> section(const std::string& key) const {
    if (has_table(key)) return sections(key).front();
    if (has(key))
      fault(key, fmt::format("'{}' must be one table, with single brackets or in braces", key));
    return std::nullopt;
  }
  /// Each table in the table `key`.
  std::vector<Section> sections_in(const std::string& key) const {
    std::vector<Section> all;
    if (const std::optional<Section> outer = section(key))
      for (const std::string& name : outer->keys())
        if (const std::optional<Section> inner = outer->section(name)) all.push_back(*inner);
    return all;
  }

  /// Every setting in the table `key`. Those in inner tables get dotted names.
  Settings settings(const std::string& key, Lists lists, int depth = 0) const {
    constexpr int deepest = 16;
    Settings all;
    const std::optional<Section> inner = section(key);
    if (inner && depth > deepest) fault(key, "these tables are nested too deep");
    if (!inner || depth > deepest) return all;
    for (const std::string& name : inner->keys()) {
      if (name.empty()) {
        inner->fault(name, "a key is empty; give it a name");
      } else if (inner->has_table(name)) {
        for (Setting& member : inner->settings(name, lists, depth + 1)) {
          member.name.insert(0, name + '.');
          all.push_back(std::move(member));
        }
      } else if (std::optional<Setting> one = inner->setting(name, lists)) {
        all.push_back(*std::move(one));
      }
    }
    return all;
  }

 private:
  template <class Enum>
  std::optional<Enum> enumerator(std::string_view key, const std::string& word) const {
    constexpr auto names = names_of(Enum{});
    if (const auto found = std::ranges::find(names, word); found != names.end())
      return static_cast<Enum>(found - names.begin());
    fault(key, fmt::format("'{}' is not one of {}", word, fmt::join(names, ", ")));
    return std::nullopt;
  }

  /// Lists within lists, such as a matrix's columns, are run together.
  static bool add_values(const toml::node& node, std::vector<Literal>& values) {
    if (const toml::array* list = node.as_array())
      return std::all_of(list->begin(), list->end(),
                         [&](const toml::node& each) { return add_values(each, values); });
    if (node.is_boolean())
      values.emplace_back(node.as_boolean()->get());
    else if (node.is_integer())
      values.emplace_back(node.as_integer()->get());
    else if (node.is_floating_point())
      values.emplace_back(node.as_floating_point()->get());
    else if (node.is_string())
      values.emplace_back(node.as_string()->get());
    else
      return false;
    return true;
  }

  const toml::table* table_;
  std::string name_;
  Place place_;
  Faults* faults_;
  const FileAccess* files_;
};

}  // namespace vkbench::manifest
