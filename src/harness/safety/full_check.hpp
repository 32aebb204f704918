#pragma once

#include <atomic>

#include "harness/harness.hpp"
#include "harness/schedule/case_choice.hpp"
#include "interpreter/interpreter.hpp"

// `vkbench check`: interprets all of a case, at each subgroup size, with no device.
namespace vkbench::harness {

/// A case, as each of several imagined devices would be given it.
struct Subject {
  struct Build {
    DeviceInfo device;
    Prepare prepare;
  };

  ChosenCase chosen;
  std::vector<Build> builds;
};

struct FullCheckSettings {
  Nanoseconds max_time;  ///< For each case
  const std::atomic<bool>* interrupted;
  std::function<void(const std::string& activity)> show_progress;
};

/// What is known of the references so far. Cases that share one have it checked once.
using ReferenceReports =
    std::map<std::shared_ptr<const program::ReferenceWork>, interpreter::Report>;

/// A case's failure goes into its result. That has the status `error` if it was not all checked.
FinishedCase check_fully(const Subject& subject, const FullCheckSettings& settings,
                         ReferenceReports& references);

}  // namespace vkbench::harness
