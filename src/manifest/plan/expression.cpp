#include "manifest/plan/expression.hpp"

#include <fmt/format.h>

#include <cctype>
#include <ranges>
#include <utility>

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
    const std::int64_t value = either();
    if (!rest_.empty()) throw UsageError(fmt::format("an operator is missing before '{}'", rest_));
    return value;
  }

 private:
  using Rule = std::int64_t (Evaluator::*)();

  std::int64_t either() { return logic("||", true, &Evaluator::both); }
  std::int64_t both() { return logic("&&", false, &Evaluator::equality); }

  /// Once an operand is `decisive`, the rest are only read, so they may divide by zero.
  std::int64_t logic(std::string_view sign, bool decisive, Rule operand) {
    std::int64_t value = (this->*operand)();
    while (take(sign)) {
      const bool is_decided = (value != 0) == decisive;
      const bool was_skipped = std::exchange(is_skipped_, is_skipped_ || is_decided);
      const bool other = (this->*operand)() != 0;
      is_skipped_ = was_skipped;
      value = (is_decided ? decisive : other) ? 1 : 0;
    }
    return value;
  }

  std::int64_t equality() {
    for (std::int64_t value = comparison();;) {
      if (take("=="))
        value = truth(value == comparison());
      else if (take("!="))
        value = truth(value != comparison());
      else
        return value;
    }
  }

  std::int64_t comparison() {
    for (std::int64_t value = sum();;) {
      if (take("<="))
        value = truth(value <= sum());
      else if (take(">="))
        value = truth(value >= sum());
      else if (take("<"))
        value = truth(value < sum());
      else if (take(">"))
        value = truth(value > sum());
      else
        return value;
    }
  }

  static std::int64_t truth(bool holds) { return holds ? 1 : 0; }

  std::int64_t sum() {
    for (std::int64_t value = product();;) {
      if (take("+"))
        require_fit(__builtin_add_overflow(value, product(), &value));
      else if (take("-"))
        require_fit(__builtin_sub_overflow(value, product(), &value));
      else
        return value;
    }
  }

  std::int64_t product() {
    for (std::int64_t value = factor();;) {
      if (take("*")) {
        require_fit(__builtin_mul_overflow(value, factor(), &value));
      } else if (take("/")) {
        const std::int64_t other = divisor();
        value = value / other + (value % other > 0 ? 1 : 0);
      } else if (take("%")) {
        value %= divisor();
      } else {
        return value;
      }
    }
  }

  std::int64_t divisor() {
    const std::int64_t value = factor();
    if (value < 1 && !is_skipped_) throw UsageError(fmt::format("it divides by {}", value));
    return std::max<std::int64_t>(value, 1);
  }

  std::int64_t factor() {
    if (take("!")) return factor() == 0 ? 1 : 0;
    if (take("(")) {
      const std::int64_t value = either();
      if (!take(")")) throw UsageError("a closing bracket is missing");
      return value;
    }
    std::string word(rest_.substr(0, rest_.find_first_of("+-*/%()<>=!&|")));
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

  bool take(std::string_view sign) {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    const bool is_next = rest_.starts_with(sign);
    if (is_next) rest_.remove_prefix(sign.size());
    return is_next;
  }

  static void require_fit(bool overflowed) {
    if (overflowed) throw UsageError("its value is far too large");
  }

  std::string_view rest_;
  const std::map<std::string, std::int64_t>* names_;
  bool is_skipped_ = false;
};

}  // namespace

std::int64_t evaluate(std::string_view expression,
                      const std::map<std::string, std::int64_t>& names) {
  if (expression.size() > longest_expression)
    throw UsageError(fmt::format("it has over {} characters", longest_expression));
  return Evaluator(expression, names).whole_text();
}

}  // namespace vkbench::manifest
