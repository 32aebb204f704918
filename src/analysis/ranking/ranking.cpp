#include "analysis/ranking/ranking.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "results/axes.hpp"
#include "stats/paired.hpp"

namespace vkbench::analysis {
namespace {

/// A manifest may count its work in terms of a setting. A rate would then reward counting more.
bool has_uneven_counts(std::span<const Result* const> rows) {
  const auto counts = [](const Result* row) {
    const CaseWork work = row->work.value_or(CaseWork{});
    return std::array{work.moved_bytes, work.items, work.operations};
  };
  return std::ranges::any_of(rows, [&](const Result* row) {
    return is_users_kernel(*row) && counts(row) != counts(rows.front());
  });
}

bool is_about_arithmetic(const Result* result) {
  constexpr double many_for_a_byte = 16;  // Past this, few devices are held back by memory
  const std::optional<double> operations = speed_of(*result, &Throughput::operations_per_s);
  const std::optional<double> bytes = speed_of(*result, &Throughput::bytes_per_s);
  if (!operations || !bytes) return operations.has_value();
  return result->roofline ? result->roofline->bound == Bound::arithmetic
                          : *operations > many_for_a_byte * *bytes;
}

}  // namespace

RateField telling_rate(std::span<const Result* const> results) {
  if (std::ranges::any_of(results, is_about_arithmetic)) return &Throughput::operations_per_s;
  for (const RateField rate : {&Throughput::bytes_per_s, &Throughput::items_per_s})
    for (const Result* result : results)
      if (speed_of(*result, rate)) return rate;
  return nullptr;
}

std::optional<double> speed_of(const Result& result, RateField rate) {
  if (!result.time || result.time->summary.median_ns < shortest_ns) return std::nullopt;
  if (rate == nullptr) return 1e9 / result.time->summary.median_ns;
  return result.throughput && *result.throughput.*rate > 0 ? *result.throughput.*rate
                                                           : std::nullopt;
}

std::string why_unranked(std::span<const Result* const> rows) {
  const Result* first = nullptr;
  for (const Result* row : rows) {
    if (!row->time || !row->work || !row->work->answer_group) continue;
    if (first == nullptr) first = row;
    if (row->work->answer_group == first->work->answer_group) continue;
    if (row->work->written_bytes == first->work->written_bytes)
      return fmt::format("the right answer for {} is not that for {}", row->variant,
                         first->variant);
    return fmt::format("{} and {} write different parts of the output, {} and {} bytes",
                       first->variant, row->variant, first->work->written_bytes.value_or(0),
                       row->work->written_bytes.value_or(0));
  }
  return "";
}

Ranking::Ranking(std::span<const Result* const> rows)
    : rate_(has_uneven_counts(rows) ? nullptr : telling_rate(rows)) {
  if (!why_unranked(rows).empty()) return;
  for (const Result* row : rows) {
    if (!speed_of(*row, rate_)) continue;
    has_several_ = best_ != nullptr;
    if (best_ == nullptr || speed_over(*row, *best_) > 1) best_ = row;
  }
}

double Ranking::speed_over(const Result& one, const Result& other) const {
  if (one.time->paired && other.time->paired)
    if (const std::optional<PairedRatio> paired = paired_ratio(other, one, risk_in_all))
      return 1 / paired->ratio.value;
  return *speed_of(one, rate_) / *speed_of(other, rate_);
}

std::optional<double> Ranking::times_slower(const Result& row) const {
  if (!has_several_ || !speed_of(row, rate_)) return std::nullopt;
  // Pairs need not be transitive, so a row that the best never met can seem a hair faster.
  return std::max(1 / speed_over(row, *best_), 1.0);
}

}  // namespace vkbench::analysis
