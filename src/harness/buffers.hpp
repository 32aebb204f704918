#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/storage.hpp"
#include "vkbench/bench.hpp"
#include "vkbench/result.hpp"

namespace vkbench::harness {

/// Before and after every buffer. A page, so that what lies between keeps any alignment.
inline constexpr std::uint64_t guard_bytes = 4096;

/// True if it must be given its initial content before each run.
inline bool is_in_place(const Workload::Declaration& buffer) {
  return buffer.initial &&
         (buffer.role == Workload::Role::output || buffer.role == Workload::Role::scratch);
}

/// Writes `bytes` just after the front guard.
void write_payload(Storage& storage, std::span<const std::byte> bytes);

struct Inspection {
  std::string fault;  ///< Empty if all is as it must be
  Check check;
};

/// A workload's buffers, wherever they live, and the checks on them.
class Buffers {
 public:
  using Allocate = std::function<std::shared_ptr<Storage>(std::uint64_t size, Memory)>;

  /// Writes every byte. `workload` must outlive this.
  Buffers(const Workload& workload, const Allocate& allocate);

  std::span<const std::shared_ptr<Storage>> storage() const { return storage_; }

  void reset_state();
  /// What a program with its data in ordinary memory does before and after a run.
  void copy_in();
  void copy_out();
  /// Sets each output byte to a wrong value, and fills scratch buffers with garbage.
  void poison();
  /// Compares outputs, inputs and guards with what they must hold. `items` is the case's count.
  Inspection inspect(std::uint64_t items);
  /// True if a kernel that did nothing would pass.
  bool passes_when_idle() const;

  Bytes read_payload(std::size_t index);
  std::uint32_t output_crc32();
  /// Saves inputs, outputs and expected bytes in files whose names start with `stem`.
  void dump(const std::filesystem::path& stem);

 private:
  using Visit = std::function<void(std::uint64_t offset, std::span<const std::byte>)>;
  struct Difference {
    std::uint64_t bytes = 0;
    std::uint64_t first = 0;

    /// Counts in `actual`, which stands at `offset` of the whole.
    void add(std::span<const std::byte> expected, std::uint64_t offset,
             std::span<const std::byte> actual);
  };

  void read_payload(std::size_t index, const Visit& visit);
  Difference compare(std::size_t index, std::span<const std::byte> expected);
  std::string inspect_output(std::size_t index, const Output& output, std::uint64_t items,
                             Check& check);
  std::string inspect_guards(std::size_t index);
  std::string name_of(std::size_t index) const;

  std::span<const Workload::Declaration> declared_;
  std::vector<std::shared_ptr<Storage>> storage_;
  std::vector<Data::Content> held_;
  std::vector<Bytes> copies_;  ///< Where copy_out puts the outputs
};

}  // namespace vkbench::harness
