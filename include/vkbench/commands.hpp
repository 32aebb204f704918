#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "vkbench/device.hpp"

namespace vkbench {

namespace shader {
struct Needs;
}

/// A range of one of a case's buffers.
struct Buffer {
  std::uint32_t index = 0;
  std::uint64_t offset = 0;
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

/// Where a shader looks for a buffer.
struct Slot {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  bool uniform = false;  ///< Otherwise it is a storage buffer
};

struct Shader {
  std::string_view name;
  std::span<const std::uint32_t> spirv;
  Addressing addressing = Addressing::group_index;
  const char* entry = "main";
  std::span<const Slot> slots{};  ///< One for each buffer; none for storage 0, 1, ... of set 0
  std::shared_ptr<const void> owner{};  ///< Keeps all the above alive if they are not embedded
  const shader::Needs* needs =
      nullptr;  ///< For a user's shader, which is reflected as it is loaded

  Slot slot(std::uint32_t buffer) const { return slots.empty() ? Slot{0, buffer} : slots[buffer]; }
};

/// True if `device` has every feature and subgroup operation that `shader` uses. A case whose
/// shader needs more is skipped by itself, so this is only for choosing among shaders.
bool has_features_for(const DeviceInfo& device, const Shader& shader);

/// Along x, y and z.
using Extent = std::array<std::uint64_t, 3>;

struct Dispatch {
  Shader shader;
  std::uint64_t groups = 1;
  std::uint32_t workgroup_size = 0;        ///< Specialisation constant 0; 0 if the shader fixes it
  std::uint32_t shared_bytes = 0;          ///< Only if it cannot be read from the shader
  std::vector<std::uint32_t> constants{};  ///< Specialisation constants 1, 2, ...
  std::vector<Buffer> buffers{};           ///< In the order of the shader's slots
  std::vector<std::uint32_t> push{};
  std::optional<Extent> grid{};   ///< The box that the groups fill, x first, if they are not a line
  std::uint64_t first_group = 0;  ///< The number of the first workgroup that runs
  /// If not 0, subgroups have this size. They are also full, if the workgroup is a multiple of it
  /// and the device has computeFullSubgroups.
  std::uint32_t subgroup_size = 0;
};

struct Copy {
  Buffer from;
  Buffer to;
};

struct Fill {
  Buffer buffer;
  std::uint32_t word = 0;
};

enum class Order : std::uint8_t { after_barrier, overlapping };

struct Step {
  std::variant<Dispatch, Copy, Fill> command;
  Order order = Order::after_barrier;
  std::string pass{};  ///< Not empty on the first step of a pass that is reported by itself
};

/// What a case does on the device. Each command sees the earlier ones' writes unless it asks not
/// to.
class Commands {
 public:
  void dispatch(Dispatch dispatch, Order order = Order::after_barrier) {
    add(std::move(dispatch), order);
  }
  void copy(Buffer from, Buffer to) { add(Copy{from, to}, Order::after_barrier); }
  void fill(Buffer buffer, std::uint32_t word) { add(Fill{buffer, word}, Order::after_barrier); }
  /// The commands from here to the next pass are also reported by themselves, under this name.
  void pass(std::string name) { next_pass_ = std::move(name); }

  const std::vector<Step>& steps() const { return steps_; }

 private:
  template <class Command>
  void add(Command command, Order order) {
    Step& step = steps_.emplace_back();
    step.command.emplace<Command>(std::move(command));
    step.order = order;
    step.pass = std::exchange(next_pass_, {});
  }

  std::vector<Step> steps_;
  std::string next_pass_;
};

}  // namespace vkbench
