#pragma once

#include <cstdint>
#include <functional>
#include <memory>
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
struct Program;
}

enum class Memory : std::uint8_t { device, host };

/// A mismatch in a probe's own terms.
struct Explanation {
  std::uint64_t exact_items = 0;
  std::string detail;  ///< Lines for a person to read
};
using Explain = std::function<Explanation(std::span<const std::byte> expected,
                                          std::span<const std::byte> actual)>;

/// Overwrites each value of `actual` that is close enough with the expected one.
using Forgive =
    std::function<void(std::span<const std::byte> expected, std::span<std::byte> actual)>;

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

/// A second opinion on an output, such as a file that came with the input.
struct Witness {
  std::string name;
  Data expected;
};

struct Output {
  Data expected;
  Memory memory = Memory::device;
  std::optional<Data> in_place{};  ///< Its content before each run, if the case updates it in place
  std::optional<Witness> witness{};
  Explain explain{};
  Forgive forgive{};  ///< For a rule that `tolerance` cannot state. Only the host can apply it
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

/// Everything that a case asked its Bench for. It allocates nothing.
struct Workload {
  enum class Role : std::uint8_t { input, output, scratch, state };
  struct Declaration {
    Role role = Role::scratch;
    std::uint64_t size = 0;
    Memory memory = Memory::device;
    std::optional<Data> initial{};
    std::optional<Output> output{};
    std::string name{};      ///< For messages
    std::string shown_as{};  ///< See Bench::show_memory

    bool unverified() const { return role == Role::output && !output; }
  };

  std::vector<Declaration> buffers;
  Commands commands;
  Commands twin;
  HostKernel host_kernel;
  bool host_copies = false;
  std::string note;
  std::vector<std::string> warnings;
  std::shared_ptr<const program::Program> lowered{};  ///< If not null, it stands for all the above
};

/// Where a case declares its buffers, its work and the right answer.
class Bench {
 public:
  using Suits = std::function<bool(const Dispatch&)>;

  explicit Bench(const DeviceInfo& device) : device_(&device) {}
  Bench(const DeviceInfo& device, Suits suits) : device_(&device), suits_(std::move(suits)) {}

  const DeviceInfo& device() const { return *device_; }
  /// For choosing among shaders. False if the device cannot run this one, or its compiler reports
  /// running out of registers for it. It may compile it. The buffers need only be the right number.
  bool suits(const Dispatch& dispatch) const { return !suits_ || suits_(dispatch); }

  /// Read only: a case that changes it fails.
  Buffer input(Data data, Memory memory = Memory::device);
  Buffer output(Output output);
  /// An output with no right answer to compare it with, which makes the case unverified.
  Buffer unverified_output(std::uint64_t size, std::optional<Data> in_place);
  /// Holds garbage before a run, and is not checked after it.
  Buffer scratch(std::uint64_t size);
  /// Holds `initial` before each run, and is not checked after it.
  Buffer scratch(Data initial);
  /// Written once. Each run must leave it fit for the next.
  Buffer state(Data initial);
  /// Messages then call the buffer by this name.
  void name(Buffer buffer, std::string name) {
    workload_.buffers[buffer.index].name = std::move(name);
  }

  /// The result then says, under this name, which memory type and heap the buffer was given.
  void show_memory(Buffer buffer, std::string name) {
    workload_.buffers[buffer.index].shown_as = std::move(name);
  }

  Commands& commands() { return workload_.commands; }
  /// For commands with no output: a twin of the same shape that has one is verified in their place.
  Commands& twin() { return workload_.twin; }
  /// The work of a CPU case, in place of commands.
  void on_cpu(HostKernel kernel) { workload_.host_kernel = std::move(kernel); }
  /// Each run also has the CPU write every buffer's starting content and read every output, inside
  /// the host's timed span.
  void time_host_copies() { workload_.host_copies = true; }
  /// A few words for the row, such as the shape that a variant picked.
  void note(std::string text) { workload_.note = std::move(text); }
  void warn(std::string text) { workload_.warnings.push_back(std::move(text)); }

  /// For vkbench's own use: the whole case in its private form, which can say more than a Bench.
  void adopt(std::shared_ptr<const program::Program> whole) {
    workload_.lowered = std::move(whole);
  }

  const Workload& workload() const { return workload_; }

 private:
  Buffer declare(Workload::Declaration declaration);

  const DeviceInfo* device_;
  Workload workload_;
  Suits suits_;
};

}  // namespace vkbench
