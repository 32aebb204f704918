#include "probes/common/values.hpp"

#include <fmt/core.h>

namespace vkbench::probes {
namespace {

constexpr std::uint64_t most_values = std::uint64_t{1} << 30;

Data values_from_file(const std::string& path, const Arguments& arguments) {
  if (arguments.given("count"))
    throw UsageError("--count and --input cannot be used together: the file gives the count");
  Data values = Data::file(path);
  if (values.size() == 0 || values.size() % sizeof(std::uint32_t) != 0 ||
      count_of(values) > most_values)
    throw UsageError(fmt::format(
        "'{}' has {} bytes; --input takes from 1 to 2^30 raw little-endian uint32, of 4 bytes each",
        path, values.size()));
  return values;
}

}  // namespace

Option count_option(std::string_view what, UsualCount usual) {
  return {.name = "count",
          .help = fmt::format("{}; by default 2^{}, or 2^{} on a software device", what,
                              usual.log2_on_gpu, usual.log2_on_software),
          .max = most_values};
}

Option values_file_option(std::string_view verb) {
  return {.name = "input",
          .kind = Option::Kind::path,
          .help = fmt::format("{} this file of raw little-endian uint32", verb)};
}

std::vector<Data> input_values(const Arguments& arguments, const DeviceInfo& device,
                               UsualCount usual) {
  if (const auto path = arguments.path("input")) return {values_from_file(*path, arguments)};
  std::vector<std::uint64_t> counts = arguments.numbers("count");
  if (counts.empty())
    counts = {1ULL << (device.is_software() ? usual.log2_on_software : usual.log2_on_gpu)};
  std::vector<Data> inputs;
  inputs.reserve(counts.size());
  for (const std::uint64_t count : counts)
    inputs.push_back(Data::random(count * sizeof(std::uint32_t), arguments.seed()));
  return inputs;
}

TypedOptions options_choosing(const Data& values, const Arguments& arguments) {
  if (arguments.given("input")) return {};
  return {{"count", count_label(count_of(values))}};
}

Case case_on(const Data& values, const Arguments& arguments, std::string item,
             std::uint64_t bytes_each) {
  const std::uint64_t count = count_of(values);
  CaseAxes axes{{"count", CaseAxis::Kind::size, count, count_label(count)}};
  if (arguments.given("input"))
    axes.push_back({"input", CaseAxis::Kind::input, std::string("file"), "file"});
  return {.variant = {},
          .params = {{"count", count}},
          .bytes = count * bytes_each,
          .items = count,
          .item = std::move(item),
          .prepare = {},
          .axes = std::move(axes)};
}

}  // namespace vkbench::probes
