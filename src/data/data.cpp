#include "vkbench/data.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/splitmix.hpp"
#include "data/parallel.hpp"
#include "os/files.hpp"

namespace vkbench {

struct Data::Source {
  std::size_t size;
  std::function<void(std::span<std::byte>)> fill;
  std::weak_ptr<const Bytes> content;
};

Data::Data(std::size_t size, std::function<void(std::span<std::byte>)> fill)
    : source_(std::make_shared<Source>(Source{size, std::move(fill), {}})) {}

Data Data::random(std::size_t size, std::uint64_t seed) {
  return {size, [seed](std::span<std::byte> bytes) {
            for_each_chunk(bytes.size(), [&](std::uint64_t start, std::uint64_t length) {
              std::uint64_t index = start / sizeof(seed);
              const std::span<std::byte> chunk = bytes.subspan(start, length);
              for (std::uint64_t& word : edit_as<std::uint64_t>(chunk))
                word = splitmix64(seed, index++);
              const std::span<std::byte> tail = chunk.last(length % sizeof(seed));
              const std::uint64_t last = splitmix64(seed, index);
              std::copy_n(reinterpret_cast<const std::byte*>(&last), tail.size(), tail.data());
            });
          }};
}

Data Data::file(const std::filesystem::path& path) {
  return {os::open_input(path), std::bind_front(os::read_into, path, 0)};
}

std::size_t Data::size() const { return source_->size; }

Data::Content Data::loaded() const { return source_->content.lock(); }

Data::Content Data::load() const {
  if (Content content = loaded()) return content;
  auto bytes = std::make_shared<Bytes>(zeroed_bytes(source_->size));
  source_->fill(*bytes);
  source_->content = bytes;
  return bytes;
}

}  // namespace vkbench
