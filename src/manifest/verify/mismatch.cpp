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
    std::vector<std::uint64_t> position;
    for (const std::uint64_t side : std::span(image->shape.size).first(sides_of(image->shape.kind)))
      position.push_back(std::exchange(rest, rest / side) % side);
    return fmt::format("texel ({}) channel {}", fmt::join(position, ", "), field.name);
  }
  if (std::get<program::BufferType>(resource.type).format)
    return fmt::format("texel {} channel {}", rest / resource.layout.element_bytes, field.name);
  std::string name = resource.layout.fields.size() == 1 ? resource.name : field.name;
  for (const auto [count, stride] : field.axes) {
    if (count == 1) continue;
    name += fmt::format("[{}]", rest / stride);
    rest %= stride;
  }
  return name;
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
    for (const Field& field : resource.layout.fields)
      field.for_each(resource.size(), [&](std::uint64_t at) {
        count(field, at, field.type.load(expected, at), field.type.load(actual, at));
      });
  }

  std::string text() const {
    if (wrong_ == 0)
      return fmt::format("Only the padding between the values of '{}' differs.\n", resource_->name);
    std::string text =
        fmt::format("{} of {} values are wrong in '{}'{}:\n", wrong_, values_, resource_->name,
                    tolerance_.exact() ? "" : ", by more than the tolerance");
    for (const auto& [place, line] : lines_) text += "  " + line + '\n';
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

    const Deviation deviation =
        type.is_real() ? Deviation::between({right, type.format}, {given, type.format})
                       : Deviation{0, std::abs(value - shader::as_real(type.decode(given))), 0};
    const bool is_unwritten =
        !resource_->content && given == type.load(*start_, at) && type.bytes >= 4;
    is_forgivable_ &= type.is_real() && std::isfinite(deviation.absolute) && !is_unwritten &&
                      !answer_->leaves_alone(at);
    if (std::isfinite(deviation.absolute) && !is_unwritten) {
      if (deviation.absolute > worst_.absolute)
        std::tie(worst_field_, worst_at_) = std::pair(&field, at);
      worst_ = {std::max(worst_.ulp, deviation.ulp), std::max(worst_.absolute, deviation.absolute),
                std::max(worst_.relative, deviation.relative)};
    }
    if (type.is_real() && is_close(tolerance_, {right, type.format}, {given, type.format})) return;
    ++wrong_;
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
    if (!is_forgivable_) return "No tolerance would pass it.\n";
    std::vector<std::string> keys;
    if (worst_.ulp < most_useful_ulp) keys.push_back(fmt::format("ulp = {:.0f}", worst_.ulp));
    keys.push_back("absolute = " + rounded_up(worst_.absolute));
    if (worst_.relative < 1) keys.push_back("relative = " + rounded_up(worst_.relative));
    std::string text =
        fmt::format("It would pass with {} under [reference].\n", fmt::join(keys, " or "));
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
  Deviation worst_;  ///< The greatest in each measure, over values that pass as well
  const Field* worst_field_ = nullptr;
  std::uint64_t worst_at_ = 0;
};

}  // namespace

std::string describe_mismatch(const PlannedResource& resource, const Answer& answer,
                              const Output& output, std::span<const std::byte> expected,
                              std::span<const std::byte> actual) {
  return MismatchTally(resource, answer, output, expected, actual).text();
}

}  // namespace vkbench::manifest
