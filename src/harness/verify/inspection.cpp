#include "harness/verify/inspection.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <cstring>
#include <map>
#include <mutex>

#include "base/group_by.hpp"
#include "data/closeness.hpp"
#include "data/parallel.hpp"
#include "vkbench/units.hpp"

namespace vkbench::harness {
namespace {

struct Difference {
  std::uint64_t bytes = 0;
  std::uint64_t first = 0;
  std::byte found{};  ///< The byte at `first`
};

/// Both spans are the part of a buffer that starts at `offset`.
Difference difference_of(std::span<const std::byte> expected, std::span<const std::byte> actual,
                         std::uint64_t offset = 0) {
  if (std::memcmp(actual.data(), expected.data(), actual.size()) == 0) return {};
  const auto first = std::ranges::mismatch(actual, expected).in1;
  Difference difference{0, offset + (first - actual.begin()), *first};
  for (std::size_t at = 0; at < actual.size(); ++at)
    difference.bytes += actual[at] != expected[at] ? 1 : 0;
  return difference;
}

/// A resource's content, as it is compared.
struct Actual {
  const HeldResource* resource;
  const Bytes* conformed = nullptr;  ///< Null if it is to be read from its storage

  Bytes read() const { return conformed != nullptr ? *conformed : resource->read(); }
  void read_in_chunks(const HeldResource::Visit& visit) const {
    if (conformed == nullptr) return resource->read_in_chunks(visit);
    for_each_chunk(conformed->size(), [&](std::uint64_t offset, std::uint64_t length) {
      const std::span part = std::span(*conformed).subspan(offset, length);
      Bytes copy(part.begin(), part.end());
      visit(offset, copy);
    });
  }
};

/// Reads a resource once, on several threads.
class Scan {
 public:
  /// `output` gives the tolerance. Either pointer may be null. A full account has the CRC, and the
  /// share of the tolerance that is used.
  Scan(const Actual& content, const Bytes* expected, const Output* output, bool full_account) {
    std::mutex mutex;
    content.read_in_chunks([&](std::uint64_t offset, std::span<std::byte> actual) {
      Chunk chunk{.bytes = actual.size()};
      if (full_account) chunk.crc = crc32_z(0, view_as<Bytef>(actual).data(), actual.size());
      if (expected != nullptr) {
        const auto right = std::span(*expected).subspan(offset, actual.size());
        if (std::memcmp(right.data(), actual.data(), actual.size()) != 0) {
          if (output != nullptr && full_account && !output->tolerance.exact())
            chunk.tolerance_used =
                tolerance_used(output->tolerance, output->reals, offset, right, actual);
          if (output != nullptr) forgive(output->tolerance, output->reals, offset, right, actual);
          chunk.difference = difference_of(right, actual, offset);
        }
      }
      const std::scoped_lock lock(mutex);
      chunks_[offset] = chunk;
    });
  }

  Difference difference() const {
    Difference whole;
    for (const auto& [offset, chunk] : chunks_) {
      if (whole.bytes == 0)
        whole = chunk.difference;
      else
        whole.bytes += chunk.difference.bytes;
    }
    return whole;
  }

  double most_tolerance_used() const {
    double most = 0;
    for (const auto& [offset, chunk] : chunks_) most = std::max(most, chunk.tolerance_used);
    return most;
  }

  std::uint32_t crc_after(uLong crc) const {
    for (const auto& [offset, chunk] : chunks_)
      crc = crc32_combine(crc, chunk.crc, static_cast<z_off_t>(chunk.bytes));
    return static_cast<std::uint32_t>(crc);
  }

 private:
  struct Chunk {
    std::size_t bytes = 0;
    uLong crc = 0;
    Difference difference{};
    double tolerance_used = 0;
  };
  std::map<std::uint64_t, Chunk> chunks_;
};

void explain_mismatch(const Actual& content, const Output& output, const Bytes& expected,
                      Inspection& inspection) {
  constexpr std::size_t enough_detail = 1500;
  Check& check = inspection.check;
  if (const program::DescribeMismatch& describe = content.resource->declared().describe_mismatch) {
    if (check.detail.size() >= enough_detail) return;
    Bytes actual = content.read();
    const program::MismatchAccount account = describe(expected, actual);
    check.detail += account.detail;
    if (inspection.fault.empty()) inspection.cause = account.cause;
  } else if (output.explain && check.detail.empty()) {
    Bytes actual = content.read();
    forgive(output.tolerance, output.reals, 0, expected, actual);
    Explanation explanation = output.explain(expected, actual);
    if (check.items) check.exact_items = explanation.exact_items;
    check.detail = std::move(explanation.detail);
  }
}

// Each of these gives the fault that it finds, or nothing.

std::string inspect_output(const Actual& content, const InspectionOptions& options,
                           Inspection& inspection) {
  const program::Resource& declared = content.resource->declared();
  const std::optional<Output>& output = declared.answer;
  if (!output) {
    if (options.full_account)
      inspection.output_crc32 =
          Scan(content, nullptr, nullptr, true).crc_after(inspection.output_crc32);
    return {};
  }
  const Data::Content expected = output->expected.load();
  const Scan scan(content, expected.get(), &*output, options.full_account);
  inspection.output_crc32 = scan.crc_after(inspection.output_crc32);
  const Difference difference = scan.difference();
  Check& check = inspection.check;
  check.bytes += expected->size();
  if (output->explain && options.items > 0 && !check.items)
    check.items = check.exact_items = options.items;
  if (options.full_account && !output->tolerance.exact())
    check.tolerance_used = std::max(check.tolerance_used.value_or(0), scan.most_tolerance_used());
  if (difference.bytes == 0) return {};

  check.differing_bytes += difference.bytes;
  if (options.full_account) explain_mismatch(content, *output, *expected, inspection);
  // The reference's order is not the kernel's, so a place in it would mislead.
  if (declared.leeway.order_group && difference.first >= declared.leeway.header_bytes)
    return declared.description + " differs from the reference, in any order";
  return fmt::format(
      "{} differs from the reference in {} of {} bytes, first at byte {} ({:#04x}, not {:#04x})",
      declared.description, difference.bytes, expected->size(), difference.first,
      std::to_integer<int>(difference.found), std::to_integer<int>((*expected)[difference.first]));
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
  const Difference changed =
      Scan({&resource}, declared.initial->load().get(), nullptr, false).difference();
  if (changed.bytes == 0) return {};
  return fmt::format("{} was changed in {} bytes, first at byte {}", declared.description,
                     changed.bytes, changed.first);
}

Data::Content start_of(const Output& output) {
  const std::optional<Data>& start = output.in_place ? output.in_place : output.poison;
  return start ? start->load() : nullptr;
}

bool is_right_from_the_start(const Output& output, const Bytes* conformed) {
  const Data::Content expected = output.expected.load();
  const Data::Content start = start_of(output);
  const Bytes* content = conformed != nullptr ? conformed : start.get();
  constexpr std::size_t piece = 64 * KiB;  // Nearly every output fails in its first
  for (std::size_t at = 0; at < expected->size(); at += piece) {
    const auto right = std::span(*expected).subspan(at, std::min(piece, expected->size() - at));
    Bytes untouched(right.size());
    if (content != nullptr)
      std::copy_n(&(*content)[at], right.size(), untouched.begin());
    else
      std::ranges::transform(right, untouched.begin(), std::bit_not<>());
    forgive(output.tolerance, output.reals, at, right, untouched);
    if (difference_of(right, untouched).bytes > 0) return false;
  }
  return true;
}

}  // namespace

ConformedOutputs read_conformed(HeldResources resources) {
  return {declarations_of(resources), [&](std::size_t index) { return resources[index].read(); }};
}

Inspection inspect(HeldResources resources, const InspectionOptions& options) {
  const ConformedOutputs conformed = read_conformed(resources);
  Inspection inspection;
  const auto note = [&](std::string fault) {
    const bool found = !fault.empty();
    if (inspection.fault.empty()) inspection.fault = std::move(fault);
    return found;
  };
  for (const HeldResource& resource : resources)
    if (resource.declared().role == program::Resource::Role::output)
      note(inspect_output({&resource, conformed.find(resource.declared())}, options, inspection));
  for (const HeldResource& resource : resources)
    if (note(inspect_guards(resource)) || (options.with_inputs && note(inspect_input(resource))))
      inspection.did_damage = true;
  if (!inspection.fault.empty()) inspection.check.tolerance_used.reset();
  return inspection;
}

bool passes_when_idle(std::span<const program::Resource> resources) {
  const ConformedOutputs conformed(addresses_of(resources), [&](std::size_t index) {
    return *start_of(*resources[index].answer);
  });
  return std::ranges::all_of(resources, [&](const program::Resource& resource) {
    return resource.answer ? is_right_from_the_start(*resource.answer, conformed.find(resource))
                           : !resource.unverified();
  });
}

}  // namespace vkbench::harness
