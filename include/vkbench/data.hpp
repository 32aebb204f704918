#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace vkbench {

using Bytes = std::vector<std::byte>;

template <class T>
std::span<const T> view_as(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}
template <class T>
std::span<T> edit_as(std::span<std::byte> bytes) {
  return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
}

/// Bytes whose size is known now and whose content is made when first needed, so that a case can
/// be refused before anything large is allocated. Copies share one content.
class Data {
 public:
  using Content = std::shared_ptr<const Bytes>;

  /// `fill` gets zeroed bytes. It may run again later, and must then give the same content.
  Data(std::size_t size, std::function<void(std::span<std::byte>)> fill);

  template <class T, class Fill>
  static Data of(std::size_t count, Fill fill) {
    return {count * sizeof(T),
            [fill = std::move(fill)](std::span<std::byte> bytes) { fill(edit_as<T>(bytes)); }};
  }
  template <class T>
  static Data value(T value) {
    return of<T>(1, [value](std::span<T> one) { one[0] = value; });
  }
  /// Incompressible bytes that depend on the seed alone.
  static Data random(std::size_t size, std::uint64_t seed);
  /// Throws UsageError unless `path` is a readable regular file.
  static Data file(const std::filesystem::path& path);

  std::size_t size() const;
  /// The content stays in memory for as long as anyone holds the pointer.
  Content load() const;
  /// The content if someone still holds it, and otherwise null.
  Content loaded() const;
  /// True for copies of one Data.
  bool shares_content_with(const Data& other) const { return source_ == other.source_; }

 private:
  struct Source;
  std::shared_ptr<Source> source_;
};

}  // namespace vkbench
