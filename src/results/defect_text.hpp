#pragma once

#include <span>
#include <string>

#include "vkbench/safety.hpp"

namespace vkbench {

/// Such as "sum.comp:12", or "sum.spv, instruction 57".
std::string place_of(const Defect& defect);
/// The place, the kind and the message.
std::string defect_text(const Defect& defect);
/// Such as "race and uninitialised".
std::string kinds_text(std::span<const DefectKind> kinds);
/// Such as "4, 8 and 16".
std::string sizes_text(std::span<const std::uint32_t> sizes);

}  // namespace vkbench
