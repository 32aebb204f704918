#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "probes/common/cpu/instruction_set.hpp"

namespace vkbench::cpu {

/// Runs `check` as each instruction set that this CPU has.
template <class Check>
void on_every_instruction_set(Check check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    hwy::GetChosenTarget().DeInit();
    SCOPED_TRACE(instruction_set());
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
  hwy::GetChosenTarget().DeInit();
}

}  // namespace vkbench::cpu
