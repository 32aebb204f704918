#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/storage.hpp"
#include "program/program.hpp"

namespace vkbench::harness {

/// A resource, and the place where it lives: its content, between two stretches of guard bytes.
class HeldResource {
 public:
  using Visit = std::function<void(std::uint64_t offset, std::span<const std::byte>)>;
  using Make = std::function<void(std::uint64_t offset, std::span<std::byte>)>;

  /// Writes the guards and the initial content. `index` makes the guards unlike any other's, so
  /// that a copy that overruns both of its ends is seen. `resource` must outlive this.
  HeldResource(const program::Resource& resource, std::size_t index,
               std::shared_ptr<Storage> storage);

  const program::Resource& declared() const { return *resource_; }
  const std::shared_ptr<Storage>& storage() const { return storage_; }

  void write(std::span<const std::byte> content) const;
  /// Does nothing if it has none.
  void write_initial() const;
  void write_in_chunks(const Make& make) const;
  void read_into(std::span<std::byte> content) const;
  Bytes read() const;
  void read_in_chunks(const Visit& visit) const;

  bool front_guard_intact() const { return guard_intact(0); }
  bool back_guard_intact() const { return guard_intact(program::guard_bytes + resource_->bytes()); }

 private:
  bool guard_intact(std::uint64_t offset) const;

  const program::Resource* resource_;
  std::shared_ptr<Storage> storage_;
  Data::Content guard_;
  Data::Content initial_;
};

using HeldResources = std::span<const HeldResource>;

}  // namespace vkbench::harness
