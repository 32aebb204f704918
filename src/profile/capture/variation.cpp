#include "profile/capture/variation.hpp"

#include <fmt/core.h>

#include <cmath>

namespace vkbench::profile {
namespace {

std::vector<std::string_view> sorted_elements(const shader::Layout& layout,
                                              std::span<const std::byte> bytes) {
  const std::string_view all(view_as<char>(bytes).data(), bytes.size());
  std::vector<std::string_view> parts{all.substr(0, layout.fixed_bytes)};
  for (std::size_t at = layout.fixed_bytes; at < all.size(); at += layout.element_bytes)
    parts.push_back(all.substr(at, layout.element_bytes));
  std::sort(parts.begin() + 1, parts.end());
  return parts;
}

struct Errors {
  double absolute = 0;
  double relative = 0;
  double largest_value = 0;
  bool is_rounding = true;  ///< Only reals differ, and none of those is tiny or infinite
};

Errors errors_between(const shader::Layout& layout, std::span<const std::byte> expected,
                      std::span<const std::byte> actual) {
  Errors errors;
  for (const shader::Field& field : layout.fields) {
    field.for_each(expected.size(), [&](std::uint64_t at) {
      const auto value = [&](std::span<const std::byte> bytes) {
        return shader::as_real(field.type.decode(field.type.load(bytes, at)));
      };
      const double size = std::abs(value(expected));
      if (field.type.is_real() && std::isfinite(size))
        errors.largest_value = std::max(errors.largest_value, size);
      if (field.type.load(expected, at) == field.type.load(actual, at)) return;
      const double error = std::abs(value(expected) - value(actual));
      // A count that is read as a float is tiny.
      errors.is_rounding &= field.type.is_real() && std::isfinite(error) && size + error > 1e-30;
      errors.absolute = std::max(errors.absolute, error);
      errors.relative = std::max(errors.relative, error / std::max(size, 1e-30));
    });
  }
  return errors;
}

/// Empty unless the errors are small enough to come from rounding.
std::string tolerance_key(const Errors& errors) {
  const auto with_margin = [](double error) {
    return std::pow(10, std::ceil(std::log10(10 * std::max(error, 1e-30))));
  };
  if (!errors.is_rounding) return "";
  if (errors.relative <= 1e-4)
    return fmt::format("relative = {:.0e}", with_margin(errors.relative));
  if (errors.absolute > 1e-3 * errors.largest_value) return "";
  return fmt::format("absolute = {:.0e}", with_margin(errors.absolute));
}

}  // namespace

bool has_atomics(const shader::Kernel& kernel) {
  bool found = !kernel.needs.real_atomics.empty();
  shader::for_each_instruction(kernel.words, [&](std::uint32_t opcode, shader::Operands /*all*/) {
    found |= opcode >= SpvOpAtomicExchange && opcode <= SpvOpAtomicXor;
  });
  return found;
}

TomlLines keys_that_allow(const DraftResource& output, std::span<const std::byte> actual) {
  const shader::Layout& layout = output.layout;
  if (layout.fields.empty()) return {};
  if (!output.image && layout.element_bytes > 0 &&
      sorted_elements(layout, output.after) == sorted_elements(layout, actual))
    return {"order = \"any\""};
  if (const std::string key = tolerance_key(errors_between(layout, output.after, actual));
      !key.empty())
    return {key};
  // Without atomics on floats, a shader adds them by compare-and-swap on their bits.
  if (output.image || layout.sole_type() != shader::Scalar{}) return {};
  const auto floats = shader::Layout::array_of("", *shader::Scalar::named("f32"));
  const std::string key = tolerance_key(errors_between(floats, output.after, actual));
  return key.empty() ? TomlLines{} : TomlLines{"type = \"f32\"", key};
}

}  // namespace vkbench::profile
