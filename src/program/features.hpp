#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "program/feature_table.hpp"
#include "shader/needs.hpp"
#include "vkbench/device.hpp"

namespace vkbench::program {

enum class Feature : std::uint8_t {
#define VKBENCH_NAME(name, ...) name,
  VKBENCH_FEATURES(VKBENCH_NAME) VKBENCH_NEWER_FEATURES(VKBENCH_NAME)
#undef VKBENCH_NAME
};

bool has(const DeviceInfo& device, Feature feature);

/// Something that a shader needs and cannot have here, said in two ways.
struct Shortfall {
  std::string after_name;          ///< The text that follows the name of a user's shader
  std::string alone = after_name;  ///< The text for a built-in shader, whose name says nothing
};

std::optional<Shortfall> find_missing(Feature feature, const DeviceInfo& device);

/// The first SPIR-V version, capability, extension, usage, atomic or matrix product not offered.
std::optional<Shortfall> find_missing_feature(const shader::Needs& needs, const DeviceInfo& device);

}  // namespace vkbench::program
