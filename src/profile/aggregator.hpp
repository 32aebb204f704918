#pragma once

#include <deque>

#include "profile/names.hpp"
#include "profile/tally.hpp"
#include "profile/timeline.hpp"
#include "profile/trace.hpp"

namespace vkbench::profile {

/// What a result stands for, so that its captures can be found.
struct RowSource {
  Hash kernel = 0;  ///< 0 for the row of all kernels past the limit
  std::optional<Grid> grid{};
  std::string device{};
  std::vector<CaptureId> captures{};  ///< The earliest first
};

/// Sums up what the layer reports, in memory that does not grow with the length of the run.
class Aggregator {
 public:
  /// `trace` may be null.
  explicit Aggregator(Trace* trace) : trace_(trace) {}
  Aggregator(const Aggregator&) = delete;
  Aggregator& operator=(const Aggregator&) = delete;

  void add(const DeviceFacts& facts);
  void add(const KernelFacts& facts);
  void add(const Execution& execution);

  /// Null for a kernel past the limit.
  const KernelIdentity* kernel(Hash id) const;
  bool has_device() const { return !devices_.empty(); }

  /// Gives the run its device, its results with the largest total first, and its program's times.
  /// The sources are in the results' order.
  std::vector<RowSource> finish(Run& run);

 private:
  struct Device {
    DeviceInfo info;
    ClockMap clock;
    Timeline timeline;
    std::uint32_t rank = 0;
  };
  struct RowKey {
    Work work;
    Hash device = 0;
    Hash kernel = 0;
    std::optional<Grid> grid{};
    std::string label{};

    auto operator<=>(const RowKey&) const = default;
  };
  struct Row {
    Tally tally{};
    std::vector<CaptureId> captures{};
  };

  std::uint32_t row_for(const Execution& execution, const Span& span);
  void add_timed(Device& device, const Execution& execution, const Span& span,
                 Timeline::Interval interval);
  /// Dispatches that share one pair of timestamps.
  void add_untimed(Device& device, const Execution& execution, std::span<const Span> spans,
                   Timeline::Interval whole);
  void charge(const Timeline::Interval& interval, double share);
  Trace::Slice slice_of(const Execution& execution, const Span& span) const;
  void finish_devices(Run& run);
  Result result_of(const RowKey& key, const Tally& tally, const ProfiledProgram& program) const;
  std::size_t steps_used() const;

  Trace* trace_;
  std::map<Hash, Device> devices_;
  std::map<Hash, KernelIdentity> kernels_;
  std::deque<Row> rows_;
  std::map<RowKey, std::uint32_t> row_numbers_;
  std::map<Hash, std::size_t> rows_of_kernel_;
  std::optional<std::int64_t> origin_ns_;  ///< The start of the first step of every timeline
  std::int64_t end_ns_ = 0;
  double step_ns_ = 1000;
};

}  // namespace vkbench::profile
