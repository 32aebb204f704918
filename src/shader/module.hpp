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

/// A user's shader with every constant settled, and all that can be known before a driver sees it.
struct Kernel {
  std::string name;
  std::string entry;
  Words words;
  Interface interface;
  Needs needs;
  Includes includes;
};

/// One entry point of a valid module. Any fault in it is a UsageError that names the file.
class Module {
 public:
  using Values = std::map<std::uint32_t, std::uint64_t>;  ///< Bits, by constant id

  /// See choose_entry for the options' entry point.
  explicit Module(std::filesystem::path path, const SourceOptions& options = {});

  const std::vector<Constant>& constants() const { return constants_; }
  /// The values become the constants' defaults, so a dispatch need not give them.
  std::shared_ptr<const Kernel> specialise(const Values& values = {}) const;

 private:
  std::filesystem::path path_;
  Words words_;
  Includes includes_;
  std::string entry_;
  std::vector<Constant> constants_;
};

/// The compute entry points of a shader in any form. Throws UsageError.
std::vector<std::string> entry_points(const std::filesystem::path& path,
                                      const SourceOptions& options);

}  // namespace vkbench::shader
