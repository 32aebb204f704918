#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>

namespace vkbench::shader {

/// The values given to specialisation constants, by constant id.
using Specialisation = std::map<std::uint32_t, std::uint32_t>;

/// Works out a module's integer constants as its instructions go by. It knows the operations that
/// array sizes are usually written with; SPIRV-Tools knows all, and takes milliseconds.
class ConstantFolder {
 public:
  /// `specialisation` must outlive this, as must the instructions.
  explicit ConstantFolder(const Specialisation& specialisation)
      : specialisation_(&specialisation) {}

  void read(std::uint32_t opcode, std::span<const std::uint32_t> operands);

  std::optional<std::uint32_t> value(std::uint32_t id) const;
  /// The ids of a composite's members.
  std::span<const std::uint32_t> members(std::uint32_t id) const;

 private:
  std::optional<std::uint32_t> fold(std::uint32_t opcode,
                                    std::span<const std::uint32_t> arguments) const;

  const Specialisation* specialisation_;
  std::map<std::uint32_t, std::uint32_t> values_;
  std::map<std::uint32_t, std::span<const std::uint32_t>> members_;
};

}  // namespace vkbench::shader
