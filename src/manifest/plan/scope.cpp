#include "manifest/plan/scope.hpp"

#include <fmt/format.h>

#include <cctype>
#include <ranges>

#include "vkbench/error.hpp"
#include "vkbench/units.hpp"

namespace vkbench::manifest {
namespace {

constexpr std::size_t longest_expression = 256;

class Evaluator {
 public:
  Evaluator(std::string_view text, const std::map<std::string, std::int64_t>& names)
      : rest_(text), names_(&names) {}

  std::int64_t whole_text() {
    const std::int64_t value = sum();
    if (!rest_.empty()) throw UsageError(fmt::format("an operator is missing before '{}'", rest_));
    return value;
  }

 private:
  std::int64_t sum() {
    std::int64_t value = product();
    while (const char sign = take("+-"))
      require_fit(sign == '+' ? __builtin_add_overflow(value, product(), &value)
                              : __builtin_sub_overflow(value, product(), &value));
    return value;
  }

  std::int64_t product() {
    std::int64_t value = factor();
    while (const char sign = take("*/")) {
      const std::int64_t other = factor();
      if (sign == '*')
        require_fit(__builtin_mul_overflow(value, other, &value));
      else if (other > 0)
        value = value / other + (value % other > 0 ? 1 : 0);
      else
        throw UsageError(fmt::format("it divides by {}", other));
    }
    return value;
  }

  std::int64_t factor() {
    if (take("(") != 0) {
      const std::int64_t value = sum();
      if (take(")") == 0) throw UsageError("a closing bracket is missing");
      return value;
    }
    std::string word(rest_.substr(0, rest_.find_first_of("+-*/()")));
    rest_.remove_prefix(word.size());
    word.erase(word.find_last_not_of(' ') + 1);
    if (word.empty()) throw UsageError("a number or a name is missing");
    if (std::isdigit(static_cast<unsigned char>(word.front())) != 0) return number(word);
    if (names_->contains(word)) return names_->at(word);
    std::string known;
    for (const std::string& name : std::views::keys(*names_)) known += ", " + name;
    throw UsageError(
        fmt::format("'{}' has no value here; use a number{}, or add it to [sizes]", word, known));
  }

  std::int64_t number(const std::string& word) const {
    const std::size_t digits = std::min(word.find_first_not_of("0123456789._ "), word.size());
    if (const std::string unit = word.substr(digits); names_->contains(unit))
      throw UsageError(
          fmt::format("'{0}' runs a number into the name '{2}'; write `{1} * {2}` to multiply, or "
                      "spell a unit out, as in KiB or MiB",
                      word, word.substr(0, std::min(digits, word.find(' '))), unit));
    return static_cast<std::int64_t>(parse_size(word));
  }

  /// The next character if it is one of `signs`, and otherwise 0.
  char take(std::string_view signs) {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    if (rest_.empty() || signs.find(rest_.front()) == std::string_view::npos) return 0;
    const char sign = rest_.front();
    rest_.remove_prefix(1);
    return sign;
  }

  static void require_fit(bool overflowed) {
    if (overflowed) throw UsageError("its value is far too large");
  }

  std::string_view rest_;
  const std::map<std::string, std::int64_t>* names_;
};

}  // namespace

std::optional<std::int64_t> Scope::find(const std::string& name) const {
  return names_.contains(name) ? std::optional(names_.at(name)) : std::nullopt;
}

std::int64_t Scope::evaluate(std::string_view expression) const {
  if (expression.size() > longest_expression)
    throw UsageError(fmt::format("it has over {} characters", longest_expression));
  return Evaluator(expression, names_).whole_text();
}

spirv::Number Scope::number(const Setting& setting, std::size_t index) const {
  const Literal& literal = setting.values.at(index);
  if (const auto* truth = std::get_if<bool>(&literal)) return std::int64_t{*truth};
  if (const auto* whole = std::get_if<std::int64_t>(&literal)) return *whole;
  if (const auto* real = std::get_if<double>(&literal)) return *real;
  const auto& text = std::get<std::string>(literal);
  try {
    return evaluate(text);
  } catch (const UsageError& error) {
    setting.place.refuse(fmt::format("{} = \"{}\": {}", setting.name, text, error.what()));
  }
}

std::uint64_t Scope::count(const Setting& setting, std::size_t index) const {
  constexpr spirv::Scalar widest{spirv::Scalar::Kind::unsigned_integer, 8};
  const spirv::Number value = number(setting, index);
  if (!widest.holds(value) || spirv::as_real(value) < 1)
    setting.place.refuse(fmt::format("'{}' is {}; it must be a whole number, 1 or more",
                                     setting.name, spirv::as_real(value)));
  return widest.encode(value);
}

std::uint64_t Scope::bits(const Setting& setting, spirv::Scalar type, std::size_t index) const {
  const auto* text = std::get_if<std::string>(&setting.values.at(index));
  if (type.is_real() && text != nullptr && text->find_first_of("/.") != std::string::npos)
    setting.place.refuse(fmt::format(
        "'{}' is {}, but expressions work in whole numbers; write its value with no quotes",
        setting.name, type.name()));
  const spirv::Number value = number(setting, index);
  if (!type.holds(value))
    setting.place.refuse(fmt::format("'{}' is {} in the shader, which cannot hold {}", setting.name,
                                     type.name(), spirv::as_real(value)));
  return type.encode(value);
}

void Scope::store(const Setting& setting, const spirv::Field& field,
                  std::span<std::byte> bytes) const {
  std::size_t count = 0;
  field.for_each(bytes.size(), [&](std::uint64_t /*offset*/) { ++count; });
  if (setting.listed && setting.values.size() != count)
    setting.place.refuse(fmt::format("'{}' has {} values here, but {} in the shader", setting.name,
                                     setting.values.size(), count));
  std::vector<std::uint64_t> encoded(setting.values.size());
  for (std::size_t index = 0; index < setting.values.size(); ++index)
    encoded[index] = bits(setting, field.type, index);
  std::size_t next = 0;
  field.for_each(bytes.size(), [&](std::uint64_t offset) {
    field.type.store(bytes, offset, encoded[next++ % encoded.size()]);
  });
}

std::string literal_text(const Literal& literal) {
  std::string text = std::visit([](const auto& held) { return fmt::to_string(held); }, literal);
  // 2.0 must stay a real, in GLSL and in TOML.
  if (std::holds_alternative<double>(literal) && text.find_first_of(".en") == std::string::npos)
    text += ".0";
  return text;
}

}  // namespace vkbench::manifest
