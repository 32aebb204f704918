#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>

#include "vkbench/probe.hpp"

namespace vkbench {
namespace {

constexpr std::size_t longest_sweep = 64;

std::vector<std::string> split_at(std::string_view separators, std::string_view text) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    parts.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::vector<std::string> split_list(const Option& option, std::string_view text) {
  std::vector<std::string> parts = split_at(",", text);
  if (parts.size() > 1 && !option.sweeps) throw UsageError("it takes one value, not a list");
  if (parts.size() > longest_sweep)
    throw UsageError(fmt::format("a sweep takes at most {} values", longest_sweep));
  return parts;
}

std::uint64_t checked_number(const Option& option, const std::string& text) {
  const bool is_size = option.kind == Option::Kind::size;
  const std::uint64_t number = is_size ? parse_size(text) : parse_count(text);
  if (text.size() > 1 && text[0] == '0' && text.find_first_not_of("0123456789") == text.npos)
    throw UsageError(fmt::format(
        "'{}' looks like part of a number; commas separate a sweep, so write 1_000_000", text));
  if (number < option.multiple_of)
    throw UsageError(fmt::format("'{}' is too small; the least is {}", text, option.multiple_of));
  if (number > option.max)
    throw UsageError(fmt::format("'{}' is over the limit of {}", text,
                                 is_size ? size_label(option.max) : std::to_string(option.max)));
  if (const std::uint64_t excess = number % option.multiple_of; excess != 0)
    throw UsageError(fmt::format("{} is not a multiple of {}; the nearest are {} and {}", number,
                                 option.multiple_of, number - excess,
                                 number - excess + option.multiple_of));
  return number;
}

const std::string& checked_choice(const Option& option, const std::string& text) {
  const auto choice = std::ranges::find(option.choices, text);
  if (choice == option.choices.end())
    throw UsageError(fmt::format("'{}' is not one of {}", text, fmt::join(option.choices, ", ")));
  return *choice;
}

Arguments::Shape checked_shape(const Option& option, const std::string& text) {
  const std::vector<std::string> sides = split_at("xX", text);
  if (sides.size() != option.sides.size() || std::ranges::count(sides, "") > 0)
    throw UsageError(fmt::format("'{}' is not a shape; give {}, as in {}", text,
                                 fmt::join(option.sides, "x"),
                                 fmt::join(std::vector(option.sides.size(), 1024), "x")));
  Arguments::Shape shape;
  for (const std::string& side : sides) shape.push_back(checked_number(option, side));
  return shape;
}

}  // namespace

Arguments::Arguments(std::span<const Option> options, Given given, std::uint64_t seed)
    : given_(std::move(given)), seed_(seed) {
  for (const Option& option : options) {
    const auto typed = given_.find(option.name);
    Values& values = values_[option.name];
    if (typed == given_.end() && option.fallback.empty()) continue;
    try {
      values = parse(option, typed == given_.end() ? option.fallback : typed->second);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("--{}: {}", option.name, error.what()));
    }
  }
}

Arguments::Values Arguments::parse(const Option& option, const std::string& text) {
  Values values;
  switch (option.kind) {
    case Option::Kind::size:
    case Option::Kind::count:
      for (const std::string& part : split_list(option, text))
        values.numbers.push_back(checked_number(option, part));
      break;
    case Option::Kind::choice:
      for (const std::string& part : split_list(option, text))
        values.words.push_back(checked_choice(option, part));
      break;
    case Option::Kind::shape:
      for (const std::string& part : split_list(option, text))
        values.shapes.push_back(checked_shape(option, part));
      break;
    case Option::Kind::real:
      values.real = parse_real(text);
      if (std::abs(values.real) > static_cast<double>(option.max))
        throw UsageError(fmt::format("'{}' is outside the limit of ±{}", text, option.max));
      break;
    case Option::Kind::path: values.words = {text}; break;
    case Option::Kind::flag: break;
  }
  return values;
}

const std::vector<std::uint64_t>& Arguments::numbers(const std::string& name) const {
  return values_.at(name).numbers;
}

const std::vector<std::string>& Arguments::words(const std::string& name) const {
  return values_.at(name).words;
}

const std::vector<Arguments::Shape>& Arguments::shapes(const std::string& name) const {
  return values_.at(name).shapes;
}

double Arguments::real(const std::string& name) const { return values_.at(name).real; }

std::optional<std::string> Arguments::path(const std::string& name) const {
  if (words(name).empty()) return std::nullopt;
  return words(name).front();
}

}  // namespace vkbench
