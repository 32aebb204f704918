#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "manifest/verify/answer.hpp"
#include "vkbench/probe.hpp"

namespace vkbench::manifest {

/// What a reference made of one output.
struct Computed {
  Bytes bytes;
  std::vector<bool> unwritten{};  ///< See Answer::unwritten
};
/// Gives every output that has no `expected` file, by name.
using ComputeOutputs = std::function<std::map<std::string, Computed>(const Passes&)>;

/// A reference's outputs, computed when they are first needed.
class ReferenceRun {
 public:
  ReferenceRun(Passes passes, ComputeOutputs compute);

  const Passes& passes() const;
  const Answer& answer(const std::string& output) const { return answers_.at(output); }

 private:
  class Computation;
  std::shared_ptr<Computation> computation_;
  std::map<std::string, Answer> answers_;
};

/// Runs a program once on `device`, and gives its outputs in order.
using RunOnce = std::function<std::vector<Bytes>(const DeviceInfo& device, const Prepare&)>;

/// Runs the passes twice, to see what they write and that they agree with themselves.
struct ShaderReference {
  DeviceInfo device;
  RunOnce run;

  std::map<std::string, Computed> operator()(const Passes& passes) const;
};

/// A program that is given a folder with the inputs, and writes the outputs there.
struct CommandReference {
  Script script;

  /// Throws UsageError if the program fails, or its outputs do not fit.
  std::map<std::string, Computed> operator()(const Passes& passes) const;
  /// Equal commands give the same outputs for the same resources.
  bool operator==(const CommandReference&) const = default;
};

}  // namespace vkbench::manifest
