#pragma once

#include <map>
#include <string>
#include <string_view>

#include "manifest/read/manifest.hpp"
#include "spirv/interface.hpp"

namespace vkbench::manifest {

/// The names that expressions may use, and so the meaning of a manifest's values.
class Scope {
 public:
  void define(const std::string& name, std::int64_t value) { names_.try_emplace(name, value); }
  std::optional<std::int64_t> find(const std::string& name) const;

  /// Counts, sizes and names with +, -, *, / and brackets. Division rounds up. Throws UsageError.
  std::int64_t evaluate(std::string_view expression) const;

  // Each of these refuses the setting at its line.
  spirv::Number number(const Setting& setting, std::size_t index = 0) const;
  /// A whole number from 1 up.
  std::uint64_t count(const Setting& setting, std::size_t index = 0) const;
  std::uint64_t bits(const Setting& setting, spirv::Scalar type, std::size_t index = 0) const;
  /// Gives all of `field` the setting's values, or its one value.
  void store(const Setting& setting, const spirv::Field& field, std::span<std::byte> bytes) const;

 private:
  std::map<std::string, std::int64_t> names_;
};

std::string literal_text(const Literal& literal);

}  // namespace vkbench::manifest
