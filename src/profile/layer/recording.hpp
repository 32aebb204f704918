#pragma once

#include "profile/layer/snapshot.hpp"

namespace vkbench::profile::layer {

using Label = std::shared_ptr<const std::string>;  ///< Null outside every debug label

/// The work that ends at a timestamp.
struct Mark {
  Work work = Work::waiting;
  std::shared_ptr<Pipeline> pipeline{};
  Grid grid{};
  Label label{};
  Snapshot* snapshot = nullptr;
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
    host,     ///< The host asks the driver for them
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
    return (reader_ == Reader::itself || reader_ == Reader::primary) && !is_in_pass_;
  }

  void begin_work();
  void end_work(Mark mark);
  /// Call this after a command that may wait for the host.
  void end_wait() { is_running_ = false; }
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
  void stamp(Mark mark);
  void copy_values(const QueryBlock& from, Part& to);
  void copy_all_values();

  Device* device_;
  VkCommandBuffer handle_;
  std::uint32_t family_;
  Reader reader_;
  std::shared_ptr<const OwnCommands> own_;
  std::vector<Part> parts_;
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
