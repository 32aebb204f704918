#pragma once

#include <map>

#include "program/program.hpp"

namespace vkbench::program {

/// The program with every address slot filled in, from each addressed resource's address.
Program linked(Program program, const std::map<std::uint32_t, std::uint64_t>& addresses);

}  // namespace vkbench::program
