#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>

#include "program/program.hpp"
#include "vkbench/safety.hpp"

// Runs a case's work on the host, and finds its undefined behaviour.
// docs/reference/undefined-behaviour.md says how.
namespace vkbench::interpreter {

/// Copies bytes of a resource, from an offset.
using ReadResource =
    std::function<void(std::uint32_t resource, std::uint64_t, std::span<std::byte>)>;

/// What a device's resources hold, part of the way through some work.
struct DeviceState {
  ReadResource read;
  std::map<std::uint32_t, std::uint64_t> addresses;
};

/// Work is counted in units of about a nanosecond on a desktop.
struct Budget {
  std::uint64_t usual = UINT64_MAX / 4;
  std::uint64_t most = UINT64_MAX / 4;  ///< If that is what the first and last workgroups take
};

struct Options {
  std::uint32_t subgroup_size = 32;  ///< For the pipelines that leave it open
  Budget budget{};
  std::optional<std::uint32_t> loop_limit{};  ///< It stops once Report::least_rounds is more
  bool is_sampling = true;                    ///< See WorkgroupOrder
  /// Every sum and product is rounded up, which shows how much rounding can change the outputs.
  bool rounds_up = false;
  /// Asked often, with the workgroups finished so far. It may be empty, like the next.
  std::function<bool(std::uint64_t finished)> may_go_on{};
  /// Gives the state before a step, if a dispatch before it was cut short. It is not asked once
  /// there is a defect that is not allowed, and it may give nothing.
  std::function<std::optional<DeviceState>(std::size_t step)> ask_device{};
};

struct Report {
  std::vector<Defect> defects;
  std::vector<std::string> notes;
  std::uint64_t workgroups = 0;
  std::uint64_t finished = 0;
  std::set<std::uint32_t> subgroup_sizes;  ///< Of the shaders to which it can matter
  std::string not_checked;  ///< What it could not run, or did not come to; empty if nothing
  /// Says where a workgroup was that took most of the time and did not end, if there was one.
  std::string long_loop;
  bool has_loops = false;
  bool was_cut_short = false;  ///< By the budget, or on being told to stop
  /// The most rounds of loops that a subgroup made, with short ones unrolled and without.
  std::uint64_t least_rounds = 0;
  std::uint64_t most_rounds = 0;
  /// For each file and each line that has code, whether that ran.
  std::map<std::string, std::map<std::uint32_t, bool>> lines;
  /// Set if the subgroup size can matter: the line likeliest to assume one, with a clue or no
  /// message.
  std::optional<Defect> subgroup_suspect;
  /// Empty unless all the work ran. It leaves alone the bytes that nothing wrote.
  ReadResource read;

  bool is_whole() const { return !was_cut_short && not_checked.empty(); }
};

/// `program` must have work for a device, and outlive the report.
Report interpret(const program::Program& program, const Options& options);

}  // namespace vkbench::interpreter
