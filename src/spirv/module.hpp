#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "spirv/glsl.hpp"
#include "spirv/interface.hpp"
#include "spirv/needs.hpp"

namespace vkbench::spirv {

/// A user's shader with every constant settled, and all that can be known before a driver sees it.
struct Kernel {
  std::string name;
  std::string entry;
  Words words;
  Interface interface;
  Needs needs;
  std::vector<Slot> slots;  ///< Of the blocks in use, in their order
};

/// One entry point of a valid module. Whatever is wrong with it is a UsageError that names the
/// file.
class Module {
 public:
  using Values = std::map<std::uint32_t, std::uint64_t>;  ///< Bits, by constant id

  /// `path` holds SPIR-V or GLSL. See choose_entry for `entry`.
  explicit Module(std::filesystem::path path, const std::string& entry = "",
                  const GlslOptions& options = {});

  const std::vector<Constant>& constants() const { return constants_; }
  /// The values become the constants' defaults, so a dispatch need not give them.
  std::shared_ptr<const Kernel> specialise(const Values& values = {}) const;

 private:
  std::filesystem::path path_;
  Words words_;
  std::string entry_;
  std::vector<Constant> constants_;
};

/// It keeps the kernel alive.
Shader shader_of(const std::shared_ptr<const Kernel>& kernel);

}  // namespace vkbench::spirv
