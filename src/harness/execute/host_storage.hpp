#pragma once

#include <cstring>
#include <memory>
#include <new>

#include "data/storage.hpp"

namespace vkbench::harness {

class HostStorage final : public Storage {
 public:
  explicit HostStorage(std::size_t size)
      : bytes_(static_cast<std::byte*>(::operator new(size, alignment))) {}

  std::byte* data() const { return bytes_.get(); }
  void write(std::uint64_t offset, std::span<const std::byte> bytes) override {
    std::memcpy(data() + offset, bytes.data(), bytes.size());
  }
  void read(std::uint64_t offset, std::span<std::byte> bytes) override {
    std::memcpy(bytes.data(), data() + offset, bytes.size());
  }

 private:
  static constexpr std::align_val_t alignment{64};
  struct Free {
    void operator()(std::byte* bytes) const { ::operator delete(bytes, alignment); }
  };
  std::unique_ptr<std::byte, Free> bytes_;
};

}  // namespace vkbench::harness
