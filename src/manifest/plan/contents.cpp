#include "manifest/plan/contents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/random/mersenne_twister.hpp>
#include <cmath>
#include <random>

#include "base/splitmix.hpp"
#include "data/parallel.hpp"

namespace vkbench::manifest {
namespace {

using shader::Field;
using Kind = shader::Scalar::Kind;
/// Boost's generator gives the same numbers as libstdc++'s, several times faster.
using Generator = boost::random::mt19937_64;

std::uint64_t steps_to_greatest(shader::Scalar type, std::optional<double> largest) {
  if (!type.is_real())
    return ~std::uint64_t{0} >> (64 - 8 * type.bytes + (type.kind == Kind::signed_integer ? 1 : 0));
  const RealTraits& traits = traits_of(type.format);
  if (traits.is_normalised())
    return traits.mask() >> (traits.kind == RealTraits::Kind::snorm ? 1 : 0);
  // The product of two of the defaults is still exact, but in the narrowest formats.
  const double usual = traits.width >= 32 ? 1024 : 16;
  return static_cast<std::uint64_t>(
      2 * std::min(largest.value_or(usual), range_of(type.format).second));
}

/// The values of `random = "varied"` for one type. A uniform range almost never gives zero, a small
/// value or an extreme, and those are where kernels go wrong.
class VariedValues {
 public:
  /// Reals are multiples of a half, up to `largest` in size, so that sums and products are exact.
  VariedValues(shader::Scalar type, std::optional<double> largest)
      : type_(type),
        most_steps_(steps_to_greatest(type, largest)),
        is_signed_(type.is_real() ? range_of(type.format).first < 0
                                  : type.kind == Kind::signed_integer) {}

  /// A value's bits, from 64 random ones.
  std::uint64_t draw(std::uint64_t random) const {
    const std::uint64_t bits = splitmix64(random, 0);
    const std::uint64_t any = most_steps_ == UINT64_MAX ? bits : bits % (most_steps_ + 1);
    const bool is_negative = is_signed_ && (random & 1) != 0;
    // Of 32 values, 1 is zero, 1 is an extreme and 10 are uniform. The rest have any bit width.
    const std::uint64_t bucket = (random >> 1) % 32;
    const std::uint64_t steps = bucket == 0   ? 0
                                : bucket == 1 ? most_steps_
                                : bucket < 12 ? any
                                              : any >> (random >> 8) % std::bit_width(most_steps_);
    if (!type_.is_real()) return is_negative ? ~steps : steps;
    const double size =
        static_cast<double>(steps) / (type_.is_normalised() ? static_cast<double>(most_steps_) : 2);
    // The value is never -0, which correct kernels differ over.
    return type_.encode(is_negative && steps != 0 ? -size : size);
  }

 private:
  shader::Scalar type_;
  std::uint64_t most_steps_;  ///< Steps from zero to the greatest value
  bool is_signed_;
};

/// The values that one field is drawn from.
class Range {
 public:
  Range(const Setting& source, shader::Scalar type, bool whole, const Scope& scope)
      : type_(type),
        whole_(whole),
        least_bits_(scope.bits(source, type, 0)),
        choices_(scope.bits(source, type, source.values.size() - 1) - least_bits_ + 1),
        least_(shader::as_real(scope.number(source, 0))),
        greatest_(shader::as_real(scope.number(source, source.values.size() - 1))) {
    if (whole) {
      least_ = std::ceil(least_);
      greatest_ = std::floor(greatest_);
    }
    if (source.listed && (least_ > greatest_ || !std::isfinite(greatest_ - least_)))
      source.place.refuse("'random' has no values to choose from; give the least one first");
  }

  Range(const Varied& varied, shader::Scalar type)
      : type_(type), varied_(std::in_place, type, varied.largest) {}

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
    if (varied_) return varied_->draw(random());
    if (choices_ == 1) return least_bits_;
    if (!type_.is_real()) return least_bits_ + (choices_ == 0 ? random() : random() % choices_);
    const double share = static_cast<double>(random() >> 11) * 0x1p-53;
    const double width = greatest_ - least_;
    // An explicit fma rounds alike on every processor.
    const double value =
        whole_ ? least_ + std::floor(share * (width + 1)) : std::fma(share, width, least_);
    return type_.encode(std::min(value, greatest_));
  }

  shader::Scalar type_;
  std::optional<VariedValues> varied_;  ///< If set, the members below are unused
  bool whole_ = false;
  std::uint64_t least_bits_ = 0;
  std::uint64_t choices_ = 0;  ///< How many integers are in the range; 0 for all 2^64
  double least_ = 0;
  double greatest_ = 0;
};

Generator generator_for(const std::string& name, std::uint64_t seed) {
  std::vector<std::uint32_t> words{static_cast<std::uint32_t>(seed),
                                   static_cast<std::uint32_t>(seed >> 32)};
  for (const unsigned char letter : name) words.push_back(letter);
  std::seed_seq sequence(words.begin(), words.end());
  return Generator(sequence);
}

std::string names_of_fields(const std::vector<const Field*>& fields) {
  std::string names;
  for (const Field* field : fields)
    names += fmt::format("{}'{}'", names.empty() ? "" : ", ", field->name);
  return names;
}

std::vector<const Field*> fields_left(const shader::Layout& layout,
                                      std::span<const MemberValues> given) {
  std::vector<const Field*> left;
  for (const Field& field : layout.fields)
    if (std::ranges::none_of(
            given, [&](const MemberValues& each) { return each.field().name == field.name; }))
      left.push_back(&field);
  return left;
}

/// The range that `field` is drawn from. Its bounds are also added to `params`.
Range range_for(const Field& field, const ResourceEntry& entry, const Scope& scope,
                ContentParams& params) {
  const bool is_varied = entry.varied && (field.type.is_real() || !entry.drawn);
  Range range = is_varied ? Range(*entry.varied, field.type)
                          : Range(*entry.drawn, field.type, entry.whole, scope);
  bool is_zero = !is_varied;
  for (std::size_t bound = 0; !is_varied && bound < entry.drawn->values.size(); ++bound) {
    is_zero = is_zero && scope.bits(*entry.drawn, field.type, bound) == 0;
    params.range.push_back(scope.number(*entry.drawn, bound));
  }
  if (field.pointer_type != 0 && !is_zero)
    entry.place.refuse(fmt::format(
        "'{0}' is a buffer's address; add values.{0} = {{ address = \"BUFFER\" }}", field.name));
  return range;
}

}  // namespace

std::vector<MemberValues> given_members(const ResourceEntry& entry, const shader::Layout& layout,
                                        const Scope& scope, Directory& directory) {
  Settings settings = entry.values;
  if (entry.all_values && layout.fields.size() > 1)
    entry.all_values->place.refuse(
        fmt::format("'{}' has the members {}; give `values` for each by name", entry.name,
                    names_of_fields(fields_left(layout, {}))));
  if (entry.all_values) settings.emplace_back(*entry.all_values).name = layout.fields.front().name;

  std::set<std::string> keys;
  std::vector<MemberValues> members;
  for (const Field& field : layout.fields) {
    for (const std::string& key : MemberValues::keys_for(field)) keys.insert(key);
    if (auto values = MemberValues::find(settings, field, scope, directory))
      members.push_back(*std::move(values));
  }
  for (const Setting& value : settings)
    if (!keys.contains(value.name))
      value.place.refuse(fmt::format("'{}' has no member '{}'; it has {}", entry.name, value.name,
                                     names_of_fields(fields_left(layout, {}))));
  return members;
}

void add_content(const ResourceEntry& entry, const Scope& scope, const ContentSources& sources,
                 PlannedResource& resource) {
  const auto& [file, members, seed] = sources;
  resource.content_params.whole = entry.whole;
  resource.content_params.varied = entry.varied;
  resource.content_params.has_file = file.has_value();
  for (const MemberValues& member : members) {
    member.require_fit(resource.size());
    member.add_addresses(resource.size(), resource.addresses);
    resource.content_params.members[member.field().name] = member.bits();
  }
  const std::vector<const Field*> left = fields_left(resource.layout, members);
  if (!left.empty() && !entry.is_drawn() && !file)
    entry.place.refuse(
        fmt::format("'{}' has no value for {}; add {} to `values`, or add `fill` for the rest",
                    entry.name, names_of_fields(left), left.size() > 1 ? "each" : "it"));

  std::vector<std::pair<Field, Range>> drawn;
  for (const Field* field : entry.is_drawn() ? left : std::vector<const Field*>{})
    drawn.emplace_back(*field, range_for(*field, entry, scope, resource.content_params));
  if (file && members.empty()) {
    resource.content = file;
    return;
  }
  std::string name = resource.name;
  if (!entry.drawn_as.empty()) name.replace(0, entry.name.size(), entry.drawn_as);
  resource.content =
      Data(resource.size(), [drawn, name, given = sources](std::span<std::byte> bytes) {
        if (given.file) std::ranges::copy(*given.file->load(), bytes.begin());
        Generator random = generator_for(name, given.seed);
        for (const auto& [field, range] : drawn) range.fill(field, random, bytes);
        for (const MemberValues& member : given.members) member.store(bytes);
      });
}

}  // namespace vkbench::manifest
