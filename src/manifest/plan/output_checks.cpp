#include "manifest/plan/output_checks.hpp"

#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <ranges>

#include "manifest/plan/members.hpp"

namespace vkbench::manifest {
namespace {

using shader::Field;

bool has_reals(const PlannedResource* resource) {
  return std::ranges::any_of(resource->layout.fields,
                             [](const Field& field) { return field.type.is_real(); });
}

/// A block's field has an axis for each array, and then two for a matrix or a vector.
bool is_in_array(const Field& field) { return field.axes.size() != 2; }

/// Finds the array that a resource ends with, which may have a fixed length.
Leeway shape_of(const PlannedResource& resource) {
  const shader::Layout& layout = resource.layout;
  if (layout.element_bytes > 0)
    return {layout.fixed_bytes, layout.element_bytes,
            (resource.size() - layout.fixed_bytes) / layout.element_bytes};
  const Field& last = layout.fields.back();
  if (!is_in_array(last)) return {resource.size()};
  const auto [count, stride] = last.axes.front();
  std::uint64_t start = last.offset;
  for (const Field& field : layout.fields)
    if (field.axes.front() == last.axes.front() && field.offset + stride > last.offset)
      start = std::min(start, field.offset);
  return {start, stride, std::min(count, (resource.size() - start) / stride)};
}

/// A mask over the header and one element, with the bits of `fields` set.
Bytes mask_of(std::span<const Field> fields, const Leeway& leeway) {
  Bytes mask(leeway.start_of(1));
  for (const Field& field : fields)
    field.for_each(mask.size(), [&](std::uint64_t at) { field.type.store(mask, at, UINT64_MAX); });
  return mask;
}

void require_one_array(const DescribedOutput& output, const std::string& key) {
  const PlannedResource& resource = *output.resource;
  const Leeway& leeway = resource.check.leeway;
  const auto is_another_array = [&](const Field& field) {
    return field.offset < leeway.header_bytes && is_in_array(field);
  };
  if (leeway.element_bytes == 0 || (resource.layout.element_bytes == 0 &&
                                    std::ranges::any_of(resource.layout.fields, is_another_array)))
    resource.place.refuse(fmt::format(
        "'{}' is for a buffer that ends with one array, and '{}' has {}; remove it, or give the "
        "array a buffer of its own",
        key, resource.name, leeway.element_bytes == 0 ? "none" : "several"));
}

void add_tolerance(const DescribedOutput& output, const Tolerance& usual, bool any_has_reals) {
  const CheckEntry& own = output.entry->check;
  OutputTerms& terms = output.resource->check.terms;
  const bool has_own = output.resource->check.has_own_tolerance = !own.tolerance.exact();
  terms.tolerance = has_own ? own.tolerance : usual;
  // What suits one output's reals would seldom suit another's indices.
  terms.tolerates_integers =
      terms.tolerance.absolute >= 1 && (has_own || !any_has_reals) &&
      std::ranges::any_of(output.resource->layout.fields,
                          [](const Field& field) { return !field.type.is_real(); });
  if (has_reals(output.resource) || terms.tolerates_integers) return;
  if (has_own && !own.tolerance.absolute)
    own.first_key->place.refuse(fmt::format(
        "'{}' has only integers, which take no 'ulp' or 'relative'; use 'absolute', or give it a "
        "`type`",
        output.resource->name));
  terms.tolerance = {};
}

void add_ignored(const DescribedOutput& output) {
  PlannedResource& resource = *output.resource;
  const std::optional<Setting>& ignore = output.entry->check.ignore;
  Leeway& leeway = resource.check.leeway;
  const bool is_unordered = output.entry->check.order != ElementOrder::fixed;
  if (!ignore && !(is_unordered && resource.layout.is_padded())) return;
  std::vector<Field> parts;
  for (const Literal& name : ignore ? ignore->values : std::vector<Literal>{}) {
    resource.check.terms.ignored.push_back(literal_text(name));
    std::ranges::copy(
        parts_named(literal_text(name), resource.layout, resource.name, ignore->place),
        std::back_inserter(parts));
  }
  leeway.ignored = mask_of(parts, leeway);
  const Bytes values = mask_of(resource.layout.fields, leeway);
  if (ignore && leeway.ignored == values)
    ignore->place.refuse(fmt::format(
        "that leaves nothing of '{}' to compare; ignore less, or give it role = \"scratch\"",
        resource.name));
  // Padding stays where it is when elements move.
  for (std::uint64_t at = leeway.header_bytes; is_unordered && at < values.size(); ++at)
    leeway.ignored[at] |= ~values[at];
}

/// Finds the integer that a `length` names: OUTPUT, OUTPUT.MEMBER or its own MEMBER, with any
/// [INDEX].
class LengthFinder {
 public:
  LengthFinder(std::span<const DescribedOutput> outputs, const DescribedOutput& list)
      : outputs_(outputs), list_(&list), key_(&*list.entry->check.length) {}

  Leeway::Length find() {
    const std::string text = literal_text(key_->values.front());
    for (const DescribedOutput& output : outputs_) {
      const std::string& name = output.resource->name;
      const bool is_whole_list = &output == list_ && text == name;
      if (text.starts_with(name) && !is_whole_list &&
          (text == name || text[name.size()] == '.' || text[name.size()] == '['))
        return find_in(output, text.substr(name.size() + (text[name.size()] == '.' ? 1 : 0)));
    }
    if (std::ranges::any_of(list_->resource->layout.fields, [&](const Field& field) {
          return field.offset < list_->resource->check.leeway.header_bytes &&
                 (text.starts_with(field.name) || text == field.alias);
        }))
      return find_in(*list_, text);
    std::vector<std::string> others;
    for (const DescribedOutput& output : outputs_)
      if (&output != list_) others.push_back(output.resource->name);
    key_->place.refuse(fmt::format(
        "'length' names the output that holds the count, and there is no output '{}'; {}", text,
        others.empty() ? "give the counter role = \"output\""
                       : fmt::format("choose from {}", fmt::join(others, ", "))));
  }

 private:
  Leeway::Length find_in(const DescribedOutput& holder, std::string member) const {
    PlannedResource& resource = *holder.resource;
    std::optional<std::uint64_t> index;
    if (const std::size_t open = member.rfind('['); open != member.npos && member.ends_with(']')) {
      if (std::from_chars(&member[open + 1], &member.back(), index.emplace()).ptr != &member.back())
        index = UINT64_MAX;
      member.erase(open);
    }
    const std::vector<Field> parts =
        member.empty() ? resource.layout.fields
                       : parts_named(member, resource.layout, resource.name, key_->place);
    const Field& field = parts.front();
    const std::uint64_t values = field.count(resource.size());
    if (parts.size() > 1 || field.type.is_real() || (index ? *index >= values : values > 1))
      key_->place.refuse(fmt::format(
          "'length' must name one integer; add a member or an index, as in \"{0}.MEMBER\" or "
          "\"{0}[0]\"",
          resource.name));
    std::uint64_t at = field.offset;
    std::uint64_t rest = index.value_or(0);
    for (const Field::Axis& axis : std::views::reverse(field.axes)) {
      const std::uint64_t length = field.length(axis, resource.size());
      at += std::exchange(rest, rest / length) % length * axis.stride;
    }
    require_compared(holder, at);
    resource.check.lengths.insert(field.name);
    return {static_cast<std::uint32_t>(&holder - outputs_.data()), at, field.type.bytes};
  }

  /// Otherwise a kernel could keep nothing, and pass.
  void require_compared(const DescribedOutput& holder, std::uint64_t at) const {
    const Leeway& leeway = holder.resource->check.leeway;
    const CheckEntry& keys = holder.entry->check;
    if (leeway.ignored_bits(at, leeway.capacity) != std::byte{} ||
        (at >= leeway.header_bytes && (keys.length || keys.order != ElementOrder::fixed)))
      key_->place.refuse(fmt::format(
          "a length must itself be compared, in its own place; remove the 'ignore', 'order' or "
          "'length' of '{}'",
          holder.resource->name));
  }

  std::span<const DescribedOutput> outputs_;
  const DescribedOutput* list_;
  const Setting* key_;
};

/// Lists that are filled side by side have one counter, or else one size.
bool go_together(const DescribedOutput& one, const DescribedOutput& other) {
  const Leeway &first = one.resource->check.leeway, &second = other.resource->check.leeway;
  return one.entry->check.order == ElementOrder::any &&
         other.entry->check.order == ElementOrder::any && one.resource->name == one.entry->name &&
         other.resource->name == other.entry->name && first.length == second.length &&
         (first.length || first.capacity == second.capacity);
}

void add_order(std::span<const DescribedOutput> outputs, const DescribedOutput& output) {
  OutputCheck& check = output.resource->check;
  check.terms.any_order = true;
  for (const DescribedOutput& other : outputs) {
    if (&other != &output && !go_together(output, other)) continue;
    if (&other != &output) check.terms.together_with.push_back(other.resource->name);
    if (!check.leeway.order_group) check.leeway.order_group = &other - outputs.data();
  }
}

}  // namespace

RealFormat OutputCheck::format_of(const Field& field) const {
  const shader::Scalar type = field.type;
  if (type.is_real() || !terms.tolerates_integers || lengths.contains(field.name))
    return type.format;
  const int sign = type.kind == shader::Scalar::Kind::signed_integer ? 1 : 0;
  return static_cast<RealFormat>(static_cast<int>(RealFormat::u8) +
                                 2 * std::countr_zero(type.bytes) + sign);
}

void add_output_checks(std::span<const DescribedOutput> outputs, const Tolerance& usual,
                       Faults& faults) {
  const bool any_has_reals = std::ranges::any_of(outputs, has_reals, &DescribedOutput::resource);
  for (const DescribedOutput& output : outputs) {
    output.resource->check = {{output.entry->name}, shape_of(*output.resource)};
    faults.attempt([&] { add_tolerance(output, usual, any_has_reals); });
    faults.attempt([&] { add_ignored(output); });
  }
  for (const DescribedOutput& output : outputs) {
    const CheckEntry& keys = output.entry->check;
    faults.attempt([&] {
      if (keys.order != ElementOrder::fixed) require_one_array(output, "order");
      if (!keys.length) return;
      require_one_array(output, "length");
      output.resource->check.leeway.length = LengthFinder(outputs, output).find();
      output.resource->check.terms.length = literal_text(keys.length->values.front());
    });
  }
  for (const DescribedOutput& output : outputs)
    if (output.entry->check.order != ElementOrder::fixed) add_order(outputs, output);
}

std::vector<OutputTerms> output_terms_of(const Passes& kernel) {
  std::vector<OutputTerms> all;
  std::optional<Tolerance> of_reals;
  bool are_plain = true;
  for (const PlannedResource& resource : kernel.resources) {
    const OutputTerms& terms = resource.check.terms;
    if (!resource.is_output() || (!all.empty() && all.back() == terms)) continue;
    all.push_back(terms);
    are_plain = are_plain && !terms.has_leeway() && !terms.tolerates_integers;
    if (!has_reals(&resource)) continue;
    are_plain = are_plain && of_reals.value_or(terms.tolerance) == terms.tolerance;
    of_reals = terms.tolerance;
  }
  return are_plain ? std::vector<OutputTerms>{} : all;
}

}  // namespace vkbench::manifest
