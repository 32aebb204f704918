#pragma once

#include "interpreter/code/code.hpp"

namespace vkbench::interpreter {

/// Renumbers the rows of linked code, so that values that are never alive together share one. That
/// keeps a workgroup's registers in cache. Pinned rows stay apart, and in their order.
void allocate_rows(Code& code, const std::vector<bool>& is_pinned);

}  // namespace vkbench::interpreter
