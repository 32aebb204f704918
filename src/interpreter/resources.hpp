#pragma once

#include "interpreter/execute/group.hpp"
#include "interpreter/interpreter.hpp"

namespace vkbench::interpreter {

/// A program's resources in the interpreter's memory.
class Resources {
 public:
  /// `program` must outlive this. No content is loaded until it is needed.
  explicit Resources(const program::Program& program) : program_(&program) {}

  Memory& operator[](std::uint32_t index);
  /// The views that a dispatch has, up to and with that of its push constants.
  std::vector<View> views_of(const program::Dispatch& dispatch);
  std::map<std::uint64_t, View> addressed();
  /// The resources that a step can reach.
  std::set<std::uint32_t> reached_by(const program::Step& step) const;

  /// Takes these resources' contents, and every address, from a device.
  void replace(const std::set<std::uint32_t>& indices, const DeviceState& device);
  void forget_releases();
  /// Reports the undefined values that have been written to the compared parts of an output.
  void report_undefined(std::uint32_t index, DefectLog& log) const;

 private:
  std::uint64_t address_of(std::uint32_t index) const;
  Data::Content linked(Bytes bytes, std::span<const program::AddressSlot> slots) const;
  std::uint64_t compared_elements(const Leeway& leeway) const;
  View view_of(const program::Descriptor& descriptor);

  const program::Program* program_;
  std::map<std::uint32_t, Memory> memories_;
  std::optional<Memory> push_constants_;
  std::map<std::uint32_t, std::uint64_t> device_addresses_;
};

}  // namespace vkbench::interpreter
