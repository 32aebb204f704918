#pragma once

#include <istream>
#include <stdexcept>

#include "probes/vp9/decoder/clip/clip.hpp"

// Each reader gives the packets of the first VP9 track in the `size` bytes of `file`.
namespace vkbench::vp9 {

/// A fault in a clip. The message is worded to follow the file's name.
struct BadClip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline constexpr std::string_view convert_remedy =
    "convert it with `ffmpeg -i FILE -an -c:v libvpx-vp9 -pix_fmt yuv420p clip.webm`";
inline constexpr std::string_view copy_remedy = "get a whole copy of it";

/// This limit is far past the largest packet that VP9's levels allow.
inline constexpr std::uint64_t most_packet_bytes = 128 << 20;

void read_ivf(std::istream& file, std::uint64_t size, const TakePacket& take);
void read_webm(std::istream& file, std::uint64_t size, const TakePacket& take);

}  // namespace vkbench::vp9
