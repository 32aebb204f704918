#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace vkbench::manifest {

/// Evaluates an expression of counts, sizes and names, with brackets and C's operators
/// + - * / % < <= > >= == != ! && ||. Division rounds up. Throws UsageError.
std::int64_t evaluate(std::string_view expression,
                      const std::map<std::string, std::int64_t>& names);

}  // namespace vkbench::manifest
