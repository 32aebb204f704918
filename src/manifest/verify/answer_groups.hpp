#pragma once

#include <string>
#include <vector>

#include "manifest/verify/answer.hpp"
#include "program/program.hpp"

namespace vkbench::manifest {

/// Sorts the cases of one label by their right answers. A reference that follows a swept setting
/// can do less work with it, and the times of two such cases say nothing about which is better.
class AnswerGroups {
 public:
  struct ExpectedOutput {
    Answer answer;
    RealMap reals;
    Tolerance tolerance;
    Leeway leeway;
  };
  using Outputs = std::vector<ExpectedOutput>;

  /// The cases of a label must be asked about together. It may run references.
  program::AnswerIdentity identify(const std::string& label, Outputs outputs);

 private:
  struct Group {
    Outputs outputs;  ///< The outputs of the group's first case
    program::AnswerIdentity identity;
    std::vector<Data::Content> kept{};  ///< Holds compared answers, so that each is computed once
  };

  std::string label_;
  std::vector<Group> groups_;
};

}  // namespace vkbench::manifest
