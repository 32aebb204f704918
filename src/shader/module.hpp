#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "shader/interface.hpp"
#include "shader/needs.hpp"
#include "shader/source/source.hpp"

namespace vkbench::shader {

using ConstantValues = std::map<std::uint32_t, std::uint64_t>;  ///< Bits, by constant id

/// A user's shader with every constant settled, and all that can be known before a driver sees it.
struct Kernel {
  std::string name;
  std::string entry;
  Words words;
  Interface interface;
  Needs needs;
  Includes includes;
  std::string file;
  /// For the interpreter: the code with any source lines, and the values that `words` has built in.
  std::shared_ptr<const Words> with_lines;
  ConstantValues constants;
  /// Its compiler works out both sides of `?:`, `&&` and `||`, as glslang does for HLSL.
  bool is_eager = false;
  bool is_stripped = false;  ///< It has no names for its variables or their members
};

/// One entry point of a valid module. Any fault in it is a UsageError that names the file.
class Module {
 public:
  /// See choose_entry for the options' entry point.
  explicit Module(std::filesystem::path path, const SourceOptions& options = {});

  const std::vector<Constant>& constants() const { return constants_; }
  bool is_stripped() const { return is_stripped_; }
  /// The values become the constants' defaults, so a dispatch need not give them.
  std::shared_ptr<const Kernel> specialise(const ConstantValues& values = {}) const;

 private:
  std::filesystem::path path_;
  Words words_;
  std::shared_ptr<const Words> with_lines_;
  bool is_eager_ = false;
  bool is_stripped_ = false;
  Includes includes_;
  std::string entry_;
  std::vector<Constant> constants_;
};

/// The compute entry points of a shader in any form. Throws UsageError.
std::vector<std::string> entry_points(const std::filesystem::path& path,
                                      const SourceOptions& options);

}  // namespace vkbench::shader
