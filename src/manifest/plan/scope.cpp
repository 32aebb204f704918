#include "manifest/plan/scope.hpp"

#include <fmt/format.h>

#include "manifest/plan/expression.hpp"

namespace vkbench::manifest {

void Scope::define(const std::string& name, const Literal& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) names_.try_emplace(name, *whole);
  const auto* truth = std::get_if<bool>(&value);
  if (truth != nullptr && names_.try_emplace(name, *truth).second) truths_.insert(name);
}

std::optional<std::int64_t> Scope::find(const std::string& name) const {
  if (!names_.contains(name) || truths_.contains(name)) return std::nullopt;
  return names_.at(name);
}

shader::Number Scope::number(const Setting& setting, std::size_t index) const {
  const Literal& literal = setting.values.at(index);
  if (const auto* truth = std::get_if<bool>(&literal)) return std::int64_t{*truth};
  if (const auto* whole = std::get_if<std::int64_t>(&literal)) return *whole;
  if (const auto* real = std::get_if<double>(&literal)) return *real;
  const auto& text = std::get<std::string>(literal);
  try {
    return evaluate(text, names_);
  } catch (const UsageError& error) {
    setting.place.refuse(fmt::format("{} = \"{}\": {}", setting.name, text, error.what()));
  }
}

std::uint64_t Scope::at_least(std::uint64_t least, const Setting& setting,
                              std::size_t index) const {
  constexpr shader::Scalar widest{shader::Scalar::Kind::unsigned_integer, 8};
  const shader::Number value = number(setting, index);
  if (!widest.holds(value) || widest.encode(value) < least)
    setting.place.refuse(fmt::format("'{}' is {}; it must be a whole number, {} or more",
                                     setting.name, shader::as_real(value), least));
  return widest.encode(value);
}

std::uint64_t Scope::bits(const Setting& setting, shader::Scalar type, std::size_t index) const {
  const auto* text = std::get_if<std::string>(&setting.values.at(index));
  if (type.is_real() && text != nullptr && text->find_first_of("/.") != std::string::npos)
    setting.place.refuse(fmt::format(
        "'{}' is {}, but expressions work in whole numbers; write its value with no quotes",
        setting.name, type.name()));
  const shader::Number value = number(setting, index);
  if (!type.holds(value) && type.is_normalised())
    setting.place.refuse(fmt::format("'{}' has {}, but values of {} run from {} to 1", setting.name,
                                     shader::as_real(value), type.name(),
                                     range_of(type.format).first));
  if (!type.holds(value))
    setting.place.refuse(fmt::format("'{}' is {} in the shader, which cannot hold {}", setting.name,
                                     type.name(), shader::as_real(value)));
  return type.encode(value);
}

Value as_value(const Literal& literal) {
  return std::visit([](const auto& held) { return Value(held); }, literal);
}

std::string literal_text(const Literal& literal) {
  std::string text = std::visit([](const auto& held) { return fmt::to_string(held); }, literal);
  // 2.0 must stay a real, in GLSL and in TOML.
  if (std::holds_alternative<double>(literal) && text.find_first_of(".en") == std::string::npos)
    text += ".0";
  return text;
}

}  // namespace vkbench::manifest
