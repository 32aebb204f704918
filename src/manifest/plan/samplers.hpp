#pragma once

#include "manifest/plan/wiring.hpp"

namespace vkbench::manifest {

/// Gives each of a launch's samplers its settings, and each image the uses that follow from them.
/// Its images must be bound already. Throws Fault.
void wire_samplers(const Stage& stage, WiringContext& context, Launch& launch);

}  // namespace vkbench::manifest
