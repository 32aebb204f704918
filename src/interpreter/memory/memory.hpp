#pragma once

#include <cstring>
#include <functional>
#include <memory>
#include <unordered_map>

#include "interpreter/memory/releases.hpp"
#include "vkbench/data.hpp"

namespace vkbench::interpreter {

/// Calls `visit` with a zero of the unsigned type that has 1, 2, 4 or 8 bytes.
template <class Visit>
auto with_type_of_size(std::uint32_t bytes, const Visit& visit) {
  if (bytes == 4) return visit(std::uint32_t{});
  if (bytes == 2) return visit(std::uint16_t{});
  return bytes == 1 ? visit(std::uint8_t{}) : visit(std::uint64_t{});
}

// A copy of a size that the compiler knows is one instruction.
inline std::uint64_t read_bytes(const std::byte* from, std::uint32_t bytes) {
  return with_type_of_size(bytes, [from](auto value) -> std::uint64_t {
    std::memcpy(&value, from, sizeof value);
    return value;
  });
}
inline void write_bytes(std::byte* to, std::uint64_t value, std::uint32_t bytes) {
  with_type_of_size(bytes, [=](auto zero) {
    const auto narrow = static_cast<decltype(zero)>(value);
    std::memcpy(to, &narrow, sizeof narrow);
  });
}

/// A piece of memory, with its shadow: what is undefined, and who has touched what. Each vector
/// stays empty until it is needed.
struct Page {
  static constexpr std::size_t bytes = 1024;
  /// The latest access, and of the earlier ones that which is likeliest to race.
  using Pair = std::array<Access, 2>;

  std::array<std::byte, bytes> content{};
  std::array<std::byte, bytes> undefined{};
  std::vector<Origin> origins;  ///< For each byte. One that nothing has written has no op

  /// These three have an entry for each cell. A cell is a word until a smaller access comes.
  std::vector<Access> writes;
  std::vector<Pair> reads;
  std::vector<Pair> atomic_writes;
  std::uint32_t cell_shift = 2;

  std::size_t cells() const { return bytes >> cell_shift; }
  void fit_cells_to(std::uint32_t access_bytes) {
    while (access_bytes >> cell_shift == 0) halve_cells();
  }
  bool is_unwritten(std::size_t at) const {
    return undefined[at] != std::byte{} && (origins.empty() || origins[at].op == 0);
  }

 private:
  void halve_cells();
};

/// A buffer, an image, or a workgroup's shared memory. Only the pages that are touched take room.
class Memory {
 public:
  using Reader = std::function<void(std::uint64_t offset, std::span<std::byte>)>;

  /// Built-in shaders may bind this many of a buffer's guard bytes.
  static constexpr std::uint64_t overhang = 16;

  /// With no reader, the content is undefined.
  explicit Memory(std::uint64_t size, Reader start = {});
  /// If it `is_input`, it has no pages and no shadow until something writes it.
  Memory(Data::Content start, bool is_input);

  std::uint64_t size() const { return size_; }
  /// The `bytes` at `offset`, if no write can have raced with them; otherwise null.
  const std::byte* constant_at(std::uint64_t offset, std::uint32_t bytes) const {
    return offset + bytes <= constant_.size() ? &constant_[offset] : nullptr;
  }
  Page& page_at(std::uint64_t offset) {
    std::unique_ptr<Page>& page = pages_[offset / Page::bytes];
    return page ? *page : *(page = make_page(offset - offset % Page::bytes));
  }
  Page& page_to_write(std::uint64_t offset) {
    constant_ = {};
    return page_at(offset);
  }
  std::span<const std::unique_ptr<Page>> pages() const { return pages_; }

  /// Copies out whatever has been written, and leaves the other bytes of `to` as they are.
  void read(std::uint64_t offset, std::span<std::byte> to) const;
  /// Writes as a transfer does, between barriers. It is all defined.
  void write(std::uint64_t offset, std::span<const std::byte> from);
  /// Does as `write`, but keeps what is undefined so.
  void copy(Memory& from, std::uint64_t from_offset, std::uint64_t offset, std::uint64_t bytes);
  /// Makes it all undefined again.
  void forget();

  /// What atomics have released, by offset.
  std::unordered_map<std::uint64_t, Releases::Id> released;

 private:
  std::unique_ptr<Page> make_page(std::uint64_t offset) const;

  std::uint64_t size_;
  Reader start_;
  std::span<const std::byte> constant_;
  std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace vkbench::interpreter
