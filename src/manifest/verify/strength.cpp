#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "data/closeness.hpp"
#include "manifest/verify/answer.hpp"
#include "vkbench/error.hpp"

namespace vkbench::manifest {
namespace {

/// One member of an output, or one component of its vectors. Most checks are plainly sound, which a
/// sample shows without a whole pass.
class Column {
 public:
  Column(shader::Field field, const PlannedResource& resource, std::string name = "")
      : field_(std::move(field)),
        format_(resource.check.format_of(field_)),
        size_(resource.size()),
        name_(std::move(name)) {}

  /// The name in messages, such as "'particles.mass'".
  const std::string& name() const { return name_; }
  shader::Scalar type() const { return field_.type; }
  /// An integer that must be exact has none, and is then equal only to itself.
  RealFormat format() const { return format_; }

  std::uint64_t count() const { return field_.count(size_); }

  /// The byte offsets of a random sample of the values.
  std::vector<std::uint64_t> sample() const {
    constexpr std::size_t sample_size = 1024;
    std::minstd_rand random;
    std::vector<std::uint64_t> places(sample_size, field_.offset);
    for (std::uint64_t& at : places)
      for (const shader::Field::Axis& axis : field_.axes)
        at += random() % std::max<std::uint64_t>(field_.length(axis, size_), 1) * axis.stride;
    std::erase_if(places, [&](std::uint64_t at) { return at + type().bytes > size_; });
    return places;
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    field_.for_each(size_, visit);
  }

  Real load(const Bytes& bytes, std::uint64_t at) const {
    return {type().load(bytes, at), format_};
  }

 private:
  shader::Field field_;
  RealFormat format_;
  std::uint64_t size_;
  std::string name_;
};

/// The parts of an output that are judged by themselves. A vec4 often packs unrelated values.
std::vector<Column> parts_of(const PlannedResource& resource) {
  std::vector<Column> parts;
  for (const shader::Field& field : resource.layout.fields) {
    const std::string name = resource.layout.fields.size() == 1 && !resource.has_views
                                 ? fmt::format("'{}'", resource.name)
                             : field.name.starts_with(resource.name + '.')
                                 ? fmt::format("'{}'", field.name)
                                 : fmt::format("'{}.{}'", resource.name, field.name);
    // The last two axes are a matrix's columns and a vector's components.
    const bool is_array_of_vectors = field.axes.size() > 2 && field.axes.end()[-2].count == 1 &&
                                     field.axes.back().count > 1 && field.axes.back().count <= 4;
    if (!is_array_of_vectors) parts.emplace_back(field, resource, name);
    for (std::size_t index = 0; is_array_of_vectors && index < field.axes.back().count; ++index) {
      shader::Field component = field;
      component.offset += index * field.axes.back().stride;
      component.axes.back().count = 1;
      parts.emplace_back(std::move(component), resource,
                         fmt::format("component {} of {}", "xyzw"[index], name));
    }
  }
  return parts;
}

/// True if the two differ by more than rounding would make a constant, such as an alpha of 1.
bool differ_beyond_rounding(Real one, Real other) {
  Tolerance rounding;
  rounding.ulp = traits_of(one.format).bytes >= 4 ? 8 : 1;
  return !is_close(rounding, one, other);
}

/// Values that the reference writes, counted by whether they would expose a constant output.
struct ValueCounts {
  std::uint64_t values = 0;
  std::uint64_t non_finite = 0;
  std::uint64_t masked = 0;  ///< Values that `constant` would pass only by the tolerance
  std::uint64_t masked_beyond_rounding = 0;
  std::uint64_t exposing = 0;  ///< Values that `constant` would not pass
  double constant = 0;

  void add(const ValueCounts& part) {
    values += part.values;
    non_finite += part.non_finite;
    masked += part.masked;
    exposing += part.exposing;
    if (part.masked > 0) constant = part.constant;
  }
  /// A few NaNs among values that are truly constant still say something.
  bool proves_nothing() const {
    return exposing == 0 && (masked > 0 || (values > 0 && non_finite == values));
  }
  bool is_weak() const { return 2 * (non_finite + masked) > values; }
};

/// What a right run does to values that have starting content.
enum class Change : std::uint8_t { none, rounding, within_tolerance, beyond_tolerance };

class Assessor {
 public:
  Assessor(const PlannedResource& resource, const Answer& answer)
      : resource_(&resource),
        expected_(answer.expected.load()),
        answer_(&answer),
        tolerance_(resource.check.tolerance()),
        elements_(length_of(resource.check.leeway, answer)) {
    for (const shader::Field& field : resource.layout.fields)
      columns_.emplace_back(field, resource);
    if (!resource.content) return;
    start_ = resource.content->load();
    if (!resource.check.leeway.order_group) return;
    // A run that only moves elements about changes nothing that is checked.
    Bytes reordered = *start_;
    const ComparedOutput output = compared(resource, *expected_, reordered).cut_to(elements_);
    conform(std::span(&output, 1));
    start_ = std::make_shared<const Bytes>(std::move(reordered));
  }

  /// Counts against the constant that passes the most. Zero wins a tie: broken kernels give it.
  ValueCounts counts_of(const Column& column) const {
    std::vector<Real> sample;
    for (const std::uint64_t at : column.sample())
      if (is_written(column, at)) sample.push_back(column.load(*expected_, at));
    std::ranges::sort(sample, {}, &Real::rank);
    std::vector<Real> constants{{0, column.format()}};
    if (!sample.empty())
      constants.insert(constants.end(), {sample[sample.size() / 2], sample.front(), sample.back()});
    // Whatever one constant passes is near the least, the median or the greatest of the values.
    const auto is_plainly_refuted = [&](Real constant) {
      ValueCounts counts;
      for (const Real value : sample) count_in(counts, column, value, constant);
      return !sample.empty() && 4 * counts.exposing > 3 * counts.values;
    };
    if (std::ranges::all_of(constants, is_plainly_refuted))
      return {.values = column.count(), .exposing = column.count()};

    if (!tolerance_for(column).exact())
      std::ranges::copy(middles(column), std::back_inserter(constants));
    std::optional<ValueCounts> least;
    for (const Real constant : constants) {
      ValueCounts counts{.constant = column.format() != RealFormat::none ? constant.value() : 0};
      for_each_written(column, [&](Real value) { count_in(counts, column, value, constant); });
      if (!least || counts.exposing < least->exposing) least = counts;
    }
    return *least;
  }

  /// The greatest change among the column's values. The output must have starting content.
  Change change_in(const Column& column) const {
    Change most = Change::none;
    const auto look = [&](std::uint64_t at) {
      const Real right = column.load(*expected_, at);
      const Real start = column.load(*start_, at);
      if (right.bits == start.bits || !is_checked(column, at)) return;
      most =
          std::max(most, !is_close(tolerance_for(column), right, start) ? Change::beyond_tolerance
                         : differ_beyond_rounding(right, start)         ? Change::within_tolerance
                                                                        : Change::rounding);
    };
    std::ranges::for_each(column.sample(), look);
    if (most != Change::beyond_tolerance) column.for_each(look);
    return most;
  }

  /// Says how few values a run changes by more than the tolerance; empty if it changes most.
  std::string note_on_changes() const {
    if (!start_ && answer_->unwritten->empty()) return {};
    std::uint64_t values = 0;
    std::uint64_t changed = 0;
    std::uint64_t reach = 0;
    for (const Column& column : columns_) {
      const auto changes = [&](std::uint64_t at) {
        if (!is_checked(column, at)) return true;
        return start_ ? !is_close(tolerance_for(column), column.load(*expected_, at),
                                  column.load(*start_, at))
                      : is_written(column, at);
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
  bool is_checked(const Column& column, std::uint64_t at) const {
    return is_compared(resource_->check.leeway, elements_, column.type(), at);
  }
  bool is_written(const Column& column, std::uint64_t at) const {
    return !answer_->leaves_alone(at) && is_checked(column, at);
  }
  Tolerance tolerance_for(const Column& column) const {
    return column.format() != RealFormat::none ? tolerance_ : Tolerance{};
  }

  template <class Visit>
  void for_each_written(const Column& column, const Visit& visit) const {
    column.for_each([&](std::uint64_t at) {
      if (is_written(column, at)) visit(column.load(*expected_, at));
    });
  }

  void count_in(ValueCounts& counts, const Column& column, Real value, Real constant) const {
    ++counts.values;
    if (column.type().is_real() && !std::isfinite(value.value())) {
      ++counts.non_finite;
    } else if (!is_close(tolerance_for(column), value, constant)) {
      ++counts.exposing;
    } else if (value.rank() != constant.rank()) {
      ++counts.masked;
      if (differ_beyond_rounding(value, constant)) ++counts.masked_beyond_rounding;
    }
  }

  /// The midpoints between the least and the greatest value, in ULP and by size.
  std::vector<Real> middles(const Column& column) const {
    std::int64_t low = INT64_MAX;
    std::int64_t high = INT64_MIN;
    for_each_written(column, [&](Real value) {
      if (!std::isfinite(value.value())) return;
      low = std::min(low, value.rank());
      high = std::max(high, value.rank());
    });
    if (low > high) return {};
    const auto real = [&](std::int64_t rank) { return Real::of_rank(rank, column.format()); };
    if (traits_of(column.format()).is_integer()) return {real(std::midpoint(low, high))};
    return {real(std::midpoint(low, high)),
            Real::nearest(std::midpoint(real(low).value(), real(high).value()), column.format())};
  }

  const PlannedResource* resource_;
  Data::Content expected_;
  const Answer* answer_;
  Tolerance tolerance_;
  std::uint64_t elements_;
  Data::Content start_;  ///< Null if the output has no starting content
  std::vector<Column> columns_;
};

std::string weakness(const std::string& part, const ValueCounts& counts,
                     const Tolerance& tolerance) {
  const auto share = [&](std::uint64_t count) {
    return count == counts.values ? "all" : fmt::format("{} of the {}", count, counts.values);
  };
  if (counts.non_finite >= counts.masked)
    return fmt::format(
        "the reference gives NaN or infinity for {} values of {}; check the reference, and the "
        "range of its inputs",
        share(counts.non_finite), part);
  return fmt::format(
      "a kernel that only wrote {:g} would be {} for {} values of {}; tighten the tolerance, or "
      "use inputs whose answers differ by more",
      counts.constant, tolerance_text(tolerance),
      share(counts.values - counts.non_finite - counts.exposing), part);
}

[[noreturn]] void refuse_check(const std::string& cause) {
  throw UsageError("this check cannot tell right from wrong: " + cause);
}

/// A member that is left exactly as it was is common, and is checked to be so.
void require_visible_changes(const PlannedResource& resource, const Assessor& assessor,
                             std::span<const Column> parts, const Tolerance& tolerance) {
  const auto refuse_hidden = [&](const std::string& part) {
    refuse_check(
        fmt::format("a kernel that left {} as it was would be {}; tighten the tolerance, or use "
                    "inputs that change it by more",
                    part, tolerance_text(tolerance)));
  };
  Change most = Change::none;
  for (const Column& part : parts) {
    const Change change = assessor.change_in(part);
    if (change == Change::within_tolerance) refuse_hidden(part.name());
    most = std::max(most, change);
  }
  if (most == Change::rounding) refuse_hidden(fmt::format("'{}'", resource.name));
  if (most == Change::none && resource.check.leeway.order_group &&
      resource.check.terms.together_with.empty())
    refuse_check(fmt::format(
        "a right run only moves the elements of '{}' about, so in any order a kernel that left it "
        "as it was would pass; remove its 'order', or have the kernel read from another buffer",
        resource.name));
  if (most == Change::none && resource.must_change)
    refuse_check(
        fmt::format("these inputs leave '{}' as it was, so a kernel that never wrote it would "
                    "pass; use inputs that change it, or if it must stay so, give it role = "
                    "\"input\"",
                    resource.name));
}

}  // namespace

Caveats assess_strength(const PlannedResource& resource, const Answer& answer) {
  const Tolerance& tolerance = resource.check.tolerance();
  const std::uint64_t length = length_of(resource.check.leeway, answer);
  require_room(resource, length);
  if (resource.check.leeway.length && length == 0)
    refuse_check(
        fmt::format("the reference leaves 0 in '{}', so no element of '{}' is compared; use inputs "
                    "that give it some",
                    resource.check.terms.length, resource.name));
  const Assessor assessor(resource, answer);
  const std::vector<Column> parts = parts_of(resource);
  std::vector<std::pair<std::string, ValueCounts>> judged{{fmt::format("'{}'", resource.name), {}}};
  for (const Column& part : parts) {
    ValueCounts counts = assessor.counts_of(part);
    judged.front().second.add(counts);
    // Beside parts that vary, one may well be constant but for rounding.
    if (counts.masked_beyond_rounding == 0) counts.masked = 0;
    judged.emplace_back(part.name(), counts);
  }
  for (const auto& [name, counts] : judged)
    if (counts.proves_nothing()) refuse_check(weakness(name, counts, tolerance));
  if (resource.content) require_visible_changes(resource, assessor, parts, tolerance);
  if (judged.front().second.values == 0 && resource.must_change)
    refuse_check(
        fmt::format("with these inputs the reference writes nothing to '{}'; use inputs that make "
                    "it, or give that buffer role = \"scratch\"",
                    resource.name));

  Caveats caveats{assessor.note_on_changes(), ""};
  for (const auto& [name, counts] : judged)
    if (counts.is_weak() && caveats.warning.empty())
      caveats.warning = "this check is weak: " + weakness(name, counts, tolerance);
  return caveats;
}

}  // namespace vkbench::manifest
