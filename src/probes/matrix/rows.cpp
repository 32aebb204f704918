#include "probes/matrix/rows.hpp"

#include <fmt/format.h>

#include <numeric>

#include "base/names.hpp"
#include "data/parallel.hpp"

namespace vkbench::probes {
namespace {

std::string shape_label(const Arguments::Shape& shape) {
  return fmt::to_string(fmt::join(shape, "x"));
}

}  // namespace

Option shape_option(std::vector<std::string> sides, std::uint64_t longest,
                    const UsualShape& usual) {
  return {.name = "shape",
          .kind = Option::Kind::shape,
          .help = fmt::format("By default {}; {} on an integrated GPU, and {} on a software device",
                              shape_label(usual.discrete), shape_label(usual.integrated),
                              shape_label(usual.software)),
          .max = longest,
          .sides = std::move(sides)};
}

std::vector<Arguments::Shape> chosen_shapes(const Arguments& arguments, const DeviceInfo& device,
                                            const UsualShape& usual) {
  if (arguments.given("shape")) return arguments.shapes("shape");
  if (device.is_software()) return {usual.software};
  return {device.type == DeviceType::discrete ? usual.discrete : usual.integrated};
}

Option type_option(std::string help, std::span<const cpu::Element> offered) {
  Option option{.name = "type", .kind = Option::Kind::choice, .help = std::move(help)};
  for (const cpu::Element element : offered) option.choices.emplace_back(name_of(element));
  return option;
}

std::vector<cpu::Element> chosen_types(const Arguments& arguments,
                                       std::span<const cpu::Element> offered) {
  if (!arguments.given("type")) return {offered.begin(), offered.end()};
  std::vector<cpu::Element> chosen;
  for (const std::string& word : arguments.words("type"))
    chosen.push_back(*std::ranges::find(offered, word, name_of<cpu::Element>));
  return chosen;
}

CaseAxes matrix_axes(const Arguments::Shape& shape, cpu::Element element) {
  const std::uint64_t volume =
      std::reduce(shape.begin(), shape.end(), std::uint64_t{1}, std::multiplies());
  return {{"shape", CaseAxis::Kind::size, volume, shape_label(shape)},
          {"type", CaseAxis::Kind::input, std::string(name_of(element)), name_of(element)}};
}

TypedOptions matrix_options(const Arguments::Shape& shape, cpu::Element element) {
  return {{"shape", shape_label(shape)}, {"type", name_of(element)}};
}

Explain explain_sums(cpu::Element element, std::size_t columns) {
  return [=](std::span<const std::byte> expected, std::span<const std::byte> actual) {
    constexpr std::size_t most_shown = 4;
    const auto text = [&](std::span<const std::byte> sums, std::size_t at) {
      return element == cpu::Element::int8 ? fmt::to_string(view_as<std::int32_t>(sums)[at])
                                           : fmt::to_string(view_as<float>(sums)[at]);
    };
    const std::span right = view_as<std::uint32_t>(expected),
                    found = view_as<std::uint32_t>(actual);
    Explanation explanation;
    for (std::size_t at = 0, shown = 0; at < right.size() && shown < most_shown; ++at) {
      if (right[at] == found[at]) continue;
      ++shown;
      explanation.detail += fmt::format("row {}{}: {}, not {}\n", at / columns,
                                        columns > 1 ? fmt::format(", column {}", at % columns) : "",
                                        text(actual, at), text(expected, at));
    }
    return explanation;
  };
}

void for_each_row(std::size_t rows, std::size_t pitch,
                  const std::function<void(std::size_t row)>& body) {
  const auto do_some = [&](std::uint64_t first, std::uint64_t count) {
    for (std::uint64_t row = first; row < first + count; ++row) body(row);
  };
  for_each_chunk(rows, do_some, ceil_div(256 * KiB, pitch));
}

void fill_by_rows(std::span<std::byte> bytes, std::size_t pitch,
                  const std::function<void(std::size_t row, std::span<std::byte>)>& write) {
  for_each_row(bytes.size() / pitch, pitch,
               [&](std::size_t row) { write(row, bytes.subspan(row * pitch, pitch)); });
}

}  // namespace vkbench::probes
