#include "manifest/read/entries.hpp"

namespace vkbench::manifest {
namespace {

toml::table* table_with(const std::string& name, toml::table& top) {
  for (const char* key : {"sizes", "defines", "constants"})
    if (toml::table* table = top[key].as_table(); table != nullptr && table->contains(name))
      return table;
  return name == "subgroup_size" && top.contains(name) ? &top : nullptr;
}

}  // namespace

Literal literal_of(const std::string& text) try {
  const toml::table parsed = toml::parse("value = " + text);
  const toml::node& value = *parsed.get("value");
  if (const auto* truth = value.as_boolean()) return truth->get();
  if (const auto* whole = value.as_integer()) return whole->get();
  if (const auto* real = value.as_floating_point()) return real->get();
  return value.value_or(text);
} catch (const toml::parse_error&) {
  return text;
}

void apply_overrides(std::span<Override> overrides, toml::table& top) {
  for (Override& each : overrides) {
    toml::table* table = table_with(each.name, top);
    if (table == nullptr) continue;
    toml::array list;
    for (const std::string& text : each.values)
      std::visit([&](const auto& value) { list.push_back(value); }, literal_of(text));
    table->insert_or_assign(each.name, std::move(list));
    each.applied = true;
  }
}

}  // namespace vkbench::manifest
