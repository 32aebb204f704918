#pragma once

#include <variant>

#include "harness/harness.hpp"
#include "os/files.hpp"

// All that passes between a worker and its parent, besides the command line.
namespace vkbench::worker {

/// One worker's part of a command's work.
struct Job {
  std::string details{};  ///< What only that command understands, in its own encoding
  harness::Progress earlier{};
  std::chrono::steady_clock::time_point run_start = std::chrono::steady_clock::now();
};

/// The one message that a worker gets.
struct Request {
  Job job;
  os::FileNotes files;
};

/// The run before any case has started. A second one replaces the first.
struct Planned {
  Run run;
  os::FileNotes files;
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
/// What a worker tells its parent. A ValidationLog covers the worker's whole life so far, and a
/// string comes from a job that is not a run.
using Message = std::variant<Planned, harness::FinishedCase, vulkan::ValidationLog, Concluded,
                             Thrown, std::string>;

std::string encode_request(const Request& request);
Request decode_request(std::string_view bytes);
std::string encode(const Message& message);
Message decode(std::string_view bytes);

}  // namespace vkbench::worker
