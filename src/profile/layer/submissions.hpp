#pragma once

#include <list>
#include <unordered_map>

#include "os/environment.hpp"
#include "profile/layer/command_buffer.hpp"

namespace vkbench::profile::layer {

struct Queue {
  VkQueue handle;
  std::uint32_t family;
  std::uint32_t number;  ///< Counts the queues of the process
  Labels labels{};
};

/// The work that has been submitted to a device and not yet reported.
///
/// The layer learns that work has ended from its timestamps, which replace a value that no clock
/// gives. So it never waits for the device, which may itself be waiting for the program.
class Submissions {
 public:
  /// One run of a command buffer.
  struct Run {
    const Queue* queue;
    VkCommandBuffer original;
    std::shared_ptr<const Recording> recording;
    std::vector<std::shared_ptr<const QueryBlock>> blocks{};  ///< One for each of its parts
    /// It goes after a command buffer that may run again before the host has read its values.
    std::shared_ptr<const OwnCommands> value_copier{};
    bool is_twin = false;
    Label label{};
    std::int64_t submitted_ns = 0;
    std::int64_t stall_ns = 0;
  };

  explicit Submissions(Device& device) : device_(&device) {}
  Submissions(const Submissions&) = delete;
  Submissions& operator=(const Submissions&) = delete;
  ~Submissions();

  /// Readies a command buffer's timestamps. With `may_add`, the run may have a value_copier.
  Run prepare(const Queue& queue, CommandBuffer& commands, bool may_add);
  /// Calls `submit`, which must give the runs to their queue.
  VkResult submit(const Queue& queue, std::vector<Run> runs,
                  const std::function<VkResult()>& submit);

  /// Reports the runs that have ended.
  void poll();
  /// Reports or drops the runs of a command buffer that the program knows to have ended.
  void retire(VkCommandBuffer original);
  /// Waits for the snapshots that copy a resource, of which the program knows nothing.
  void finish_copying(const void* resource);

 private:
  /// Runs that hold the layer's own command buffers, which only a fence can set free.
  struct Fenced {
    VkFence fence;
    std::vector<Run> runs;
  };

  void hold_until_complete(const Queue& queue, std::vector<Run> runs);
  bool wait_for(VkFence fence, std::chrono::nanoseconds longest) const;
  bool has_ended(const Run& run) const;
  Execution execution_of(const Run& run) const;
  std::list<Run>::iterator forget(std::list<Run>& runs, std::list<Run>::iterator run);

  Device* device_;
  int process_ = os::process_id();
  std::mutex mutex_;
  std::map<const Queue*, std::list<Run>> running_;
  std::unordered_map<VkCommandBuffer, std::size_t> runs_of_;  ///< How many each original has there
  std::list<Fenced> fenced_;
};

}  // namespace vkbench::profile::layer
