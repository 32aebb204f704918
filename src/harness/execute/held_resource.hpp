#pragma once

#include <functional>
#include <memory>
#include <span>

#include "data/storage.hpp"
#include "program/program.hpp"

namespace vkbench::harness {

/// Writes the guards of resource number `index` around `bytes` of content.
void write_guards(Storage& storage, std::uint64_t bytes, std::size_t index);
void write_content(Storage& storage, std::span<const std::byte> content);

/// A resource and its storage, which has the content between two stretches of guard bytes.
class HeldResource {
 public:
  /// A visitor of chunks. It is called on several threads at once, in no fixed order.
  using Visit = std::function<void(std::uint64_t offset, std::span<std::byte>)>;

  /// Writes nothing. `resource` must outlive this.
  HeldResource(const program::Resource& resource, std::size_t index,
               std::shared_ptr<Storage> storage);
  /// Reuses the storage and the guards of `pool_owner`, and also writes nothing.
  HeldResource(const program::Resource& resource, const HeldResource& pool_owner);

  const program::Resource& declared() const { return *resource_; }
  const std::shared_ptr<Storage>& storage() const { return storage_; }
  const Data::Content& guard() const { return guard_; }

  /// Writes the guards and any initial content afresh.
  void mend() const;

  // These two keep to one thread, since they may be timed, or come between samples.
  void write_initial() const;
  void read_into(std::span<std::byte> content) const;
  Bytes read() const;

  // Each hands `visit` a copy of every chunk.
  void read_in_chunks(const Visit& visit) const { in_chunks(true, visit, false); }
  void write_in_chunks(const Visit& visit) const { in_chunks(false, visit, true); }
  void edit_in_chunks(const Visit& visit) const { in_chunks(true, visit, true); }

  bool front_guard_intact() const { return guard_intact(0); }
  bool back_guard_intact() const { return guard_intact(program::guard_bytes + resource_->bytes()); }

 private:
  void in_chunks(bool read_first, const Visit& visit, bool write_back) const;
  bool guard_intact(std::uint64_t offset) const;

  const program::Resource* resource_;
  std::shared_ptr<Storage> storage_;
  Data::Content guard_;
  Data::Content initial_;
};

using HeldResources = std::span<const HeldResource>;

std::vector<const program::Resource*> declarations_of(HeldResources resources);

}  // namespace vkbench::harness
