#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "vkbench/commands.hpp"
#include "vkbench/data.hpp"
#include "vkbench/device.hpp"
#include "vkbench/tolerance.hpp"

namespace vkbench {

namespace program {
struct Pipeline;
struct Resource;
}  // namespace program

enum class Memory : std::uint8_t { device, host };

/// A mismatch in a probe's own terms.
struct Explanation {
  std::uint64_t exact_items = 0;
  std::string detail;  ///< Lines for a person to read
};
using Explain = std::function<Explanation(std::span<const std::byte> expected,
                                          std::span<const std::byte> actual)>;

/// Where a buffer holds real numbers. For each pair of bytes, it gives the size of the one that
/// starts there: 2, 4 or 8, or 0 for none. Each must start at a multiple of its size.
struct RealMap {
  std::vector<std::uint8_t> leading{};
  std::vector<std::uint8_t> repeated{0};  ///< From the end of those to the end of the buffer
};

/// What a reader must know about the strength of a check.
struct Caveats {
  std::string note;
  std::string warning;
};
/// Called once the expected bytes are known. It throws UsageError if the check would prove nothing.
using Assess = std::function<Caveats()>;

struct Output {
  Data expected;
  Memory memory = Memory::device;
  std::optional<Data> in_place{};  ///< Its content before each run, if the case updates it in place
  Explain explain{};
  /// Its content before the first check, in place of `expected` inverted. Bytes that are the same
  /// in both need not be written.
  std::optional<Data> poison{};
  Tolerance tolerance{};  ///< For the `reals`; every other byte must be exact
  RealMap reals{};
  Assess assess{};
};

/// A CPU case's buffers. Each starts on a 64-byte boundary.
class HostBuffers {
 public:
  explicit HostBuffers(std::vector<std::span<std::byte>> buffers) : buffers_(std::move(buffers)) {}

  template <class T>
  std::span<const T> read(Buffer buffer) const {
    return write<T>(buffer);
  }
  template <class T>
  std::span<T> write(Buffer buffer) const {
    return edit_as<T>(buffers_[buffer.index].subspan(buffer.offset, buffer.size));
  }

 private:
  std::vector<std::span<std::byte>> buffers_;
};
using HostKernel = std::function<void(const HostBuffers&)>;

/// Where a case declares its buffers, its work and the right answer. They go straight into the
/// case's Program, and nothing is allocated.
class Bench {
 public:
  /// Asks the driver's compiler whether a pipeline fits in registers.
  using FitsInRegisters = std::function<bool(const program::Pipeline&)>;

  Bench(program::Program& program, const DeviceInfo& device, FitsInRegisters fits);

  const DeviceInfo& device() const { return *commands_.device_; }
  /// What has been declared so far.
  program::Program& program() { return *commands_.program_; }
  /// False if the device cannot run this dispatch's shader, or its compiler runs out of registers
  /// for it. Asking may compile the shader. The buffers need only be the right number.
  bool suits(const Dispatch& dispatch) const;
  /// What the user or `tune` gave a setting of the probe: a count, or the index of a choice. If it
  /// is empty, the kernel chooses what suits the device.
  std::optional<std::uint32_t> setting(const std::string& name) const;
  void give_setting(const std::string& name, std::uint32_t value) { settings_[name] = value; }

  /// A buffer that is only read: a case that changes it fails.
  Buffer input(Data data, Memory memory = Memory::device);
  Buffer output(Output output);
  /// A buffer that holds garbage before a run, and is not checked after it.
  Buffer scratch(std::uint64_t size);
  /// A buffer that is written once. Each run must leave it fit for the next.
  Buffer state(Data initial);
  /// Any other resource, such as an image or a buffer of addresses.
  Buffer add(program::Resource resource);
  /// Messages then call the buffer by this name.
  void name(Buffer buffer, std::string_view name);
  /// The result then says, under this name, which memory type and heap the buffer was given.
  void show_memory(Buffer buffer, std::string name);

  Commands& commands() { return commands_; }
  /// Commands with no output cannot be verified, so a twin that has one is, in their place.
  Commands& twin() { return twin_; }
  /// The work of a CPU case, in place of commands.
  void on_cpu(HostKernel kernel);
  /// Each run also has the CPU write every buffer's starting content and read every output, inside
  /// the host's timed span.
  void time_host_copies();
  /// A few words for the row, such as the shape that a variant picked.
  void note(std::string text);
  void warn(std::string text);

 private:
  Commands commands_;
  Commands twin_;
  FitsInRegisters fits_;
  std::map<std::string, std::uint32_t> settings_;
};

}  // namespace vkbench
