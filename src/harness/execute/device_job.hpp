#pragma once

#include <map>

#include "harness/execute/buffer_pool.hpp"
#include "harness/execute/job.hpp"
#include "harness/execute/shared_contents.hpp"
#include "harness/timing/device_clock.hpp"
#include "program/slicing.hpp"
#include "vulkan/gpu.hpp"

namespace vkbench::harness {

/// An open device, with what has been learnt of its clock.
struct OpenDevice {
  vulkan::Device* device;
  DeviceClock* clock;
  SharedContents* shared;
  Nanoseconds timeout;
};

/// Inputs may be shared only among jobs that check them before another job gets its turn.
enum class Inputs : std::uint8_t { own, shared };

class DeviceJob final : public Job {
 public:
  /// Calibrates the work, and throws Unsupported if one run would outlast the time-out.
  DeviceJob(const program::Program& program, const OpenDevice& target, Inputs inputs,
            const Reused& reused);

  RecordedRun record(const RunMode& mode) override;
  void restore() override;
  void mend() override;
  void send_images() override;
  void fetch_images() override;

  /// Gives every resource what it holds before a run.
  void start_afresh();
  /// Runs the steps from `first` up to `last`, untimed.
  void run_steps(std::size_t first, std::size_t last);
  const std::map<std::uint32_t, std::uint64_t>& addresses() const { return linked_->addresses; }

  std::vector<Placement> shown_placements() const;
  vulkan::CounterReadings read_counters(std::span<const std::uint32_t> counters);

 private:
  struct Submission {
    std::shared_ptr<vulkan::Recording> recording;
    std::vector<std::string> passes;           ///< One for each interval between its timestamps
    std::optional<program::Dispatch> piece;    ///< Set if this is a piece of an indirect dispatch
    std::shared_ptr<vulkan::Recording> whole;  ///< On the first piece: that dispatch uncut
  };

  /// The job's own copy of the program, linked, and the buffers that had to be placed for that.
  struct Linked {
    program::Program program;
    std::map<std::size_t, std::shared_ptr<Storage>> addressed;
    std::map<std::uint32_t, std::uint64_t> addresses;
  };
  static std::unique_ptr<Linked> link(const program::Program& program, vulkan::Device& device,
                                      const Reused& reused);
  DeviceJob(std::unique_ptr<Linked> linked, const OpenDevice& target, Inputs inputs,
            const Reused& reused);

  program::Steps image_copies(program::ImageCopy::Direction direction,
                              const std::function<bool(const program::Resource&)>& wanted) const;
  /// Records untimed helper steps. Gives null if there are none.
  std::shared_ptr<vulkan::Recording> record_aside(const program::Steps& steps) const;
  Extent read_grid(const Buffer& range) const;
  /// Reads an indirect dispatch's grid. Throws UsageError if it is past the device's limits.
  Extent read_allowed_grid(const Buffer& range) const;
  void prepare_restoring();
  void prepare_images();
  void send_all_images() const;
  void fill_undefined();
  void calibrate();
  Nanoseconds time(std::span<const program::Step> steps);
  /// True if the timed work leaves a result where the host would read it directly.
  bool has_mapped_output() const;
  std::vector<Submission> record_submissions(const program::Steps& once, const RunMode& mode);
  Sample run(std::span<const Submission> submissions, bool timestamps) const;
  Sample run_with_copies(std::span<const Submission> submissions);

  std::unique_ptr<Linked> linked_;
  program::DeviceWork* work_;
  OpenDevice target_;
  std::vector<std::shared_ptr<Storage>> storage_;  ///< Resources, then copies of in-place ones
  std::shared_ptr<vulkan::Recording> restore_;
  std::shared_ptr<vulkan::Recording> send_images_;
  std::shared_ptr<vulkan::Recording> fetch_images_;
  program::Costs costs_;
  std::vector<Bytes> downloads_;  ///< Where run_with_copies puts the outputs
};

}  // namespace vkbench::harness
