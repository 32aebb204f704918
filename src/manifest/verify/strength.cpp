#include "manifest/verify/strength.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "core/closeness.hpp"
#include "vkbench/error.hpp"

namespace vkbench::manifest {
namespace {

/// One field of an output. Most checks are plainly sound, which a sample shows without a whole
/// pass.
class Column {
 public:
  Column(const spirv::Field& field, std::uint64_t size) : field_(&field), size_(size) {}

  spirv::Scalar type() const { return field_->type; }

  std::uint64_t count() const { return field_->count(size_); }

  /// Offsets.
  std::vector<std::uint64_t> sample() const {
    constexpr std::size_t sample_size = 1024;
    std::minstd_rand random;
    std::vector<std::uint64_t> places(sample_size, field_->offset);
    for (std::uint64_t& at : places)
      for (const spirv::Field::Axis& axis : field_->axes)
        at += random() % std::max<std::uint64_t>(field_->length(axis, size_), 1) * axis.stride;
    std::erase_if(places, [&](std::uint64_t at) { return at + type().bytes > size_; });
    return places;
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    field_->for_each(size_, visit);
  }

  Real load(const Bytes& bytes, std::uint64_t at) const {
    // An integer has no format, and is then equal only to itself.
    return type().is_real() ? Real::load(bytes, at, type().format)
                            : Real{type().load(bytes, at), RealFormat::none};
  }

 private:
  const spirv::Field* field_;
  std::uint64_t size_;
};

/// Values that the reference writes, counted by what they are worth to a check.
struct Worth {
  std::uint64_t values = 0;
  std::uint64_t nans = 0;
  std::uint64_t lost = 0;     ///< Those that `constant` would pass only because of the tolerance
  std::uint64_t telling = 0;  ///< Those that it would not pass
  double constant = 0;
};

class Assessor {
 public:
  Assessor(const PlannedResource& resource, const Answer& answer, const Tolerance& tolerance)
      : resource_(&resource),
        expected_(answer.expected.load()),
        answer_(&answer),
        tolerance_(tolerance) {
    for (const spirv::Field& field : resource.layout.fields)
      columns_.emplace_back(field, resource.size());
  }

  Worth worth() const {
    Worth whole;
    for (const Column& column : columns_) {
      const Worth part = worth_of(column);
      whole = {whole.values + part.values, whole.nans + part.nans, whole.lost + part.lost,
               whole.telling + part.telling, part.lost > 0 ? part.constant : whole.constant};
    }
    return whole;
  }

  /// Empty if a run must change most of the values by more than the tolerance.
  std::string note_on_changes() const {
    if (!resource_->content && answer_->unwritten->empty()) return {};
    const Data::Content before = resource_->content ? resource_->content->load() : nullptr;
    std::uint64_t values = 0;
    std::uint64_t changed = 0;
    std::uint64_t reach = 0;
    for (const Column& column : columns_) {
      const auto changes = [&](std::uint64_t at) {
        return before ? !is_close(tolerance_for(column), column.load(*expected_, at),
                                  column.load(*before, at))
                      : is_written(at);
      };
      values += column.count();
      if (const auto sample = column.sample();
          4 * std::ranges::count_if(sample, changes) > 3 * std::ssize(sample)) {
        changed += column.count();
        continue;
      }
      std::uint64_t seen = 0;
      column.for_each([&](std::uint64_t at) {
        ++seen;
        if (!changes(at)) return;
        ++changed;
        reach = seen;
      });
    }
    if (2 * changed >= values) return {};
    const bool at_the_start = columns_.size() == 1 && changed < reach && 2 * reach < values;
    return fmt::format("only {} of the {} values of '{}' change{}", changed, values,
                       resource_->name,
                       at_the_start ? fmt::format(", all among the first {}", reach) : "");
  }

 private:
  bool is_written(std::uint64_t at) const { return !answer_->leaves_alone(at); }
  Tolerance tolerance_for(const Column& column) const {
    return column.type().is_real() ? tolerance_ : Tolerance{};
  }

  template <class Visit>
  void for_each_written(const Column& column, const Visit& visit) const {
    column.for_each([&](std::uint64_t at) {
      if (is_written(at)) visit(column.load(*expected_, at));
    });
  }

  void count_in(Worth& worth, const Column& column, Real value, Real constant) const {
    ++worth.values;
    if (column.type().is_real() && std::isnan(value.value()))
      ++worth.nans;
    else if (!is_close(tolerance_for(column), value, constant))
      ++worth.telling;
    else if (value.rank() != constant.rank())
      ++worth.lost;
  }

  /// For the constant that passes the most. Zero wins a tie, since a broken kernel often gives it.
  Worth worth_of(const Column& column) const {
    std::vector<Real> sample;
    for (const std::uint64_t at : column.sample())
      if (is_written(at)) sample.push_back(column.load(*expected_, at));
    std::ranges::sort(sample, {}, &Real::rank);
    std::vector<Real> constants{{0, column.type().format}};
    if (!sample.empty())
      constants.insert(constants.end(), {sample[sample.size() / 2], sample.front(), sample.back()});
    // Whatever one constant passes is near the least, the median or the greatest of the values.
    const auto is_plainly_refuted = [&](Real constant) {
      Worth worth;
      for (const Real value : sample) count_in(worth, column, value, constant);
      return !sample.empty() && 4 * worth.telling > 3 * worth.values;
    };
    if (std::ranges::all_of(constants, is_plainly_refuted))
      return {.values = column.count(), .telling = column.count()};

    if (!tolerance_for(column).exact())
      std::ranges::copy(middles(column), std::back_inserter(constants));
    std::optional<Worth> least;
    for (const Real constant : constants) {
      Worth worth{.constant = column.type().is_real() ? constant.value() : 0};
      for_each_written(column, [&](Real value) { count_in(worth, column, value, constant); });
      if (!least || worth.telling < least->telling) least = worth;
    }
    return *least;
  }

  /// Halfway between the least and the greatest value, in steps and by size.
  std::vector<Real> middles(const Column& column) const {
    std::int64_t low = INT64_MAX;
    std::int64_t high = INT64_MIN;
    for_each_written(column, [&](Real value) {
      if (!std::isfinite(value.value())) return;
      low = std::min(low, value.rank());
      high = std::max(high, value.rank());
    });
    if (low > high) return {};
    const spirv::Scalar type = column.type();
    const auto real = [&](std::int64_t rank) { return Real::of_rank(rank, type.format); };
    return {real(std::midpoint(low, high)),
            {type.encode(std::midpoint(real(low).value(), real(high).value())), type.format}};
  }

  const PlannedResource* resource_;
  Data::Content expected_;
  const Answer* answer_;
  Tolerance tolerance_;
  std::vector<Column> columns_;
};

std::string weakness(const PlannedResource& resource, const Worth& worth,
                     const Tolerance& tolerance) {
  const auto share = [&](std::uint64_t count) {
    return count == worth.values ? "all" : fmt::format("{} of the {}", count, worth.values);
  };
  if (worth.nans >= worth.lost)
    return fmt::format(
        "the reference gives NaN for {} values of '{}'; check the reference, and the range of its "
        "inputs",
        share(worth.nans), resource.name);
  return fmt::format(
      "a kernel that only wrote {:g} would be {} for {} values of '{}'; tighten the tolerance, or "
      "use inputs whose answers differ by more",
      worth.constant, tolerance_text(tolerance), share(worth.values - worth.nans - worth.telling),
      resource.name);
}

}  // namespace

Caveats assess_strength(const PlannedResource& resource, const Answer& answer,
                        const Tolerance& tolerance) {
  const Assessor assessor(resource, answer, tolerance);
  const Worth worth = assessor.worth();
  // A few NaNs among values that are truly constant still say something.
  if (worth.telling == 0 && (worth.lost > 0 || (worth.nans > 0 && worth.nans == worth.values)))
    throw UsageError("this check cannot tell right from wrong: " +
                     weakness(resource, worth, tolerance));
  const bool weak = 2 * (worth.nans + worth.lost) > worth.values;
  return {assessor.note_on_changes(),
          weak ? "this check is weak: " + weakness(resource, worth, tolerance) : ""};
}

}  // namespace vkbench::manifest
