#include "probes/vp9/decoder/clip/clip.hpp"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "probes/vp9/decoder/clip/containers.hpp"
#include "vkbench/data.hpp"
#include "vkbench/error.hpp"
#include "vp9/built_in_clip.hpp"

namespace vkbench::vp9 {
namespace {

enum class Container : std::uint8_t { ivf, webm, mp4, unknown };

Container container_of(std::istream& file) {
  std::string start(8, '\0');
  file.read(start.data(), std::ssize(start));
  file.clear();
  file.seekg(0);
  if (start.starts_with("DKIF")) return Container::ivf;
  if (start.starts_with("\x1a\x45\xdf\xa3")) return Container::webm;
  return start.ends_with("ftyp") ? Container::mp4 : Container::unknown;
}

void read_packets(std::istream& file, std::uint64_t size, const TakePacket& take) {
  if (size == 0) throw BadClip(fmt::format("is empty; {}", copy_remedy));
  switch (container_of(file)) {
    case Container::ivf: return read_ivf(file, size, take);
    case Container::webm: return read_webm(file, size, take);
    case Container::mp4:
      throw BadClip(fmt::format(
          "is an MP4 file, and vkbench reads WebM and IVF; if it holds VP9, repack it with `ffmpeg "
          "-i FILE -an -c:v copy clip.webm`, and otherwise {}",
          convert_remedy));
    case Container::unknown:
      throw BadClip(
          fmt::format("is neither a WebM nor an IVF file; if it is a video, {}", convert_remedy));
  }
}

}  // namespace

Clip::Clip(const std::filesystem::path& path) : path_(path) { Data::file(path); }

void Clip::for_each_packet(const TakePacket& take) const {
  try {
    if (path_.empty()) {
      std::istringstream file({built_in_clip.begin(), built_in_clip.end()});
      return read_packets(file, built_in_clip.size(), take);
    }
    std::ifstream file(path_, std::ios::binary);
    read_packets(file, Data::file(path_).size(), take);
  } catch (const BadClip& fault) {
    refuse(fault.what());
  }
}

void Clip::refuse(std::string_view fault) const {
  throw UsageError(fmt::format("'{}' {}", path_.empty() ? name() : path_.string(), fault));
}

bool looks_like_video(const std::filesystem::path& path) {
  std::error_code absent;
  if (!is_regular_file(path, absent)) return false;
  std::ifstream file(path, std::ios::binary);
  return container_of(file) != Container::unknown;
}

}  // namespace vkbench::vp9
