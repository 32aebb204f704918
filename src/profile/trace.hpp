#pragma once

#include <filesystem>
#include <fstream>
#include <map>

#include "profile/protocol.hpp"

namespace vkbench::profile {

/// A timeline in Chrome's trace format, which Perfetto opens. It is written as the work comes.
class Trace {
 public:
  /// Throws UsageError unless the path is free, or holds an earlier trace.
  static void require_replaceable(const std::filesystem::path& path);

  /// The file is opened with the first slice, so a run with none leaves an earlier one as it was.
  Trace(std::filesystem::path path, std::int64_t origin_ns)
      : path_(std::move(path)), origin_ns_(origin_ns) {}

  struct Track {
    int process;
    std::uint32_t queue;
    std::string_view device;
  };
  struct Slice {
    std::int64_t start_ns;
    std::int64_t end_ns;
    std::string_view category;
    std::string name;
    std::string label{};
    std::string grid{};
  };
  void add(const Track& track, const Slice& slice);
  /// Throws UsageError if any of it could not be written.
  void finish();

 private:
  void write_event(const std::string& event);

  std::filesystem::path path_;
  std::int64_t origin_ns_;
  std::ofstream file_;
  bool has_begun_ = false;
  int error_ = 0;
  std::map<std::pair<int, std::uint32_t>, std::int64_t> ends_;  ///< Of each track's last slice
};

}  // namespace vkbench::profile
