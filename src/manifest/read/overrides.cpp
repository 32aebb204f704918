#include "manifest/read/entries.hpp"

namespace vkbench::manifest {
namespace {

/// Adds `text` as a TOML value. Text that is not a number or a truth value needs no quotes.
void add_typed_value(const std::string& text, toml::array& list) {
  try {
    const toml::table parsed = toml::parse("value = " + text);
    if (const toml::node& value = *parsed.get("value");
        value.is_number() || value.is_boolean() || value.is_string())
      return list.push_back(value);
    list.push_back(text);
  } catch (const toml::parse_error&) {
    list.push_back(text);
  }
}

toml::table* table_with(const std::string& name, toml::table& top) {
  for (const char* key : {"sizes", "defines", "constants"})
    if (toml::table* table = top[key].as_table(); table != nullptr && table->contains(name))
      return table;
  return name == "subgroup_size" && top.contains(name) ? &top : nullptr;
}

}  // namespace

void apply_overrides(std::span<Override> overrides, toml::table& top) {
  for (Override& each : overrides) {
    toml::table* table = table_with(each.name, top);
    if (table == nullptr) continue;
    toml::array list;
    for (const std::string& text : each.values) add_typed_value(text, list);
    table->insert_or_assign(each.name, std::move(list));
    each.applied = true;
  }
}

}  // namespace vkbench::manifest
