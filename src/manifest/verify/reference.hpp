#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "manifest/verify/answer.hpp"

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

}  // namespace vkbench::manifest
