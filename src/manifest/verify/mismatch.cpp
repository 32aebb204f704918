#include <fmt/format.h>

#include <cmath>
#include <map>

#include "data/closeness.hpp"
#include "manifest/verify/answer.hpp"

namespace vkbench::manifest {
namespace {

using shader::Field;

constexpr std::size_t values_shown = 6;

/// The name of the value at byte `at`, such as y[17], mass[3], or "texel (4, 7) channel g".
std::string value_name(const PlannedResource& resource, const Field& field, std::uint64_t at) {
  std::uint64_t rest = at - field.offset;
  const auto* image = std::get_if<program::ImageType>(&resource.type);
  if (image != nullptr) {
    rest /= resource.layout.element_bytes;
    const shader::ImageShape& shape = image->shape;
    std::uint32_t level = 0;
    while (shape.start_of(level + 1) <= at) ++level;
    rest -= shape.start_of(level) / resource.layout.element_bytes;
    const Extent size = shape.level(level).size;
    std::vector<std::uint64_t> position;
    for (const std::uint64_t side : std::span(size).first(sides_of(shape.kind)))
      position.push_back(std::exchange(rest, rest / side) % side);
    return fmt::format("{}texel ({}) channel {}",
                       shape.levels > 1 ? fmt::format("level {} ", level) : "",
                       fmt::join(position, ", "), field.name);
  }
  if (std::get<program::BufferType>(resource.type).format)
    return fmt::format("texel {} channel {}", rest / resource.layout.element_bytes, field.name);
  std::string name =
      resource.layout.fields.size() == 1 && !resource.has_views ? resource.name : field.name;
  for (const auto [count, stride] : field.axes) {
    if (count == 1) continue;
    name += fmt::format("[{}]", rest / stride);
    rest %= stride;
  }
  return name;
}

/// What `ignore` would call the member or the component that has byte `at`; empty if it is all.
std::string part_name(const PlannedResource& output, const Field& field, std::uint64_t at) {
  std::string member = output.layout.fields.size() > 1 ? field.name : "";
  if (field.axes.size() < 2 || field.axes.back().count == 1 || field.axes.end()[-2].count > 1)
    return member;
  std::uint64_t rest = at - field.offset;
  for (const Field::Axis& axis : std::span(field.axes).first(field.axes.size() - 2))
    rest %= axis.stride;
  return fmt::format("{}{}{}", member, member.empty() ? "" : ".",
                     std::string_view("xyzw").at(rest / field.type.bytes));
}

std::string table_of(const PlannedResource& output) {
  return fmt::format("[{}.{}]",
                     std::holds_alternative<program::ImageType>(output.type) ? "images" : "buffers",
                     toml_key(output.check.terms.name));
}

/// The compared values of one element, such as `7` or `{key = 7, place = (1, 2)}`.
std::string element_text(const PlannedResource& output, std::span<const std::byte> content,
                         std::uint64_t element) {
  constexpr std::size_t most_values = 8;
  const Leeway& leeway = output.check.leeway;
  std::vector<std::string> members;
  std::string last;
  for (const Field& field : output.layout.fields) {
    std::vector<std::string> values;
    field.for_each(leeway.start_of(1), [&](std::uint64_t at) {
      if (at >= leeway.header_bytes && is_compared(leeway, 1, field.type, at) &&
          values.size() <= most_values)
        values.push_back(
            values.size() == most_values
                ? "..."
                : field.type.text(field.type.load(content, at + element * leeway.element_bytes)));
    });
    if (values.empty() || members.size() == most_values) continue;
    last = values.size() == 1 ? values.front() : fmt::format("({})", fmt::join(values, ", "));
    members.push_back(fmt::format("{} = {}", field.name.substr(field.name.rfind('.') + 1), last));
  }
  return members.size() == 1 ? last : fmt::format("{{{}}}", fmt::join(members, ", "));
}

/// The account of the elements of an output that may be in any order; empty if they are right.
program::MismatchAccount describe_elements(const PlannedResource& output,
                                           const ComparedOutput& both) {
  const ElementArray array = both.array();
  const Matching matching = match_elements(std::span(&array, 1), both.leeway.capacity);
  const std::vector<std::string>& others = output.check.terms.together_with;
  if (matching.unmatched.empty() && others.empty()) return {};
  if (matching.unmatched.empty())
    return {
        fmt::format("By itself, '{}' has the right elements.\n", output.name),
        fmt::format("Its elements are right, but are not beside the right ones of '{}'. If the two "
                    "need not be in one order, put order = \"separate\" under {}",
                    fmt::join(others, "' and '"), table_of(output))};
  std::string text = fmt::format("{} of the {} elements of '{}' have no match, in any order:\n",
                                 matching.unmatched.size(), both.leeway.capacity, output.name);
  const std::span shown =
      std::span(matching.unmatched).first(std::min(matching.unmatched.size(), values_shown / 2));
  for (const std::uint32_t index : shown)
    text += fmt::format("  missing: {}\n", element_text(output, both.expected, index));
  for (const std::uint32_t index : shown)
    text +=
        fmt::format("  extra:   {}\n", element_text(output, both.actual, matching.sources[index]));
  return {text};
}

/// `bound` as text, rounded up to two digits.
std::string rounded_up(double bound) {
  if (bound == 0) return "0";
  const double step = std::pow(10, std::floor(std::log10(bound)) - 1);
  return fmt::format("{:.2g}", std::ceil(bound * (1 + 1e-9) / step) * step);
}

class MismatchTally {
 public:
  MismatchTally(const PlannedResource& resource, const Answer& answer, const Output& output,
                std::span<const std::byte> expected, std::span<const std::byte> actual)
      : resource_(&resource),
        answer_(&answer),
        tolerance_(output.tolerance),
        start_((output.in_place ? *output.in_place : *output.poison).load()) {
    const Leeway& leeway = resource.check.leeway;
    const std::uint64_t elements =
        leeway.order_group ? 0 : std::min(length_of(leeway, answer), leeway.capacity);
    for (const Field& field : resource.layout.fields)
      field.for_each(resource.size(), [&](std::uint64_t at) {
        if (is_compared(leeway, elements, field.type, at))
          count(field, at, field.type.load(expected, at), field.type.load(actual, at));
      });
  }

  bool has_wrong_values() const { return wrong_ > 0; }

  std::string first_values() const {
    std::string text =
        fmt::format("{} of {} values are wrong in '{}'{}:\n", wrong_, values_, resource_->name,
                    tolerance_.exact() ? "" : ", by more than the tolerance");
    for (const auto& [place, line] : lines_) text += "  " + line + '\n';
    return text;
  }

  std::string text() const {
    if (wrong_ == 0 && resource_->has_views)
      return fmt::format("Bytes of '{}' differ outside the views that are written.\n",
                         resource_->name);
    if (wrong_ == 0)
      return fmt::format("Only the padding between the values of '{}' differs.\n", resource_->name);
    std::string text = first_values();
    if (non_finite_ > 0)
      text += fmt::format("In {} of them, the value or the right one is NaN or infinite.\n",
                          non_finite_);
    // Beside values that are unwritten or NaN, a rounding error would pass for the worst.
    if (worst_field_ != nullptr && unmeasured_ == 0)
      text += fmt::format("The worst error is {:.3g}, in {}.\n", worst_.absolute,
                          value_name(*resource_, *worst_field_, worst_at_));
    return text + advice();
  }

 private:
  void count(const Field& field, std::uint64_t at, std::uint64_t right, std::uint64_t given) {
    const shader::Scalar type = field.type;
    ++values_;
    const double value = shader::as_real(type.decode(right));
    if (std::isfinite(value)) greatest_ = std::max(greatest_, std::abs(value));
    if (right == given) return;

    const RealFormat format = resource_->check.format_of(field);
    const Deviation deviation =
        format != RealFormat::none
            ? Deviation::between({right, format}, {given, format})
            : Deviation{HUGE_VAL, std::abs(value - shader::as_real(type.decode(given))), HUGE_VAL};
    const bool is_unwritten =
        !resource_->content && given == type.load(*start_, at) && type.bytes >= 4;
    is_forgivable_ &= std::isfinite(deviation.absolute) && !is_unwritten &&
                      !answer_->leaves_alone(at) && !resource_->check.lengths.contains(field.name);
    has_wrong_integers_ |= !type.is_real();
    if (std::isfinite(deviation.absolute) && !is_unwritten) {
      if (deviation.absolute > worst_.absolute)
        std::tie(worst_field_, worst_at_) = std::pair(&field, at);
      worst_ = {std::max(worst_.ulp, deviation.ulp), std::max(worst_.absolute, deviation.absolute),
                std::max(worst_.relative, deviation.relative)};
    }
    if (format != RealFormat::none && is_close(tolerance_, {right, format}, {given, format}))
      return;
    ++wrong_;
    if (spare_parts_.size() < 2)
      spare_parts_.insert(answer_->leaves_alone(at) ? part_name(*resource_, field, at) : "");
    if (is_unwritten || !std::isfinite(deviation.absolute)) ++unmeasured_;
    if (!is_unwritten && !std::isfinite(deviation.absolute)) ++non_finite_;
    if (lines_.size() == values_shown && at >= std::prev(lines_.end())->first.first) return;
    lines_[{at, &field}] =
        value_name(*resource_, field, at) + ' ' + fault_of(type, at, right, given, deviation);
    if (lines_.size() > values_shown) lines_.erase(std::prev(lines_.end()));
  }

  std::string fault_of(shader::Scalar type, std::uint64_t at, std::uint64_t right,
                       std::uint64_t given, const Deviation& deviation) const {
    if (answer_->leaves_alone(at))
      return fmt::format("is {}, and the reference does not write it", type.text(given));
    const bool is_as_it_was = given == type.load(*start_, at);
    // A kernel may well write a narrow value that happens to be the one it found.
    if (is_as_it_was && type.bytes >= 4 && !type.is_packed())
      return fmt::format("was left as it was, and must be {}", type.text(right));
    const std::string text = fmt::format("is {}, not {}", type.text(given), type.text(right));
    if (is_as_it_was) return text + ", and may have been left as it was";
    return type.is_real() && std::isfinite(deviation.ulp)
               ? fmt::format("{} ({:.0f} ULP)", text, deviation.ulp)
               : text;
  }

  std::string advice() const {
    constexpr double most_useful_ulp = 1e6;
    constexpr double most_from_rounding = 0.01;
    if (spare_parts_.size() == 1 && !spare_parts_.contains(""))
      return fmt::format("If nothing reads that part, put ignore = [{}] under {}.\n",
                         toml_string(*spare_parts_.begin()), table_of(*resource_));
    // Integers are mostly counts and indices, in which more than a step or two is no rounding.
    if (has_wrong_integers_ && is_forgivable_)
      return worst_.absolute > 2 ? ""
                                 : fmt::format(
                                       "If these integers are rounded, it would pass with absolute "
                                       "= {} under {}.\n",
                                       std::ceil(worst_.absolute), table_of(*resource_));
    if (!is_forgivable_) return "No tolerance would pass it.\n";
    std::vector<std::string> keys;
    if (worst_.ulp < most_useful_ulp) keys.push_back(fmt::format("ulp = {:.0f}", worst_.ulp));
    keys.push_back("absolute = " + rounded_up(worst_.absolute));
    if (worst_.relative < 1) keys.push_back("relative = " + rounded_up(worst_.relative));
    std::string text =
        fmt::format("It would pass with {} under {}.\n", fmt::join(keys, " or "),
                    resource_->check.has_own_tolerance ? table_of(*resource_) : "[reference]");
    if (worst_.absolute > most_from_rounding * greatest_ && worst_.ulp > 2)
      text += "But an error of that size is seldom due to rounding.\n";
    return text;
  }

  const PlannedResource* resource_;
  const Answer* answer_;
  Tolerance tolerance_;
  Data::Content start_;
  std::map<std::pair<std::uint64_t, const Field*>, std::string> lines_;
  std::uint64_t values_ = 0;
  std::uint64_t wrong_ = 0;
  std::uint64_t unmeasured_ = 0;  ///< Wrong values whose error has no size
  std::uint64_t non_finite_ = 0;
  double greatest_ = 0;
  bool is_forgivable_ = true;
  bool has_wrong_integers_ = false;
  /// The parts that it writes and the reference does not, with "" for any other wrong value.
  std::set<std::string> spare_parts_;
  Deviation worst_;  ///< The greatest in each measure, over values that pass as well
  const Field* worst_field_ = nullptr;
  std::uint64_t worst_at_ = 0;
};

}  // namespace

program::MismatchAccount describe_mismatch(const PlannedResource& resource, const Answer& answer,
                                           const Output& output,
                                           std::span<const std::byte> expected,
                                           std::span<std::byte> actual) {
  const Leeway& leeway = resource.check.leeway;
  const ComparedOutput both = compared(resource, expected, actual)
                                  .cut_to(std::min(length_of(leeway, answer), leeway.capacity));
  const MismatchTally tally(resource, answer, output, expected, actual);
  if (leeway.order_group && !tally.has_wrong_values())
    if (program::MismatchAccount account = describe_elements(resource, both);
        !account.detail.empty())
      return account;
  const bool is_permuted = !leeway.order_group &&
                           std::holds_alternative<program::BufferType>(resource.type) &&
                           differs_only_in_order(both);
  if (!is_permuted) return {tally.text()};
  return {tally.first_values(),
          "It has the right elements, and only their order differs. " + order_remedy(resource)};
}

std::string order_remedy(const PlannedResource& output) {
  return fmt::format("If any order is right, put order = \"any\" under {}", table_of(output));
}

}  // namespace vkbench::manifest
