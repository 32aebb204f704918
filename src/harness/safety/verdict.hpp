#pragma once

#include "interpreter/interpreter.hpp"
#include "vkbench/result.hpp"

// Turns what the interpreter reports into a result's account of it.
namespace vkbench::harness {

Safety safety_of(const interpreter::Report& kernel, const program::SafetyTerms& terms);
void add_reference(Safety& safety, const interpreter::Report& reference);

/// Gives the result its account, and makes it unsafe if a defect is not allowed. Says if it did.
bool judge_safety(Safety safety, const program::SafetyTerms& terms, Result& result);

}  // namespace vkbench::harness
