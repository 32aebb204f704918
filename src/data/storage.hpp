#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace vkbench {

/// Bytes on the device or on the host, which the harness fills and reads back between runs. Several
/// threads may do that at once, to different bytes.
class Storage {
 public:
  /// The most bytes that one read or write moves.
  static constexpr std::size_t chunk_bytes = std::size_t{4} << 20;

  virtual ~Storage() = default;
  virtual void write(std::uint64_t offset, std::span<const std::byte> bytes) = 0;
  virtual void read(std::uint64_t offset, std::span<std::byte> bytes) = 0;
};

}  // namespace vkbench
