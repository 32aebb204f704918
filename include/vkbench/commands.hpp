#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vkbench/device.hpp"

namespace vkbench {

namespace shader {
struct Kernel;
}
namespace program {
struct Bindings;
struct Program;
struct Step;
}  // namespace program

/// A range of one of a case's buffers.
struct Buffer {
  std::uint32_t index = 0;
  std::uint64_t offset = 0;  ///< It wraps round, so the guard in front is just below 0
  std::uint64_t size = 0;

  /// To be bound, a slice must start at a multiple of 256. It may end up to 15 bytes past the
  /// buffer, for shaders that work in uvec4s: those are guard bytes, and must keep their values.
  Buffer slice(std::uint64_t start, std::uint64_t length) const {
    return {index, offset + start, length};
  }
};

/// How a shader finds its share of the work, which decides how a dispatch may be cut up.
enum class Addressing : std::uint8_t {
  group_index,   ///< group_index() from group.glsl: any number of workgroups, in pieces
  workgroup_id,  ///< gl_WorkGroupID: in pieces, and within the device's largest grid
  whole_grid,    ///< It reads gl_NumWorkGroups, so it must run as one dispatch
};

struct Shader {
  std::string_view name;
  std::span<const std::uint32_t> spirv;
  Addressing addressing = Addressing::group_index;
  std::shared_ptr<const shader::Kernel> kernel{};  ///< Null if the shader is built in
};

/// True if `device` has every feature and subgroup operation that `shader` uses. A case whose
/// shader needs more is skipped by itself, so this is only for choosing among shaders.
bool has_features_for(const DeviceInfo& device, const Shader& shader);

/// Sizes along x, y and z.
using Extent = std::array<std::uint64_t, 3>;

struct Dispatch {
  Shader shader;
  std::uint64_t groups = 1;
  std::uint32_t workgroup_size = 0;        ///< Specialisation constant 0; 0 if the shader fixes it
  std::vector<std::uint32_t> constants{};  ///< Specialisation constants 1, 2, ...
  std::vector<Buffer> buffers{};           ///< Storage buffers at bindings 0, 1, ... of set 0
  std::vector<std::uint32_t> push{};
  std::optional<Extent> grid{};  ///< A box of workgroups, in place of a line of `groups`
  /// If not 0, subgroups have this size. They are also full, if the workgroup is a multiple of it
  /// and the device has computeFullSubgroups.
  std::uint32_t subgroup_size = 0;
};

enum class Order : std::uint8_t { after_barrier, overlapping };

/// Records what a case does on the device. Each command sees the earlier ones' writes unless it
/// asks not to.
class Commands {
 public:
  void dispatch(const Dispatch& dispatch, Order order = Order::after_barrier);
  /// A dispatch that is given more than storage buffers, such as images, samplers or addresses.
  void dispatch(const Dispatch& dispatch, const program::Bindings& more,
                Order order = Order::after_barrier);
  void copy(Buffer from, Buffer to);
  void fill(Buffer buffer, std::uint32_t word);
  /// The commands from here to the next pass are also reported by themselves, under this name.
  void pass(std::string name) { next_pass_ = std::move(name); }

 private:
  friend class Bench;
  Commands(program::Program& program, const DeviceInfo& device, bool is_twin)
      : program_(&program), device_(&device), is_twin_(is_twin) {}
  std::vector<program::Step>& steps();

  program::Program* program_;
  const DeviceInfo* device_;
  bool is_twin_;
  std::string next_pass_;
};

}  // namespace vkbench
