#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/names.hpp"
#include "vkbench/result.hpp"

namespace vkbench {

/// The axis that tells one user's kernel, or one stage of a decoder, from another.
inline CaseAxis job_axis(CaseAxis::Job job, const std::string& which) {
  return {name_of(job), CaseAxis::Kind::input, which, which, job};
}

/// The first axis of that kind; null if there is none.
const CaseAxis* find_axis(const CaseAxes& axes, CaseAxis::Kind kind);
/// The value of the first axis of that kind; 0 if there is none, or if it is not a number.
double axis_number(const CaseAxes& axes, CaseAxis::Kind kind);

CaseAxes axes_of_kind(CaseAxes axes, CaseAxis::Kind kind);
/// The axes' texts, with slashes between.
std::string axes_text(const CaseAxes& axes);

inline bool is_users_kernel(const Result& result) {
  return std::ranges::count(result.axes, CaseAxis::Job::manifest, &CaseAxis::job) > 0;
}

inline bool is_decoder_stage(const Result& result) {
  return std::ranges::count(result.axes, CaseAxis::Job::stage, &CaseAxis::job) > 0;
}

/// True if other work ran meanwhile, on purpose.
inline bool is_contended(const Result& result) {
  return find_axis(result.axes, CaseAxis::Kind::contention) != nullptr;
}

inline std::optional<Value> find_param(const Params& params, std::string_view name) {
  const auto found = std::ranges::find(params, name, &Params::value_type::first);
  return found == params.end() ? std::nullopt : std::optional(found->second);
}

/// How many dispatches one sample of a launch's cost holds.
inline double launches_in(const Result& result) {
  return as_number(find_param(result.params, "dispatches").value_or(false)).value_or(1);
}

/// The parameter's text. Empty if it is absent, or if it is not text.
inline std::string text_param(const Params& params, std::string_view name) {
  const Value value = find_param(params, name).value_or(false);
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : "";
}

}  // namespace vkbench
