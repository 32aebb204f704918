#pragma once

#include "interpreter/interpreter.hpp"
#include "vkbench/result.hpp"

// Judges what the interpreter has computed.
namespace vkbench::harness {

/// The content of each of a program's outputs, in order.
using Outputs = std::vector<Bytes>;

/// The outputs of a run that was whole. Bytes that nothing wrote are zeros.
Outputs outputs_of(const program::Program& program, const interpreter::Report& report);

struct Judgement {
  std::string fault;  ///< Empty if the run was right
  Check check;
};
/// Compares a run that was whole with the right answers, as a device's would be.
Judgement judge_answer(const program::Program& program, const interpreter::Report& report);

}  // namespace vkbench::harness
