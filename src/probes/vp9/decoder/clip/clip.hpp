#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace vkbench::vp9 {

/// What a decoder is given at a time: one frame, or a few of which only the last is shown.
using Packet = std::span<const std::uint8_t>;
using TakePacket = std::function<void(Packet)>;

/// A VP9 video in a WebM or IVF file. Only one packet is in memory at a time.
class Clip {
 public:
  /// Throws UsageError unless `path` is a readable regular file.
  explicit Clip(const std::filesystem::path& path);
  /// A small clip that is part of the program.
  static Clip built_in() { return {}; }

  /// The clip's name in results: its file name, without the extension.
  std::string name() const { return path_.empty() ? "built-in" : path_.stem().string(); }
  /// Throws UsageError if the file is of another kind, or is cut short or damaged.
  void for_each_packet(const TakePacket& take) const;
  /// Throws UsageError with the file's name, followed by `fault`.
  [[noreturn]] void refuse(std::string_view fault) const;

 private:
  Clip() = default;

  std::filesystem::path path_;
};

/// True if the file starts as a WebM, IVF or MP4 file does.
bool looks_like_video(const std::filesystem::path& path);

}  // namespace vkbench::vp9
