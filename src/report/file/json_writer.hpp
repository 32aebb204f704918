#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/names.hpp"
#include "results/fields.hpp"

namespace vkbench::report {

using Json = nlohmann::ordered_json;

/// Builds a JSON object, leaving out empty text and absent values.
class FieldWriter {
 public:
  template <class T>
  void operator()(const char* key, T& member) {
    if constexpr (std::is_same_v<T, std::string>)
      if (member.empty()) return;
    if (Json value = encode(member); !value.is_null()) object_[key] = std::move(value);
  }

  template <class T>
  static Json encode(T& member) {
    if constexpr (std::is_enum_v<T>) {
      return name_of(member);
    } else if constexpr (requires(FieldWriter writer) { fields(writer, member); }) {
      FieldWriter writer;
      fields(writer, member);
      return std::move(writer.object_);
    } else {
      return member;
    }
  }
  template <class T>
  static Json encode(std::optional<T>& member) {
    return member ? encode(*member) : Json();
  }
  template <class T>
  static Json encode(std::vector<T>& members) {
    Json array = Json::array();
    for (T& member : members) array.push_back(encode(member));
    return array;
  }
  static Json encode(Value& value) {
    return std::visit([](const auto& held) { return Json(held); }, value);
  }
  static Json encode(Params& params) {
    Json object = Json::object();
    for (auto& [name, value] : params) object[name] = encode(value);
    return object;
  }
  static Json encode(Hex32& crc) {
    return *crc.value ? Json(fmt::format("{:08x}", **crc.value)) : Json();
  }

 private:
  Json object_ = Json::object();
};

inline std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace vkbench::report
