#pragma once

#include "core/arithmetic.hpp"
#include "core/names.hpp"
#include "vkbench/probe.hpp"

namespace vkbench::probes {

inline Case peak_case(Arithmetic kind, std::uint64_t operations, Prepare prepare) {
  return {.variant = name_of(kind),
          .params = {{"operations", operations}},
          .arithmetic_operations = operations,
          .arithmetic = name_of(kind),
          .prepare = std::move(prepare),
          .role = CaseRole::arithmetic_ceiling};
}

}  // namespace vkbench::probes
