#pragma once

#include <cstdint>
#include <optional>

#include "program/program.hpp"
#include "vkbench/probe.hpp"

// What a result records of its case, so that a later run can tell whether that is still the same.
namespace vkbench::harness {

CaseWork work_of(const Case& definition, const program::Program& program);

/// A CRC of each shader's SPIR-V, entry point and specialisation constants. Empty with no shader.
std::optional<std::uint32_t> shader_hash_of(const program::Program& program);

}  // namespace vkbench::harness
