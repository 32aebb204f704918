#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace vkbench::report {

struct Axis {
  enum class Scale : std::uint8_t {
    linear,    ///< From zero
    close_up,  ///< Linear, and only as wide as the values
    index,     ///< Whole numbers from zero
    log10,
    log2
  };

  std::string title;
  Scale scale = Scale::linear;
  std::function<std::string(double)> format;    ///< Makes a tick's label
  std::function<std::string(double)> remark{};  ///< A second line under a tick
  std::vector<double> also_covers{};            ///< Values to cover besides the points

  /// False for a value that the axis cannot show, such as zero on a logarithmic one.
  bool holds(double value) const;
};

Axis size_axis(std::string title);  ///< Bytes, on powers of two
Axis duration_axis(std::string title, Axis::Scale scale);
Axis rate_axis(const std::string& unit);  ///< Billions of the unit a second, on powers of ten
Axis number_axis(std::string title, Axis::Scale scale);

/// An axis fitted to its values, of which there is at least one.
class Ruler {
 public:
  Ruler(Axis::Scale scale, const std::vector<double>& values);

  /// The value's position, from 0 at the start of the axis to 1 at its end.
  double place(double value) const { return (warp(value) - low_) / (high_ - low_); }
  /// Evenly spaced round values.
  std::vector<double> ticks() const;

 private:
  bool is_logarithmic() const {
    return scale_ == Axis::Scale::log10 || scale_ == Axis::Scale::log2;
  }
  double base() const { return scale_ == Axis::Scale::log2 ? 2 : 10; }
  double warp(double value) const;

  Axis::Scale scale_;
  double low_ = 0;
  double high_ = 1;
  double step_ = 1;
};

}  // namespace vkbench::report
