#pragma once

#include "manifest/verify/reference.hpp"

namespace vkbench::manifest {

/// A program that is given a folder with the inputs, and writes the outputs there.
class CommandReference {
 public:
  /// `runner` must outlive this object.
  CommandReference(const Manifest& manifest, const Plan& plan, const os::ProgramRunner& runner);

  /// Throws UsageError if the program fails, or its outputs do not fit.
  std::map<std::string, Computed> operator()(const Passes& passes) const;
  /// Equal commands give the same outputs for the same resources.
  bool operator==(const CommandReference&) const = default;

 private:
  void write_inputs(const Passes& passes, const std::filesystem::path& folder) const;

  std::vector<std::string> words_;
  std::filesystem::path working_folder_;
  std::map<std::string, std::string> json_files_;
  const os::ProgramRunner* runner_;
};

}  // namespace vkbench::manifest
