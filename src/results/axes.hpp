#pragma once

#include <algorithm>
#include <string>

#include "vkbench/result.hpp"

namespace vkbench {

/// The axis that tells one user's kernel from another.
inline CaseAxis manifest_axis(const std::string& name) {
  return {"manifest", CaseAxis::Kind::input, name, name};
}
/// The axis that tells one stage of a decoder from another.
inline CaseAxis stage_axis(const std::string& name) {
  return {"stage", CaseAxis::Kind::input, name, name};
}
/// True if cases that differ in it do different jobs, whose times are not compared.
inline bool tells_jobs_apart(const CaseAxis& axis) {
  return axis.kind == CaseAxis::Kind::input &&
         (axis.name == manifest_axis("").name || axis.name == stage_axis("").name);
}

/// The first of that kind; null if there is none.
const CaseAxis* find_axis(const CaseAxes& axes, CaseAxis::Kind kind);
/// Its value; 0 if there is none, or if it is not a number.
double axis_number(const CaseAxes& axes, CaseAxis::Kind kind);

CaseAxes axes_of_kind(CaseAxes axes, CaseAxis::Kind kind);
/// Their texts, with slashes between.
std::string axes_text(const CaseAxes& axes);

inline bool is_users_kernel(const Result& result) {
  return std::ranges::count(result.axes, manifest_axis("").name, &CaseAxis::name) > 0;
}

/// True if other work ran meanwhile, on purpose.
inline bool is_contended(const Result& result) {
  return find_axis(result.axes, CaseAxis::Kind::contention) != nullptr;
}

}  // namespace vkbench
