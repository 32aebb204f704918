#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "harness/harness.hpp"

// What a worker tells its parent. Both are one program, so the encoding needs no version.
namespace vkbench::worker {

/// The run before any case has started. A second one replaces the first.
struct Planned {
  Run run;
};

/// The run once every case is finished, with its verdicts.
struct Concluded {
  Run run;
};

/// An exception that ended the worker.
struct Thrown {
  std::string what;
  bool usage_error = false;
};

/// From a job that is not a run.
struct Text {
  std::string text;
};

/// A ValidationLog covers the whole life of the worker so far.
using Message =
    std::variant<Planned, harness::FinishedCase, vulkan::ValidationLog, Concluded, Thrown, Text>;

std::string encode(const Message& message);
Message decode(std::string_view bytes);

}  // namespace vkbench::worker
