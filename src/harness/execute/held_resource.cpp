#include "harness/execute/held_resource.hpp"

#include <algorithm>

namespace vkbench::harness {
namespace {

using program::guard_bytes;

template <class Each>
void for_each_chunk(std::uint64_t size, Each each) {
  for (std::uint64_t offset = 0; offset < size; offset += Storage::chunk_bytes)
    each(offset, std::min<std::size_t>(Storage::chunk_bytes, size - offset));
}

}  // namespace

HeldResource::HeldResource(const program::Resource& resource, std::size_t index,
                           std::shared_ptr<Storage> storage)
    : resource_(&resource),
      storage_(std::move(storage)),
      guard_(Data::random(guard_bytes, index).load()),
      initial_(resource.initial ? resource.initial->load() : nullptr) {
  storage_->write(0, *guard_);
  storage_->write(guard_bytes + resource.bytes(), *guard_);
  write_initial();
}

void HeldResource::write(std::span<const std::byte> content) const {
  for_each_chunk(content.size(), [&](std::uint64_t offset, std::size_t length) {
    storage_->write(guard_bytes + offset, content.subspan(offset, length));
  });
}

void HeldResource::write_initial() const {
  if (initial_) write(*initial_);
}

void HeldResource::write_in_chunks(const Make& make) const {
  Bytes chunk;
  for_each_chunk(resource_->bytes(), [&](std::uint64_t offset, std::size_t length) {
    chunk.resize(length);
    make(offset, chunk);
    storage_->write(guard_bytes + offset, chunk);
  });
}

void HeldResource::read_into(std::span<std::byte> content) const {
  for_each_chunk(content.size(), [&](std::uint64_t offset, std::size_t length) {
    storage_->read(guard_bytes + offset, content.subspan(offset, length));
  });
}

Bytes HeldResource::read() const {
  Bytes content(resource_->bytes());
  read_into(content);
  return content;
}

void HeldResource::read_in_chunks(const Visit& visit) const {
  Bytes chunk;
  for_each_chunk(resource_->bytes(), [&](std::uint64_t offset, std::size_t length) {
    chunk.resize(length);
    storage_->read(guard_bytes + offset, chunk);
    visit(offset, chunk);
  });
}

bool HeldResource::guard_intact(std::uint64_t offset) const {
  Bytes guard(guard_bytes);
  storage_->read(offset, guard);
  return guard == *guard_;
}

}  // namespace vkbench::harness
