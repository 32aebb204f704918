#pragma once

#include <map>
#include <set>
#include <string>

#include "manifest/read/manifest.hpp"
#include "shader/interface.hpp"
#include "vkbench/result.hpp"

namespace vkbench::manifest {

/// The names that expressions may use, and so the meaning of a manifest's values.
class Scope {
 public:
  /// Only whole numbers and truth values get a name, and a name keeps its first value.
  void define(const std::string& name, const Literal& value);
  /// The value of `name`; empty unless it is a whole number.
  std::optional<std::int64_t> find(const std::string& name) const;

  // These evaluate one of a setting's values, and throw a Fault at its line if it does not suit.
  shader::Number number(const Setting& setting, std::size_t index = 0) const;
  std::uint64_t count(const Setting& setting, std::size_t index = 0) const {
    return at_least(1, setting, index);
  }
  std::uint64_t offset(const Setting& setting, std::size_t index = 0) const {
    return at_least(0, setting, index);
  }
  std::uint64_t bits(const Setting& setting, shader::Scalar type, std::size_t index = 0) const;

 private:
  std::uint64_t at_least(std::uint64_t least, const Setting& setting, std::size_t index) const;

  std::map<std::string, std::int64_t> names_;
  std::set<std::string> truths_;
};

std::string literal_text(const Literal& literal);
Value as_value(const Literal& literal);

}  // namespace vkbench::manifest
