#pragma once

#include <vector>

#include "probes/common/ceilings.hpp"

namespace vkbench::probes {

/// The fewest bytes that one dispatch moves, so that the cost of launching it is negligible.
inline constexpr Scaled least_traffic{4 * MiB, 128 * MiB, 4 * GiB};
/// Long runs for each workgroup suit the first-level cache. Past it, workgroups that ran together
/// would share data, which would then seem to fit a cache that is too small for it.
inline constexpr std::uint64_t largest_set_for_long_runs = 256 * KiB;
inline constexpr std::uint32_t stream_factor = 0x9e3779b9;

/// What a stream writes: in each word, a hash of its index and stream_factor.
Data hashed_indices(std::uint64_t bytes);

/// A receipt is the word that a workgroup writes to prove that it did its work. Each workgroup
/// takes `run` consecutive pieces of the data, and wraps round.
struct Receipts {
  using SumOfPiece =
      std::function<std::uint32_t(std::span<const std::uint32_t> all, std::size_t piece)>;

  std::uint64_t groups;
  std::uint64_t run;
  std::uint64_t pieces;

  /// Receipts that hold the piece that each workgroup would have gone on to.
  Data next_pieces() const;
  /// Receipts that hold the sum of the words that each workgroup read.
  Data sums(const Data& data, SumOfPiece sum_of_piece) const;
};

/// The rows read, write, copy and triad, each over about `size` bytes in all.
std::vector<Case> stream_cases(std::uint64_t size, std::uint64_t seed, const DeviceInfo& device);

/// The rows image-sample, image-load and image-write, each over an image of about `size` bytes.
std::vector<Case> image_cases(std::uint64_t size, std::uint64_t seed, const DeviceInfo& device);

Case shared_memory_case(std::uint64_t seed, const DeviceInfo& device);

}  // namespace vkbench::probes
