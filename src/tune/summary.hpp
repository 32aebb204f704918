#pragma once

#include "tune/space.hpp"
#include "tune/trial_log.hpp"

namespace vkbench::tune {

/// The account of one size, but for what the confirmation run decides.
Search summarise(const Tunable& tunable, const Space& space, std::size_t size, const TrialLog& log,
                 Search::End end);

}  // namespace vkbench::tune
