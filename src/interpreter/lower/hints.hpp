#pragma once

#include "interpreter/lower/builder.hpp"

// What can be guessed from the flow of values through linked code, before its rows are shared out.
namespace vkbench::interpreter {

/// Marks the loops that a driver may unroll, since only constants decide when they end.
void mark_fixed_loops(Code& code);

/// Makes Code::subgroup_suspect, if there is one, the first line to cut an invocation's index into
/// runs of 32 or 64.
void suspect_constant_width(Builder& builder);
/// Makes it the first use of a ballot whose higher words are never used, if
/// there is one and the subgroup is too large for the words that are.
void suspect_partly_used_ballot(Code& code, std::span<const Rows> ballots);

}  // namespace vkbench::interpreter
