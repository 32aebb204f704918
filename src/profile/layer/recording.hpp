#pragma once

#include <functional>

#include "profile/layer/snapshot.hpp"

namespace vkbench::profile::layer {

/// Records the program's command into a command buffer.
using Issue = std::function<void(VkCommandBuffer)>;
using Label = std::shared_ptr<const std::string>;  ///< Null outside every debug label

/// One piece of work.
struct Call {
  Work work = Work::waiting;
  std::shared_ptr<Pipeline> pipeline{};
  Grid grid{};
  Label label{};
  Usage* usage = nullptr;
  Snapshot* snapshot = nullptr;
};

/// The work that ends at a timestamp.
struct Mark {
  Call last{};
  std::vector<Call> earlier{};  ///< Dispatches since the timestamp before, which have none
};

/// The timestamps that the layer adds to one command buffer: one before its first work, and one
/// after each piece. So it adds no barrier, and work that overlaps is never counted twice.
class Recording {
 public:
  /// Who brings the timestamps to the host.
  enum class Reader : std::uint8_t {
    nobody,   ///< The work cannot be timed
    itself,   ///< The command buffer ends by copying them into their blocks' values
    primary,  ///< The command buffer that executes this one copies them into blocks of its own
    host,     ///< The host asks the driver for them, which costs the device least
  };
  struct Part {
    std::shared_ptr<const QueryBlock> block;
    std::vector<Mark> marks{};
    std::size_t copied = 0;  ///< Marks whose values a command copies already
  };

  /// If `own` is set, it holds the command buffer.
  Recording(Device& device, VkCommandBuffer handle, std::uint32_t family, Reader reader,
            std::shared_ptr<const OwnCommands> own = nullptr);

  VkCommandBuffer handle() const { return handle_; }
  Reader reader() const { return reader_; }
  std::span<const Part> parts() const { return parts_; }
  std::span<const std::shared_ptr<Snapshot>> snapshots() const { return snapshots_; }
  /// True if no command may follow it, since the next command buffer resumes its render pass.
  bool ends_in_pass() const { return is_in_pass_; }
  bool can_capture() const {
    return reader_ != Reader::nobody && can_copy_queries_ && !is_in_pass_;
  }

  void begin_work();
  void end_work(Call call);
  /// Records a dispatch that shares its timestamps with its neighbours.
  void add_untimed(Call call, const Issue& issue);
  /// Call this before a command that may wait for the host.
  void begin_wait();
  void begin_pass(VkRenderingFlags flags);
  /// Call this first for a secondary that runs inside a render pass.
  void continue_pass() { is_in_pass_ = true; }
  void end_pass(const Label& label);
  /// These two go around a dispatch, and keep the time of the copies apart from its own.
  void begin_snapshot(std::shared_ptr<Snapshot> snapshot);
  void end_snapshot();
  void execute(std::shared_ptr<const Recording> secondary, const Label& label);
  void finish();

 private:
  /// False if there is no memory for it.
  bool add_part();
  void stamp(Call call);
  void stamp_untimed();
  void copy_values(const QueryBlock& from, Part& to);
  void copy_all_values();

  Device* device_;
  VkCommandBuffer handle_;
  std::uint32_t family_;
  Reader reader_;
  bool can_copy_queries_;
  std::shared_ptr<const OwnCommands> own_;
  std::vector<Part> parts_;
  std::vector<Call> untimed_;  ///< Since the last timestamp
  std::vector<std::shared_ptr<const Recording>> secondaries_;
  std::vector<std::shared_ptr<Snapshot>> snapshots_;  ///< Its secondaries' too
  bool has_spare_query_ = false;
  bool has_copied_ = false;
  bool is_running_ = false;  ///< The last timestamp serves as the start of the next work
  bool is_in_pass_ = false;  ///< No timestamp is written inside a render pass
  bool will_suspend_ = false;
  bool splits_pass_ = false;  ///< It suspends a render pass, or resumes one
};

}  // namespace vkbench::profile::layer
