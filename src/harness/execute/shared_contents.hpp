#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "vulkan/gpu.hpp"

namespace vkbench::harness {

/// Data on a device that no work should change, kept once for all the cases that use it.
class SharedContents {
 public:
  explicit SharedContents(vulkan::Device& device) : device_(&device) {}

  /// The storage of `data` as a program's resource number `index`, with its guards. Two inputs of
  /// one program never share storage, which would halve what it reads.
  std::shared_ptr<Storage> input(const Data& data, Memory memory, std::size_t index) {
    return find_or_make({data, memory, index});
  }
  /// A copy of `data` for the harness alone, to compare with or to copy from.
  std::shared_ptr<Storage> master_copy(const Data& data, Memory memory = Memory::device) {
    return find_or_make({data, memory, std::nullopt});
  }

  /// Call this after a case has failed, since it may have changed the inputs.
  void distrust_inputs() { distrusted_ = std::max(distrusted_, Distrusted::inputs); }
  /// Call this after the device has dropped work, since that may have been an upload.
  void distrust_all() { distrusted_ = Distrusted::all; }
  /// Writes again whatever is distrusted.
  void mend();

 private:
  enum class Distrusted : std::uint8_t { nothing, inputs, all };
  struct Entry {
    Data data;
    Memory memory;
    std::optional<std::size_t> input_index;
    std::weak_ptr<Storage> storage{};

    void write(Storage& place) const;
  };

  std::shared_ptr<Storage> find_or_make(Entry wanted);

  vulkan::Device* device_;
  std::vector<Entry> entries_;
  Distrusted distrusted_ = Distrusted::nothing;
};

}  // namespace vkbench::harness
