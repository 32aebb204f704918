#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "vkbench/bench.hpp"

namespace vkbench::program {

/// Before and after every buffer. A page, so that what lies between keeps any alignment.
inline constexpr std::uint64_t guard_bytes = 4096;

struct BufferType {
  std::uint64_t bytes = 0;
  Memory memory = Memory::device;
};

/// What a device must make to hold a resource.
using ResourceType = std::variant<BufferType>;

/// Something that work reads or writes, with what it must hold before and after.
struct Resource {
  using Role = Workload::Role;

  ResourceType type;
  Role role = Role::scratch;
  std::string description{};  ///< For messages, such as "output 'sums'"
  std::optional<Data> initial{};
  std::optional<Output> answer{};

  /// Of its content, as the host sees it.
  std::uint64_t bytes() const {
    return std::visit([](const BufferType& buffer) { return buffer.bytes; }, type);
  }
  /// True if it must be given its initial content before each run.
  bool in_place() const { return initial && (role == Role::output || role == Role::scratch); }
  /// True if the work must be right whatever it holds before a run.
  bool starts_undefined() const {
    return !initial && (role == Role::output || role == Role::scratch);
  }
  bool unverified() const { return role == Role::output && !answer; }
};

struct BufferRange {
  std::uint32_t resource = 0;  ///< Its index in the program
  std::int64_t offset = 0;     ///< From its content, so the front guard is below 0
  std::uint64_t bytes = 0;

  BufferRange slice(std::uint64_t start, std::uint64_t length) const {
    return {resource, offset + static_cast<std::int64_t>(start), length};
  }
};

// The ways in which a shader can be given a resource.
struct StorageBuffer {
  BufferRange range;
};
struct UniformBuffer {
  BufferRange range;
};
using Descriptor = std::variant<StorageBuffer, UniformBuffer>;

}  // namespace vkbench::program
