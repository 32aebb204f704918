#pragma once

#include <functional>
#include <span>
#include <vector>

#include "probes/matrix/cpu/matrix.hpp"
#include "vkbench/probe.hpp"

// What `gemm` and `gemv` share.
namespace vkbench::probes {

/// The shape that is run without --shape, on each kind of device.
struct UsualShape {
  Arguments::Shape software;
  Arguments::Shape integrated;
  Arguments::Shape discrete;
};

Option shape_option(std::vector<std::string> sides, std::uint64_t longest, const UsualShape& usual);
std::vector<Arguments::Shape> chosen_shapes(const Arguments& arguments, const DeviceInfo& device,
                                            const UsualShape& usual);

Option type_option(std::string help, std::span<const cpu::Element> offered);
std::vector<cpu::Element> chosen_types(const Arguments& arguments,
                                       std::span<const cpu::Element> offered);

/// The axes of a job, whose label is SHAPE/TYPE.
CaseAxes matrix_axes(const Arguments::Shape& shape, cpu::Element element);

/// The options that choose that job.
TypedOptions matrix_options(const Arguments::Shape& shape, cpu::Element element);

/// Says which of a matrix's sums are wrong. They are of the type that products of `element` have.
Explain explain_sums(cpu::Element element, std::size_t columns);

/// Calls `body` for each of `rows` of `pitch` bytes, on several threads.
void for_each_row(std::size_t rows, std::size_t pitch,
                  const std::function<void(std::size_t row)>& body);

void fill_by_rows(std::span<std::byte> bytes, std::size_t pitch,
                  const std::function<void(std::size_t row, std::span<std::byte>)>& write);

}  // namespace vkbench::probes
