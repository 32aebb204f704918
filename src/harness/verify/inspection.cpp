#include "harness/verify/inspection.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <cstring>

#include "harness/execute/background.hpp"
#include "harness/verify/poison.hpp"

namespace vkbench::harness {
namespace {

struct Difference {
  std::uint64_t bytes = 0;
  std::uint64_t first = 0;

  /// Counts in `actual`, which stands at `offset` of the whole.
  void add(std::span<const std::byte> expected, std::uint64_t offset,
           std::span<const std::byte> actual) {
    if (std::memcmp(actual.data(), &expected[offset], actual.size()) == 0) return;
    for (std::size_t at = 0; at < actual.size(); ++at)
      if (actual[at] != expected[offset + at] && bytes++ == 0) first = offset + at;
  }
};

Difference compare(const HeldResource& resource, std::span<const std::byte> expected) {
  Difference difference;
  resource.read_in_chunks([&](std::uint64_t offset, std::span<const std::byte> actual) {
    difference.add(expected, offset, actual);
  });
  return difference;
}

// Each of these gives the fault that it finds, or nothing.

std::string inspect_output(const HeldResource& resource, const Output& output, std::uint64_t items,
                           Check& check) {
  Data::Content expected = output.expected.load();
  std::string source = "the reference";
  Difference difference = compare(resource, *expected);
  if (difference.bytes == 0 && output.witness) {
    expected = output.witness->expected.load();
    source = output.witness->name;
    difference = compare(resource, *expected);
  }
  check.bytes += expected->size();
  if (output.explain && items > 0 && !check.items) check.items = check.exact_items = items;
  if (difference.bytes == 0) return {};

  Bytes actual = resource.read();
  if (output.forgive) {
    output.forgive(*expected, actual);
    difference = {};
    difference.add(*expected, 0, actual);
    if (difference.bytes == 0) return {};
  }
  check.differing_bytes += difference.bytes;
  if (output.explain && check.detail.empty()) {
    Explanation explanation = output.explain(*expected, actual);
    if (check.items) check.exact_items = explanation.exact_items;
    check.detail = std::move(explanation.detail);
  }
  return fmt::format(
      "{} differs from {} in {} of {} bytes, first at byte {} ({:#04x}, not {:#04x})",
      resource.declared().description, source, difference.bytes, actual.size(), difference.first,
      std::to_integer<int>(actual[difference.first]),
      std::to_integer<int>((*expected)[difference.first]));
}

std::string inspect_guards(const HeldResource& resource) {
  const std::string& description = resource.declared().description;
  if (!resource.back_guard_intact()) return "wrote past the end of " + description;
  if (!resource.front_guard_intact()) return "wrote before the start of " + description;
  return {};
}

std::string inspect_input(const HeldResource& resource) {
  const program::Resource& declared = resource.declared();
  if (declared.role != program::Resource::Role::input || !declared.initial) return {};
  const Difference changed = compare(resource, *declared.initial->load());
  if (changed.bytes == 0) return {};
  return fmt::format("{} was changed in {} bytes, first at byte {}", declared.description,
                     changed.bytes, changed.first);
}

Inspection inspect(HeldResources resources, std::uint64_t items) {
  Inspection inspection;
  const auto note = [&](std::string fault) {
    if (inspection.fault.empty()) inspection.fault = std::move(fault);
  };
  for (const HeldResource& resource : resources)
    if (const std::optional<Output>& answer = resource.declared().answer)
      note(inspect_output(resource, *answer, items, inspection.check));
  for (const HeldResource& resource : resources) {
    note(inspect_guards(resource));
    note(inspect_input(resource));
  }
  return inspection;
}

}  // namespace

Inspection run_and_inspect(Job& job, const RecordedRun& recorded, std::uint64_t items,
                           const RecordedRun* background) {
  poison(job.resources());
  job.restore();
  with_background(background, recorded.run_for_checking);
  return inspect(job.resources(), items);
}

std::uint32_t output_crc32(HeldResources resources) {
  uLong crc = 0;
  for (const HeldResource& resource : resources) {
    if (resource.declared().role != program::Resource::Role::output) continue;
    resource.read_in_chunks([&](std::uint64_t /*offset*/, std::span<const std::byte> chunk) {
      crc = crc32_z(crc, view_as<Bytef>(chunk).data(), chunk.size());
    });
  }
  return static_cast<std::uint32_t>(crc);
}

}  // namespace vkbench::harness
