// IVF is a header of 32 bytes, and then each packet after 12 bytes that start with its size.
#include <fmt/core.h>

#include <array>
#include <vector>

#include "probes/vp9/decoder/clip/containers.hpp"

namespace vkbench::vp9 {
namespace {

struct IvfHeader {
  std::array<char, 8> signature_and_version;
  std::array<char, 4> codec;
  std::array<char, 20> size_rate_and_length;
};

struct IvfPacketHeader {
  std::uint32_t bytes;
  std::array<char, 8> time;
};

void require_vp9(std::string_view codec) {
  if (codec == "VP90") return;
  const std::string name = codec == "VP80"   ? "VP8"
                           : codec == "AV01" ? "AV1"
                                             : fmt::format("the codec '{}'", codec);
  throw BadClip(fmt::format("holds {}, not VP9; {}", name, convert_remedy));
}

}  // namespace

void read_ivf(std::istream& file, std::uint64_t size, const TakePacket& take) {
  std::uint64_t packets = 0;
  std::uint64_t left = size;
  const auto require = [&](std::uint64_t bytes) {
    if (bytes > left || !file)
      throw BadClip(
          fmt::format("is truncated or damaged: it ends {} bytes too soon, after {} whole "
                      "packets; {}",
                      bytes - std::min(bytes, left), packets, copy_remedy));
  };
  const auto read = [&](void* into, std::uint64_t bytes) {
    require(bytes);
    file.read(static_cast<char*>(into), static_cast<std::streamsize>(bytes));
    left -= bytes;
    require(0);
  };

  IvfHeader header{};
  read(&header, sizeof header);
  require_vp9({header.codec.data(), header.codec.size()});
  std::vector<std::uint8_t> packet;
  while (left > 0) {
    IvfPacketHeader before{};
    read(&before, sizeof before);
    if (before.bytes > most_packet_bytes)
      throw BadClip(fmt::format("is damaged: packet {} claims to have {} bytes; {}", packets + 1,
                                before.bytes, copy_remedy));
    require(before.bytes);
    packet.resize(before.bytes);
    read(packet.data(), packet.size());
    if (!packet.empty()) take(packet);
    ++packets;
  }
}

}  // namespace vkbench::vp9
