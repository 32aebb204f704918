#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "program/pipeline.hpp"
#include "program/resource.hpp"
#include "vkbench/probe.hpp"

// The one description of a case's work. A Bench builds it, and the harness has a device run it.
namespace vkbench::program {

struct Dispatch {
  std::shared_ptr<const Pipeline> pipeline;
  std::vector<Descriptor> descriptors{};  ///< DescriptorSlot::count of them for each slot
  std::vector<std::uint32_t> push{};
  Extent grid{1, 1, 1};  ///< The box that workgroups are numbered in, x first
  std::uint64_t first_group = 0;
  std::uint64_t groups = 1;
  bool divisible = true;  ///< Its workgroups may run in several pieces
  std::vector<AddressSlot> push_addresses{};
  /// Where the device reads the grid from. Calibration fills in the grid above, for cutting.
  std::optional<Buffer> indirect{};

  std::uint64_t groups_in_grid() const { return grid[0] * grid[1] * grid[2]; }
};

struct Copy {
  Buffer from;
  Buffer to;
};

struct Fill {
  Buffer range;
  std::uint32_t word = 0;
};

struct ImageCopy {
  enum class Direction : std::uint8_t { to_image, from_image };

  std::uint32_t resource = 0;
  Direction direction = Direction::to_image;
};

struct Step {
  std::variant<Dispatch, Copy, Fill, ImageCopy> command;
  Order order = Order::after_barrier;
  std::string pass{};  ///< Not empty on the first step of a pass that is reported by itself
};
using Steps = std::vector<Step>;

/// True if a user wrote one of the shaders. Nothing is taken for granted about those.
inline bool has_users_shader(std::span<const Step> steps) {
  return std::ranges::any_of(steps, [](const Step& step) {
    const auto* dispatch = std::get_if<Dispatch>(&step.command);
    return dispatch != nullptr && dispatch->pipeline->kernel != nullptr;
  });
}

struct DeviceWork {
  Steps steps;               ///< Never empty
  Steps twin{};              ///< If there are any, they are checked in place of `steps`
  bool host_copies = false;  ///< See Bench::time_host_copies

  const Steps& checked_steps() const { return twin.empty() ? steps : twin; }
};

/// Tells which cases compute the same answer. See CaseWork.
struct AnswerIdentity {
  std::uint32_t group = 0;
  std::uint64_t written_bytes = 0;
};

/// The work that gives a user's kernel its right answers. The cases that share one check it once.
struct ReferenceWork {
  Prepare prepare;
  DeviceInfo device;
};

/// What the interpreter holds a user's shaders to.
struct SafetyTerms {
  bool robust = false;
  std::vector<DefectKind> allowed{};
  bool has_manifest = false;  ///< Only a manifest can allow anything
  std::shared_ptr<const ReferenceWork> reference{};

  bool forbids(const Defect& defect) const { return std::ranges::count(allowed, defect.kind) == 0; }
};

struct Program {
  std::vector<Resource> resources;
  std::variant<DeviceWork, HostKernel> work;
  std::string note{};
  std::vector<std::string> warnings{};
  /// Set for a user's kernel that has a reference. Call it once the expected bytes are known.
  std::function<AnswerIdentity()> identify_answer{};
  std::string same_as{};  ///< See Result::same_as
  SafetyTerms safety{};
  std::vector<OutputTerms> output_terms{};  ///< See Check::outputs

  /// Null if the program runs on the CPU.
  const DeviceWork* device_work() const { return std::get_if<DeviceWork>(&work); }
  bool has_users_shader() const {
    return device_work() != nullptr && program::has_users_shader(device_work()->steps);
  }
  /// True if the timed work leaves the resources alone, and only its twin uses them.
  bool has_twin() const { return device_work() != nullptr && !device_work()->twin.empty(); }
};

}  // namespace vkbench::program
