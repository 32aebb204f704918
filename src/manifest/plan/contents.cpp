#include "manifest/plan/contents.hpp"

#include <fmt/format.h>

#include <boost/random/mersenne_twister.hpp>
#include <cmath>
#include <random>

#include "core/parallel.hpp"
#include "vkbench/units.hpp"

namespace vkbench::manifest {
namespace {

using spirv::Field;
using spirv::Layout;
using Role = Workload::Role;
using Generator =
    boost::random::mt19937_64;  // The same numbers as libstdc++'s, several times sooner

constexpr std::uint64_t largest_buffer = 4 * GiB;  // Vulkan's binding ranges have 32 bits

Role role_of(const BufferEntry& entry, std::span<const Use> uses) {
  const bool written = std::ranges::any_of(uses, [&](const Use& use) {
    return use.block->writable && use.by_reference == uses.front().by_reference;
  });
  const Role role = entry.role.value_or(entry.expected || written ? Role::output : Role::input);
  if (role == Role::input && !entry.has_content())
    entry.place.refuse(fmt::format(
        "the input '{}' has no content; give it `random`, `fill`, `file` or `values`", entry.name));
  return role;
}

std::uint64_t size_of(const BufferEntry& entry, const Layout& layout, const Scope& scope) {
  if (!entry.extent) {
    if (const auto& file = entry.file ? entry.file : entry.expected) return file->size();
    if (layout.element_bytes == 0) return layout.fixed_bytes;
    entry.place.refuse(
        fmt::format("'{}' has no size; give it a `count` of elements or a `size`", entry.name));
  }
  const std::uint64_t amount = std::min(scope.count(*entry.extent), largest_buffer + 1);
  if (entry.extent->name == "size") return amount;
  if (layout.element_bytes == 0)
    entry.extent->place.refuse(
        fmt::format("the shader fixes the size of '{}'; remove its count", entry.name));
  return layout.fixed_bytes + amount * layout.element_bytes;
}

void require_size(const BufferEntry& entry, const PlannedBuffer& buffer,
                  std::span<const Use> uses) {
  const auto refuse = [&](const std::string& fault) {
    entry.place.refuse(fmt::format("'{}' has {} bytes, but {}", entry.name, buffer.size, fault));
  };
  if (buffer.size > largest_buffer)
    entry.place.refuse(fmt::format("'{}' is over the limit of {} for a buffer; make it smaller",
                                   entry.name, size_label(largest_buffer)));
  for (const auto& [key, file] : {std::pair{"file", entry.file}, {"expected", entry.expected}})
    if (file && file->size() != buffer.size)
      refuse(fmt::format("its `{}` has {}; check its size, and that the file is whole", key,
                         file->size()));
  for (const Use& use : uses) {
    const Layout& layout = use.block->layout;
    const std::uint64_t least =
        std::max<std::uint64_t>(layout.fixed_bytes + layout.element_bytes, 1);
    if (buffer.size < least)
      refuse(fmt::format("{} needs at least {}; make it larger", use.kernel->name, least));
  }
  const std::uint64_t element = buffer.layout.element_bytes;
  if (element > 0 && (buffer.size - buffer.layout.fixed_bytes) % element != 0)
    refuse(fmt::format("its elements have {} each; give it a whole number of them", element));
}

/// The values that one field is drawn from.
class Range {
 public:
  Range(const Setting& source, spirv::Scalar type, bool whole, const Scope& scope)
      : type_(type),
        whole_(whole),
        least_bits_(scope.bits(source, type, 0)),
        choices_(scope.bits(source, type, source.values.size() - 1) - least_bits_ + 1),
        least_(spirv::as_real(scope.number(source, 0))),
        greatest_(spirv::as_real(scope.number(source, source.values.size() - 1))) {
    if (whole) {
      least_ = std::ceil(least_);
      greatest_ = std::floor(greatest_);
    }
    if (source.listed && (least_ > greatest_ || !std::isfinite(greatest_ - least_)))
      source.place.refuse("'random' has no values to choose from; give the least one first");
  }

  /// The values are those of drawing in order, though a large array is shared among threads.
  void fill(const Field& field, Generator& random, std::span<std::byte> bytes) const {
    constexpr std::uint64_t rows_at_a_time = 1 << 18;
    const std::uint64_t rows =
        field.axes.empty() ? 1 : field.length(field.axes.front(), bytes.size());
    if (rows <= rows_at_a_time) return fill_in_order(field, random, bytes);
    const std::uint64_t draws_in_row = choices_ == 1 ? 0 : field.count(bytes.size()) / rows;
    std::vector<Generator> generators;
    for (std::uint64_t row = 0; row < rows; row += rows_at_a_time) {
      generators.push_back(random);
      random.discard(std::min(rows_at_a_time, rows - row) * draws_in_row);
    }
    const auto fill_rows = [&](std::uint64_t first, std::uint64_t count) {
      Field part = field;
      part.offset += first * part.axes.front().stride;
      part.axes.front().count = count;
      fill_in_order(part, generators[first / rows_at_a_time], bytes);
    };
    for_each_chunk(rows, fill_rows, rows_at_a_time);
  }

 private:
  void fill_in_order(const Field& field, Generator& random, std::span<std::byte> bytes) const {
    field.for_each(bytes.size(), [&](std::uint64_t at) { type_.store(bytes, at, draw(random)); });
  }

  /// The standard's distributions are not used, since they differ from library to library.
  std::uint64_t draw(Generator& random) const {
    if (choices_ == 1) return least_bits_;
    if (!type_.is_real()) return least_bits_ + (choices_ == 0 ? random() : random() % choices_);
    const double share = static_cast<double>(random() >> 11) * 0x1p-53;
    const double width = greatest_ - least_;
    // An explicit fma rounds alike on every processor.
    const double value =
        whole_ ? least_ + std::floor(share * (width + 1)) : std::fma(share, width, least_);
    return type_.encode(std::min(value, greatest_));
  }

  spirv::Scalar type_;
  bool whole_;
  std::uint64_t least_bits_;
  std::uint64_t choices_;  ///< Of integers; 0 for all 2^64
  double least_;
  double greatest_;
};

Generator generator_for(const std::string& name, std::uint64_t seed) {
  std::vector<std::uint32_t> words{static_cast<std::uint32_t>(seed),
                                   static_cast<std::uint32_t>(seed >> 32)};
  for (const unsigned char letter : name) words.push_back(letter);
  std::seed_seq sequence(words.begin(), words.end());
  return Generator(sequence);
}

/// The part of a buffer before its runtime array, with `values` in it.
struct Header {
  Bytes bytes;
  std::vector<Field> given;
};

Header header_of(const BufferEntry& entry, const Layout& layout, const Scope& scope) {
  Bytes header(entry.values.empty() ? 0 : layout.fixed_bytes);
  std::vector<Field> given;
  for (const Setting& value : entry.values) {
    const auto field = std::ranges::find(layout.fields, value.name, &Field::name);
    if (field == layout.fields.end())
      value.place.refuse(fmt::format("'{}' has no member '{}'; it has {}", entry.name, value.name,
                                     field_names(layout.fields)));
    if (field->offset >= layout.fixed_bytes)
      value.place.refuse(
          fmt::format("'{}' has no fixed length; use `fill`, `random` or `file`", value.name));
    scope.store(value, *field, header);
    given.push_back(*field);
  }
  if (!entry.source && !entry.file)
    for (const Field& field : layout.fields)
      if (std::ranges::count(given, field.name, &Field::name) == 0)
        entry.place.refuse(fmt::format(
            "'{}' has no value for '{}'; add it to `values`, or add `fill` for the rest",
            entry.name, field.name));
  return {header, given};
}

void add_content(const BufferEntry& entry, const Scope& scope, std::uint64_t seed,
                 PlannedBuffer& buffer) {
  std::vector<std::pair<Field, Range>> drawn;
  const Header header = header_of(entry, buffer.layout, scope);
  for (const Field& field : buffer.layout.fields) {
    if (!entry.source || std::ranges::count(header.given, field.name, &Field::name) > 0) continue;
    drawn.emplace_back(field, Range(*entry.source, field.type, entry.whole, scope));
    for (std::size_t bound = 0; bound < entry.source->values.size(); ++bound)
      buffer.recipe += fmt::format(" {}", scope.bits(*entry.source, field.type, bound));
  }
  buffer.recipe.append(view_as<char>(header.bytes).begin(), view_as<char>(header.bytes).end());
  buffer.content = Data(buffer.size, [drawn, header, file = entry.file, name = entry.name,
                                      seed](std::span<std::byte> bytes) {
    if (file) std::ranges::copy(*file->load(), bytes.begin());
    Generator random = generator_for(name, seed);
    for (const auto& [field, range] : drawn) range.fill(field, random, bytes);
    for (const Field& field : header.given)
      field.for_each(header.bytes.size(), [&](std::uint64_t at) {
        field.type.store(bytes, at, field.type.load(header.bytes, at));
      });
  });
}

}  // namespace

PlannedBuffer plan_buffer(const BufferEntry& entry, std::span<const Use> uses, const Scope& scope,
                          std::uint64_t seed) {
  PlannedBuffer buffer{.name = entry.name,
                       .role = role_of(entry, uses),
                       .layout = uses.front().block->layout,
                       .expected = entry.expected};
  if (const std::optional<spirv::Scalar> type = entry.type)
    buffer.layout = {{{entry.name, *type, 0, {{0, type->bytes}}}}, 0, type->bytes};
  buffer.size = size_of(entry, buffer.layout, scope);
  require_size(entry, buffer, uses);
  buffer.recipe = fmt::format("{} {} {}", entry.name, buffer.size, static_cast<int>(buffer.role));
  for (const Field& field : buffer.layout.fields)
    buffer.recipe += fmt::format(" {}@{}", field.type.name(), field.offset);
  if (entry.has_content()) add_content(entry, scope, seed, buffer);
  return buffer;
}

std::string field_names(std::span<const Field> fields) {
  std::string names;
  for (const Field& field : fields) names += (names.empty() ? "" : ", ") + field.name;
  return names.empty() ? "none" : names;
}

}  // namespace vkbench::manifest
