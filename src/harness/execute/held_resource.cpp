#include "harness/execute/held_resource.hpp"

#include <algorithm>

#include "data/parallel.hpp"

namespace vkbench::harness {
namespace {

using program::guard_bytes;

/// The guard bytes of a program's resource number `index`. They are unlike any other's, so that a
/// copy that overruns both of its ends is seen.
Data guard_of(std::size_t index) { return Data::random(guard_bytes, index); }

}  // namespace

void write_guards(Storage& storage, std::uint64_t bytes, std::size_t index) {
  const Data::Content guard = guard_of(index).load();
  storage.write(0, *guard);
  storage.write(guard_bytes + bytes, *guard);
}

void write_content(Storage& storage, std::span<const std::byte> content) {
  const auto each = [&](std::uint64_t at, std::uint64_t length) {
    storage.write(guard_bytes + at, content.subspan(at, length));
  };
  for_each_chunk(content.size(), each, Storage::chunk_bytes);
}

HeldResource::HeldResource(const program::Resource& resource, std::size_t index,
                           std::shared_ptr<Storage> storage)
    : resource_(&resource),
      storage_(std::move(storage)),
      guard_(guard_of(index).load()),
      initial_(resource.initial ? resource.initial->load() : nullptr) {}

HeldResource::HeldResource(const program::Resource& resource, const HeldResource& pool_owner)
    : resource_(&resource),
      storage_(pool_owner.storage_),
      guard_(pool_owner.guard_),
      initial_(resource.initial ? resource.initial->load() : nullptr) {}

void HeldResource::mend() const {
  storage_->write(0, *guard_);
  storage_->write(guard_bytes + resource_->bytes(), *guard_);
  if (initial_) write_content(*storage_, *initial_);
}

void HeldResource::write_initial() const {
  const auto content = initial_ ? std::span(*initial_) : std::span<const std::byte>();
  for (std::size_t at = 0; at < content.size(); at += Storage::chunk_bytes)
    storage_->write(guard_bytes + at,
                    content.subspan(at, std::min(Storage::chunk_bytes, content.size() - at)));
}

void HeldResource::read_into(std::span<std::byte> content) const {
  for (std::size_t at = 0; at < content.size(); at += Storage::chunk_bytes)
    storage_->read(guard_bytes + at,
                   content.subspan(at, std::min(Storage::chunk_bytes, content.size() - at)));
}

Bytes HeldResource::read() const {
  Bytes content = zeroed_bytes(resource_->bytes());
  const auto each = [&](std::uint64_t at, std::uint64_t length) {
    storage_->read(guard_bytes + at, std::span(content).subspan(at, length));
  };
  for_each_chunk(content.size(), each, Storage::chunk_bytes);
  return content;
}

void HeldResource::in_chunks(bool read_first, const Visit& visit, bool write_back) const {
  const auto each = [&](std::uint64_t offset, std::uint64_t length) {
    thread_local Bytes memory;  // Fresh pages for each chunk would cost more than the copy
    if (memory.size() < length) memory.resize(length);
    const std::span<std::byte> chunk = std::span(memory).first(length);
    if (read_first) storage_->read(guard_bytes + offset, chunk);
    visit(offset, chunk);
    if (write_back) storage_->write(guard_bytes + offset, chunk);
  };
  for_each_chunk(resource_->bytes(), each, Storage::chunk_bytes);
}

bool HeldResource::guard_intact(std::uint64_t offset) const {
  Bytes guard(guard_bytes);
  storage_->read(offset, guard);
  return guard == *guard_;
}

std::vector<const program::Resource*> declarations_of(HeldResources resources) {
  std::vector<const program::Resource*> declared;
  for (const HeldResource& resource : resources) declared.push_back(&resource.declared());
  return declared;
}

}  // namespace vkbench::harness
