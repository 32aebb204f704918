#pragma once

#include <algorithm>
#include <string_view>

#include "vkbench/result.hpp"

namespace vkbench {

inline std::optional<Value> find_param(const Params& params, std::string_view name) {
  const auto found = std::ranges::find(params, name, &Params::value_type::first);
  return found == params.end() ? std::nullopt : std::optional(found->second);
}

/// The parameter's text. Empty if it is absent, or if it is not text.
inline std::string text_param(const Params& params, std::string_view name) {
  const Value value = find_param(params, name).value_or(false);
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : "";
}

}  // namespace vkbench
