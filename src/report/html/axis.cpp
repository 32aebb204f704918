#include "report/html/axis.hpp"

#include <algorithm>
#include <cmath>

#include "report/text.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

using Scale = Axis::Scale;

constexpr double most_steps = 6;

/// A step of 2, 5 or 10 times a power of ten, which covers `range` in few enough ticks.
double round_step(double range) {
  const double rough = range / most_steps;
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  return decade * (rough <= 2 * decade ? 2 : rough <= 5 * decade ? 5 : 10);
}

/// A tick is a round number, so "10.0 µs" reads better as "10 µs".
std::string without_zeros(std::string text) {
  const std::size_t point = text.find('.');
  const std::size_t end = std::min(text.find_first_of(" e"), text.size());
  if (point == std::string::npos) return text;
  const std::size_t last = text.find_last_not_of('0', end - 1);
  const std::size_t keep = last == point ? point : last + 1;
  return text.erase(keep, end - keep);
}

}  // namespace

bool Axis::holds(double value) const {
  return value < 1e40 &&
         (value > 1e-20 || (value == 0 && (scale == Scale::linear || scale == Scale::index)));
}

Axis size_axis(std::string title) {
  return {std::move(title), Scale::log2, [](double bytes) {
            return format_size(static_cast<std::uint64_t>(std::min(bytes, 0x1p63)));
          }};
}

Axis duration_axis(std::string title, Scale scale) {
  return {std::move(title), scale,
          [](double ns) { return ns == 0 ? "0" : without_zeros(format_duration(ns)); }};
}

Axis rate_axis(const std::string& unit) {
  return {unit + "/s", Scale::log10, [](double billions) {
            const std::string count = format_count(1e9 * billions);
            const std::size_t prefix = count.find_last_of("0123456789") + 1;
            return without_zeros(count.substr(0, prefix)) + count.substr(prefix);
          }};
}

Axis number_axis(std::string title, Scale scale) {
  return {std::move(title), scale,
          [](double value) { return without_zeros(format_figure(value)); }};
}

Ruler::Ruler(Scale scale, const std::vector<double>& values) : scale_(scale) {
  const auto [least, most] = std::ranges::minmax(values);
  if (is_logarithmic()) {
    low_ = std::floor(warp(least) + 0.01);
    high_ = std::max(low_ + 1, std::ceil(warp(most) - 0.01));
    step_ = std::ceil((high_ - low_) / most_steps);
  } else if (scale == Scale::index) {
    high_ = std::max(most, 1.0);
    step_ = std::ceil(high_ / most_steps);
  } else {
    // Even close up there is some room, so that noise does not look like a change.
    const double bottom = scale == Scale::close_up ? 0.96 * least : 0;
    step_ = round_step(most > 0 ? 1.04 * most - bottom : 1);
    low_ = step_ * std::floor(bottom / step_);
    high_ = step_ * std::max(1.0, std::ceil(1.04 * most / step_));
  }
}

std::vector<double> Ruler::ticks() const {
  std::vector<double> values;
  const auto last = static_cast<int>((high_ - low_) / step_ + 0.001);
  for (int tick = 0; tick <= last; ++tick) {
    const double warped = low_ + tick * step_;
    values.push_back(is_logarithmic() ? std::pow(base(), warped) : warped);
  }
  return values;
}

double Ruler::warp(double value) const {
  return is_logarithmic() ? std::log(value) / std::log(base()) : value;
}

}  // namespace vkbench::report
